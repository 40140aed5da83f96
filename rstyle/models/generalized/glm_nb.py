"""The function `glm_nb`."""

from collections.abc import Mapping
from typing import Any

from rstyle.arguments import checks_switches, number, one_of, whole_number
from rstyle.design.assembly import frame_for
from rstyle.design.syntax.formula import Formula
from rstyle.errors import RStyleError, held_warnings, quiet_arithmetic
from rstyle.families.catalogue import poisson
from rstyle.families.links import LINKS
from rstyle.families.negative_binomial import NegativeBinomial, negative_binomial
from rstyle.models.generalized.convergence import warn_of_separation
from rstyle.models.generalized.glm import as_control, start_values
from rstyle.models.generalized.model import GeneralizedModel
from rstyle.models.generalized.negative_binomial import NegativeBinomialModel
from rstyle.solvers.irls import Control


@quiet_arithmetic
@checks_switches
def glm_nb(
    formula: str | Formula,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = None,
    start: Any = None,
    etastart: Any = None,
    mustart: Any = None,
    control: Control | Mapping[str, Any] | None = None,
    *,
    x: bool = False,
    y: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
    init_theta: float | None = None,
    link: Any = "log",
    env: Mapping[str, Any] | None = None,
) -> NegativeBinomialModel:
    """Fit overdispersed counts by negative binomial regression, like `glm.nb` in R's MASS.

    The variance is mu + mu² / theta, and theta is estimated with the coefficients. The fit is a
    `glm` that also has the fields `theta`, `SE_theta` and `twologlik`.

    As in R, `anova` of one fit, `drop1`, `add1`, `confint` and the tables of `step` hold theta at
    its estimate. `anova` of several fits and `stepAIC` give each model its own. `AIC` counts theta
    as a parameter, and `extractAIC` does not.

    The arguments that are not described here are those of `glm`. An offset goes in the formula.

    Parameters
    ----------
    maxit : int, optional
        Also limits the turns between theta and the coefficients.
    trace : bool, optional
        Whether to print theta at each turn.
    init_theta : float, optional
        The theta of the first fit, which is otherwise a Poisson one.
    link : {"log", "sqrt", "identity"}

    Examples
    --------
    >>> fit = glm_nb("Days ~ Eth + Age", data("quine"))
    >>> round(fit.theta, 3), round(fit.SE_theta, 3)
    (1.249, 0.157)
    """
    link = one_of("link", getattr(link, "__name__", link), ("log", "sqrt", "identity"))
    own_control = as_control(control, epsilon=epsilon, maxit=maxit, trace=trace)
    whole_number("trace", trace or 0, 0, 1)
    family = poisson(link)
    if init_theta is not None:
        family = negative_binomial(number("init_theta", init_theta, 1e-300, 1e300), LINKS[link])
    frame = frame_for(
        glm_nb,
        env,
        formula=formula,
        data=data,
        weights=weights,
        subset=subset,
        na_action=na_action,
        start=start,
        etastart=etastart,
        mustart=mustart,
        control=control,
        contrasts=contrasts,
        epsilon=epsilon,
        maxit=maxit,
        trace=trace,
    )
    frame.require_fittable()
    response = frame.response_for(NegativeBinomial(1), check_likelihood=True)
    if not (response.y if response.weights is None else response.y * response.weights).any():
        raise RStyleError(f"{frame.response_name} is all zeros, which say nothing of theta.")
    coefficients = None if start is None else start_values(start, frame.design())
    with held_warnings():
        first = GeneralizedModel.of(
            frame, frame.terms, family, own_control._replace(trace=False), coefficients
        )
    warn_of_separation(first.outcome, family, first.design.names)
    return NegativeBinomialModel.alternated(first, own_control.trace)
