"""Fits a path without each fold, and scores it on that fold."""

import functools
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
lazy from tqdm import tqdm

from rstyle.arrays import Indices, Matrix, Vector
from rstyle.errors import RStyleError
from rstyle.models.paths.families import Gaussian
from rstyle.models.paths.request import Request
from rstyle.solvers.coordinate.moments import Moments, is_narrow, typical_row
from rstyle.solvers.coordinate.problem import Path, Settings
from rstyle.solvers.parallel import in_threads
lazy from rstyle.solvers.coordinate.losses import Loss, SquaresOfMoments
lazy from rstyle.solvers.coordinate.path import fit_path

_LEAST_THREADED_CELLS = 100_000
_MOST_SUMMED_FOLDS, _MOST_MOMENT_CELLS = 50, 2**25


class _Abandoned(Exception):
    """Nobody waits for this path any more."""


def rows_by_fold(numbers: Indices) -> list[Indices]:
    order = np.argsort(numbers, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1)


class Folds:
    def __init__(self, request: Request, held_out: Sequence[Indices]) -> None:
        self.request, self.held_out, self._sample = request, held_out, request.sample

    def weights(self, measure: str) -> Vector:
        """What each fold counts for."""
        by_row = self.request.weights if measure == "auc" else self._sample.weights
        return np.array([by_row[rows].sum() for rows in self.held_out])

    @functools.cached_property
    def _moments(self) -> list[Moments] | None:
        """Least squares on few columns reads each row just once, for its own fold's products."""
        sample, n_folds = self._sample, len(self.held_out)
        is_small = n_folds <= _MOST_SUMMED_FOLDS
        is_small &= n_folds * sample.x.shape[1] ** 2 <= _MOST_MOMENT_CELLS
        is_gaussian = isinstance(self.request.family, Gaussian)
        if not (is_gaussian and is_small and is_narrow(sample, self.request.settings)):
            return None
        shift = typical_row(sample.weighty())
        return list(self._map(lambda rows: Moments.of(sample.take(rows), shift), self.held_out))

    def _map[Item, Result](
        self, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> Iterator[Result]:
        is_large = self._sample.x.size >= _LEAST_THREADED_CELLS
        return in_threads(work, items) if is_large else map(work, items)

    def _loss(self, fold: int | None, settings: Settings) -> Loss:
        if (moments := self._moments) is not None:
            others = (own.products for k, own in enumerate(moments) if k != fold)
            products = functools.reduce(np.add, others)
            return SquaresOfMoments(replace(moments[0], products=products), settings)
        sample = self._sample
        if fold is not None:
            sample = sample.take(np.delete(sample.rows, self.held_out[fold]))
        return self.request.family.loss(sample.weighty(), settings)

    def paths(self, alphas: Sequence[float], shows_progress: bool) -> list[list[Path]]:
        """For each alpha, the path on all rows and then the path without each fold."""
        is_abandoned = threading.Event()

        def tick() -> None:
            if is_abandoned.is_set():
                raise _Abandoned

        def fit(job: tuple[float, int | None]) -> Path:
            settings, fold = replace(self.request.settings, alpha=job[0]), job[1]
            n_rows = len(self._sample) - (0 if fold is None else len(self.held_out[fold]))
            try:
                return fit_path(self._loss(fold, settings), n_rows, settings, tick)
            except RStyleError as error:
                if fold is None:
                    raise
                raise RStyleError(f"Without fold {fold + 1}: {error}") from None

        folds = [None, *range(len(self.held_out))]
        jobs = [(alpha, fold) for alpha in alphas for fold in folds]
        _ = self._moments  # Before the threads share it.
        bar = {"delay": 0, "disable": False} if shows_progress else {"delay": 1, "disable": None}
        try:
            done = list(tqdm(self._map(fit, jobs), "Paths", len(jobs), leave=False, **bar))
        finally:
            is_abandoned.set()
        return [done[first : first + len(folds)] for first in range(0, len(done), len(folds))]

    def predictors(self, fold: int, path: Path, lambdas: Vector) -> Matrix:
        held = self._sample.take(self.held_out[fold])
        return path.predict(held.own_x(), lambdas, held.offset)

    def row_errors(self, fold: int, path: Path, lambdas: Vector, measure: str) -> Matrix:
        y = self._sample.y[self.held_out[fold]]
        return self.request.family.errors(measure, y, self.predictors(fold, path, lambdas))

    def score(self, fold: int, path: Path, lambdas: Vector, measure: str) -> Vector:
        """The measure on one fold, at each lambda."""
        rows = self.held_out[fold]
        weights = self._sample.weights[rows]
        if measure == "auc":
            eta = self.predictors(fold, path, lambdas)[:, :, 0]
            return _areas_under_curves(eta, self._sample.y[rows], weights)
        if self._moments is not None and measure != "mae":
            intercepts, slopes = path.at(lambdas)
            full = np.zeros((len(lambdas), self._sample.x.shape[1]))
            full[:, path.columns] = slopes[:, 0]
            return self._moments[fold].mean_squared_errors(intercepts[:, 0], full)
        return _finite_means(self.row_errors(fold, path, lambdas, measure), weights)


def _finite_means(values: Matrix, weights: Vector) -> Vector:
    is_finite = np.isfinite(values)
    if is_finite.all():
        return np.asarray(weights @ values / weights.sum())
    return np.asarray(weights @ np.where(is_finite, values, 0) / (weights @ is_finite))


def mean_and_error(scores: Matrix, weights: Vector) -> tuple[Vector, Vector]:
    """Over folds or rows, the weighted mean at each lambda and its standard error."""
    is_finite = np.isfinite(scores)
    # Exact sums, so that lambdas with equally many misclassified rows tie as they do in R.
    terms = np.where(is_finite, scores * weights[:, None], 0).T.tolist()
    means = np.array([math.fsum(own) for own in terms]) / (weights @ is_finite)
    variances = _finite_means((scores - means) ** 2, weights)
    return means, np.sqrt(variances / (is_finite.sum(axis=0) - 1))


def _areas_under_curves(eta: Matrix, y: Vector, weights: Vector) -> Vector:
    """The chance that a success outranks a failure, a tie counting half."""
    areas = np.empty(eta.shape[1])
    for step, own in enumerate(eta.T):
        ranks = np.unique(own, return_inverse=True)[1]
        successes, failures = np.bincount(ranks, weights * y), np.bincount(ranks, weights * (1 - y))
        areas[step] = successes @ (failures.cumsum() - failures / 2)
    return areas / ((weights @ y) * (weights @ (1 - y)))
