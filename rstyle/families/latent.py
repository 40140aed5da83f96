"""The distributions of the unseen variable whose intervals are an ordinal response."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from rstyle.arrays import Vector

Curve = Callable[[Vector], Vector]

_LOSING_DIGITS = 1e-5


class Latent(NamedTuple):
    below: Curve
    above: Curve
    density: Curve
    score: Curve  # The slope of the log density.

    def mirrored(self) -> Latent:
        below, above, density, score = self
        return Latent(
            lambda z: above(-z), lambda z: below(-z), lambda z: density(-z), lambda z: -score(-z)
        )

    def between(self, lower: Vector, upper: Vector) -> Vector:
        """From the nearer tail where that matters, so that a small probability keeps its digits."""
        probabilities = self.below(upper) - self.below(lower)
        if not probabilities.min(initial=1) >= _LOSING_DIGITS:
            far = (probabilities < _LOSING_DIGITS) & (lower > 0)
            probabilities[far] = self.above(lower[far]) - self.above(upper[far])
        return probabilities


def _symmetric(below: Curve, density: Curve, score: Curve) -> Latent:
    return Latent(below, lambda z: below(-z), density, score)


def _hazard(z: Vector) -> Vector:
    return np.exp(np.minimum(z, 700))


_SMALLEST_EXTREME = Latent(
    lambda z: -np.expm1(-_hazard(z)),
    lambda z: np.exp(-_hazard(z)),
    lambda z: np.exp(z - _hazard(z)),
    lambda z: 1 - _hazard(z),
)

LATENTS = {
    "logistic": _symmetric(
        lambda z: 1 / (1 + np.exp(-z)), lambda z: 0.5 / (1 + np.cosh(z)), lambda z: -np.tanh(z / 2)
    ),
    "probit": _symmetric(
        special.ndtr, lambda z: np.exp(-z * z / 2) / math.sqrt(2 * math.pi), np.negative
    ),
    "loglog": _SMALLEST_EXTREME.mirrored(),
    "cloglog": _SMALLEST_EXTREME,
    "cauchit": _symmetric(
        lambda z: np.arctan2(1, -z) / math.pi,
        lambda z: 1 / (math.pi * (1 + z * z)),
        lambda z: -2 * z / (1 + z * z),
    ),
}
