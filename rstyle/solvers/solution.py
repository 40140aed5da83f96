"""A least-squares solution. It holds nothing by row."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from rstyle.arrays import Indices, Mask, Matrix, Vector
from rstyle.errors import RStyleError
from rstyle.solvers.bases import OrderedBasis, SparseBasis, spread
from rstyle.solvers.columns import Columns
from rstyle.solvers.dependence import (
    ROUND_OFF,
    Yardsticks,
    are_clearly_independent,
    leave_out_dependent,
)
from rstyle.solvers.roots import leading_columns, triangular_root

_ESTIMABLE = 1e-6
_LAST = np.array([-1])


@dataclass(frozen=True, eq=False)
class Solution:
    """Over the columns that are `kept`, with X shifted as in `Rows`."""

    basis: OrderedBasis | SparseBasis
    kept: Indices
    shifted_coefficients: Vector  # They multiply a block's columns. An aliased one is 0.
    rss: float
    # The diagonals of X'X and of its inverse. An aliased column has a variance of NaN.
    squares: Vector
    shifted_variances: Vector
    shift: Vector
    has_intercept: bool
    tolerance: float

    @classmethod
    def from_root(
        cls, root: Matrix, shift: Vector, has_intercept: bool, tolerance: float
    ) -> Solution:
        """From the triangular root of `[X y]`. Of dependent columns the later goes, as in R."""
        width, squares = len(shift), np.vecdot(root.T, root.T)
        found = _clear_steps(root, squares, shift, tolerance)
        if found is None:
            _refuse_overflow(squares.sum())
            sizes = Yardsticks.of(root[:, :-1], shift, has_intercept)
            root, kept, inverse = leave_out_dependent(root.copy(), sizes, tolerance)
            found = kept, root[: len(kept), kept], inverse, np.vecdot(inverse, inverse)
        kept, triangle, inverse, variances = found
        rank, y = len(kept), root[:, -1]
        coefficients = lapack.dtrtrs(triangle, y[:rank])[0] if rank else np.empty(0)
        rss = float(y[rank:].dot(y[rank:]))
        _refuse_overflow(rss)
        if rank < width:
            inverse, coefficients = (spread(own, kept, width, 0) for own in (inverse, coefficients))
            variances = spread(variances, kept, width, np.nan)
        basis = OrderedBasis(root[:rank, :-1], inverse, y[:rank])
        return cls(
            basis, kept, coefficients, rss, squares[:-1], variances, shift, has_intercept, tolerance
        )

    @property
    def coordinates(self) -> Matrix:
        """Q'X, which over the columns kept is the triangle R of X = QR."""
        return self.basis.ordered.coordinates

    @property
    def whitener(self) -> Matrix:
        """Turns a block's rows into rows of Q, whose squared lengths are x'(X'WX)⁻¹x."""
        return self.basis.ordered.whitener

    @property
    def effects(self) -> Vector:
        """Q'y: what each column that is kept explains beyond those before it."""
        return self.basis.ordered.effects

    @property
    def fitted_squares(self) -> float:
        return float(self.basis.effects.dot(self.basis.effects))

    @property
    def explained(self) -> float:
        """The sum of squares that the columns account for, beyond any intercept."""
        beyond = self.basis.beyond_first_column() if self.has_intercept else self.basis.effects
        return float(beyond.dot(beyond))

    @property
    def condition(self) -> float:
        """The root of the largest variance inflation, which is near the scaled condition number."""
        return math.sqrt(np.fmax.reduce(self.squares * self.shifted_variances, initial=1))

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def aliased(self) -> Indices:
        return np.delete(np.arange(len(self.shift)), self.kept)

    def unshifted(self, coefficients: np.ndarray) -> np.ndarray:
        """Coefficients of the raw columns, with NaN for an aliased one."""
        raw = coefficients[self.kept]
        if self.has_intercept:
            raw[0] -= self.shift.dot(coefficients)
        return spread(raw, self.kept, len(self.shift), np.nan)

    @cached_property
    def unscaled_covariance(self) -> Matrix:
        raw = self.unshifted(self.whitener)
        covariance: Matrix = raw @ raw.T
        return covariance if self.rank else covariance * np.nan

    @property
    def unscaled_variances(self) -> Vector:
        """The diagonal of `unscaled_covariance`, which costs far less than the whole."""
        variances = self.shifted_variances.copy()
        if self.has_intercept:
            at_zero = -self.shift
            at_zero[0] = 1
            whitened = self.basis.whitener.T.dot(at_zero)
            variances[0] = whitened.dot(whitened)
        return variances

    @cached_property
    def null_space(self) -> Matrix:
        """For each aliased column, the combination of columns that is zero on every row."""
        aliased = self.aliased
        combinations = -(self.basis.whitener @ self.basis.columns(aliased))
        combinations[aliased, np.arange(len(aliased))] = 1
        return combinations

    def is_estimable(self, x: Columns, total_weight: float) -> Mask:
        """Whether each row obeys the dependencies that held among the training columns."""
        usual = np.sqrt(self.squares / total_weight) + ROUND_OFF / _ESTIMABLE * np.abs(self.shift)
        sizes, answers = np.abs(self.null_space), []
        least_allowed = _ESTIMABLE * (usual @ sizes + ROUND_OFF)
        for _, piece in x.pieces():
            excess = np.abs(piece.times(self.null_space)) - least_allowed
            if (excess > 0).any():
                excess -= _ESTIMABLE * np.abs(piece.to_array()) @ sizes
            answers.append((excess <= 0).all(axis=1))
        return np.concatenate(answers)

    @cached_property
    def root(self) -> Matrix:
        """A few rows that stand in for the data in any regression of y on some columns."""
        root = np.zeros((self.rank + 1, len(self.shift) + 1), order="F")
        root[:-1, :-1], root[:-1, -1] = self.coordinates, self.effects
        root[-1, -1] = math.sqrt(self.rss)
        return root

    def on_columns(self, columns: Indices) -> Solution:
        """The fit on some of the columns, which must include any intercept, with no data pass."""
        root = triangular_root(self.root.T.take(np.concatenate([columns, _LAST]), axis=0).T)
        return self.from_root(root, self.shift[columns], self.has_intercept, self.tolerance)


def _clear_steps(
    root: Matrix, squares: Vector, shift: Vector, tolerance: float
) -> tuple[Indices, Matrix, Matrix, Vector] | None:
    """The columns with a row of their own, if those are clearly independent.

    With them come their triangle, its inverse and their variances.
    """
    width = len(shift)
    kept = np.arange(width) if len(root) > width else leading_columns(root)
    if not len(kept) or (len(root) <= width and (np.diff(kept) <= 0).any()):
        return None
    own = slice(width) if len(kept) == width else kept
    triangle = root[: len(kept), own]
    inverse, is_singular = lapack.dtrtri(triangle)
    variances = np.vecdot(inverse, inverse)
    if is_singular or not are_clearly_independent(squares[own], variances, shift[own], tolerance):
        return None
    return kept, triangle, inverse, variances


def _refuse_overflow(sum_of_squares: float) -> None:
    if not math.isfinite(sum_of_squares):
        raise RStyleError("The data's values are so large that their squares overflow.")
