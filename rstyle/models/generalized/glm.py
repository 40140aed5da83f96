"""The function `glm`."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rstyle.arguments import checks_switches, number, whole_number
from rstyle.arrays import Vector
from rstyle.base.conversion import to_numbers
from rstyle.design.assembly import frame_for
from rstyle.design.matrix import Design
from rstyle.design.syntax.formula import Formula
from rstyle.errors import RStyleError, listing, quiet_arithmetic
from rstyle.families.catalogue import as_family
from rstyle.families.family import Family
from rstyle.models.generalized.convergence import warn_of_separation
from rstyle.models.generalized.model import GeneralizedModel
from rstyle.models.linear.lm import check_singularity
from rstyle.solvers.irls import Control


@checks_switches
def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> Control:
    """When `glm` stops iterating, like R's `glm.control`.

    Parameters
    ----------
    epsilon : float
        The relative change of deviance below which the fit has converged.
    maxit : int
    trace : bool
        Whether to print the deviance of each iteration.

    Examples
    --------
    >>> glm("am ~ wt", binomial, data("mtcars"), control=glm_control(epsilon=1e-2)).iter
    4
    """
    epsilon = number("epsilon", epsilon, 1e-300)
    return Control(epsilon, whole_number("maxit", maxit, 1), bool(trace))


def as_control(control: Control | Mapping[str, Any] | None, **settings: Any) -> Control:
    if control is not None and not isinstance(control, Control | Mapping):
        raise RStyleError("control must be a dict, or what glm_control returns.")
    given = {key: value for key, value in settings.items() if value is not None}
    if control is None and not given:
        return Control()
    base = control._asdict() if isinstance(control, Control) else dict(control or {})
    return glm_control(**base | given)


def _data_may_come_second[**Options, Result](
    function: Callable[Options, Result],
) -> Callable[Options, Result]:
    """R matches names before positions, so `glm(y ~ x, d, family = binomial)` gives it data."""

    @functools.wraps(function)
    def matched(*args: Any, **kwargs: Any) -> Result:
        if len(args) > 1 and "family" in kwargs:
            args = (args[0], kwargs.pop("family"), *args[1:])
        return function(*args, **kwargs)

    return matched


@_data_may_come_second
@quiet_arithmetic
@checks_switches
def glm(
    formula: str | Formula,
    family: Family | Callable[[], Family] | str | Any = None,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = None,
    start: Any = None,
    etastart: Any = None,
    mustart: Any = None,
    offset: Any = None,
    control: Control | Mapping[str, Any] | None = None,
    *,
    x: bool = False,
    y: bool = True,
    singular_ok: bool | None = None,
    contrasts: Mapping[str, Any] | None = None,
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
    env: Mapping[str, Any] | None = None,
) -> GeneralizedModel:
    """Fit a generalized linear model, like R's `glm`.

    The arguments that are not described here are those of `lm`.

    Parameters
    ----------
    family : family, function or str
        `binomial(link="probit")`, `binomial` or `"binomial"`, and so on. Gaussian by default.
        The data may come second, before the family.
    start : array, optional
        Coefficients to start from.
    etastart, mustart : array or str, optional
        A linear predictor, or means, to start from.
    control : dict, optional
        The arguments of `glm_control`, which may also be given directly.

    Examples
    --------
    >>> fit = glm("am ~ wt", family=binomial(link="logit"), data=data("mtcars"))
    >>> coef(fit).round(3).to_dict()
    {'(Intercept)': 12.04, 'wt': -4.024}
    """
    if hasattr(family, "shape") or isinstance(family, Mapping):
        family, data = data, family
    own_family = as_family("gaussian" if family is None else family)
    own_control = as_control(control, epsilon=epsilon, maxit=maxit, trace=trace)
    frame = frame_for(
        glm,
        env,
        formula=formula,
        family=None if family is None else own_family,
        data=data,
        weights=weights,
        subset=subset,
        na_action=na_action,
        start=start,
        etastart=etastart,
        mustart=mustart,
        offset=offset,
        control=control,
        singular_ok=singular_ok,
        contrasts=contrasts,
        epsilon=epsilon,
        maxit=maxit,
        trace=trace,
    )
    frame.require_fittable()
    first = None if start is None else start_values(start, frame.design())
    fit = GeneralizedModel.of(frame, frame.terms, own_family, own_control, first)
    warn_of_separation(fit.outcome, own_family, fit.design.names)
    check_singularity(fit, singular_ok)
    return fit


def start_values(start: Any, design: Design) -> Vector:
    values = to_numbers(list(start.values()) if isinstance(start, Mapping) else start, "start")
    if len(values) != design.width or not np.isfinite(values).all():
        raise RStyleError(f"start needs a finite number for each of {listing(design.names, 12)}.")
    return values
