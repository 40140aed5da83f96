"""The tail areas and quantiles that tests need. scipy.stats would take too long to import."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rstyle.arrays import Vector
from rstyle.errors import warn


def two_sided_p(statistic: ArrayLike, df: float) -> Vector:
    """Of Student's t, or of the normal where `df` is infinite."""
    below = np.copysign(statistic, -1.0)
    tail = special.ndtr(below) if math.isinf(df) else special.stdtr(float(df), below)
    return np.asarray(2.0 * tail)


def critical_value(level: float, df: float) -> float:
    """How many standard errors a two-sided interval reaches."""
    if not df:
        warn("The fit has no residual degrees of freedom, so it gives no intervals.")
    tail = (1 - level) / 2
    return -float(special.ndtri(tail) if math.isinf(df) else special.stdtrit(df, tail))


def chi_squared_p(statistic: ArrayLike, df: ArrayLike) -> Vector:
    """NaN where there are no degrees of freedom, or the statistic is negative."""
    value, df = np.asarray(statistic, dtype=float), np.asarray(df, dtype=float)
    return np.where((df > 0) & (value >= 0), special.chdtrc(df, value), np.nan)


def f_p(statistic: ArrayLike, df: ArrayLike, df_residual: ArrayLike) -> Vector:
    value, df, below = (np.asarray(own, dtype=float) for own in (statistic, df, df_residual))
    area = np.where(np.isinf(below), chi_squared_p(value * df, df), special.fdtrc(df, below, value))
    return np.where((df > 0) & (value >= 0), area, np.nan)
