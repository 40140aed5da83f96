"""The function `boxcox`."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches
from rstyle.arrays import Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.indexes import numbered_rows
from rstyle.design.syntax.formula import Formula
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.models.linear.lm import lm
from rstyle.models.linear.model import LinearModel
from rstyle.plots.canvas import Axes
from rstyle.plots.selection import likelihood_profile
from rstyle.plots.style import Style
from rstyle.solvers.splines import interpolate

_N_INTERPOLATED = 100
_CELLS_AT_ONCE = 2**22


@quiet_arithmetic
@checks_switches
def boxcox(
    object: LinearModel | Formula | str,
    lambda_: Any = None,
    plotit: bool = True,
    interp: bool | None = None,
    *,
    xlab: str = "λ",
    ylab: str = "log-Likelihood",
    ax: Axes | None = None,
    **fitting: Any,
) -> pd.DataFrame:
    """The profile log-likelihood of a power of the response, like `boxcox` in R's MASS.

    Parameters
    ----------
    object : lm or formula
        A formula takes `data=` and the other arguments of `lm`.
    lambda_ : numbers, optional
        The powers, from -2 to 2 in steps of 0.1 by default. 0 is the logarithm.
    plotit : bool
        Whether to draw the profile, with the 95% interval for the power.
    interp : bool, optional
        Whether to give 100 points of a spline through the profile. By default, only for a plot
        of fewer powers than that.

    Returns
    -------
    A frame of the powers `x` and the log-likelihoods `y`.

    Examples
    --------
    >>> profile = boxcox(lm("dist ~ speed", data("cars")), plotit=False)
    >>> round(float(profile.x[which_max(profile.y)]), 1)
    0.4
    """
    if fitting and not isinstance(object, str | Formula):
        raise TypeError(f"boxcox of a fit has no argument {next(iter(fitting))!r}.")
    fit = lm(object, **fitting) if isinstance(object, str | Formula) else object
    _check_transformable(fit)
    powers = np.arange(-20, 21) / 10 if lambda_ is None else to_numbers(lambda_, "lambda_")
    if not len(powers) or not np.isfinite(powers).all():
        raise RStyleError("lambda_ must hold finite numbers.")
    likelihoods = _profile(fit, powers)
    if not np.isfinite(likelihoods).all():
        raise RStyleError("The likelihood is infinite: the fit is exact, or a power overflows.")
    knots, first = np.unique(powers, return_index=True)
    if (plotit and len(powers) < _N_INTERPOLATED if interp is None else interp) and len(knots) > 1:
        powers = np.linspace(knots[0], knots[-1], _N_INTERPOLATED)
        likelihoods = interpolate(knots, likelihoods[first], powers)
    if plotit:
        order = np.argsort(powers)
        likelihood_profile(powers[order], likelihoods[order], Style("l", xlab=xlab, ylab=ylab), ax)
    return pd.DataFrame({"x": powers, "y": likelihoods}, numbered_rows(len(powers)))


def _check_transformable(fit: LinearModel) -> None:
    if not isinstance(fit, LinearModel):
        raise RStyleError(f"boxcox needs an lm or a formula, not {type(fit).__name__}.")
    if fit.frame.offset is not None:
        raise RStyleError("boxcox takes no offset, which would be on the untransformed scale.")
    if (least := fit.response.y.min()) <= 0:
        raise RStyleError(
            f"The response must be positive, but {fit.frame.response_name} reaches {least:g}."
        )


def _profile(fit: LinearModel, powers: Vector) -> Vector:
    """A response of unit geometric mean makes the Jacobian 1, so only the residuals matter."""
    logs, weights = np.log(fit.response.y), fit.row_weights
    roots = np.ones(len(logs)) if weights is None else np.sqrt(weights)
    logs -= logs[roots > 0].mean()
    basis = roots[:, None] * fit.rows().collect(lambda block: block.x.times(fit.solution.whitener))
    sums = []
    for some in np.array_split(
        powers[:, None], math.ceil(len(powers) * len(logs) / _CELLS_AT_ONCE)
    ):
        transformed = roots * np.where(some == 0, logs, np.expm1(some * logs) / some)
        transformed -= transformed @ basis @ basis.T
        sums.append(np.einsum("ij,ij->i", transformed, transformed))
    return np.asarray(-fit.nobs / 2 * np.log(np.concatenate(sums) * (fit.df_residual > 0)))
