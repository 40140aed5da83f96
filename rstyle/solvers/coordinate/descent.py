"""The state that lasts along a path: the coefficients, and the columns that are worth sweeping."""

import functools
from collections.abc import Sequence

import numpy as np

from rstyle.arrays import Indices, Mask, Vector
from rstyle.solvers.coordinate.columns import Columns
from rstyle.solvers.coordinate.sweeps import ActiveSet, Penalty, Quadratic, descend

_PASSES_BETWEEN_JUMPS = 10
_MOST_SOLVED_COLUMNS = 3_000
_MOST_FINAL_JUMPS = 3
_SINGULAR = 1e-14


class OutOfPasses(Exception):
    """The sweeps did not converge within their budget."""


class Descent:
    """`beta` has a row for each class, which ends with the intercept for the centred columns."""

    def __init__(
        self,
        columns: Columns,
        penalty: Penalty,
        usable: Mask,
        n_classes: int,
        fits_intercept: bool,
        most_passes: int,
    ) -> None:
        width = len(usable)
        self.columns, self.penalty, self.most_passes = columns, penalty, most_passes
        # The intercept's position, if it is fitted.
        self._intercept, self._start = np.arange(width, width + fits_intercept), np.empty(width + 1)
        self.beta, self.curvatures = np.zeros((n_classes, width + 1)), np.zeros(width + 1)
        self.n_passes, self.n_active = 0, 0
        self.has_iterated = False
        # Whether to find each quadratic's very minimum, where R's glmnet stops near it.
        self.is_exact = False
        self.strong, self.outside = np.empty(0, dtype=np.intp), np.flatnonzero(usable)
        self._active = ActiveSet(np.empty(width, dtype=np.intp), np.zeros(width, dtype=bool))
        # At the last scan: bounds on the columns' slopes, and on the lambdas at which they enter.
        self._ceilings: Vector = np.empty(0)
        self._entries: Vector = np.empty(0)
        self._residuals: Sequence[Vector] = ()
        self._per_l1 = np.where(usable, 1 / penalty.l1[:-1], np.nan)

    @property
    def active(self) -> Indices:
        return self._active.order[: self.n_active]

    def scan(self, residuals: Sequence[Vector]) -> None:
        """Measure how hard the columns outside the strong set pull, for `admit` to go by."""
        self._residuals = residuals
        if len(self.outside):
            by_class = (self.columns.ceilings(own, self.outside) for own in residuals)
            self._ceilings = functools.reduce(np.maximum, by_class)
            self._entries = self._ceilings * self._per_l1

    def _sizes(self, chosen: Indices) -> Vector:
        by_class = (np.abs(self.columns.slopes(own, chosen)) for own in self._residuals)
        return functools.reduce(np.maximum, by_class)

    def steepest(self, units: Vector) -> float:
        """The largest slope of a penalized column at the last scan, in these units."""
        chosen, outside = self.strong[units[self.strong] > 0], self.outside[units[self.outside] > 0]
        if len(outside):
            bounds = self._ceilings[outside] / units[outside]
            likely = outside[[bounds.argmax()]]
            rivals = outside[bounds > self._sizes(likely) / units[likely]]
            chosen = np.union1d(chosen, np.append(rivals, likely))
        return float((self._sizes(chosen) / units[chosen]).max(initial=0))

    def admit(self, lambda_: float) -> bool:
        """Add the columns whose slopes exceed this penalty to the strong set. Were there any?"""
        if not len(self.outside):
            return False
        (entering,) = (self._entries > lambda_).nonzero()
        if len(entering) and not self.columns.has_tight_ceilings:
            self._entries[entering] = self._sizes(entering) * self._per_l1[entering]
            entering = entering[self._entries[entering] > lambda_]
        if len(entering):
            self.enter(entering)
        return len(entering) > 0

    def resume(self, beta: Vector) -> None:
        """Start from other coefficients, of which the last scan was made."""
        self.beta[0] = beta
        self.enter(self.outside[beta[self.outside] != 0])

    def enter(self, entering: Indices) -> None:
        self.columns.load(entering)
        self.strong = np.sort(np.concatenate([self.strong, entering]))
        self._per_l1[entering] = self._entries[entering] = np.nan
        (self.outside,) = (self._per_l1 >= 0).nonzero()

    def solve_and_check(self, quadratic: Quadratic, lambda_: float, tolerance: float) -> None:
        """Minimize over all columns, beginning with the active ones if these ever took a while."""
        self.solve(quadratic, self.beta[0], lambda_, tolerance, self.has_iterated)
        while len(self.outside):
            self.scan([quadratic.residuals()])
            if not self.admit(lambda_):
                break
            self.solve(quadratic, self.beta[0], lambda_, tolerance)

    def solve(
        self,
        quadratic: Quadratic,
        beta: Vector,
        lambda_: float,
        tolerance: float,
        starts_active: bool = False,
    ) -> float:
        """Minimize over the strong set, until no step lowers the loss by about `tolerance`.

        Gives the largest weighted square of a coefficient's change.
        """
        if not self.is_exact:
            return self._sweep(quadratic, beta, lambda_, tolerance, starts_active, self.most_passes)
        start = beta.copy()
        self._solve_exactly(quadratic, beta, lambda_, tolerance)
        return float((self.curvatures * (beta - start) ** 2).max())

    def _sweep(
        self,
        quadratic: Quadratic,
        beta: Vector,
        lambda_: float,
        tolerance: float,
        starts_active: bool,
        most_passes: int,
    ) -> float:
        passes, self.n_active, travel = descend(
            (self.columns.store[:], quadratic[:], self.penalty[:], self._active[:]),
            lambda_,
            beta,
            self._start,
            self.curvatures,
            self.strong,
            self._intercept,
            self.n_active,
            starts_active,
            tolerance,
            min(most_passes, self.most_passes - self.n_passes),
        )
        self.n_passes += passes
        self.has_iterated |= passes > 1
        if self.n_passes > self.most_passes:
            raise OutOfPasses
        return travel

    def _solve_exactly(
        self, quadratic: Quadratic, beta: Vector, lambda_: float, tolerance: float
    ) -> None:
        """Sweeps find which coefficients are free, and a linear solve finds their values."""
        n_unchanged, signs = 0, np.sign(beta)
        # With the signs settled, whatever the sweeps still change is round-off.
        while n_unchanged < _MOST_FINAL_JUMPS:
            has_arrived = self._jump(quadratic, beta, lambda_)
            travel = self._sweep(quadratic, beta, lambda_, tolerance, False, _PASSES_BETWEEN_JUMPS)
            if travel < tolerance:
                return
            before, signs = signs, np.sign(beta)
            n_unchanged = n_unchanged + 1 if has_arrived and (before == signs).all() else 0

    def _jump(self, quadratic: Quadratic, beta: Vector, lambda_: float) -> bool:
        """Go to the minimum over the free coefficients, pinning any that meets zero or a limit."""
        free = np.concatenate([self.strong, self._intercept])
        l1, l2, lower, upper = (own[free] for own in self.penalty)
        l1, l2, values = lambda_ * l1, lambda_ * l2, beta[free]
        lower = np.where((l1 > 0) & (values >= 0), 0, lower)
        upper = np.where((l1 > 0) & (values <= 0), 0, upper)
        # Only a sweep moves a coefficient from zero, so that its column joins the active set.
        is_free = (lower < values) & (values < upper) & (values != 0)
        if not 0 < is_free.sum() <= _MOST_SOLVED_COLUMNS:
            return False
        free, values = free[is_free], values[is_free]
        l1, l2, lower, upper = l1[is_free], l2[is_free], lower[is_free], upper[is_free]
        slopes = self.columns.slopes(quadratic.residuals(), free)
        slopes -= l1 * np.sign(values) + l2 * values
        curvature = self.columns.curvature(free, quadratic.weights) + np.diag(l2)
        beta[free] = _minimum_in_box(curvature, slopes, values, lower, upper)
        quadratic.change[:] += self.columns.combination(free, beta[free] - values)
        return True


def _minimum_in_box(
    curvature: Vector, slopes: Vector, start: Vector, lower: Vector, upper: Vector
) -> Vector:
    """Newton steps from `start`. One that meets a wall ends there, and that value stays put."""
    values, free = start.copy(), np.arange(len(start))
    scales = np.sqrt(curvature.diagonal())
    # The small ridge keeps dependent columns solvable. Repeated jumps undo its bias.
    scaled = curvature / np.outer(scales, scales) + _SINGULAR * len(start) * np.eye(len(start))
    while len(free):
        pull = (slopes - curvature @ (values - start)) / scales
        steps = np.linalg.solve(scaled[free[:, None], free], pull[free]) / scales[free]
        walls = np.where(steps > 0, upper[free], lower[free])
        room = np.abs((walls - values[free]) / steps)
        nearest = np.argmin(room)
        if not room[nearest] < 1:
            values[free] += steps
            break
        values[free] += room[nearest] * steps
        values[free[nearest]] = walls[nearest]
        free = np.delete(free, nearest)
    return values
