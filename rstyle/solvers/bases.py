"""X and y in an orthonormal basis Q of the columns of X, which is never formed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from rstyle.arrays import Indices, Matrix, Vector
from rstyle.solvers.roots import triangular_root


@dataclass(frozen=True, eq=False)
class OrderedBasis:
    """Each vector of Q adds one column to those before it, as in a QR decomposition."""

    coordinates: Matrix  # Q'X, for aliased columns too.
    whitener: Matrix  # Turns rows of X into rows of Q. An aliased column has a row of zeros.
    effects: Vector  # Q'y.

    @property
    def ordered(self) -> Self:
        return self

    @property
    def outline(self) -> Matrix:
        """Columns as long as those of X, whose first row is their part along the first column."""
        return self.coordinates

    def columns(self, positions: Indices) -> Matrix:
        return self.coordinates[:, positions]

    def beyond_first_column(self) -> Vector:
        """The coordinates of what is fitted, less what the first column fits alone."""
        return self.effects[1:]


@dataclass(frozen=True, eq=False)
class SparseBasis:
    """Q begins with the levels of a large factor."""

    coordinates: sparse.csr_array
    whitener: sparse.csr_array
    effects: Vector
    kept: Indices
    # Of the columns with a dummy for every level, which a rare baseline does not raise.
    condition: float

    @cached_property
    def ordered(self) -> OrderedBasis:
        width = self.coordinates.shape[1]
        order = np.append(self.kept, np.delete(np.arange(width), self.kept))
        root = triangular_root(np.column_stack([self.columns(order), self.effects]))
        # An aliased column has only round-off along the columns that follow it.
        coordinates = root[:, order.argsort()] * (self.kept[:, None] <= np.arange(width))
        inverse = lapack.dtrtri(root[:, : len(self.kept)])[0]
        return OrderedBasis(coordinates, spread(inverse, self.kept, width, 0), root[:, -1])

    @property
    def outline(self) -> Matrix:
        along = self._first_direction() @ self.coordinates
        beyond = self.coordinates.power(2).sum(axis=0) - along**2
        return np.array([along, np.sqrt(beyond.clip(0))])

    def columns(self, positions: Indices) -> Matrix:
        return np.asarray(self.coordinates[:, positions].toarray())

    def beyond_first_column(self) -> Vector:
        first = self._first_direction()
        return np.asarray(self.effects - first * (first @ self.effects))

    def _first_direction(self) -> Vector:
        first = self.columns(self.kept[:1]).ravel()
        return np.asarray(first / np.linalg.norm(first))


def spread(of_kept: np.ndarray, kept: Indices, width: int, filling: float) -> np.ndarray:
    """From the columns that are kept to all of them."""
    if len(kept) == width:
        return of_kept
    of_all = np.full((width, *of_kept.shape[1:]), float(filling))
    of_all[kept] = of_kept
    return of_all
