"""X and y in an orthonormal basis Q of the columns of X, which is never formed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from rstyle.arrays import Matrix, Vector
from rstyle.solvers.accumulators import triangular_root


@dataclass(frozen=True, eq=False)
class OrderedBasis:
    """Each vector of Q adds one column to those before it, as in a QR decomposition."""

    coordinates: Matrix  # Q'X, for aliased columns too.
    whitener: Matrix  # Turns rows of X into rows of Q. An aliased column has a row of zeros.
    effects: Vector  # Q'y.

    @property
    def ordered(self) -> Self:
        return self

    def beyond_first_column(self) -> Vector:
        """The coordinates of what is fitted, less what the first column fits alone."""
        return self.effects[1:]


@dataclass(frozen=True, eq=False)
class SparseBasis:
    """Q begins with the levels of a large factor. No column is aliased."""

    coordinates: sparse.csr_array
    whitener: sparse.csr_array
    effects: Vector
    # Of the columns with a dummy for every level, which a rare baseline does not raise.
    condition: float

    @cached_property
    def ordered(self) -> OrderedBasis:
        root = triangular_root(np.column_stack([self.coordinates.toarray(), self.effects]))
        return OrderedBasis(root[:, :-1], lapack.dtrtri(root[:, :-1])[0], root[:, -1])

    def beyond_first_column(self) -> Vector:
        first = self.coordinates[:, [0]].toarray().ravel()
        return np.asarray(self.effects - first * (first @ self.effects / (first @ first)))
