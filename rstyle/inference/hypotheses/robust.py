"""Covariances of the estimates that hold when the variance is not what the model says."""

from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rstyle.arguments import checks_switches, one_of
from rstyle.arrays import EPSILON, Matrix, Vector
from rstyle.base.conversion import to_value
from rstyle.base.indexes import named_matrix
from rstyle.base.values import NumberMatrix
from rstyle.errors import RStyleError, listing, quiet_arithmetic, warn
from rstyle.families.distributions import Response
from rstyle.inference.diagnostics.influence import (
    Influence,
    is_linear,
    leverage_complements,
    unit_effects,
)
from rstyle.protocols import Estimates, Wald, require

# A covariance matrix, or a function such as `vcovHC` that makes one from a fit.
type Covariance = pd.DataFrame | ArrayLike | Callable[..., pd.DataFrame | ArrayLike]

# The power of 1 - h that divides a squared residual, from the leverages h over their mean.
_DISCOUNTS: dict[str, Callable[[Vector], Vector | float]] = {
    "HC2": lambda ratios: 1,
    "HC3": lambda ratios: 2,
    "HC4": lambda ratios: np.minimum(ratios, 4),
    "HC4m": lambda ratios: np.minimum(ratios, 1) + np.minimum(ratios, 1.5),
    "HC5": lambda ratios: np.minimum(ratios, max(4, 0.7 * ratios.max())) / 2,
}
_TYPES = ("const", "HC", "HC0", "HC1", *_DISCOUNTS)


@runtime_checkable
class Scored(Protocol):
    """A fit with no design matrix, which states its estimating equations itself."""

    @property
    def unscaled_covariance(self) -> Matrix: ...
    @property
    def df_residual(self) -> int: ...

    def estimates(self) -> Estimates: ...

    def row_scores(self) -> Matrix:
        """Each row's weight times its residual times its slopes in the parameters."""


@quiet_arithmetic
def vcovHC(fit: Influence, type: str = "HC3") -> pd.DataFrame:
    """A heteroskedasticity-consistent covariance, like `vcovHC` in R's sandwich package.

    Aliased coefficients are left out, and rows of zero weight count for nothing.

    Parameters
    ----------
    type : {"HC3", "const", "HC", "HC0", "HC1", "HC2", "HC4", "HC4m", "HC5"}
        "HC0", or "HC", is White's estimator, and "HC1" is Stata's. "const" is the usual one.

    Examples
    --------
    >>> vcovHC(lm("dist ~ speed", data("cars"))).round(3)
                 (Intercept)  speed
    (Intercept)       35.186 -2.390
    speed             -2.390  0.183
    """
    require(fit, "leverages", "vcovHC")
    kind = one_of("type", type, _TYPES)
    if kind != "const":
        _warn_of_exact_rows(fit, kind)
    return _filled_with(fit, _score_variances(fit, kind))


@quiet_arithmetic
@checks_switches
def sandwich(fit: Influence | Scored, *, adjust: bool = False) -> pd.DataFrame:
    """The Eicker-Huber-White covariance, like `sandwich` in R's package of that name.

    Parameters
    ----------
    adjust : bool
        Whether to multiply by the number of rows over the residual degrees of freedom.

    Examples
    --------
    >>> sandwich(lm("dist ~ speed", data("cars"))).round(3)
                 (Intercept)  speed
    (Intercept)       30.712 -2.074
    speed             -2.074  0.159
    """
    if isinstance(fit, Scored):
        names, effects = fit.estimates().names, fit.row_scores() @ fit.unscaled_covariance
        scale = 1 + len(names) / np.float64(fit.df_residual) if adjust else 1
        return named_matrix(scale * effects.T @ effects, names, names)
    require(fit, "leverages", "sandwich")
    return _filled_with(fit, _score_variances(fit, "HC1" if adjust else "HC0"))


def _warn_of_exact_rows(fit: Influence, kind: str) -> None:
    is_exact = fit.leverages > 1 - EPSILON**0.5
    if is_exact.any():
        rows = listing(fit.frame.labels.index()[is_exact])
        outcome = "undefined" if kind in _DISCOUNTS else "too small"
        warn(f"The rows {rows} have a leverage of 1, so the {kind} covariance is {outcome}.")


def _score_variances(fit: Influence, kind: str) -> Vector:
    """For each row, the estimated variance of its working residual times its weight."""
    weights = np.ones(len(fit.frame)) if fit.working_weights is None else fit.working_weights
    squares = weights * np.square(fit.residual_values("working"))
    n_rows, df = fit.df_residual + fit.rank, np.float64(fit.df_residual)
    if kind == "const":
        squares[:] = squares.sum() / df
    elif kind == "HC1":
        squares *= n_rows / df
    elif kind in _DISCOUNTS:
        squares /= leverage_complements(fit) ** _DISCOUNTS[kind](fit.leverages * n_rows / fit.rank)
    return weights * squares


def _filled_with(fit: Influence, variances: Vector) -> pd.DataFrame:
    rows = fit.frame.rows(fit.design, Response(variances), fit.solution.shift)
    meat = np.asarray(rows.total(lambda block: block.x.gram(block.y, block.y)))[:-1, :-1]
    bread = unit_effects(fit.solution)
    covariance, names = bread.T @ meat @ bread, [fit.design.names[j] for j in fit.solution.kept]
    return named_matrix((covariance + covariance.T) / 2, names, names)


def chosen_covariance(
    vcov: Covariance | None, vcov_: Covariance | None, white_adjust: bool | str = False
) -> Covariance | None:
    """The one covariance that a test's arguments ask for. R's `vcov.` is often written `vcov`."""
    given = [own for own in (vcov, vcov_) if own is not None]
    if np.ndim(white_adjust) or white_adjust:
        kinds = ("hc0", "hc1", "hc2", "hc3", "hc4")
        kind = "hc3" if white_adjust is True else one_of("white_adjust", white_adjust, kinds)
        given.append(lambda fit: _white_adjusted(fit, kind.upper()))
    if len(given) > 1:
        raise RStyleError("Give the covariance once: as vcov, vcov_ or white_adjust.")
    return given[0] if given else None


def _white_adjusted(fit: Influence, kind: str) -> pd.DataFrame:
    if not is_linear(fit):
        raise RStyleError("white_adjust applies to an lm. Give vcov=sandwich or vcov=vcovHC.")
    return vcovHC(fit, kind)


def estimates_with(fit: Wald, covariance: Covariance | None, **options: Any) -> Estimates:
    """The estimates under another covariance, without the aliased ones if it lacks them."""
    estimates = fit.estimates()
    if callable(covariance):
        covariance = covariance(fit, **options)
    elif options:
        raise TypeError(f"{listing(options)} can only go to a function that is given as vcov.")
    if covariance is None:
        return estimates
    matrix = to_value(covariance, "vcov")
    is_whole = len(matrix) == len(estimates.names)
    if not is_whole:
        estimates = without_aliased(estimates)
    size = len(estimates.names)
    if not isinstance(matrix, NumberMatrix) or matrix.values.shape != (size, size):
        raise RStyleError(f"vcov must be a {size} by {size} matrix, or a function that gives one.")
    values = matrix.values.copy()
    if isinstance(covariance, pd.DataFrame) and not isinstance(covariance.columns, pd.RangeIndex):
        order = _order_of(estimates.names, matrix.column_labels())
        values = values[np.ix_(order, order)]
    return Estimates(estimates.names, estimates.values, values, estimates.df)


def _order_of(names: tuple[str, ...], labels: tuple[str, ...]) -> list[int]:
    if labels == names:
        return list(range(len(names)))
    if absent := [name for name in names if name not in labels]:
        raise RStyleError(f"vcov has no column for {listing(absent)}. Is it another fit's?")
    return list(map(labels.index, names))


def without_aliased(estimates: Estimates) -> Estimates:
    kept = np.flatnonzero(~np.isnan(estimates.values))
    names = tuple(estimates.names[j] for j in kept)
    covariance = estimates.covariance[np.ix_(kept, kept)]
    return Estimates(names, estimates.values[kept], covariance, estimates.df)
