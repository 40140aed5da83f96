"""The cross-validated likelihood of `penalized`, and the penalties that maximize it."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
lazy from scipy.optimize import minimize_scalar

from rstyle.arguments import checks_switches, number, whole_number
from rstyle.arrays import EPSILON, Indices, NamedIntegers, NamedVector, Vector
from rstyle.base.conversion import to_numbers
from rstyle.display.blocks import Block, Text
from rstyle.display.numbers import format_number
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.models.paths.folds import rows_by_fold
from rstyle.models.penalties.penalized import PenalizedFit
from rstyle.models.penalties.problem import PenalizedProblem, read_problem
from rstyle.random.sampling import sample
from rstyle.solvers.coordinate.problem import Point

_TOLERANCE = EPSILON**0.25
_LEVEL = 1e-10  # A relative gain below this shows that a search has reached its limit.


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidatedLikelihood(Printable):
    """The fields of R's list. `lambda_` is None unless it was searched for."""

    lambda_: float | None
    cvl: float
    cvls: NamedVector
    predictions: NamedVector | pd.DataFrame
    fold: NamedIntegers
    fullfit: PenalizedFit

    def blocks(self) -> Iterator[Block]:
        if self.lambda_ is not None:
            yield Text(f"Best lambda: {format_number(self.lambda_)}")
        yield Text(f"Cross-validated log-likelihood: {format_number(self.cvl)}\n")
        yield from self.fullfit.blocks()


class _Trial(NamedTuple):
    """One pair of multiples, scored. A search makes many, and a result of only the best."""

    lambda1: float
    lambda2: float
    whole: Point
    mu: Vector
    sigma2: Vector
    scores: Vector
    cvl: float


class _Validation:
    """Scores multiples of two vectors of penalties, always on the same folds."""

    def __init__(self, problem: PenalizedProblem, l1: Vector, l2: Vector, fold: Any) -> None:
        self._model, self._l1, self._l2 = problem.model, l1, l2
        self._numbers = _fold_numbers(fold, len(problem.sample))
        self._held_out = rows_by_fold(self._numbers)
        self._optimum = problem.optimum(l1, l2)

    def largest_lambda1(self) -> float:
        return max(map(self._optimum.largest_lambda1, self._held_out))

    def _predictions(self, lambda1: float, lambda2: float, whole: Point) -> tuple[Vector, Vector]:
        """Each row's mean, and the mean squared residual, of the fit without its fold."""
        y, link = self._model.y, self._model.family.link_function
        is_by_row = len(self._held_out) == len(y)
        if is_by_row and (known := self._optimum.without_each_row(lambda1, lambda2, whole)):
            return y - known[0], known[1] / (len(y) - 1)
        mu, sigma2 = np.empty((2, len(y)))
        for rows in self._held_out:
            fitted = link.inverse(self._optimum.fit(lambda1, lambda2, whole, rows).eta)
            errors = y - fitted
            errors[rows] = 0
            mu[rows], sigma2[rows] = fitted[rows], errors @ errors / (len(y) - len(rows))
        return mu, sigma2

    def at(self, lambda1: float, lambda2: float) -> _Trial:
        whole = self._optimum.fit(lambda1, lambda2)
        mu, sigma2 = self._predictions(lambda1, lambda2, whole)
        scores = self._model.log_densities(mu, sigma2)
        return _Trial(lambda1, lambda2, whole, mu, sigma2, scores, float(scores.sum()))

    def result(self, trial: _Trial, found: float | None) -> CrossValidatedLikelihood:
        model = self._model
        l1 = np.where(self._l1 > 0, self._l1 * trial.lambda1, 0)
        l2 = np.where(self._l2 > 0, self._l2 * trial.lambda2, 0)
        table = model.rows.table(np.column_stack([trial.mu, trial.sigma2]), ["mu", "sigma2"])
        return CrossValidatedLikelihood(
            found,
            trial.cvl,
            model.rows.series(trial.scores),
            table if model.kind == "linear" else model.rows.series(trial.mu),
            pd.Series(self._numbers, table.index),
            PenalizedFit.of(model, self._optimum, trial.whole, l1, l2),
        )


def _fold_numbers(fold: Any, n_rows: int) -> Indices:
    numbers = to_numbers(n_rows if fold is None else fold, "fold")
    if len(numbers) == 1:
        count = whole_number("fold", numbers[0], 2, n_rows)
        return (
            np.arange(1, n_rows + 1) if count == n_rows else np.asarray(sample(n_rows)) % count + 1
        )
    if len(numbers) != n_rows or (numbers % 1 != 0).any() or (numbers == numbers[0]).all():
        raise RStyleError(
            f"fold must be a number of folds, or a whole number for each of the {n_rows} rows."
        )
    return numbers.astype(np.intp)


def _traced(evaluate: Callable[[float], _Trial], trace: bool) -> Callable[[float], _Trial]:
    @cache
    def once(lambda_: float) -> _Trial:
        trial = evaluate(float(lambda_))
        if trace:
            print(f"lambda= {format_number(lambda_)} \tcvl= {format_number(trial.cvl)}")
        return trial

    return once


def _best_between(at: Callable[[float], _Trial], least: float, most: float, tol: float) -> _Trial:
    """By Brent's method, which may find a local maximum, as it does in R."""
    if least > most:
        raise RStyleError(f"The least penalty, {least:g}, exceeds the largest, {most:g}.")
    precision = number("tol", tol, EPSILON) * max(least, most * _TOLERANCE)
    found = minimize_scalar(
        lambda own: -at(own).cvl,
        bounds=(least, most),
        method="bounded",
        options={"xatol": precision},
    )
    return at(float(found.x))


def _best_above(at: Callable[[float], _Trial], least: float, tol: float) -> _Trial:
    """Moves by factors of 10 until a maximum is passed or the likelihood levels off."""
    middle = max(1.0, least)
    is_rising = at(middle).cvl < at(10 * middle).cvl
    factor = 10 if is_rising else 0.1
    while (gain := at(max(middle * factor, least)).cvl - at(middle).cvl) > 0:
        middle = max(middle * factor, least)
        if gain < _LEVEL * abs(at(middle).cvl):
            return at(math.inf if is_rising else least)
    return _best_between(at, max(middle / 10, least), middle * 10, tol)


@quiet_arithmetic
@checks_switches
def cvl(
    response: Any,
    penalized: Any = None,
    unpenalized: Any = None,
    lambda1: Any = 0,
    lambda2: Any = 0,
    positive: Any = False,
    *,
    data: Any = None,
    model: str | None = None,
    fold: Any = None,
    maxiter: float | None = None,
    standardize: bool = False,
    trace: bool = True,
    env: Mapping[str, Any] | None = None,
) -> CrossValidatedLikelihood:
    """The cross-validated log-likelihood of a `penalized` fit, like R's `cvl`.

    Parameters
    ----------
    fold : int or array, optional
        The number of folds to draw, or the fold of each row. By default, each row is a fold.
    trace : bool
        Accepted for R's sake, whose counter of folds leaves nothing on the screen.

    The others are as in `penalized`.

    Examples
    --------
    >>> set_seed(1)
    >>> round(cvl("mpg ~ disp + hp + wt", data=data("mtcars"), lambda1=1, fold=5).cvl, 3)
    -79.667
    """
    problem = read_problem(locals())
    l1, l2 = problem.model.rates("lambda1", lambda1), problem.model.rates("lambda2", lambda2)
    validation = _Validation(problem, l1, l2, fold)
    return validation.result(validation.at(1, 1), None)


@quiet_arithmetic
@checks_switches
def optL1(
    response: Any,
    penalized: Any = None,
    unpenalized: Any = None,
    minlambda1: float = 0,
    maxlambda1: float | None = None,
    base1: Any = 1,
    lambda2: Any = 0,
    *,
    positive: Any = False,
    data: Any = None,
    model: str | None = None,
    fold: Any = None,
    maxiter: float | None = None,
    standardize: bool = False,
    tol: float = _TOLERANCE,
    trace: bool = True,
    env: Mapping[str, Any] | None = None,
) -> CrossValidatedLikelihood:
    """Find the lasso penalty with the best cross-validated likelihood, like R's `optL1`.

    Parameters
    ----------
    minlambda1, maxlambda1 : float, optional
        Where to search: by default, up to the penalty that empties the model of every fold.
    base1 : array, optional
        For each penalized column, the factor of the penalty.
    tol : float
        The relative precision of the search.
    trace : bool
        Whether to print each penalty that is tried.

    The others are as in `cvl`.

    Examples
    --------
    >>> folds = [1, 2, 3, 4] * 8
    >>> best = optL1("mpg ~ disp + hp + wt", data=data("mtcars"), fold=folds, trace=False)
    >>> round(best.lambda_, -1), round(best.cvl, 2)
    (570.0, -87.66)
    """
    problem = read_problem(locals())
    l1, l2 = problem.model.rates("base1", base1), problem.model.rates("lambda2", lambda2)
    validation = _Validation(problem, l1, l2, fold)
    most = validation.largest_lambda1() if maxlambda1 is None else maxlambda1
    at = _traced(lambda own: validation.at(own, 1), trace)
    best = _best_between(at, number("minlambda1", minlambda1, 0), _finite("maxlambda1", most), tol)
    return validation.result(best, best.lambda1)


@quiet_arithmetic
@checks_switches
def optL2(
    response: Any,
    penalized: Any = None,
    unpenalized: Any = None,
    lambda1: Any = 0,
    minlambda2: float = 0,
    maxlambda2: float | None = None,
    base2: Any = 1,
    *,
    positive: Any = False,
    data: Any = None,
    model: str | None = None,
    fold: Any = None,
    maxiter: float | None = None,
    standardize: bool = False,
    tol: float = _TOLERANCE,
    trace: bool = True,
    env: Mapping[str, Any] | None = None,
) -> CrossValidatedLikelihood:
    """Find the ridge penalty with the best cross-validated likelihood, like R's `optL2`.

    Without `maxlambda2`, the search moves from 1 by factors of 10 until it has passed a maximum,
    and may end at 0 or at infinity. The arguments are as in `optL1`.

    Examples
    --------
    >>> folds = [1, 2, 3, 4] * 8
    >>> best = optL2("mpg ~ wt + qsec + drat", data=data("mtcars"), fold=folds, trace=False)
    >>> round(best.lambda_, 1)
    5.6
    """
    problem = read_problem(locals())
    l1, l2 = problem.model.rates("lambda1", lambda1), problem.model.rates("base2", base2)
    validation, least = _Validation(problem, l1, l2, fold), number("minlambda2", minlambda2, 0)
    at = _traced(lambda own: validation.at(1, own), trace)
    if maxlambda2 is None:
        best = _best_above(at, least, tol)
    else:
        best = _best_between(at, least, _finite("maxlambda2", maxlambda2), tol)
    return validation.result(best, best.lambda2)


def _finite(name: str, given: object) -> float:
    return number(name, given, 0, float(np.finfo(float).max))
