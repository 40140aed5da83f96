"""Tests and intervals for curves that were fitted by least squares."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import confidence_level
from rstyle.arrays import NamedVector
from rstyle.base.indexes import named_matrix
from rstyle.display.blocks import Block, Code, Heading
from rstyle.display.tables import Column, Role
from rstyle.inference.profile import crossings
from rstyle.inference.tables import AnovaTable
from rstyle.inference.tails import critical_value, f_p
from rstyle.inference.variance.anova import comparable_fits
from rstyle.inference.wald import chosen_parameters, interval_headers, wald_intervals
from rstyle.protocols import Comparable, Estimates
from rstyle.solvers.curves.gauss_newton import Control, GaussNewton
from rstyle.solvers.curves.problem import CurveProblem, Point
from rstyle.solvers.curves.trust_region import carried_on

_STEPS_TO_TARGET, _MOST_STEPS = 5, 100
# As in R, a profile ends where it has levelled off, or is ten times further out than expected.
_LEAST_RISE, _FURTHEST = 0.1, 10


def curve_comparison(fits: Sequence[Comparable]) -> AnovaTable:
    """Unlike for `lm`, R tests each pair with the variance of the larger of the two."""
    fits = comparable_fits(fits)
    residual_df = np.array([fit.df_residual for fit in fits], dtype=float)
    rss = np.array([fit.deviance for fit in fits])
    df, drops = -np.diff(residual_df, prepend=np.nan), -np.diff(rss, prepend=np.nan)
    larger = np.arange(len(fits)) - (df < 0)
    ratios = np.where(df == 0, np.nan, drops / df / (rss / residual_df)[larger])
    columns = [
        Column("Res.Df", residual_df, Role.DF),
        Column("Res.Sum Sq", rss),
        Column("Df", df, Role.DF),
        Column("Sum Sq", drops),
        Column("F value", ratios, Role.STATISTIC),
        Column("Pr(>F)", f_p(ratios, np.abs(df), residual_df[larger]), Role.P_VALUE),
    ]
    formulas = [str(fit.terms.formula) for fit in fits]
    lines = [f"Model {number}: {text}" for number, text in enumerate(formulas, start=1)]
    heading: list[Block] = [Heading("Analysis of Variance Table\n"), Code("\n".join(lines))]
    return AnovaTable(heading, [str(j + 1) for j in range(len(fits))], columns, formulas)


def curve_intervals(
    estimates: Estimates, problem: CurveProblem, parm: Any, level: float
) -> NamedVector | pd.DataFrame:
    """From the profile t statistic (Bates and Watts, 1988). One parameter gives a series."""
    chosen = chosen_parameters(estimates, parm)
    cutoff = critical_value(confidence_level(level), estimates.df)
    target = critical_value(1 - (1 - level) / 4, estimates.df)
    bounds = np.array(wald_intervals(estimates, parm, level))
    # On exact data a profile is all round-off, and the curve is linear over the interval.
    is_exact = (
        problem.at(estimates.values).rss <= 1e-20 * np.square(problem.weighted(problem.y)).sum()
    )
    for row, position in enumerate([] if is_exact else chosen):
        points = [(estimates.values[position], 0.0)]
        for sign in (-1, 1):
            points += _walk(estimates, problem, position, sign * target)
        values, roots = np.array(points).T
        bounds[row] = crossings(values, roots, cutoff) if len(points) > 1 else np.nan
    headers = [header.replace(" ", "") for header in interval_headers(level)]
    table = named_matrix(bounds, [estimates.names[j] for j in chosen], headers)
    return table.iloc[0] if len(table) == 1 else table


def _walk(
    estimates: Estimates, problem: CurveProblem, position: int, target: float
) -> Iterator[tuple[float, float]]:
    """Values of a parameter with their t statistics, in strides that aim at equal rises."""
    best = last = problem.at(estimates.values)
    error, rise = estimates.standard_errors[position], target / _STEPS_TO_TARGET
    stride = np.where(np.arange(len(estimates.names)) == position, rise * error, 0)
    last_root = 0.0
    for _ in range(_MOST_STEPS):
        guess = problem.at(last.parameters + stride)
        value = guess.parameters[position]
        if not 0 < abs(value - best.parameters[position]) <= _FURTHEST * abs(target) * error:
            return
        held = _best_with_one_held(problem, guess, position)
        excess = (held.rss - best.rss) / best.rss * estimates.df if held else math.nan
        root = math.copysign(np.sqrt(excess), target)
        if held is None or not abs(root - last_root) >= _LEAST_RISE:
            return
        yield value, root
        if abs(root) > abs(target):
            return
        stride = (held.parameters - last.parameters) * abs(rise / (root - last_root))
        last, last_root = held, root


def _best_with_one_held(problem: CurveProblem, guess: Point, position: int) -> Point | None:
    if not math.isfinite(guess.rss):
        return None
    held = problem.holding(np.array([position]), guess.parameters)
    reached = GaussNewton(held, Control()).run(guess)
    if reached.failure:
        reached = carried_on(held, guess, reached)
    return None if reached.failure else reached.point
