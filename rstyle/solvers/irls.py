"""Iteratively reweighted least squares, with R's start, iterates and stopping rule."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rstyle.arrays import Vector, extremes
from rstyle.errors import RStyleError
from rstyle.families.family import Family
from rstyle.solvers.accumulators import Accumulator, first_choice
from rstyle.solvers.least_squares import solve_summary
from rstyle.solvers.rows import Block, Rows
from rstyle.solvers.solution import Solution

_MOST_HALVINGS = 80


class Control(NamedTuple):
    epsilon: float = 1e-8
    maxit: int = 25
    trace: bool = False


@dataclass(frozen=True, eq=False)
class Outcome:
    """Coefficients are shifted, as in `Rows`. None stands for the family's own start."""

    coefficients: Vector
    deviance: float
    # As in R, the standard errors come from the weights that the last iteration began with.
    solution: Solution
    weighted_at: Vector | None
    solution_before: Solution | None
    deviances: tuple[float, ...]
    converged: bool
    left_valid_region: bool = False
    has_extreme_means: bool = False

    @property
    def iterations(self) -> int:
        return len(self.deviances)


def linear_predictor(block: Block, family: Family, coefficients: Vector | None) -> Vector:
    if coefficients is not None:
        return block.predictor(coefficients)
    if block.initial_predictor is not None:
        return block.initial_predictor
    return family.link_function(family.distribution.start(block.y, block.weights, block.trials))


def working_block(block: Block, family: Family, coefficients: Vector | None) -> Block:
    """The least-squares problem that stands in for the model near these coefficients."""
    eta = linear_predictor(block, family, coefficients)
    return _linearized(block, family, eta, *family.link_function.inverse_and_slope(eta))


def residual_block(block: Block, family: Family, outcome: Outcome) -> Block:
    """The working residuals at the end, with the weights of the last iteration."""
    mu, slope = family.link_function.inverse_and_slope(block.predictor(outcome.coefficients))
    return working_block(block, family, outcome.weighted_at)._replace(y=(block.y - mu) / slope)


def _linearized(block: Block, family: Family, eta: Vector, mu: Vector, slope: Vector) -> Block:
    response = (block.y - mu) / slope + (eta if block.offset is None else eta - block.offset)
    return Block(
        block.x, response, block.weighted(slope * slope / family.distribution.variance(mu))
    )


class _Visit(NamedTuple):
    """What one pass over the rows finds. The deviance is NaN where the means are not valid."""

    deviance: float
    has_extreme_means: bool
    summary: Any


def _visit(
    rows: Rows, family: Family, coefficients: Vector | None, accumulator: Accumulator | None
) -> _Visit:
    link, distribution = family.link_function, family.distribution

    def of_block(block: Block) -> _Visit:
        eta = linear_predictor(block, family, coefficients)
        mu, slope = link.inverse_and_slope(eta)
        low, high = extremes(mu)
        deviance = float(np.add.reduce(block.weighted(distribution.unit_deviance(block.y, mu))))
        if not (math.isfinite(deviance) and link.allows(eta) and distribution.allows(low, high)):
            return _Visit(math.nan, False, None)
        summary = accumulator and accumulator.of_block(_linearized(block, family, eta, mu, slope))
        return _Visit(deviance, distribution.is_extreme(low, high), summary)

    def merge(first: _Visit, second: _Visit) -> _Visit:
        summary = None
        if accumulator and first.summary is not None and second.summary is not None:
            summary = accumulator.merge(first.summary, second.summary)
        is_extreme = first.has_extreme_means or second.has_extreme_means
        return _Visit(first.deviance + second.deviance, is_extreme, summary)

    return rows.source.reduce(of_block, merge)


def irls(rows: Rows, family: Family, control: Control, start: Vector | None = None) -> Outcome:
    """R's iterates, unless they overshoot and end somewhere worse than careful steps do."""
    with rows.blas_threads():
        return _best_outcome(rows.held_if_small(), family, control, start)


def _best_outcome(rows: Rows, family: Family, control: Control, start: Vector | None) -> Outcome:
    plain = _Iteration(rows, family, control, start)
    try:
        outcome = plain.run(must_descend=False)
    except RStyleError:
        if not plain.has_risen:
            raise
        return _Iteration(rows, family, control, start).run(must_descend=True)
    if not (plain.has_risen and family.distribution.minimizes_deviance):
        return outcome
    careful = _Iteration(rows, family, control, start).run(must_descend=True)
    is_better = careful.deviance < outcome.deviance - 1e-4 * (abs(careful.deviance) + 0.1)
    return careful if is_better or careful.converged > outcome.converged else outcome


class _Iteration:
    def __init__(self, rows: Rows, family: Family, control: Control, start: Vector | None) -> None:
        self.rows, self.family, self.control = rows, family, control
        self.accumulator = first_choice(rows)
        self.coefficients = start
        self.visit = _visit(rows, family, start, self.accumulator)
        self.has_risen = self.left_valid_region = False
        if math.isnan(self.visit.deviance):
            raise _no_valid_start(family)

    def run(self, must_descend: bool) -> Outcome:
        deviances: list[float] = []
        solutions: list[Solution | None] = [None]
        converged = False
        while len(deviances) < self.control.maxit and not converged:
            weighted_at, before = self.coefficients, self.visit.deviance
            solution = self._solve()
            solutions = [solutions[-1], solution]
            self._step(solution, must_descend)
            deviances.append(self.visit.deviance)
            converged = abs(deviances[-1] - before) < self._negligible(deviances[-1])
        assert self.coefficients is not None
        return Outcome(
            self.coefficients,
            self.visit.deviance,
            solution,
            weighted_at,
            solutions[0],
            tuple(deviances) if len(self.rows.shift) else (),
            converged,
            self.left_valid_region,
            self.visit.has_extreme_means,
        )

    def _negligible(self, deviance: float) -> float:
        return self.control.epsilon * (abs(deviance) + 0.1)

    def _solve(self) -> Solution:
        family, coefficients = self.family, self.coefficients
        working = self.rows.changed(lambda block: working_block(block, family, coefficients))
        summary = self.visit.summary
        if summary is None:
            summary = working.source.reduce(self.accumulator.of_block, self.accumulator.merge)
        tolerance = min(1e-7, self.control.epsilon / 1000)
        solution, self.accumulator = solve_summary(summary, self.accumulator, working, tolerance)
        return solution

    def _step(self, solution: Solution, must_descend: bool) -> None:
        old, proposal, before = (
            self.coefficients,
            solution.shifted_coefficients,
            self.visit.deviance,
        )
        # A step that promises next to nothing is the last, and needs no new weights.
        change = None if old is None else solution.basis.coordinates.dot(proposal - old)
        promised = math.inf if change is None else change.dot(change)
        accumulator = None if promised < self._negligible(before) else self.accumulator
        for _ in range(_MOST_HALVINGS):
            visit = _visit(self.rows, self.family, proposal, accumulator)
            is_valid = not math.isnan(visit.deviance)
            rises = old is not None and visit.deviance > before + self._negligible(before)
            self.has_risen |= rises
            self.left_valid_region |= not is_valid
            if is_valid and not (rises and must_descend):
                self.coefficients, self.visit = proposal, visit
                return
            if old is None:
                break
            proposal, accumulator = (proposal + old) / 2, None
        raise _no_valid_start(self.family)


def _no_valid_start(family: Family) -> RStyleError:
    return RStyleError(
        f"No coefficients were found that give valid means for the {family.family} family with "
        f"the {family.link} link. Give start=, or choose another link."
    )
