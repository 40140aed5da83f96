"""Decides which columns depend on earlier ones."""

import math
from dataclasses import dataclass

import numpy as np

from rstyle.arrays import EPSILON, Indices, Matrix, Vector
from rstyle.solvers.roots import triangular_root

# The relative error of data that came from a few operations, or from text with 15 digits.
ROUND_OFF = 64 * EPSILON
_NO_PART, _CLEAR_PART = 1e-9, 1e-5


@dataclass(frozen=True)
class Yardsticks:
    """The lengths against which what is left of each column counts as nothing."""

    centred: Vector
    raw: Vector

    @classmethod
    def of(cls, coordinates: Matrix, shift: Vector, has_intercept: bool) -> Yardsticks:
        spread = coordinates[has_intercept:]
        centred = np.sqrt(np.einsum("ij,ij->j", spread, spread))
        if not has_intercept or not len(coordinates):
            return cls(centred, centred)
        return cls(centred, np.hypot(centred, coordinates[0] + coordinates[0, 0] * shift))


def are_clearly_independent(
    squares: Vector, variances: Vector, shift: Vector, tolerance: float
) -> bool:
    """One bound, on the diagonals of X'X and its inverse, that shows none would be left out."""
    inflation = float(squares.dot(variances))
    of_shift = squares.item(0) * float(variances.dot(shift * shift))
    return inflation * tolerance**2 + 2 * len(shift) * (inflation + of_shift) * ROUND_OFF**2 < 1


def leave_out_dependent(
    work: Matrix, sizes: Yardsticks, tolerance: float
) -> tuple[Matrix, Indices, Matrix]:
    """Go through the columns in order, and restore the triangle after each that is left out."""
    kept, rank = np.empty(len(work), dtype=np.intp), 0
    inverse = np.zeros((len(work), len(work)))
    for j, least in enumerate((tolerance * sizes.centred).tolist()):
        if rank == len(work):
            break
        remainder = work[rank : j + 1, j]
        length = math.sqrt(remainder.dot(remainder))
        explained = inverse[:rank, :rank] @ work[:rank, j]
        # The round-off of the columns that explain this one is in its remainder too.
        noise = ROUND_OFF * (sizes.raw[j] + sizes.raw.take(kept[:rank]).dot(np.abs(explained)))
        if length <= max(least, noise):
            remainder[:] = 0
            continue
        if np.count_nonzero(remainder[1:]):
            _reflect(work[rank : j + 1, j:], length)
        inverse[:rank, rank], inverse[rank, rank] = explained / -work[rank, j], 1 / work[rank, j]
        kept[rank], rank = j, rank + 1
    return work, kept[:rank], inverse[:rank, :rank]


def last_involved(combinations: Matrix) -> Indices | None:
    """The columns that depend on earlier ones, from combinations of them that are zero.

    None where a column's part is too small to be told from round-off.
    """
    directions = np.linalg.qr(combinations).Q
    involved = np.flatnonzero(np.linalg.norm(directions, axis=1) > _NO_PART)[::-1]
    units = Yardsticks(*np.ones((2, len(involved))))
    _, last, inverse = leave_out_dependent(triangular_root(directions[involved].T), units, _NO_PART)
    is_clear = len(last) == combinations.shape[1] and np.abs(inverse).max() < 1 / _CLEAR_PART
    return np.sort(involved[last]) if is_clear else None


def _reflect(panel: Matrix, length: float) -> None:
    """The Householder reflection that leaves only the first entry of the first column."""
    normal = panel[:, 0].copy()
    normal[0] += math.copysign(length, normal[0])
    panel -= np.outer(normal, normal @ panel * (2 / (normal @ normal)))
    panel[1:, 0] = 0
