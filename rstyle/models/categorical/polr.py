"""The function `polr`."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rstyle.arguments import checks_switches, one_of, whole_number
from rstyle.arrays import EPSILON
from rstyle.base.conversion import to_numbers
from rstyle.design.assembly import frame_for
from rstyle.design.syntax.formula import Formula
from rstyle.errors import RStyleError, listing, quiet_arithmetic, warn
from rstyle.families.latent import LATENTS
from rstyle.models.categorical.ordinal import Options, OrdinalModel
from rstyle.models.iteration import as_stopping, beyond_defaults

_CONTROL = {"maxit": 100, "abstol": -math.inf, "reltol": EPSILON**0.5, "trace": 0, "REPORT": 10}


@quiet_arithmetic
@checks_switches
def polr(
    formula: str | Formula,
    data: Any = None,
    weights: Any = None,
    start: Any = None,
    *,
    subset: Any = None,
    na_action: Any = None,
    contrasts: Mapping[str, Any] | None = None,
    Hess: bool = False,
    model: bool = True,
    method: str = "logistic",
    control: Mapping[str, Any] | None = None,
    env: Mapping[str, Any] | None = None,
) -> OrdinalModel:
    """Fit a proportional-odds or other cumulative link model, like `polr` in R's MASS.

    The model is link(P(Y <= k)) = zeta_k - eta. Where R's search stops short of the maximum,
    Newton's method carries on. The arguments that are not described here are those of `lm`.

    Parameters
    ----------
    weights : array or str, optional
        How many times each row occurs.
    start : array, optional
        The coefficients, and then the cut points, to start from.
    Hess, model : bool
        Accepted as in R. The fit always has its covariance and its model frame.
    method : {"logistic", "probit", "loglog", "cloglog", "cauchit"}
    control : dict, optional
        `maxit`, `abstol`, `reltol`, `trace` and `REPORT`, as R's `optim` takes them.

    Examples
    --------
    >>> polr("Sat ~ Infl + Type + Cont", data("housing"), weights="Freq").zeta.round(3).to_dict()
    {'Low|Medium': -0.496, 'Medium|High': 0.691}
    """
    if not isinstance(control, Mapping | None) or set(control or ()) - set(_CONTROL):
        raise RStyleError(f"control must be a dict with keys among {listing(_CONTROL)}.")
    search = _CONTROL | dict(control or {})
    stopping = as_stopping(search["maxit"], search["abstol"], search["reltol"])
    options = Options(one_of("method", method, LATENTS), stopping)
    rows = {"weights": weights, "subset": subset, "na_action": na_action, "contrasts": contrasts}
    given = beyond_defaults(polr, start=start, Hess=Hess, method=method, control=control)
    frame = frame_for(polr, env, drop_unused=False, formula=formula, data=data, **rows, **given)
    frame.require_fittable()
    if not frame.terms.has_intercept:
        warn("The cut points are intercepts, so the formula cannot remove them.")
        frame = replace(frame, terms=replace(frame.terms, has_intercept=True))
    first = None if start is None else to_numbers(start, "start")
    fit = OrdinalModel.of(frame, frame.terms, options, first)
    if search["trace"]:
        print(*fit.optimum.trace(whole_number("REPORT", search["REPORT"], 1)), sep="\n")
    if aliased := [fit.design.names[j] for j in fit.solution.aliased]:
        warn(
            f"The column {listing(aliased)} is empty or depends on earlier ones, so it is left out."
        )
    return fit
