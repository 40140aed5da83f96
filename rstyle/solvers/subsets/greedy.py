"""Searches among the subsets of a regression's columns that move one column at a time.

Each takes `vectors`: the candidate columns and then y, one to a row, in any orthonormal basis.
The columns have had unit length, so what is left of one says whether the others explain it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rstyle.arrays import Matrix, Vector
from rstyle.solvers.roots import triangular_root

# A column with less than this squared length left depends on those in the model.
DEPENDENT = 1e-14


class Subset(NamedTuple):
    rss: float
    columns: tuple[int, ...]


def forward(vectors: Matrix, largest: int, n_best: int) -> Iterator[Subset]:
    """At each size, the best few ways to add a column to the best model of the size before."""
    vectors = vectors.copy()
    chosen: tuple[int, ...] = ()
    for _ in range(largest):
        best = list(_best_additions(chosen, _after_adding_each(vectors), n_best))
        if not best:
            return
        yield from best
        chosen = best[0].columns
        _project_out(vectors, chosen[-1])


def backward(vectors: Matrix, start: Sequence[int]) -> Iterator[Subset]:
    """From the independent columns `start`, drop the one that costs least until one is left."""
    if not start:
        return
    root, size = triangular_root(vectors[[*start, -1]].T), len(start)
    # What only one column explains lies along its row of R⁻¹, so dropping it is a projection too.
    inverse = lapack.dtrtri(root[:size, :size])[0]
    duals = np.vstack([inverse, root[:size, -1]])
    rss, remaining = float(np.square(root[size:, -1]).sum()), dict(enumerate(start))
    while remaining:
        yield Subset(rss, tuple(remaining.values()))
        losses = _shares_of_last(duals, 0, otherwise=np.inf)
        cheapest = int(losses.argmin())
        rss += losses[cheapest]
        del remaining[cheapest]
        _project_out(duals, cheapest)


def sequential_replacement(vectors: Matrix, largest: int, n_best: int) -> Iterator[Subset]:
    """After each forward step, make the best swap of one column until none helps (Miller, 2002)."""
    current = Subset(np.inf, ())
    for _ in range(largest):
        tried = list(_extensions(vectors, current.columns, n_best))
        if not tried:
            return
        while set((best := min(tried)).columns) != set(current.columns):
            current = best
            tried += _swaps(vectors, best.columns, n_best)
        yield from tried


def leading_subsets(vectors: Matrix, columns: Sequence[int]) -> Iterator[Subset]:
    """The first column, the first two and so on, for as long as they are independent."""
    vectors = vectors.copy()
    for size, column in enumerate(columns, start=1):
        if vectors[column] @ vectors[column] <= DEPENDENT:
            return
        _project_out(vectors, column)
        yield Subset(vectors[-1] @ vectors[-1], tuple(columns[:size]))


def _extensions(vectors: Matrix, columns: tuple[int, ...], n_best: int) -> Iterator[Subset]:
    basis = np.linalg.qr(vectors[list(columns)].T).Q
    return _best_additions(columns, _after_adding_each(vectors - vectors @ basis @ basis.T), n_best)


def _swaps(vectors: Matrix, columns: tuple[int, ...], n_best: int) -> Iterator[Subset]:
    """The best few columns to put in the place of each, from one decomposition."""
    basis, triangle = np.linalg.qr(vectors[list(columns)].T)
    within = vectors @ basis
    left = vectors - within @ basis.T
    # Dropping a column gives back to every vector its part along that column's row of R⁻¹.
    duals = lapack.dtrtri(triangle)[0]
    freed = (duals / np.linalg.norm(duals, axis=1, keepdims=True)) @ within.T
    lengths = np.vecdot(left, left) + freed**2
    products = left @ left[-1] + freed * freed[:, -1:]
    gains = np.where(lengths > DEPENDENT, products**2 / lengths, -np.inf)
    for j, sums in enumerate((lengths[:, -1:] - gains[:, :-1]).clip(0)):
        yield from _best_additions(columns[:j] + columns[j + 1 :], sums, n_best)


def _best_additions(columns: tuple[int, ...], sums: Vector, n_best: int) -> Iterator[Subset]:
    for j in sums.argsort(kind="stable")[:n_best].tolist():
        if sums[j] < np.inf:
            yield Subset(sums[j], (*columns, j))


def _after_adding_each(vectors: Matrix) -> Vector:
    """The residual sums of squares, which are infinite for a column that adds nothing new."""
    gains = _shares_of_last(vectors, DEPENDENT, otherwise=-np.inf)
    return np.asarray(vectors[-1] @ vectors[-1] - gains).clip(0)


def _shares_of_last(vectors: Matrix, least: float, otherwise: float) -> Vector:
    """The squared length of the last vector's projection on each other that is long enough."""
    others = vectors[:-1]
    lengths = np.einsum("ij,ij->i", others, others)
    return np.where(lengths > least, np.square(others @ vectors[-1]) / lengths, otherwise)


def _project_out(vectors: Matrix, position: int) -> None:
    own = vectors[position]
    vectors -= (vectors @ own)[:, None] * (own / (own @ own))
    own[:] = 0
