"""Two mergeable summaries of `[X y]`, each of which leads to its triangular root."""

import math
import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import lapack

from rstyle.arrays import Matrix
from rstyle.solvers.rows import Block, Rows

# Past this, standard errors from a Gram matrix lose digits that refinement does not repair.
GRAM_CONDITION = 1e3
# A Cholesky pivot below this share of its diagonal cannot be told from round-off.
_LEAST_PIVOT = 1e-10
_FEW_ROWS, _NARROW = 500, 64


class Accumulator(NamedTuple):
    of_block: Callable[[Block], Any]
    merge: Callable[[Any, Any], Any]
    # An upper triangular R, perhaps with fewer rows than columns, with R'R = [X y]'W[X y].
    # None where the summary has overflowed.
    root: Callable[[Any], Matrix | None]


def triangular_root(matrix: Matrix) -> Matrix:
    """The R of a QR decomposition. A matrix in column order is overwritten."""
    if not matrix.size:
        return matrix[:0]
    width = matrix.shape[1]
    factored: Matrix = lapack.dgeqrf(matrix, 32 * width, True)[0][:width]
    if width > _NARROW:
        return np.triu(factored)
    root = factored.copy("F")
    root *= _upper_ones(root.shape)
    return root


@lru_cache
def _upper_ones(shape: tuple[int, int]) -> Matrix:
    # np.triu takes longer than the whole decomposition of a narrow matrix.
    return np.asfortranarray(np.triu(np.ones(shape)))


def _qr_of_block(block: Block) -> Matrix:
    root = None
    for rows, piece in block.x.pieces():
        x = piece.to_array()
        scale = 1.0 if block.weights is None else np.sqrt(block.weights[rows])
        joined = np.empty((x.shape[1] + 1, len(x)))
        np.multiply(x.T, scale, joined[:-1])
        np.multiply(block.y[rows], scale, joined[-1])
        own = triangular_root(joined.T)
        root = own if root is None else _merge_roots(root, own)
    assert root is not None
    return root


def _merge_roots(first: Matrix, second: Matrix) -> Matrix:
    return triangular_root(np.concatenate([first, second]))


def _gram_of_block(block: Block) -> Any:
    return block.x.gram(block.y, block.weights)


def _cholesky(summary: Any) -> Matrix | None:
    """A column that seems to depend on the earlier ones gets no row of its own."""
    gram = np.asarray(summary)
    if not math.isfinite(gram.trace()):
        return None
    least = _LEAST_PIVOT * gram.diagonal()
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


QR = Accumulator(_qr_of_block, _merge_roots, lambda root: root)
GRAM = Accumulator(_gram_of_block, operator.add, _cholesky)


def first_choice(rows: Rows) -> Accumulator:
    """The Gram matrix is several times faster on tall data, but squares the condition number."""
    width = len(rows.shift)
    return GRAM if width > 0 and rows.n_rows > max(_FEW_ROWS, width) else QR
