"""Link functions. Means and slopes are kept off zero, as R's are, so that weights stay finite."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy import special

from rstyle.arrays import EPSILON, Vector, extremes


class Link(ABC):
    name: str

    @abstractmethod
    def __call__(self, mu: Vector) -> Vector: ...

    @abstractmethod
    def inverse_and_slope(self, eta: Vector) -> tuple[Vector, Vector]:
        """The means, and their derivatives by the linear predictor."""

    def inverse(self, eta: Vector) -> Vector:
        return self.inverse_and_slope(eta)[0]

    def allows(self, eta: Vector) -> bool:
        return True


class Logit(Link):
    name = "logit"
    _SATURATED = 30

    def __call__(self, mu: Vector) -> Vector:
        return np.log(mu / (1.0 - mu))

    def inverse_and_slope(self, eta: Vector) -> tuple[Vector, Vector]:
        odds, (lowest, highest) = np.exp(eta), extremes(eta)
        if not (lowest >= -self._SATURATED and highest <= self._SATURATED):
            odds = np.where(np.abs(eta) > self._SATURATED, EPSILON ** -np.sign(eta), odds)
        total = odds + 1.0
        mu = odds / total
        return mu, mu / total


class Probit(Link):
    name = "probit"
    _BOUND = -float(special.ndtri(EPSILON))

    def __call__(self, mu: Vector) -> Vector:
        return special.ndtri(mu)

    def inverse_and_slope(self, eta: Vector) -> tuple[Vector, Vector]:
        density = np.exp(-0.5 * eta * eta) / math.sqrt(2 * math.pi)
        return special.ndtr(eta.clip(-self._BOUND, self._BOUND)), np.maximum(density, EPSILON)


class Cauchit(Link):
    name = "cauchit"

    def __call__(self, mu: Vector) -> Vector:
        return np.tan(math.pi * (mu - 0.5))

    def inverse_and_slope(self, eta: Vector) -> tuple[Vector, Vector]:
        mu = (np.arctan2(1, -eta) / math.pi).clip(EPSILON, 1 - EPSILON)
        return mu, np.maximum(1 / (math.pi * (1 + eta * eta)), EPSILON)


class ComplementaryLogLog(Link):
    name = "cloglog"

    def __call__(self, mu: Vector) -> Vector:
        return np.log(-np.log1p(-mu))

    def inverse_and_slope(self, eta: Vector) -> tuple[Vector, Vector]:
        hazard = np.exp(np.minimum(eta, 700))
        mu = (-np.expm1(-hazard)).clip(EPSILON, 1 - EPSILON)
        return mu, np.maximum(hazard * np.exp(-hazard), EPSILON)


class Identity(Link):
    name = "identity"

    def __call__(self, mu: Vector) -> Vector:
        return mu

    def inverse_and_slope(self, eta: Vector) -> tuple[Vector, Vector]:
        return eta, np.ones_like(eta)


class Log(Link):
    name = "log"

    def __call__(self, mu: Vector) -> Vector:
        return np.log(mu)

    def inverse_and_slope(self, eta: Vector) -> tuple[Vector, Vector]:
        mu = np.maximum(np.exp(eta), EPSILON)
        return mu, mu


@dataclass(frozen=True)
class Power(Link):
    name: str
    exponent: float

    def __call__(self, mu: Vector) -> Vector:
        return mu**self.exponent

    def inverse_and_slope(self, eta: Vector) -> tuple[Vector, Vector]:
        power = 1 / self.exponent
        return eta**power, power * eta ** (power - 1)

    def allows(self, eta: Vector) -> bool:
        # The inverse link alone has a mean for a negative predictor.
        return bool((eta != 0).all() if self.exponent == -1 else (eta > 0).all())


LINKS: dict[str, Link] = {
    link.name: link
    for link in (
        Logit(),
        Probit(),
        Cauchit(),
        ComplementaryLogLog(),
        Identity(),
        Log(),
        Power("sqrt", 0.5),
        Power("inverse", -1),
        Power("1/mu^2", -2),
    )
}
