"""Approximate quantiles from summaries that can be merged."""

from typing import NamedTuple

import numpy as np

from rstyle.arrays import Vector

_SIZE = 4_000


class Sketch(NamedTuple):
    """Sorted points, each of which stands for `weight` values. The extremes are exact."""

    points: Vector
    weight: float
    least: float
    greatest: float

    @classmethod
    def of(cls, values: Vector) -> Sketch:
        points = np.sort(values)
        return cls._thinned(points, np.ones(len(points)), points[0], points[-1])

    @classmethod
    def _thinned(cls, points: Vector, weights: Vector, least: float, greatest: float) -> Sketch:
        total = float(weights.sum())
        size = min(_SIZE, round(total))
        middles = (np.arange(size) + 0.5) * total / size
        thinned = np.interp(middles, np.cumsum(weights) - weights / 2, points)
        return cls(thinned, total / size, least, greatest)

    def merged(self, other: Sketch) -> Sketch:
        points = np.concatenate([self.points, other.points])
        weights = np.repeat([self.weight, other.weight], [len(self.points), len(other.points)])
        order = np.argsort(points, kind="stable")
        extremes = min(self.least, other.least), max(self.greatest, other.greatest)
        return self._thinned(points[order], weights[order], *extremes)

    def quantiles(self, shares: Vector) -> Vector:
        inner = np.quantile(self.points, shares)
        return np.select([shares == 0, shares == 1], [self.least, self.greatest], inner)
