"""The four ways in which R states a probability."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rstyle.arrays import Mask, Vector
from rstyle.random.recycling import amended


@dataclass(frozen=True)
class Tail:
    """R's `lower.tail` and `log.p`."""

    is_lower: bool = True
    is_log: bool = False

    def opposite(self) -> Tail:
        return Tail(not self.is_lower, self.is_log)

    @property
    def sign(self) -> int:
        """Turns the upper tail of a symmetric distribution into the lower."""
        return 1 if self.is_lower else -1

    @property
    def nothing(self) -> float:
        return -math.inf if self.is_log else 0.0

    @property
    def everything(self) -> float:
        return 0.0 if self.is_log else 1.0

    @property
    def at_start(self) -> float:
        """The probability at the left end of a distribution."""
        return self.nothing if self.is_lower else self.everything

    @property
    def at_end(self) -> float:
        return self.everything if self.is_lower else self.nothing

    def admits(self, p: Vector) -> Mask:
        return (p >= self.nothing) & (p <= self.everything)

    def lower(self, p: Vector) -> Vector:
        """The plain lower-tail probability that `p` stands for."""
        if self.is_log:
            return np.exp(p) if self.is_lower else -np.expm1(p)
        return p if self.is_lower else 1 - p

    def upper(self, p: Vector) -> Vector:
        return self.opposite().lower(p)

    def log_lower(self, p: Vector) -> Vector:
        if self.is_log:
            return p if self.is_lower else _log_complement(p)
        return np.log(p) if self.is_lower else np.log1p(-p)

    def log_upper(self, p: Vector) -> Vector:
        return self.opposite().log_lower(p)

    def from_log_lower(self, logs: Vector) -> Vector:
        """The logarithm of a lower-tail probability, stated this way."""
        known = Tail(self.is_lower, is_log=True)
        return known.log_lower(logs) if self.is_log else known.lower(logs)

    def from_areas(
        self, lower: Callable[..., Vector], upper: Callable[..., Vector], *arguments: Any
    ) -> Vector:
        """The probability from whichever of two functions keeps more of its digits."""
        own, other = (lower, upper) if self.is_lower else (upper, lower)
        area = own(*arguments)
        if not self.is_log:
            return area
        return amended(np.log(area), area > 0.9, lambda *at: np.log1p(-other(*at)), *arguments)


def _log_complement(logs: Vector) -> Vector:
    """log(1 - exp(logs)), after Mächler (2012)."""
    return np.where(logs > -math.log(2), np.log(-np.expm1(logs)), np.log1p(-np.exp(logs)))
