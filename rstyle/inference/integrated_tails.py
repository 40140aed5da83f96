"""Tail areas that have no closed form. The trapezoid rule converges geometrically on each."""

import math
from functools import lru_cache

import numpy as np
from scipy import special
lazy from scipy.optimize import brentq

from rstyle.arrays import Vector
from rstyle.errors import quiet_arithmetic
from rstyle.inference.tails import critical_value

_STEP = 0.125
_NORMAL_NODES = np.arange(-7, 12, _STEP)
_SHARES = special.expit(np.linspace(-8, 8, 65))


def negative_form_chance(weights: Vector) -> float:
    """The chance that a weighted sum of squared standard normals is below zero.

    This inverts the moment generating function along a line through its saddle point, which
    keeps the relative error small far into the tail.
    """
    if weights.min() >= 0 or weights.max() <= 0:
        return float(weights.min() < 0)
    if weights.sum() < 0:
        return 1 - negative_form_chance(-weights)
    ratios = weights / -weights.min()
    # The line crosses the real axis at this share of the way to the nearest singularity.
    heights = -np.log1p(np.outer(_SHARES, ratios)).sum(axis=1) / 2 - np.log(_SHARES)
    share = _SHARES[heights.argmin()]
    rates = ratios / (1 + share * ratios)
    width = 1 / math.sqrt(rates @ rates / 2 + share**-2)
    nodes = np.arange(_STEP / 2, 4 + 70 / len(weights), _STEP)
    along = width * np.sinh(nodes)
    tangents = np.outer(along, rates)
    logs = (np.log1p(np.square(tangents)) / 2 + 1j * np.arctan(tangents)).sum(axis=1)
    integrand = (np.exp(-logs / 2) / (1 + 1j * along / share)).real * np.cosh(nodes)
    return float(np.exp(heights.min()) * integrand.sum() * width * _STEP / math.pi)


@quiet_arithmetic
def _range_p(ranges: Vector, n_means: int) -> Vector:
    """The chance that standard normals span more than each range, by where the largest falls."""
    below = special.ndtr(_NORMAL_NODES)
    density = n_means * below ** (n_means - 1) * np.exp(-np.square(_NORMAL_NODES) / 2)
    far_below = np.minimum(special.ndtr(_NORMAL_NODES - ranges[:, None]) / below, 1)
    return np.asarray(-np.expm1((n_means - 1) * np.log1p(-far_below)) @ density / density.sum())


def studentized_range_p(statistics: Vector, n_means: int, df: float) -> Vector:
    """R's `ptukey(lower.tail = FALSE)`: the range's tail, averaged over the estimated scale.

    The nodes are one grid of log ranges, so that many statistics share them.
    """
    step, reach = min(0.35 / math.sqrt(df), 0.05), 6 / math.sqrt(df)
    window = np.arange(-math.ceil((reach + 30 / df) / step), math.ceil(reach / step) + 1)
    logs = np.log(np.nan_to_num(statistics).clip(1e-12, 1e30))
    centres, own_centre = np.unique(np.rint(logs / step), return_inverse=True)
    nodes, own_node = np.unique(np.add.outer(centres, window), return_inverse=True)
    tails = _range_p(np.exp(nodes * step), n_means)[own_node].reshape(len(centres), -1)
    log_scales = np.add.outer(centres[own_centre] * step - logs, window * step)
    density = np.exp(df * (log_scales - np.expm1(2 * log_scales) / 2))
    p_values = np.einsum("ij,ij->i", tails[own_centre], density) / density.sum(axis=1)
    return np.where(np.isnan(statistics), np.nan, np.minimum(p_values, 1))


@lru_cache(maxsize=64)
def studentized_range_quantile(level: float, n_means: int, df: float) -> float:
    """R's `qtukey`, which lies between the bounds for one pair of means and for all pairs."""

    def excess(statistic: float) -> float:
        return float(studentized_range_p(np.array([statistic]), n_means, df)[0]) - (1 - level)

    one_pair = math.sqrt(2) * critical_value(level, df)
    all_pairs = math.sqrt(2) * critical_value(1 - (1 - level) / math.comb(n_means, 2), df)
    return float(brentq(excess, 0.99 * one_pair, 1.01 * all_pairs, xtol=1e-10))
