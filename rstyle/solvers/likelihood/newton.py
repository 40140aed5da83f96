"""Newton's method, which checks a likelihood's maximum, and finds it where a search fell short."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy.linalg import lapack

from rstyle.arrays import EPSILON, Mask, Matrix, Vector
from rstyle.solvers.likelihood.variable_metric import Minimum, Stopping
from rstyle.solvers.roots import triangular_root
from rstyle.solvers.solution import Solution

_R_MAXIT, _R_RELTOL = 100, 1.5e-8

_MOST_STEPS, _MOST_HALVINGS = 200, 60
# This much deviance moves no estimate by more than a tenth of its standard error.
_NEGLIGIBLE_DEVIANCE = 0.01
_HARMLESS_ERROR = 0.01  # In a standard error, relatively.
_SMALL_MOVE = 0.01
# These are for rows of weight 1.
_SETTLED, _FLAT, _LEAST_CURVATURE_A_ROW = 1e-12, 1e-6, 1e-14


@dataclass(frozen=True, eq=False)
class Predictors:
    """A design matrix, and an orthogonal basis in which its scale and collinearity do no harm."""

    x: Matrix
    weights: Vector
    total_weight: float
    solution: Solution

    @classmethod
    def of(cls, x: Matrix, weights: Vector, has_intercept: bool) -> Predictors:
        shift = np.zeros(x.shape[1])
        if has_intercept:
            shift[1:] = x[weights.argmax(), 1:]
        # The last column, for a response, stays empty: only the design is wanted.
        weighted = np.zeros((len(x), x.shape[1] + 1), order="F")
        np.multiply(x - shift, np.sqrt(weights)[:, None], out=weighted[:, :-1])
        solution = Solution.from_root(triangular_root(weighted), shift, has_intercept, 1e-7)
        return cls(x, weights, float(weights.sum()), solution)

    @property
    def mean_weight(self) -> float:
        return self.total_weight / len(self.weights)

    @cached_property
    def whitened(self) -> Matrix:
        """Uncorrelated columns, whose mean square is 1. An intercept stays the first."""
        whitener = self.solution.whitener * math.sqrt(self.total_weight)
        return (self.x - self.solution.shift) @ whitener

    @cached_property
    def to_raw(self) -> Matrix:
        """Each whitened column as a combination of the raw ones."""
        raw = self.solution.unshifted(self.solution.whitener) * math.sqrt(self.total_weight)
        return np.where(np.isnan(raw), 0, raw)


class Expansion(NamedTuple):
    value: float
    gradient: Vector
    hessian: Matrix


class Misfit(Protocol):
    """Minus a log-likelihood."""

    @property
    def predictors(self) -> Predictors: ...

    @property
    def basis(self) -> Matrix:
        """Each column is the change of parameters that one well-scaled coordinate stands for."""

    def expansion(self, parameters: Vector) -> Expansion:
        """The derivatives are by those coordinates."""


class Optimum(NamedTuple):
    parameters: Vector
    value: float
    diverging: Mask  # The parameters that run off to infinity.
    search: Minimum
    is_carried_on: bool = False  # Whether Newton's method took over from the search.
    falls_short: bool = False

    def trace(self, every: int = 10) -> list[str]:
        ending = [f"Newton's method went on to value {self.value:f}"] * self.is_carried_on
        return self.search.trace(every) + ending


def checked_optimum(misfit: Misfit, search: Minimum, stopping: Stopping) -> Optimum:
    """The search's own point, with R's digits, unless the true optimum is materially better.

    Under a limit that is hastier than R's default, the user means to stop early.
    """
    first, unit = misfit.expansion(search.point), misfit.predictors.mean_weight
    allowed = _NEGLIGIBLE_DEVIANCE * min(unit, 1)
    if _is_near_a_finite_optimum(misfit, first, allowed):
        return Optimum(search.point, search.value, np.zeros(len(search.point), bool), search)
    best, last = descend(misfit, search.point, first)
    is_short = not 2 * (first.value - last.value) <= allowed
    diverging = _diverging(misfit, last.hessian)
    if is_short and stopping.maxit >= _R_MAXIT and stopping.reltol <= _R_RELTOL:
        return Optimum(best, last.value, diverging, search, is_carried_on=True)
    return Optimum(search.point, search.value, diverging, search, falls_short=is_short)


def _is_near_a_finite_optimum(misfit: Misfit, here: Expansion, allowed: float) -> bool:
    """Whether the likelihood curves in all directions, and Newton's step would move no row much."""
    least_curvature = _FLAT * misfit.predictors.mean_weight * np.eye(len(here.gradient))
    _, step, failure = lapack.dposv(here.hessian - least_curvature, here.gradient)
    reach = math.sqrt(step @ step * len(misfit.predictors.x))
    return bool(not failure and reach < _SMALL_MOVE and step @ here.gradient < allowed)


def _diverging(misfit: Misfit, hessian: Matrix) -> Mask:
    """The parameters that have a share in a direction along which the likelihood levels off."""
    curvatures, axes = _principal_axes(misfit, hessian)
    is_flat = curvatures < _FLAT * misfit.predictors.mean_weight
    shares = np.square(misfit.basis @ axes)
    return np.asarray(shares[:, is_flat].sum(axis=1) > _FLAT * shares.sum(axis=1))


def descend(
    misfit: Misfit,
    parameters: Vector,
    here: Expansion,
    held: int | None = None,
    tolerance: float = _SETTLED,
) -> tuple[Vector, Expansion]:
    """Newton steps, halved as needed, from a point and its expansion. One parameter may be held."""
    free = np.eye(len(here.gradient))
    if held is not None:
        free = np.linalg.qr(misfit.basis[held][:, None], mode="complete").Q[:, 1:]
    for _ in range(_MOST_STEPS):
        curvatures, axes = _principal_axes(misfit, free.T @ here.hessian @ free)
        step = -free @ (axes @ (here.gradient @ free @ axes / curvatures))
        if -step @ here.gradient < tolerance * misfit.predictors.mean_weight:
            break
        for halvings in range(_MOST_HALVINGS):
            trial = parameters + misfit.basis @ step / 2**halvings
            there = misfit.expansion(trial)
            # The last steps gain less than the round-off of the value.
            if there.value <= here.value + 1e-10 * abs(here.value):
                break
        else:
            break
        parameters, here = trial, there
    return parameters, here


def _principal_axes(misfit: Misfit, hessian: Matrix) -> tuple[Vector, Matrix]:
    """The curvatures are made positive, so that each step leads downhill."""
    curvatures, axes = np.linalg.eigh(hessian)
    least = _LEAST_CURVATURE_A_ROW * misfit.predictors.total_weight
    return np.maximum(np.abs(curvatures), least), axes


def covariance_from(misfit: Misfit, information: Matrix) -> Matrix:
    curvatures, axes = _principal_axes(misfit, information)
    root = misfit.basis @ axes / np.sqrt(curvatures)
    return np.asarray(root @ root.T)


def conventional_covariance(
    optimum: Optimum, exact: Matrix, hessian: Matrix, jacobian: Matrix
) -> Matrix:
    """R's, from a truncated inverse of this Hessian, unless that spoils a finite standard error."""
    if optimum.is_carried_on or not np.isfinite(hessian).all():
        return exact
    covariance = jacobian @ np.linalg.pinv(hessian, EPSILON**0.5, hermitian=True) @ jacobian.T
    ratios = np.sqrt(covariance.diagonal() / exact.diagonal())
    is_sound = (np.abs(ratios - 1) < _HARMLESS_ERROR) | (optimum.diverging & (ratios > 0))
    return covariance if is_sound.all() else exact
