"""Confidence intervals from a profile, interpolated on R's grid so as to give R's digits."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import confidence_level
from rstyle.arrays import NamedVector, Vector
from rstyle.base.indexes import named_matrix
from rstyle.inference.tails import critical_value
from rstyle.inference.wald import chosen_parameters, interval_headers
from rstyle.protocols import Estimates
from rstyle.solvers.splines import interpolate

_STEPS_TO_TARGET, _MOST_STEPS = 5, 9

# For a parameter's position: a function that takes values of the parameter, each a step further
# from its estimate, and gives how far the best fit with that value falls short, in chi-squared.
Profiler = Callable[[int], Callable[[float], float]]


def profile_intervals(
    estimates: Estimates, profiler: Profiler, parm: Any, level: float
) -> NamedVector | pd.DataFrame:
    """One parameter gives a series, as in R."""
    chosen, cutoff = (
        chosen_parameters(estimates, parm),
        critical_value(confidence_level(level), math.inf),
    )
    target = critical_value(1 - (1 - level) / 4, estimates.df)
    bounds = np.full((len(chosen), 2), np.nan)
    for row, position in enumerate(chosen):
        centre = estimates.values[position]
        stride = estimates.standard_errors[position] * target / _STEPS_TO_TARGET
        if stride > 0:
            sides = (_walk(profiler(position), centre, sign * stride, target) for sign in (-1, 1))
            values, roots = np.array([(centre, 0), *next(sides), *next(sides)]).T
            bounds[row] = crossings(values, roots, cutoff)
    table = named_matrix(bounds, [estimates.names[j] for j in chosen], interval_headers(level))
    return table.iloc[0] if len(table) == 1 else table


def _walk(
    shortfall: Callable[[float], float], centre: float, stride: float, target: float
) -> Iterator[tuple[float, float]]:
    """Values of the parameter with their signed roots, until one passes the target."""
    for step in range(1, _MOST_STEPS + 1):
        value = centre + step * stride
        root = math.sqrt(max(shortfall(value), 0))
        yield value, math.copysign(root, stride)
        if root >= target:
            return


def crossings(values: Vector, roots: Vector, cutoff: float) -> Vector:
    """Where the signed root is minus and plus `cutoff`, or NaN where it never gets there."""
    grid = np.linspace(values.min(), values.max(), 3 * len(values))
    smooth = interpolate(values, roots, grid)
    order = np.argsort(smooth)
    return np.interp([-cutoff, cutoff], smooth[order], grid[order], left=np.nan, right=np.nan)
