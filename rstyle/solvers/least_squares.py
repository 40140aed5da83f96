"""Weighted least squares over row blocks."""

from dataclasses import replace
from typing import Any

import numpy as np

from rstyle.arrays import Vector
from rstyle.solvers.absorption import absorbed
from rstyle.solvers.accumulators import GRAM, GRAM_CONDITION, QR, Accumulator, first_choice
from rstyle.solvers.bases import SparseBasis
from rstyle.solvers.dependence import ROUND_OFF, Yardsticks
from rstyle.solvers.level_sums import LevelSums
from rstyle.solvers.rows import Block, Rows
from rstyle.solvers.solution import Solution

# Round-off may be magnified this much before a second pass over the data is worth its time.
_HARMLESS_MAGNIFICATION = 1e4


def least_squares(rows: Rows, tolerance: float) -> Solution:
    """The regression of y, less any offset, on the columns."""
    with rows.blas_threads():
        return _solved(rows.changed(_less_offset), tolerance)


def _solved(rows: Rows, tolerance: float) -> Solution:
    accumulator = first_choice(rows)
    summary = rows.source.reduce(accumulator.of_block, accumulator.merge)
    solution, accumulator = solve_summary(summary, accumulator, rows, tolerance)
    solved = solution.basis if isinstance(solution.basis, SparseBasis) else solution
    total = solution.fitted_squares + solution.rss
    if solved.condition**2 * total <= _HARMLESS_MAGNIFICATION * solution.rss:
        return solution
    return _refined(solution, rows, is_extended=accumulator is QR and rows.fits_in_cache)


def _less_offset(block: Block) -> Block:
    return block if block.offset is None else block._replace(y=block.y - block.offset, offset=None)


def solve_summary(
    summary: Any, accumulator: Accumulator, rows: Rows, tolerance: float
) -> tuple[Solution, Accumulator]:
    """The solution and the accumulator that gave it: QR, where a Gram matrix was not enough."""
    solution = absorbed(summary, rows, tolerance) if isinstance(summary, LevelSums) else None
    if solution is not None and _aliases_are_real(solution, rows):
        return solution, accumulator
    if (root := accumulator.root(summary)) is not None:
        solution = Solution.from_root(root, rows.shift, rows.has_intercept, tolerance)
        if accumulator is not GRAM:
            return solution, accumulator
        if solution.condition <= GRAM_CONDITION and _aliases_are_real(solution, rows):
            return solution, accumulator
    return solve_summary(rows.source.reduce(QR.of_block, QR.merge), QR, rows, tolerance)


def _aliases_are_real(solution: Solution, rows: Rows) -> bool:
    """A Gram matrix only suspects a dependence. The rows show whether it holds."""
    if solution.rank == len(solution.shift):
        return True
    is_empty = solution.squares[solution.aliased] == 0
    if is_empty.all():
        return True
    combinations = solution.null_space[:, ~is_empty]

    def squared_remainders(block: Block) -> Vector:
        weights = block.weighted(np.ones(len(block.y)))
        parts = (weights[own] @ piece.times(combinations) ** 2 for own, piece in block.x.pieces())
        return np.sum(list(parts), axis=0)

    sizes = Yardsticks.of(solution.basis.outline, solution.shift, solution.has_intercept)
    allowed = np.maximum(
        solution.tolerance * sizes.centred[solution.aliased[~is_empty]],
        ROUND_OFF * sizes.raw @ np.abs(combinations),
    )
    return bool((np.sqrt(rows.total(squared_remainders)) <= allowed).all())


def _refined(solution: Solution, rows: Rows, is_extended: bool) -> Solution:
    """One step of iterative refinement, on residuals in extended precision if they are few."""
    coefficients = solution.shifted_coefficients.astype(np.longdouble if is_extended else float)

    def residual_products(block: Block) -> Vector:
        residuals = block.y - block.x.times(coefficients)
        weighted = block.weighted(residuals)
        return np.append(block.x.cross(weighted), weighted @ residuals)

    products, basis = rows.total(residual_products).astype(float), solution.basis
    missed = products[:-1] @ basis.whitener
    improved = solution.shifted_coefficients + basis.whitener @ missed
    rss = max(0.0, float(products[-1] - missed @ missed))
    basis = replace(basis, effects=basis.coordinates @ improved)
    return replace(solution, basis=basis, shifted_coefficients=improved, rss=rss)
