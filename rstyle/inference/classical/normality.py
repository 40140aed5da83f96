"""The Shapiro-Wilk test, by the approximations of Royston (1992, 1995)."""

import math
from typing import Any

import numpy as np
from scipy import special

from rstyle.arrays import Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.covariance import centred
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.inference.classical.htest import HypothesisTest
from rstyle.inference.classical.samples import data_name

_FEWEST, _MOST = 3, 5000
# Polynomials, constant first. In 1/√n: what the largest two weights gain over the normal scores.
_END_CORRECTIONS = (
    (0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)
# The mean and the log standard deviation of the transformed W: in n up to 11, and then in log n.
_SMALL_MOMENTS = ((0.5440, -0.39978, 0.025054, -6.714e-4), (1.3822, -0.77857, 0.062767, -0.0020322))
_LARGE_MOMENTS = ((-1.5861, -0.31082, -0.083751, 0.0038915), (-0.4803, -0.082676, 0.0030302))


@quiet_arithmetic
def shapiro_test(x: Any) -> HypothesisTest:
    """Test whether 3 to 5,000 values are normal, like R's `shapiro.test`.

    Examples
    --------
    >>> round(shapiro_test(data("cars")["dist"]).p_value, 4)
    0.0391
    """
    numbers = to_numbers(x, "x")
    ordered = np.sort(numbers[~np.isnan(numbers)])
    if not _FEWEST <= (size := len(ordered)) <= _MOST:
        raise RStyleError(f"The test takes {_FEWEST} to {_MOST:,} values, not {size:,}.")
    if not 0 < (spread := ordered[-1] - ordered[0]) < math.inf:
        raise RStyleError("The values must be finite, and not all the same.")
    deviations = centred(ordered / spread)
    w = min(1.0, float((_weights(size) @ deviations) ** 2 / (deviations @ deviations)))
    return HypothesisTest("Shapiro-Wilk normality test", data_name(x, "x"), "W", w, _p(w, size))


def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    return sum(own * x**power for power, own in enumerate(coefficients))


def _weights(size: int) -> Vector:
    """Of the order statistics. They sum to 0, and their squares to 1."""
    weights: Vector = special.ndtri((np.arange(1.0, size + 1) - 0.375) / (size + 0.25))
    weights /= math.sqrt(weights @ weights)
    if size > 3:
        n_ends = 2 if size > 5 else 1
        ends = weights[: -n_ends - 1 : -1] + [
            _polynomial(own, size**-0.5) for own in _END_CORRECTIONS[:n_ends]
        ]
        inner = weights[n_ends:-n_ends]
        inner = inner * math.sqrt((1 - 2 * ends @ ends) / (inner @ inner))
        weights = np.concatenate([-ends, inner, ends[::-1]])
    return weights


def _p(w: float, size: int) -> float:
    if size == 3:
        return max(0.0, 6 / math.pi * math.asin(math.sqrt(w)) - 2)
    transformed = np.log1p(-w)
    if size <= 11:
        transformed = -np.log(max(0.459 * size - 2.273 - transformed, 0))
    moments, at = (_SMALL_MOMENTS, size) if size <= 11 else (_LARGE_MOMENTS, math.log(size))
    mean, log_deviation = (_polynomial(own, at) for own in moments)
    return float(special.ndtr((mean - transformed) / math.exp(log_deviation)))
