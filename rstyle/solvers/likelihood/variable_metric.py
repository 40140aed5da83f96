"""Nash's variable-metric minimizer (Compact Numerical Methods, algorithm 21), on R's iterates."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from rstyle.arrays import Matrix, Vector
from rstyle.errors import RStyleError
lazy from rstyle.solvers.likelihood import variable_metric_loops

MAX_PARAMETERS = 10_000  # The metric is a square matrix of this order.

_STEP_REDUCTION = 0.2
_SUFFICIENT_DECREASE = 1e-4


class Objective(Protocol):
    def value_at(self, point: Vector) -> float: ...

    def gradient(self) -> Vector:
        """At the point whose value was asked for last."""


class Stopping(NamedTuple):
    maxit: int
    abstol: float
    reltol: float


class Minimum(NamedTuple):
    point: Vector
    value: float
    converged: bool
    initial_value: float
    # The iteration and the value after each pass. A restart repeats an iteration.
    history: tuple[tuple[int, float], ...]
    iterations: int
    evaluations: int

    def trace(self, every: int = 10) -> list[str]:
        """The lines that R prints as it goes."""
        if not self.history:
            return []
        return [
            f"initial  value {self.initial_value:f} ",
            *(
                f"iter{count:4} value {value:f}"
                for count, value in self.history
                if not count % every
            ),
            f"final  value {self.value:f} ",
            "converged" if self.converged else f"stopped after {self.iterations} iterations",
        ]


def minimize(objective: Objective, start: Vector, stopping: Stopping) -> Minimum:
    """It has converged when even a step of steepest descent makes no progress."""
    search = _Search(objective, start, stopping)
    initial_value, history = search.value, []
    is_finished = stopping.maxit == 0
    while not is_finished:
        is_finished = not search.advance() or search.iterations >= stopping.maxit
        history.append((search.iterations, search.value))
    converged = search.iterations < stopping.maxit or not history
    counts = (search.iterations, search.evaluations)
    return Minimum(search.point, search.value, converged, initial_value, tuple(history), *counts)


class _Search:
    def __init__(self, objective: Objective, start: Vector, stopping: Stopping) -> None:
        self.loops, self.objective, self.stopping = variable_metric_loops, objective, stopping
        self.point = np.array(start, dtype=float)
        self.value = objective.value_at(self.point)
        if not math.isfinite(self.value):
            raise RStyleError(
                "The fitting criterion is not finite at the starting values. "
                "Give others, or scale the variables."
            )
        self.gradient = objective.gradient()
        self.direction = np.empty(len(start))
        self.metric = np.empty((len(start), len(start)))
        self.metric_age = 0
        self.iterations = self.evaluations = 1

    def advance(self) -> bool:
        """Make one pass, and say whether another could make progress."""
        loops, direction, is_steepest = self.loops, self.direction, self.metric_age == 0
        slope = loops.aim(direction, self.metric, self.gradient, is_steepest)
        length = self._line_search(direction, slope) if slope < 0 else 0
        if not length:
            self.metric_age = 0
            return not is_steepest
        before, self.gradient = self.gradient, self.objective.gradient()
        self.iterations += 1
        is_updated = loops.update_metric(self.metric, direction, length, before, self.gradient)
        is_trusted = is_updated and self.metric_age < 2 * len(direction)
        self.metric_age = self.metric_age + 1 if is_trusted else 0
        return True

    def _line_search(self, direction: Vector, slope: float) -> float:
        """Move along the direction. The length of the step, or 0 if it made no real progress."""
        origin, value, length = self.point.copy(), self.value, 1.0
        while has_moved := self.loops.move(self.point, origin, direction, length):
            value = self.objective.value_at(self.point)
            self.evaluations += 1
            if value <= self.value + slope * length * _SUFFICIENT_DECREASE:
                break
            length *= _STEP_REDUCTION
        _, abstol, reltol = self.stopping
        is_progress = value > abstol and abs(value - self.value) > reltol * (
            abs(self.value) + reltol
        )
        if has_moved or (not is_progress and math.isfinite(value)):
            self.value = value
        return length if has_moved and is_progress else 0


def difference_hessian(objective: Objective, point: Vector, steps: Vector) -> Matrix:
    """Second derivatives by central differences of the gradient, as R's `optimHess` has them."""

    def gradient_at(nearby: Vector) -> Vector:
        objective.value_at(nearby)
        return objective.gradient()

    rows = [gradient_at(point + move) - gradient_at(point - move) for move in np.diag(steps)]
    slopes = np.array(rows) / (2 * steps[:, None])
    return np.asarray((slopes + slopes.T) / 2)
