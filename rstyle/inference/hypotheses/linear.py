"""Wald tests of linear restrictions."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import lapack

from rstyle.arguments import checks_switches, one_of
from rstyle.arrays import Matrix, Vector
from rstyle.display.blocks import Block, Code, Heading, Text
from rstyle.display.tables import Column, Role
from rstyle.errors import RStyleError, listing, quiet_arithmetic
from rstyle.inference.diagnostics.influence import is_linear
from rstyle.inference.hypotheses.restrictions import restrictions_of
from rstyle.inference.hypotheses.robust import (
    Covariance,
    chosen_covariance,
    estimates_with,
    without_aliased,
)
from rstyle.inference.tables import AnovaTable
from rstyle.inference.tails import chi_squared_p, f_p
from rstyle.inference.tidy.vocabulary import tidy_columns, tidy_frame
from rstyle.protocols import Estimates, Measure, require

# What is left of a variance, given the other restrictions, if it is only round-off.
_REDUNDANT = 1e-14


def _residual_df(fit: Any) -> float:
    """A `glm` has some even where its dispersion is known."""
    is_glm = getattr(fit, "measure", None) is Measure.DEVIANCE
    return float(fit.df_residual if is_glm else fit.estimates().df)


def wald_statistic(values: Vector, covariance: Matrix) -> float:
    """The squared distance of some estimates from zero, in the metric of their covariance."""
    errors = np.sqrt(covariance.diagonal())
    if not len(values) or not np.isfinite(covariance).all():
        return math.nan if len(values) else 0
    root, failure = lapack.dpotrf(covariance / np.outer(errors, errors), lower=True)
    if failure or not root.diagonal().min() ** 2 > _REDUNDANT:
        raise RStyleError(
            "The covariance of what is tested is singular. Leave out any restriction that "
            "follows from the others."
        )
    return float(np.square(lapack.dtrtrs(root, values / errors, lower=True)[0]).sum())


def wald_columns(test: str, statistics: Vector, df: Vector, df_residual: float) -> list[Column]:
    """Chi-squared statistics with their p-values, or the F ratios that they give."""
    if test == "Chisq":
        p_values = chi_squared_p(statistics, df)
    else:
        statistics = statistics / df
        p_values = f_p(statistics, df, df_residual)
    return [
        Column(test, statistics, Role.STATISTIC),
        Column(f"Pr(>{test})", p_values, Role.P_VALUE),
    ]


def require_unaliased(estimates: Estimates) -> None:
    if aliased := [estimates.names[j] for j in np.flatnonzero(np.isnan(estimates.values))]:
        raise RStyleError(
            f"The coefficients {listing(aliased)} are aliased. Drop them, or give singular_ok=True."
        )


@dataclass(frozen=True, repr=False, eq=False)
class HypothesisTable(AnovaTable):
    """`departures` estimates each restriction's left side less its `null_values`."""

    departures: Estimates = field(kw_only=True)
    null_values: Vector = field(kw_only=True)

    def tidy(self) -> pd.DataFrame:
        """A row for each restriction, each with the test of them all."""
        table = tidy_columns(self.row_labels, self.body)
        shared = ("statistic", "p.value", "df.residual", "rss", "df", "sumsq")
        own = {
            "term": [name.replace("  + ", " + ") for name in self.departures.names],
            "null.value": self.null_values,
            "estimate": self.departures.values,
            "std.error": self.departures.standard_errors,
        }
        return tidy_frame(own | {name: table[name][-1] for name in shared if name in table})


@quiet_arithmetic
@checks_switches
def linearHypothesis(
    fit: Any,
    hypothesis_matrix: Any,
    rhs: Any = None,
    test: str | None = None,
    vcov: Covariance | None = None,
    white_adjust: bool | str = False,
    singular_ok: bool = False,
    *,
    vcov_: Covariance | None = None,
) -> HypothesisTable:
    """Test linear restrictions on the coefficients, like `linearHypothesis` in R's car package.

    Parameters
    ----------
    hypothesis_matrix : str, list of str or matrix
        Equations in the coefficients' names, as in `"income = 2 education"`, where a missing
        right side is 0. Or a row of multipliers for each restriction.
    rhs : numbers, optional
        What the rows of a matrix should give, 0 by default.
    test : {"F", "Chisq"}, optional
        "F" by default for an `lm`, and otherwise "Chisq".
    vcov, vcov_ : matrix or function, optional
        Another covariance, such as `vcovHC`.
    white_adjust : bool or {"hc3", "hc0", "hc1", "hc2", "hc4"}
        For an `lm`, that type of `vcovHC`.
    singular_ok : bool
        Whether to go on without the aliased coefficients.

    Examples
    --------
    >>> fit = lm("prestige ~ income + education", data("Duncan"))
    >>> linearHypothesis(fit, "income = education")["Pr(>F)"].round(4).tolist()
    [nan, 0.7952]
    """
    require(fit, "estimates", "linearHypothesis")
    require(fit, "formula", "linearHypothesis")
    default = "F" if is_linear(fit) else "Chisq"
    test = default if test is None else one_of("test", test, ("F", "Chisq"))
    if not singular_ok:
        require_unaliased(fit.estimates())
    if not (df_residual := _residual_df(fit)):
        raise RStyleError("The fit has no residual degrees of freedom, so nothing can be tested.")
    covariance = chosen_covariance(vcov, vcov_, white_adjust)
    estimates = without_aliased(estimates_with(fit, covariance))
    names, values, variances = estimates.names, estimates.values, estimates.covariance
    matrix, null_values = restrictions = restrictions_of(hypothesis_matrix, rhs, names)
    departures = Estimates(
        tuple(restrictions.left_sides(names)),
        matrix @ values - null_values,
        matrix @ variances @ matrix.T,
        df_residual,
    )
    statistics = np.array([np.nan, wald_statistic(departures.values, departures.covariance)])
    df = np.array([np.nan, len(matrix)])
    columns = [Column("Df", df, Role.DF)]
    if is_linear(fit) and covariance is None:
        gains = statistics * fit.dispersion_estimate()[0]
        rss = fit.deviance + np.array([gains[1], 0])
        columns = [Column("RSS", rss), *columns, Column("Sum of Sq", gains)]
    if math.isfinite(df_residual):
        columns.insert(0, Column("Res.Df", df_residual + np.array([len(matrix), 0]), Role.DF))
    heading: list[Block] = [
        Heading("\nLinear hypothesis test:"),
        Code("\n".join(restrictions.equations(names))),
        Code(f"\nModel 1: restricted model\nModel 2: {fit.formula.wrapped()}\n"),
        *([] if covariance is None else [Text("Note: Coefficient covariance matrix supplied.\n")]),
    ]
    columns += wald_columns(test, statistics, df, df_residual)
    return HypothesisTable(
        heading, ["1", "2"], columns, departures=departures, null_values=null_values
    )
