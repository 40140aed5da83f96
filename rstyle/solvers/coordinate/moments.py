"""The cross products that are all that least squares needs of its rows."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from rstyle.arrays import Matrix, Vector
from rstyle.solvers.coordinate.problem import Sample, Settings
from rstyle.solvers.parallel import in_threads

_BLOCK_CELLS = 2**18
_SHIFT_SAMPLE, _NEAR_ZERO = 15, 4
_ALWAYS_NARROW, _NEVER_NARROW = 500, 2_000
_ROUND_OFF = 1e-13


def is_narrow(sample: Sample, settings: Settings) -> bool:
    """Whether forming the cross products costs less than the sweeps that it shortens."""
    width = sample.x.shape[1]
    is_long_path = settings.lambdas is None or len(settings.lambdas) > 10
    is_worthwhile = is_long_path and not sparse.issparse(sample.x)
    return width < _ALWAYS_NARROW or (is_worthwhile and width <= min(_NEVER_NARROW, len(sample)))


def typical_row(sample: Sample) -> Vector:
    """Values of x and y about which products lose no digits: zeros for x, if those will do."""
    few = sample.take(np.arange(0, len(sample), math.ceil(len(sample) / _SHIFT_SAMPLE)))
    x = few.own_x()
    x = np.zeros(x.shape) if isinstance(x, sparse.csc_array) else x
    ordered = np.sort(np.column_stack([x, few.y - few.offset]), axis=0)
    row: Vector = ordered[len(few) // 2]
    if (np.abs(row) <= _NEAR_ZERO * (ordered[-1] - ordered[0]))[:-1].all():
        row[:-1] = 0
    return row


@dataclass(frozen=True, eq=False)
class Moments:
    """The weighted products of the columns of x, y and 1, the first two less `shift`."""

    products: Matrix
    shift: Vector

    @classmethod
    def of(cls, sample: Sample, shift: Vector) -> Moments:
        length = max(_BLOCK_CELLS // len(shift), 4 * len(shift))
        length = len(sample) if isinstance(sample.x, sparse.csc_array) else length
        blocks = [slice(first, first + length) for first in range(0, len(sample), length)]
        parts = in_threads(lambda block: _products(sample, block, shift), blocks)
        return cls(sum(parts, np.zeros((len(shift) + 1,) * 2)), shift)

    @property
    def total_weight(self) -> float:
        return float(self.products[-1, -1])

    def means_and_covariance(self) -> tuple[Vector, Matrix]:
        """Of x and y. A column that is constant up to round-off gets no variance."""
        raw = self.products / self.total_weight
        excess = raw[-1, :-1]
        covariance = raw[:-1, :-1] - np.outer(excess, excess)
        constant = np.flatnonzero(covariance.diagonal() < _ROUND_OFF * raw.diagonal()[:-1])
        covariance[constant, constant] = 0
        return self.shift + excess, covariance

    def mean_squared_errors(self, intercepts: Vector, slopes: Matrix) -> Vector:
        """On these rows, of models with a row of slopes each."""
        level = intercepts + slopes @ self.shift[:-1] - self.shift[-1]
        errors = np.column_stack([slopes, np.full(len(slopes), -1.0), level])
        squares: Vector = np.einsum("ij,ij->i", errors @ self.products, errors)
        return np.maximum(squares, 0) / self.total_weight


def _products(sample: Sample, block: slice, shift: Vector) -> Matrix:
    """Where x needs no shift and no weights, BLAS reads it in place."""
    x: Any = sample.x[block if len(sample) == sample.x.shape[0] else sample.rows[block]]
    if shift[:-1].any():
        x = x - shift[:-1]
    y, roots = sample.y[block] - sample.offset[block] - shift[-1], np.sqrt(sample.weights[block])
    if (roots != 1).any():
        x = x * roots[:, None]
    others = np.array([y * roots, roots])
    inner, products = x.T @ x, np.empty((len(shift) + 1,) * 2)
    products[:-2, :-2] = inner if isinstance(inner, np.ndarray) else inner.toarray()
    products[-2:, :-2] = [own @ x for own in others]  # Quicker than one product of matrices.
    products[:-2, -2:] = products[-2:, :-2].T
    products[-2:, -2:] = others @ others.T
    return products
