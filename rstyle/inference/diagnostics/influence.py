"""How much each row weighs on a fit, and what leaving it out would change.

The public functions label what the array functions at the top compute on the rows in use.
"""

from typing import Protocol

import numpy as np
import pandas as pd

from rstyle.arguments import one_of
from rstyle.arrays import Matrix, NamedVector, Vector
from rstyle.base.indexes import index_of
from rstyle.design.frame import ModelFrame
from rstyle.design.matrix import Design
from rstyle.errors import quiet_arithmetic
from rstyle.protocols import Measure, require
from rstyle.solvers.rows import Rows
from rstyle.solvers.solution import Solution


class Influence(Protocol):
    """A fit whose last step was weighted least squares. Its vectors cover the rows in use."""

    @property
    def measure(self) -> Measure: ...
    @property
    def frame(self) -> ModelFrame: ...
    @property
    def design(self) -> Design: ...
    @property
    def solution(self) -> Solution: ...
    @property
    def rank(self) -> int: ...
    @property
    def deviance(self) -> float: ...
    @property
    def df_residual(self) -> int: ...
    @property
    def leverages(self) -> Vector:
        """The diagonal of the hat matrix."""

    @property
    def row_weights(self) -> Vector | None: ...
    @property
    def working_weights(self) -> Vector | None: ...

    def rows(self) -> Rows: ...

    def residual_values(self, kind: str) -> Vector: ...

    def dispersion_estimate(self) -> tuple[float, float]: ...


def is_linear(fit: object) -> bool:
    """Whether this is an `lm`, whose tests are exact."""
    return (
        hasattr(type(fit), "leverages") and getattr(fit, "measure", None) is Measure.SUM_OF_SQUARES
    )


def leverage_complements(fit: Influence) -> Vector:
    """One less each leverage, or NaN for a row that the fit passes through whatever its value."""
    return np.where(fit.leverages < 1, 1 - fit.leverages, np.nan)


@quiet_arithmetic
def standardized_residuals(fit: Influence, kind: str = "deviance") -> Vector:
    errors: Vector = np.sqrt(fit.dispersion_estimate()[0] * leverage_complements(fit))
    return fit.residual_values(kind) / errors


@quiet_arithmetic
def deleted_sigmas(fit: Influence) -> Vector:
    """The residual standard deviation without each row, from the deviance residuals."""
    if fit.df_residual < 2:
        return np.full(len(fit.frame), np.nan)
    squares = np.square(fit.residual_values("deviance"))
    remaining = squares.sum() - np.where(fit.leverages < 1, squares / (1 - fit.leverages), 0)
    if is_linear(fit):
        # Where the other rows fit exactly, round-off may leave less than nothing.
        remaining = np.maximum(remaining, 0)
    return np.asarray(np.sqrt(remaining / (fit.df_residual - 1)))


@quiet_arithmetic
def studentized_residuals(fit: Influence) -> Vector:
    """The likelihood residuals of Williams (1987), which for an `lm` are the exact ones."""
    deviance, pearson = fit.residual_values("deviance"), fit.residual_values("pearson")
    squares = np.square(deviance) + np.square(pearson) * fit.leverages / leverage_complements(fit)
    residuals = np.copysign(np.sqrt(squares), deviance)
    family = getattr(fit, "family", None)
    has_unit_scale = family is not None and family.family in ("binomial", "poisson")
    return residuals if has_unit_scale else residuals / deleted_sigmas(fit)


@quiet_arithmetic
def cooks_distances(fit: Influence) -> Vector:
    odds = fit.leverages / leverage_complements(fit)
    return np.square(standardized_residuals(fit, "pearson")) * odds / fit.rank


def unit_effects(solution: Solution) -> Matrix:
    """Turns a block's row x into (X'WX)⁻¹x, for the raw coefficients that are not aliased."""
    return np.asarray(solution.whitener @ solution.unshifted(solution.whitener)[solution.kept].T)


@quiet_arithmetic
def _coefficient_changes(fit: Influence) -> Matrix:
    to_coefficients = unit_effects(fit.solution)
    pulls = np.where(fit.leverages < 1, fit.residual_values("deviance") / (1 - fit.leverages), 0)
    if fit.working_weights is not None:
        pulls *= np.sqrt(fit.working_weights)
    changes = fit.rows().collect(lambda block: block.x.times(to_coefficients))
    changes *= pulls[:, None]
    return changes


def _by_row(fit: Influence, values: Vector, gap: float = np.nan) -> NamedVector:
    return fit.frame.labels.series(values, gap=gap, weights=fit.row_weights)


def _by_row_and_coefficient(fit: Influence, values: Matrix) -> pd.DataFrame:
    """A row that `na_exclude` left out changes nothing, and so has zeros."""
    names, labels = [fit.design.names[j] for j in fit.solution.kept], fit.frame.labels
    if not labels.keeps_gaps and (fit.row_weights is None or fit.row_weights.all()):
        return pd.DataFrame(values, labels.index(), index_of(names), copy=False)
    sources = _by_row(fit, np.arange(len(values), dtype=float), gap=-1)
    values = np.vstack([values, np.zeros(fit.rank)])[np.asarray(sources, dtype=int)]
    return pd.DataFrame(values, sources.index, index_of(names), copy=False)


@quiet_arithmetic
def hatvalues(fit: Influence) -> NamedVector:
    """The leverage of each row, like R's `hatvalues`. Rows of zero weight are left out.

    Examples
    --------
    >>> float(hatvalues(lm("dist ~ speed", data("cars"))).sum().round(9))
    2.0
    """
    require(fit, "leverages", "hatvalues")
    return _by_row(fit, fit.leverages, gap=0)


@quiet_arithmetic
def rstandard(fit: Influence, *, type: str | None = None) -> NamedVector:
    """The residuals over their standard errors, like R's `rstandard`.

    Parameters
    ----------
    type : {"sd.1", "predictive"} for an `lm`, {"deviance", "pearson"} for a `glm`
        "predictive" gives the errors of leave-one-out prediction.

    Examples
    --------
    >>> rstandard(lm("dist ~ speed", data("cars"))).head(2).round(3).to_dict()
    {1: 0.266, 2: 0.819}
    """
    require(fit, "leverages", "rstandard")
    kinds = ("sd.1", "predictive") if is_linear(fit) else ("deviance", "pearson")
    kind = kinds[0] if type is None else one_of("type", type, kinds)
    if kind == "predictive":
        return _by_row(fit, fit.residual_values("pearson") / leverage_complements(fit))
    return _by_row(fit, standardized_residuals(fit, "pearson" if is_linear(fit) else kind))


def rstudent(fit: Influence) -> NamedVector:
    """The residuals over standard errors that leave their own rows out, like R's `rstudent`.

    Examples
    --------
    >>> rstudent(lm("dist ~ speed", data("cars"))).head(2).round(3).to_dict()
    {1: 0.263, 2: 0.816}
    """
    require(fit, "leverages", "rstudent")
    return _by_row(fit, studentized_residuals(fit))


def cooks_distance(fit: Influence) -> NamedVector:
    """How far leaving out each row moves the coefficients, like R's `cooks.distance`.

    Examples
    --------
    >>> cooks_distance(lm("dist ~ speed", data("cars"))).nlargest(1).round(3).to_dict()
    {49: 0.34}
    """
    require(fit, "leverages", "cooks_distance")
    return _by_row(fit, cooks_distances(fit))


@quiet_arithmetic
def dffits(fit: Influence) -> NamedVector:
    """How many standard errors each row moves its own fitted value, like R's `dffits`.

    Examples
    --------
    >>> dffits(lm("dist ~ speed", data("cars"))).nlargest(1).round(3).to_dict()
    {49: 0.9}
    """
    require(fit, "leverages", "dffits")
    moves = fit.residual_values("deviance") * np.sqrt(fit.leverages) / leverage_complements(fit)
    return _by_row(fit, moves / deleted_sigmas(fit))


def dfbeta(fit: Influence) -> pd.DataFrame:
    """How much each row adds to each coefficient that is not aliased, like R's `dfbeta`.

    Examples
    --------
    >>> dfbeta(lm("dist ~ speed", data("cars"))).loc[49].round(3).to_dict()
    {'(Intercept)': -3.577, 'speed': 0.293}
    """
    require(fit, "leverages", "dfbeta")
    return _by_row_and_coefficient(fit, _coefficient_changes(fit))


@quiet_arithmetic
def dfbetas(fit: Influence) -> pd.DataFrame:
    """`dfbeta` in standard errors of the coefficients, like R's `dfbetas`.

    Examples
    --------
    >>> dfbetas(lm("dist ~ speed", data("cars"))).loc[49].round(3).to_dict()
    {'(Intercept)': -0.577, 'speed': 0.769}
    """
    require(fit, "leverages", "dfbetas")
    changes = _coefficient_changes(fit)
    changes /= deleted_sigmas(fit)[:, None]
    changes /= np.sqrt(fit.solution.unscaled_covariance.diagonal()[fit.solution.kept])
    return _by_row_and_coefficient(fit, changes)


@quiet_arithmetic
def covratio(fit: Influence) -> NamedVector:
    """The determinant of `vcov` without each row over that with it, like R's `covratio`.

    Examples
    --------
    >>> covratio(lm("dist ~ speed", data("cars"))).nsmallest(1).round(3).to_dict()
    {23: 0.747}
    """
    require(fit, "leverages", "covratio")
    complements, df = leverage_complements(fit), fit.df_residual
    squares = np.square(fit.residual_values("deviance") / deleted_sigmas(fit)) / complements
    return _by_row(fit, (df / (df - 1 + squares)) ** fit.rank / complements)
