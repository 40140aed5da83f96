"""Carries on with scipy's trust-region method where Gauss-Newton gives up."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
lazy from scipy.optimize import least_squares

from rstyle.arrays import EPSILON, Indices, Matrix, Vector
from rstyle.solvers.curves.gauss_newton import Control, Descent, GaussNewton
from rstyle.solvers.curves.problem import CurveProblem, Point

_MOST_EVALUATIONS = 3000
# Bates and Watts find this relative offset small enough for any inference.
_SUFFICIENT_OFFSET = 1e-3
_ROUND_OFF = 1e3 * EPSILON
_POLISH = Control(maxiter=10, tol=1e-9, nDcentral=True)


class _Region(NamedTuple):
    """The search is for `(parameters - centre) / scale`, whose first length is the first radius."""

    centre: Vector
    scale: Vector | Literal["jac"]


def carried_on(problem: CurveProblem, start: Point, stopped: Descent) -> Descent:
    """The lowest end of several searches, which stop once two have found the same minimum."""
    ends: list[Descent] = []
    for end in _searches(problem, start, stopped):
        ends.append(end)
        least = min(own.point.rss for own in ends)
        level = least * (1 + 1e-6) + np.square(_round_off(problem, end.point))
        minima = [own for own in ends if not own.failure and own.point.rss <= level]
        if len(minima) > 1:
            break
    return min(minima or ends, key=lambda own: own.point.rss)


def _searches(problem: CurveProblem, start: Point, stopped: Descent) -> Iterator[Descent]:
    # Gauss-Newton may have leapt onto a plateau, so the user's start comes first.
    origins = [(start, 0), (stopped.point, stopped.iterations)][: 1 + bool(stopped.iterations)]
    for origin, n_before in origins:
        for region in _regions(origin.parameters[problem.movable(len(origin.parameters))]):
            point, n_steps = _trust_region(problem, origin, region)
            end = _finished(problem, point)
            yield end._replace(iterations=n_before + n_steps + end.iterations)


def _regions(origin: Vector) -> list[_Region]:
    """As wide as the start's own sizes, then a tenth of that, then shaped by the slopes."""
    sizes, zero = np.where(origin == 0, 1, np.abs(origin)), np.zeros(len(origin))
    return [_Region(zero, sizes), _Region(origin, sizes / 10), _Region(zero, "jac")]


def _trust_region(problem: CurveProblem, origin: Point, region: _Region) -> tuple[Point, int]:
    free = problem.movable(len(origin.parameters))
    lower, upper = (bound[free] - region.centre for bound in problem.limits(len(origin.parameters)))

    def at(own: Vector) -> Point:
        parameters = origin.parameters.copy()
        parameters[free] = region.centre + own
        return problem.at(parameters)

    def residuals(own: Vector) -> Vector:
        return at(own).residuals

    def slopes(own: Vector) -> Matrix:
        return -np.nan_to_num(problem.central_slopes(at(own), free), posinf=0, neginf=0)

    try:
        result = least_squares(
            residuals,
            origin.parameters[free] - region.centre,
            slopes,
            (lower, upper),
            ftol=1e-14,
            xtol=1e-14,
            gtol=None,
            x_scale=region.scale,
            max_nfev=_MOST_EVALUATIONS,
        )
    except ValueError:  # The curve or its slopes overflow, even at the origin.
        return origin, 0
    # The method stays strictly inside the bounds, even where the minimum is on one.
    on_bounds = at(np.where(result.active_mask, np.inf * result.active_mask, result.x))
    return on_bounds if math.isfinite(on_bounds.rss) else at(result.x), int(result.njev or 0)


def _finished(problem: CurveProblem, point: Point) -> Descent:
    """Gauss-Newton adds the last digits, and tells whether this is a minimum."""
    reached = GaussNewton(problem, _POLISH).run(point)
    if reached.tangent.is_regular and not _is_stationary(problem, reached):
        reached = _along_corners(problem, reached)
    is_minimum = reached.tangent.is_regular and _is_stationary(problem, reached)
    return reached._replace(failure="") if is_minimum else reached


def _is_stationary(problem: CurveProblem, reached: Descent) -> bool:
    """On exact data the offset is a ratio of round-off errors, so there it does not count."""
    is_exact = np.linalg.norm(reached.tangent.along) <= _round_off(problem, reached.point)
    return bool(is_exact or reached.offset <= _SUFFICIENT_OFFSET)


def _round_off(problem: CurveProblem, point: Point) -> float:
    return _ROUND_OFF * float(np.linalg.norm(problem.weighted(point.values)))


def _along_corners(problem: CurveProblem, reached: Descent) -> Descent:
    """A broken line has its minimum at a corner, where no slope vanishes: hold the break there."""
    corners = _corners(problem, reached.point, reached.tangent.free)
    if not len(corners):
        return reached
    held = GaussNewton(problem.holding(corners, reached.point.parameters), _POLISH)
    settled = held.run(reached.point)
    return settled if len(_corners(problem, settled.point, corners)) == len(corners) else reached


def _corners(problem: CurveProblem, point: Point, free: Indices) -> Indices:
    """The parameters on both sides of which the sum of squares rises in a V, not in a U."""
    is_corner = np.zeros(len(free), dtype=bool)
    for own, position in enumerate(free):
        shift = np.where(np.arange(len(point.parameters)) == position, 1e-7, 0) * point.parameters
        sides = np.array([problem.at(point.parameters + sign * shift).rss for sign in (-1, 1)])
        farther = sum(problem.at(point.parameters + sign * shift).rss for sign in (-10, 10))
        rises = sides - point.rss
        is_corner[own] = (rises > 0).all() and farther - 2 * point.rss < 30 * rises.sum()
    return free[is_corner]
