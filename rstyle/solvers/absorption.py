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
from rstyle.solvers.bases import SparseBasis, spread
from rstyle.solvers.dependence import are_clearly_independent, last_involved
from rstyle.solvers.level_sums import LevelSums
from rstyle.solvers.roots import cholesky, leading_columns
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
    """The solution, where one factor is large and the columns kept are well-conditioned."""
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
    basis = _in_design(basis, recoding)
    if basis is None:
        return None
    kept, squares = basis.kept, basis.coordinates.power(2).sum(axis=0)
    variances = basis.whitener.power(2).sum(axis=1)[kept]
    if not are_clearly_independent(squares[kept], variances, rows.shift[kept], tolerance):
        return None
    return Solution(
        basis,
        kept,
        basis.whitener @ basis.effects,
        max(0.0, float(inner[-1, -1] - basis.effects @ basis.effects)),
        squares,
        spread(variances, kept, width, np.nan),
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
    root = cholesky(within, inner.diagonal())
    kept = leading_columns(root)
    corner, inverse = root[: len(kept)], np.linalg.inv(root[: len(kept), kept])
    inflations = inner.diagonal()[kept] * np.vecdot(inverse, inverse)
    if (condition := math.sqrt(inflations.max(initial=1))) > GRAM_CONDITION:
        return None
    edge = by_level[:, kept] / -sizes[:, None] @ inverse
    return SparseBasis(
        _arrowhead(lengths, across[:, :-1], corner[:, :-1]),
        _arrowhead(1 / lengths, edge, spread(inverse, kept, len(inner) - 1, 0)),
        np.append(across[:, -1], corner[:, -1]),
        np.append(np.arange(len(sizes)), len(sizes) + kept),
        condition,
    )


def _in_design(basis: SparseBasis, recoding: _Recoding) -> SparseBasis | None:
    """The same basis for the design's columns, of which the later dependent ones go, as in R."""
    width = basis.coordinates.shape[1]
    coordinates, whitener = basis.coordinates @ recoding.forward, recoding.backward @ basis.whitener
    dependent = np.delete(np.arange(width), basis.kept)
    if not len(dependent):
        return replace(basis, coordinates=coordinates, whitener=whitener)
    null = recoding.backward[:, dependent].toarray() - whitener @ basis.columns(dependent)
    lengths = np.sqrt(coordinates.power(2).sum(axis=0))
    if (aliased := last_involved(null * np.where(lengths > 0, lengths, 1)[:, None])) is None:
        return None
    # Adding combinations that are zero on every row clears the aliased columns' coefficients.
    clearing = null @ np.linalg.inv(null[aliased])
    clearing[aliased] = np.eye(len(aliased))
    whitener = whitener - sparse.csr_array(clearing) @ whitener[aliased]
    kept = np.delete(np.arange(width), aliased)
    return replace(basis, coordinates=coordinates, whitener=whitener, kept=kept)


def _arrowhead(diagonal: Vector, edge: Matrix, corner: Matrix) -> sparse.csr_array:
    last_columns = sparse.csc_array(np.vstack([edge, corner]))
    first = sparse.diags_array(diagonal, shape=(last_columns.shape[0], len(diagonal)), format="csc")
    return sparse.csr_array(sparse.hstack([first, last_columns]))
