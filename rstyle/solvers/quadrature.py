"""A few weighted points with the same low moments as many values (Golub and Welsch, 1969)."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from rstyle.arrays import Vector


class Quadrature(NamedTuple):
    """With `size` points, the moments agree up to degree `2 * size - 1`. Rules merge by pooling."""

    points: Vector
    weights: Vector
    size: int

    @classmethod
    def of(cls, values: Vector, size: int) -> Quadrature:
        points, counts = np.unique(values, return_counts=True)
        return cls(points, counts.astype(float), size)._thinned()

    def merged(self, other: Quadrature) -> Quadrature:
        points, owner = np.unique(np.append(self.points, other.points), return_inverse=True)
        weights = np.bincount(owner, np.append(self.weights, other.weights)).astype(float)
        return Quadrature(points, weights, self.size)._thinned()

    def _thinned(self) -> Quadrature:
        # The recurrence is accurate only while the points far outnumber its steps.
        if len(self.points) <= 50 * self.size:
            return self
        centres, squared_norms = self.recurrence(self.size)
        steps = np.sqrt(squared_norms[1:] / squared_norms[:-1])
        points, vectors = linalg.eigh_tridiagonal(centres - centres[0], steps)
        return Quadrature(points + centres[0], squared_norms[0] * vectors[0] ** 2, self.size)

    def recurrence(self, count: int) -> tuple[Vector, Vector]:
        """The centres and squared norms of the first `count` monic orthogonal polynomials."""
        centres, squared_norms = np.empty(count), np.empty(count)
        previous, current = np.zeros_like(self.points), np.ones_like(self.points)
        origin = self.points[len(self.points) // 2]
        points = self.points - origin
        for degree in range(count):
            squares = self.weights * current**2
            squared_norms[degree] = squares.sum()
            centres[degree] = squares @ points / squared_norms[degree]
            ratio = squared_norms[degree] / squared_norms[degree - 1] if degree else 0
            previous, current = current, (points - centres[degree]) * current - ratio * previous
        return centres + origin, squared_norms
