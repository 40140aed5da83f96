"""The least-squares fits that differ from a given one by one group of columns."""

from collections.abc import Sequence

import numpy as np

from rstyle.arrays import Indices, Vector
from rstyle.solvers.solution import Solution

# A column with this share of its length left is independent, whatever the tolerance.
_CLEARLY_INDEPENDENT = 1e-4


def without_each_column(solution: Solution) -> Vector:
    """The residual sum of squares after dropping each column, where none is aliased."""
    coefficients = solution.shifted_coefficients
    return coefficients * coefficients / solution.shifted_variances + solution.rss


def without_each(solution: Solution, runs: Sequence[range]) -> tuple[Vector, Vector]:
    """The rank and the residual sum of squares after dropping each run of columns."""
    width = len(solution.shift)
    if solution.rank < width:
        fits = [solution.on_columns(np.delete(np.arange(width), run)) for run in runs]
        return np.array([fit.rank for fit in fits], float), np.array([fit.rss for fit in fits])
    rss = without_each_column(solution).take([run.start for run in runs])
    for position, run in enumerate(runs):
        if len(run) > 1:
            # The run's rows of R⁻¹ span what only its columns explain.
            own = np.linalg.qr(solution.whitener[run.start : run.stop].T).Q
            rss[position] = solution.rss + np.square(solution.effects @ own).sum()
    return np.array([width - len(run) for run in runs], float), rss


def with_each(pool: Solution, columns: Indices, groups: Sequence[range]) -> tuple[Vector, Vector]:
    """The rank and the residual sum of squares after adding each group of the pool's columns."""
    base = pool.on_columns(columns)
    candidates = pool.root[:, [*(group.start for group in groups), -1]]
    basis = np.linalg.qr(pool.root[:, columns[base.kept]]).Q
    remainders = candidates - basis @ (basis.T @ candidates)
    added, residual = remainders[:, :-1], remainders[:, -1:]
    squared_lengths = np.square(added).sum(axis=0)
    rss = np.square(residual - added * (residual.T @ added / squared_lengths)).sum(axis=0)
    ranks = np.full(len(groups), base.rank + 1.0)

    raw = np.square(candidates[:, :-1]).sum(axis=0)
    least = max(_CLEARLY_INDEPENDENT, 10 * pool.tolerance) ** 2 * raw
    for position, group in enumerate(groups):
        if len(group) > 1 or not squared_lengths[position] > least[position]:
            fit = pool.on_columns(np.append(columns, group))
            ranks[position], rss[position] = fit.rank, fit.rss
    return ranks, rss
