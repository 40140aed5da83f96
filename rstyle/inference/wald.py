"""What follows from estimates and their covariance."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, confidence_level
from rstyle.arrays import Indices, Matrix
from rstyle.base.indexes import index_of, named_matrix
from rstyle.base.positions import resolve_positions
from rstyle.display.blocks import Block, Heading, Table
from rstyle.display.numbers import format_numbers, round_to
from rstyle.display.options import fewer_digits
from rstyle.display.tables import Column, Role, statistics_table
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.inference.tails import critical_value, two_sided_p
from rstyle.protocols import Estimates, Wald, require

_ROLES = (Role.ESTIMATE, Role.ESTIMATE, Role.STATISTIC, Role.P_VALUE)


@quiet_arithmetic
def _coefficient_table(estimates: Estimates) -> tuple[tuple[str, ...], Matrix]:
    letter = "z" if math.isinf(estimates.df) else "t"
    errors = estimates.standard_errors
    statistics = estimates.values / errors
    columns = [estimates.values, errors, statistics, two_sided_p(statistics, estimates.df)]
    return ("Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"), np.array(columns)


def coefficient_columns(estimates: Estimates) -> list[Column]:
    aliased = np.isnan(estimates.values)
    parts = zip(*_coefficient_table(estimates), _ROLES, strict=True)
    return [Column(header, values, role, aliased) for header, values, role in parts]


def coefficient_frame(estimates: Estimates) -> pd.DataFrame:
    """The coefficient table without its aliased rows, as `coef(summary(fit))` gives it."""
    (headers, columns), names = _coefficient_table(estimates), estimates.names
    if math.isnan(sum(estimates.values.tolist())):
        is_known = ~np.isnan(estimates.values)
        columns, names = columns[:, is_known], tuple(itertools.compress(names, is_known))
    return pd.DataFrame(columns.T, index_of(names), index_of(headers), copy=False)


def coefficient_blocks(estimates: Estimates) -> Iterator[Block]:
    if not estimates.names:
        yield Heading("\nNo Coefficients")
        return
    n_aliased = np.isnan(estimates.values).sum()
    note = f" ({n_aliased} not defined because of singularities)" if n_aliased else ""
    yield Heading(f"\nCoefficients:{note}")
    yield from statistics_table(estimates.names, coefficient_columns(estimates), fewer_digits(3))


@quiet_arithmetic
def correlation_frame(estimates: Estimates) -> pd.DataFrame:
    kept = np.flatnonzero(~np.isnan(estimates.values))
    errors, names = estimates.standard_errors[kept], [estimates.names[j] for j in kept]
    correlation = estimates.covariance[np.ix_(kept, kept)] / np.outer(errors, errors)
    return named_matrix(correlation, names, names)


def correlation_blocks(estimates: Estimates) -> Iterator[Block]:
    """The lower triangle of the estimates' correlations."""
    correlation = correlation_frame(estimates)
    size, names = len(correlation), list(correlation.columns)
    if size < 2:
        return
    rounded = round_to(correlation.to_numpy(), 2).ravel()
    cells = format_numbers(rounded, fewer_digits(3), nsmall=2, missing="NaN")
    columns = [
        [cells[i * size + j] if i > j else "" for i in range(1, size)] for j in range(size - 1)
    ]
    yield Heading("\nCorrelation of Coefficients:")
    yield Table(names[:-1], columns, names[1:], right_aligned=False)


@checks_switches
def vcov(fit: Wald, complete: bool = True) -> pd.DataFrame:
    """The covariance matrix of the estimates, like R's `vcov`.

    Parameters
    ----------
    complete : bool
        Whether aliased coefficients keep a row and a column of NaN.

    Examples
    --------
    >>> vcov(lm("dist ~ speed", data("cars"))).round(3)
                 (Intercept)  speed
    (Intercept)       45.677 -2.659
    speed             -2.659  0.173
    """
    require(fit, "estimates", "vcov")
    estimates = fit.estimates()
    matrix = named_matrix(estimates.covariance, estimates.names, estimates.names)
    kept = ~np.isnan(estimates.values)
    return matrix if complete else matrix.loc[kept, kept]


def chosen_parameters(estimates: Estimates, parm: Any) -> Indices:
    count = len(estimates.names)
    if parm is None:
        return np.arange(count)
    if isinstance(parm, float) and 0 < parm < 1:
        raise RStyleError(
            f"parm chooses coefficients. For the confidence level, write level={parm}."
        )
    return resolve_positions(parm, count, index_of(estimates.names), "parm")


def interval_headers(level: float) -> list[str]:
    tail = 100 * (1 - level) / 2
    # As R's format(digits = 3, scientific = FALSE): the decimals that the lower bound needs.
    decimals = len(np.format_float_positional(float(f"{tail:.3g}"), trim="-").partition(".")[2])
    return [f"{percent:.{decimals}f} %" for percent in (tail, 100 - tail)]


@quiet_arithmetic
def wald_intervals(estimates: Estimates, parm: Any, level: float) -> pd.DataFrame:
    chosen = chosen_parameters(estimates, parm)
    reach = critical_value(confidence_level(level), estimates.df) * estimates.standard_errors
    bounds = np.column_stack([estimates.values - reach, estimates.values + reach])[chosen]
    return named_matrix(bounds, [estimates.names[j] for j in chosen], interval_headers(level))


def confint_default(fit: Wald, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    """Intervals from the normal approximation, like R's `confint.default`.

    Parameters
    ----------
    parm : names or positions, optional
        The coefficients, all by default. Positions count from 1.
    level : float

    Examples
    --------
    >>> confint_default(glm("am ~ wt", binomial, data("mtcars")), "wt").round(2)
        2.5 %  97.5 %
    wt  -6.84   -1.21
    """
    require(fit, "estimates", "confint_default")
    # As in R, the cut points of an ordinal model are left out.
    slopes = fit.estimates().first(getattr(fit, "n_slopes", None))
    return wald_intervals(replace(slopes, df=math.inf), parm, level)
