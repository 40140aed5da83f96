"""Least squares at a cost that is linear in the number of levels of one large factor.

The factor's dummies share no row, so they are orthogonal as they stand. Only the other columns
need a Cholesky factor, of what the levels leave of them (Frisch and Waugh, 1933).
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from rstyle.arrays import Indices, Matrix, Vector
from rstyle.solvers.accumulators import GRAM_CONDITION
from rstyle.solvers.bases import SparseBasis
from rstyle.solvers.dependence import are_clearly_independent
from rstyle.solvers.level_sums import LevelSums
from rstyle.solvers.rows import Rows
from rstyle.solvers.solution import Solution

# With fewer levels than this, or than this share of the columns, dense arithmetic is as fast.
_LEAST_LEVELS, _LEAST_SHARE = 300, 2 / 3


class _Recoding(NamedTuple):
    """The design's columns, spanned by a dummy for every level and then the `others`."""

    others: Indices
    # Turn the design's coefficients into those of the dummies and the others, and back.
    forward: sparse.csr_array
    backward: sparse.csr_array


def absorbed(sums: LevelSums, rows: Rows, tolerance: float) -> Solution | None:
    """The solution, where one factor is large and all is well-conditioned."""
    levels, width = sums.largest_plain_strip(), len(rows.shift)
    if levels.stop - levels.start < max(_LEAST_LEVELS, _LEAST_SHARE * width):
        return None
    coding = sums.coding_with_y
    if (recoding := _recoding(coding[levels, :width], rows.has_intercept)) is None:
        return None
    gram, others_and_y = sums.uncoded(), coding[:, np.append(recoding.others, width)]
    products = (gram @ others_and_y).toarray()
    inner = others_and_y.T @ products
    if (basis := _basis(gram.diagonal()[levels], products[levels], inner)) is None:
        return None
    coordinates, whitener = basis.coordinates @ recoding.forward, recoding.backward @ basis.whitener
    squares, variances = coordinates.power(2).sum(axis=0), whitener.power(2).sum(axis=1)
    if not are_clearly_independent(squares, variances, rows.shift, tolerance):
        return None
    return Solution(
        replace(basis, coordinates=coordinates, whitener=whitener),
        np.arange(width),
        whitener @ basis.effects,
        max(0.0, float(inner[-1, -1] - basis.effects @ basis.effects)),
        squares,
        variances,
        rows.shift,
        rows.has_intercept,
        tolerance,
    )


def _recoding(of_factor: sparse.csc_array, has_intercept: bool) -> _Recoding | None:
    """None, unless each level has a column of its own, but for a baseline with an intercept."""
    (n_levels, width), entries = of_factor.shape, of_factor.tocoo()
    levels, columns = entries.coords
    counts = {entries.nnz, len(np.unique(levels)), len(np.unique(columns))}
    if counts != {n_levels - has_intercept} or (entries.data != 1).any():
        return None
    # The intercept's place goes to the baseline's dummy, which is 1 less the other dummies.
    by_level = np.zeros(n_levels, dtype=np.intp)
    by_level[levels] = columns
    others = np.delete(np.arange(width), by_level)
    order, identity = np.append(by_level, others), sparse.eye_array(width, format="csr")
    baseline = sparse.csr_array(
        (np.full(len(columns), float(has_intercept)), (columns, np.zeros_like(columns))),
        shape=(width, width),
    )
    return _Recoding(others, (identity + baseline)[order], (identity - baseline)[:, order])


def _basis(sizes: Vector, by_level: Matrix, inner: Matrix) -> SparseBasis | None:
    """From the levels' weights, and the sums by level and the products of `[others y]`."""
    lengths = np.sqrt(sizes)
    across = by_level / lengths[:, None]
    within = inner - across.T @ across
    if not np.isfinite(within).all():
        return None
    try:
        corner = np.linalg.cholesky(within[:-1, :-1]).T
    except np.linalg.LinAlgError:
        return None
    inverse = np.linalg.inv(corner)
    inflations = inner.diagonal()[:-1] * np.vecdot(inverse, inverse)
    if (condition := math.sqrt(inflations.max(initial=1))) > GRAM_CONDITION:
        return None
    return SparseBasis(
        _arrowhead(lengths, across[:, :-1], corner),
        _arrowhead(1 / lengths, by_level[:, :-1] / -sizes[:, None] @ inverse, inverse),
        np.append(across[:, -1], within[-1, :-1] @ inverse),
        condition,
    )


def _arrowhead(diagonal: Vector, edge: Matrix, corner: Matrix) -> sparse.csr_array:
    last_columns = sparse.csc_array(np.vstack([edge, corner]))
    first = sparse.diags_array(diagonal, shape=(last_columns.shape[0], len(diagonal)), format="csc")
    return sparse.csr_array(sparse.hstack([first, last_columns]))
