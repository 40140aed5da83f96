"""The function `multinom`."""

from collections.abc import Mapping
from typing import Any

from rstyle.arguments import checks_switches, number, whole_number
from rstyle.design.assembly import frame_for
from rstyle.design.syntax.formula import Formula
from rstyle.errors import listing, quiet_arithmetic, warn
from rstyle.models.categorical.multinomial import MultinomialModel, Options
from rstyle.models.iteration import as_stopping, beyond_defaults


@quiet_arithmetic
@checks_switches
def multinom(
    formula: str | Formula,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = None,
    contrasts: Mapping[str, Any] | None = None,
    Hess: bool = False,
    *,
    model: bool = False,
    decay: float = 0,
    maxit: int = 100,
    trace: bool = True,
    MaxNWts: int = 1000,
    abstol: float = 1e-4,
    reltol: float = 1e-8,
    env: Mapping[str, Any] | None = None,
) -> MultinomialModel:
    """Fit a multinomial logistic regression, like `multinom` in R's nnet package.

    The response is a factor, or a matrix of counts. Its first class is the baseline. Where R's
    search stops short of the maximum, as on unscaled predictors, Newton's method carries on.
    The arguments that are not described here are those of `lm` and `nnet`.

    Parameters
    ----------
    weights : array or str, optional
        How many times each row occurs.
    Hess, model : bool
        Accepted as in R. The fit always has its covariance and its model frame.
    maxit, reltol
        Under fewer iterations or a looser tolerance than the default, the fit stops where R's does.

    Examples
    --------
    >>> coef(multinom("Sat ~ Cont", data("housing"), weights="Freq", trace=False)).round(3)
            (Intercept)  ContHigh
    Medium       -0.387     0.257
    High          0.041     0.217
    """
    penalty, stopping = number("decay", decay, 0, 1e300), as_stopping(maxit, abstol, reltol)
    options = Options(penalty, stopping, whole_number("MaxNWts", MaxNWts))
    rows = {"weights": weights, "subset": subset, "na_action": na_action, "contrasts": contrasts}
    search = {"maxit": maxit, "trace": trace, "abstol": abstol, "reltol": reltol}
    given = beyond_defaults(multinom, Hess=Hess, decay=decay, MaxNWts=MaxNWts, **search)
    frame = frame_for(multinom, env, drop_unused=False, formula=formula, data=data, **rows, **given)
    frame.require_fittable()
    fit = MultinomialModel.of(frame, frame.terms, options, bool(trace))
    if aliased := [fit.design.names[j] for j in fit.solution.aliased]:
        warn(
            f"The column {listing(aliased)} is empty or depends on earlier ones, so the "
            "coefficients are the smallest of many that fit equally well."
        )
    return fit
