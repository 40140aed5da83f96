"""What each distribution says of a response: its range, variance, deviance and likelihood."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from rstyle.arrays import EPSILON, Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.values import Coded, Value
from rstyle.errors import RStyleError, listing, warn

_TINY = float(np.finfo(float).tiny)


class WeightTotals(NamedTuple):
    """All that a fit needs of its weights, apart from its rows."""

    n_positive: int
    total: float
    log_total: float = 0  # Of the positive ones.
    least: float = 1
    greatest: float = 1

    def merged(self, other: WeightTotals) -> WeightTotals:
        return WeightTotals(
            self.n_positive + other.n_positive,
            self.total + other.total,
            self.log_total + other.log_total,
            min(self.least, other.least),
            max(self.greatest, other.greatest),
        )


@dataclass(frozen=True, eq=False)
class Response:
    """A response as the solver takes it. None stands for weights, or trials, of 1."""

    y: Vector
    weights: Vector | None = None
    trials: Vector | None = None

    @cached_property
    def totals(self) -> WeightTotals:
        if self.weights is None:
            return WeightTotals(len(self.y), float(len(self.y)))
        positive = self.weights[self.weights > 0]
        figures = (positive.sum(), np.log(positive).sum(), self.weights.min(), self.weights.max())
        return WeightTotals(len(positive), *map(float, figures))


class Distribution(ABC):
    # A dispersion that is estimated counts as a parameter, and makes tests t and F.
    has_dispersion = True
    # Whether a coefficient can be infinite at the optimum, as with counts that are all zero.
    can_separate = False
    # Whether `prepare` may refuse, warn of or reweight a numeric response.
    needs_checking = True
    # Whether the estimates minimize the deviance, so that a step that raises it overshoots.
    minimizes_deviance = True
    # What it means when `is_extreme` holds.
    extreme_means = ""

    def prepare(self, value: Value, weights: Vector | None, name: str) -> Response:
        """Check the response, and bring it to one number for each row."""
        return Response(to_numbers(value, name), weights)

    def check_likelihood(self, response: Response, name: str) -> None:  # noqa: B027
        """Warn of a response that can be fitted, but that this distribution cannot give."""

    def start(self, y: Vector, weights: Vector | None, trials: Vector | None) -> Vector:
        return y

    def allows(self, lowest_mean: float, highest_mean: float) -> bool:
        return lowest_mean > 0

    def is_extreme(self, lowest_mean: float, highest_mean: float) -> bool:
        return False

    @abstractmethod
    def variance(self, mu: Vector) -> Vector: ...

    @abstractmethod
    def unit_deviance(self, y: Vector, mu: Vector) -> Vector: ...

    @abstractmethod
    def log_density(self, response: Response, mu: Vector, dispersion: float) -> Vector:
        """Each row's term of the log-likelihood, with its weight."""

    def likelihood_size(self, n_observations: int, total_weight: float) -> float:
        """What the deviance is divided by, for the dispersion in the likelihood."""
        return total_weight


def weights_or_ones(response: Response) -> Vector:
    return np.ones(len(response.y)) if response.weights is None else response.weights


def y_log_ratio(y: Vector, mu: Vector) -> Vector:
    """y log(y / mu), which is 0 at y = 0."""
    return y * np.log(np.fmax(y / mu, _TINY))


def _require(holds: np.ndarray, y: Vector, name: str, rule: str) -> None:
    if not holds.all():
        raise RStyleError(f"{name} has the value {y[~holds][0]:g}, but {rule}.")


class Gaussian(Distribution):
    needs_checking = False

    def prepare(self, value: Value, weights: Vector | None, name: str) -> Response:
        if isinstance(value, Coded) and len(value.levels) == 2:
            raise RStyleError(
                f"{name} must be numeric, but has the levels {listing(value.levels)}. "
                "For a logistic regression, use glm with family=binomial."
            )
        return super().prepare(value, weights, name)

    def allows(self, lowest_mean: float, highest_mean: float) -> bool:
        return True

    def variance(self, mu: Vector) -> Vector:
        return np.ones_like(mu)

    def unit_deviance(self, y: Vector, mu: Vector) -> Vector:
        return np.square(y - mu)

    def log_density(self, response: Response, mu: Vector, dispersion: float) -> Vector:
        weights = weights_or_ones(response)
        precision = weights / dispersion
        misfit = precision * np.square(response.y - mu) if dispersion else 1
        return np.where(weights > 0, (np.log(precision / (2 * math.pi)) - misfit) / 2, 0)

    def likelihood_size(self, n_observations: int, total_weight: float) -> float:
        # Gaussian weights are precisions, where the others' count cases.
        return n_observations


class Poisson(Distribution):
    has_dispersion = False
    can_separate = True
    extreme_means = "Some fitted rates are numerically 0."

    def prepare(self, value: Value, weights: Vector | None, name: str) -> Response:
        y = to_numbers(value, name)
        _require(y >= 0, y, name, "a count cannot be negative")
        return Response(y, weights)

    def check_likelihood(self, response: Response, name: str) -> None:
        if not _is_whole(response.y).all():
            warn(f"{name} is not all whole numbers, so the AIC is infinite. Try quasipoisson.")

    def start(self, y: Vector, weights: Vector | None, trials: Vector | None) -> Vector:
        return y + 0.1

    def is_extreme(self, lowest_mean: float, highest_mean: float) -> bool:
        return lowest_mean < 10 * EPSILON

    def variance(self, mu: Vector) -> Vector:
        return mu

    def unit_deviance(self, y: Vector, mu: Vector) -> Vector:
        return 2 * (y_log_ratio(y, mu) - (y - mu))

    def log_density(self, response: Response, mu: Vector, dispersion: float) -> Vector:
        y = response.y
        density = np.where(_is_whole(y), y * np.log(mu) - mu - special.gammaln(y + 1), -np.inf)
        return weights_or_ones(response) * density


def _is_whole(y: Vector) -> np.ndarray:
    return np.asarray(np.abs(y - np.rint(y)) <= 1e-7 * np.maximum(1, y))


class GammaDistribution(Distribution):
    def prepare(self, value: Value, weights: Vector | None, name: str) -> Response:
        y = to_numbers(value, name)
        _require(y > 0, y, name, "this family needs a positive response")
        return Response(y, weights)

    def variance(self, mu: Vector) -> Vector:
        return mu * mu

    def unit_deviance(self, y: Vector, mu: Vector) -> Vector:
        return 2 * ((y - mu) / mu - np.log(y / mu))

    def log_density(self, response: Response, mu: Vector, dispersion: float) -> Vector:
        shape = 1 / np.float64(dispersion)
        scaled = response.y * shape / mu
        density = shape * np.log(scaled) - scaled - np.log(response.y) - special.gammaln(shape)
        return np.asarray(weights_or_ones(response) * density)


class InverseGaussian(GammaDistribution):
    def allows(self, lowest_mean: float, highest_mean: float) -> bool:
        return True

    def variance(self, mu: Vector) -> Vector:
        return mu * mu * mu

    def unit_deviance(self, y: Vector, mu: Vector) -> Vector:
        return np.square((y - mu) / mu) / y

    def log_density(self, response: Response, mu: Vector, dispersion: float) -> Vector:
        y = response.y
        misfit = np.log(2 * math.pi * dispersion * y**3) + self.unit_deviance(y, mu) / dispersion
        return np.asarray(-weights_or_ones(response) * misfit / 2)
