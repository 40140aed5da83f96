"""The maximum-likelihood theta of a negative binomial response whose means are given."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special
lazy from scipy.optimize import brentq

from rstyle.arrays import EPSILON, Vector
from rstyle.families.distributions import Response, weights_or_ones
from rstyle.families.negative_binomial import NegativeBinomial

_SMALL_STEP = EPSILON**0.25
_LEAST_THETA, _GREATEST_THETA = 1e-10, 1e8


class Theta(NamedTuple):
    value: float
    standard_error: float
    # False where the counts vary no more than Poisson's, so that the likelihood rises without end.
    is_finite: bool


class ThetaLikelihood:
    """Counts have few distinct values, so the costly gamma functions see each only once."""

    def __init__(self, response: Response) -> None:
        self.response, self.y, self.weights = response, response.y, weights_or_ones(response)
        self.counts, groups = np.unique(self.y, return_inverse=True)
        self.frequencies = np.bincount(groups, self.weights)

    def value(self, theta: float, mu: Vector) -> float:
        return float(NegativeBinomial(theta).log_density(self.response, mu, 1).sum())

    def score(self, theta: float, mu: Vector) -> float:
        by_count = special.digamma(theta + self.counts) - special.digamma(theta)
        by_row = (mu - self.y) / (mu + theta) - np.log1p(mu / theta)
        return float(self.frequencies @ by_count + self.weights @ by_row)

    def information(self, theta: float, mu: Vector) -> np.float64:
        by_count = special.zeta(2, theta) - special.zeta(2, theta + self.counts)
        total = mu + theta
        by_row = (mu - self.y) / (total * total) - mu / (theta * total)
        return np.float64(self.frequencies @ by_count + self.weights @ by_row)

    def maximum(self, mu: Vector, limit: int) -> Theta:
        """Newton's iterates from the moment estimate, as in MASS, unless they miss the maximum."""
        theta = self.frequencies.sum() / np.vdot(self.weights, np.square(self.y / mu - 1))
        step = information = np.float64(math.inf)
        for _ in range(limit - 1):
            theta = abs(theta)
            information = self.information(theta, mu)
            step = self.score(theta, mu) / information
            theta += step
            if not abs(step) > _SMALL_STEP:
                break
        if abs(step) <= min(_SMALL_STEP, theta / 100) and information > 0:
            return Theta(float(theta), float(information**-0.5), True)
        is_overdispersed = self.weights @ (np.square(self.y - mu) - self.y) > 0
        if is_overdispersed and self.score(_GREATEST_THETA, mu) < 0 < self.score(_LEAST_THETA, mu):
            return self._bracketed(mu)
        if not 0 < theta < math.inf:
            return Theta(_GREATEST_THETA, math.nan, False)
        return Theta(float(theta), float(information**-0.5), False)

    def _bracketed(self, mu: Vector) -> Theta:
        ends = math.log(_LEAST_THETA), math.log(_GREATEST_THETA)
        theta = math.exp(brentq(lambda own: self.score(math.exp(own), mu), *ends))
        return Theta(theta, float(self.information(theta, mu) ** -0.5), True)
