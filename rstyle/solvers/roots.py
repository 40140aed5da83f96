"""Upper triangular roots: matrices R whose R'R is that of a taller matrix, or a Gram matrix."""

from functools import lru_cache

import numpy as np
from scipy.linalg import lapack

from rstyle.arrays import Indices, Matrix, Vector

_NARROW = 64
# A Cholesky pivot below this share of its column's squares cannot be told from round-off.
_LEAST_PIVOT = 1e-10


def triangular_root(matrix: Matrix) -> Matrix:
    """The R of a QR decomposition. A matrix in column order is overwritten."""
    if not matrix.size:
        return matrix[:0]
    width = matrix.shape[1]
    factored: Matrix = lapack.dgeqrf(matrix, lwork=32 * width, overwrite_a=True)[0][:width]
    if width > _NARROW:
        return np.triu(factored)
    root = factored.copy("F")
    root *= _upper_ones(root.shape)
    return root


@lru_cache
def _upper_ones(shape: tuple[int, int]) -> Matrix:
    # np.triu takes longer than the whole decomposition of a narrow matrix.
    return np.asfortranarray(np.triu(np.ones(shape)))


def merged_roots(first: Matrix, second: Matrix) -> Matrix:
    return triangular_root(np.concatenate([first, second]))


def cholesky(gram: Matrix, squares: Vector) -> Matrix:
    """A column that seems to depend on the earlier ones gets no row of its own."""
    least = _LEAST_PIVOT * squares
    root, failed = lapack.dpotrf(gram.T)
    if not failed and (root.diagonal() ** 2 > least).all():
        return np.asarray(root)
    root, rank = np.zeros_like(gram), 0
    for j in range(len(gram)):
        remainder = gram[j, j:] - root[:rank, j] @ root[:rank, j:]
        if remainder[0] > least[j]:
            root[rank, j:] = remainder / np.sqrt(remainder[0])
            rank += 1
    return root[:rank]


def leading_columns(root: Matrix) -> Indices:
    """Where each row of the root of `[X y]` begins, leaving out a row that only y has."""
    starts: Indices = (root != 0).argmax(axis=1)
    return starts.compress(starts < root.shape[1] - 1)
