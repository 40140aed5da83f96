"""Starting values for the self-starting curves (Pinheiro and Bates, 2000, appendix C).

A straight line through transformed data guesses the non-linear parameters, and a fit to the mean
response at each distinct input refines them.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from rstyle.arrays import Matrix, Vector
from rstyle.errors import RStyleError
from rstyle.solvers.curves.gauss_newton import Control
from rstyle.solvers.curves.problem import CurveProblem
from rstyle.solvers.curves.separable import projected_descent


class SelfStart(NamedTuple):
    """The curve's linear parameters come first among its arguments."""

    n_parameters: int
    guess: Callable[[Vector, Vector], list[float]]
    basis: Callable[[Vector, Vector], Matrix]

    def values(self, inputs: Vector, responses: Vector) -> Vector:
        x, groups, counts = np.unique(inputs, return_inverse=True, return_counts=True)
        y = np.bincount(groups, responses) / counts
        if len(x) < self.n_parameters:
            raise RStyleError(
                f"The input has {len(x)} distinct values, too few for {self.n_parameters} "
                "parameters."
            )
        is_finite = np.isfinite(x)  # A dose of zero is -Inf on the log scale.
        guess = np.array(self.guess(x[is_finite], y[is_finite]))
        count = len(guess)
        problem = CurveProblem(lambda all_: self.basis(x, all_[:count]) @ all_[count:], y)
        reached = projected_descent(problem, lambda own: self.basis(x, own), guess, Control())
        return np.roll(reached.point.parameters, -count)


def _line(x: Vector, y: Vector) -> tuple[float, float]:
    """The intercept and the slope, over the points that the transformation left finite."""
    is_finite = np.isfinite(x) & np.isfinite(y)
    x, y, count = x[is_finite], y[is_finite], is_finite.sum()
    centred = x - x.sum() / count
    slope = float(centred @ y / (centred @ centred))
    return (y.sum() - slope * x.sum()) / count, slope


def _logistic_guess(x: Vector, y: Vector) -> list[float]:
    shares = ((y - y.min()) / np.ptp(y) + 0.05) / 1.1
    return list(_line(special.logit(shares), x))


def _michaelis_menten_guess(x: Vector, y: Vector) -> list[float]:
    intercept, slope = _line(1 / x, 1 / y)
    return [abs(slope / intercept)]


def _asymptotic_guess(x: Vector, y: Vector) -> list[float]:
    ends_high = y.max() - y[-1] < y[-1] - y.min()
    limit = y.max() + np.ptp(y) / 8 if ends_high else y.min() - np.ptp(y) / 8
    return [np.log(abs(_line(x, np.log(np.abs(y - limit)))[1]))]


def _asymptotic_basis(x: Vector, log_rate: Vector) -> Matrix:
    remaining = np.exp(-np.exp(log_rate) * x)
    return np.array([1 - remaining, remaining]).T


SELF_STARTS = {
    "SSlogis": SelfStart(
        3, _logistic_guess, lambda x, own: special.expit((x - own[0]) / own[1])[:, None]
    ),
    "SSmicmen": SelfStart(2, _michaelis_menten_guess, lambda x, half: (x / (half + x))[:, None]),
    "SSasymp": SelfStart(3, _asymptotic_guess, _asymptotic_basis),
}
