"""The very optimum at one pair of penalties, on all rows or without some."""

from dataclasses import replace

import numpy as np

from rstyle.arrays import Indices, Vector
from rstyle.errors import RStyleError
from rstyle.families.family import Family
from rstyle.solvers.coordinate.columns import columns_of
from rstyle.solvers.coordinate.descent import Descent, OutOfPasses
from rstyle.solvers.coordinate.general import FamilyLoss
from rstyle.solvers.coordinate.path import exact_control
from rstyle.solvers.coordinate.problem import Control, Point, Sample
from rstyle.solvers.coordinate.sweeps import Penalty

_APPROACH_RATIO, _MOST_APPROACH_STEPS = 0.7, 30
_LEAST_SLACK = 1e-4
_ROUGH = Control(dfmax=0, pmax=0, maxit=1_000_000)


class Optimum:
    """Minimizes deviance / 2 + Σ (λ₁ `l1` |β| + λ₂ `l2` β² / 2), with β of at least `lower`."""

    def __init__(
        self,
        family: Family,
        sample: Sample,
        has_intercept: bool,
        l1: Vector,
        l2: Vector,
        lower: Vector,
        most_iterations: int,
    ) -> None:
        self._family, self._has_intercept = family, has_intercept
        self._control = exact_control(_ROUGH._replace(mxitnr=most_iterations))
        x = sample.x
        assert isinstance(x, np.ndarray)
        self._is_plain, self._rotation = np.ones(len(l1), dtype=bool), np.empty((0, 0))
        is_ridge = (l1 == 0) & (l2 > 0) & np.isfinite(l2) & np.isinf(lower)
        if is_ridge.sum() > len(x):
            # A ridge fit lies in the span of the rows, so as many columns as rows will do.
            self._is_plain, roots = ~is_ridge, np.sqrt(l2[is_ridge])
            basis, triangle = np.linalg.qr((x[:, is_ridge] / roots).T)
            self._rotation = basis / roots[:, None]
            x = np.column_stack([x[:, self._is_plain], triangle.T])
            l1, l2, lower = (
                np.append(own[self._is_plain], np.full(len(x), filler))
                for own, filler in ((l1, 0), (l2, 1), (lower, -np.inf))
            )
        self._sample, self._l1, self._l2 = replace(sample, x=x), np.append(l1, 0), np.append(l2, 0)
        self._lower, self._upper = np.append(lower, -np.inf), np.full(len(lower) + 1, np.inf)
        self._columns = columns_of(self._sample, sample.weights / len(sample), has_intercept)
        self._columns.require_finite()
        self._usable = self._columns.variances > 0 if has_intercept else x.any(axis=0)
        self._loss = FamilyLoss(family, self._sample, self._columns, has_intercept)

    def fit(
        self,
        lambda1: float,
        lambda2: float,
        start: Point | None = None,
        held_out: Indices | None = None,
    ) -> Point:
        """An infinite penalty leaves its columns out."""
        loss, descent = self._begin(lambda1, lambda2, start, held_out)
        per_row = 1 / loss.total_weight
        try:
            if start is None and len(descent.outside) > len(self._sample):
                self._approach(loss, descent, per_row)
            descent.is_exact = True
            descent.admit(per_row)
            loss.minimize(descent, per_row, self._control)
        except OutOfPasses:
            raise RStyleError("The fit does not converge. Try larger penalties.") from None
        return Point(descent.beta[0], loss.eta, loss.has_converged)

    def _begin(
        self, lambda1: float, lambda2: float, start: Point | None, held_out: Indices | None
    ) -> tuple[FamilyLoss, Descent]:
        l1 = np.where(self._l1 > 0, lambda1 * self._l1, 0)
        l2 = np.where(self._l2 > 0, lambda2 * self._l2, 0)
        is_finite = np.isfinite(l1 + l2)
        penalty = Penalty(
            np.where(is_finite, l1, 0), np.where(is_finite, l2, 0), self._lower, self._upper
        )
        loss = self._loss.without(held_out, None if start is None else start.eta)
        descent = loss.start(penalty, self._usable & is_finite[:-1], self._has_intercept, _ROUGH)
        if start is not None:
            descent.resume(start.beta)
        return loss, descent

    def _approach(self, loss: FamilyLoss, descent: Descent, lambda_: float) -> None:
        """From larger penalties down, so that few of many columns ever enter."""
        rough = descent.steepest(descent.penalty.l1[:-1])
        for _ in range(_MOST_APPROACH_STEPS):
            if (rough := rough * _APPROACH_RATIO) <= lambda_:
                return
            descent.admit(rough)
            loss.minimize(descent, rough, _ROUGH._replace(thresh=_ROUGH.thresh * loss.null_loss))

    def without_each_row(
        self, lambda1: float, lambda2: float, whole: Point
    ) -> tuple[Vector, Vector] | None:
        """Each row's held-out error, and the sum of squares on the other rows, in closed form.

        Only linear ridge has one, and only while no row is fitted all but exactly.
        """
        is_smooth = not (lambda1 and self._l1.any()) and np.isinf(self._lower).all()
        l2 = (lambda2 * self._l2[:-1])[self._usable]
        if not (self._loss.is_quadratic and is_smooth and np.isfinite(l2).all()):
            return None
        x, n_rows = np.asarray(self._sample.x)[:, self._usable], len(self._sample)
        x = x - self._columns.centres[self._usable]
        basis, triangle = np.linalg.qr(np.vstack([x, np.diag(np.sqrt(l2))]))
        ones = np.full((n_rows, int(self._has_intercept)), n_rows**-0.5)
        basis = np.column_stack([basis[:n_rows], ones])  # The hat matrix is its square.
        slack = 1 - np.einsum("ij,ij->i", basis, basis)
        independence = np.abs(triangle.diagonal()) / np.linalg.norm(triangle, axis=0)
        if min(slack.min(), independence.min(initial=1)) < _LEAST_SLACK:
            return None
        residuals = self._sample.y - whole.eta
        errors = residuals / slack
        along = basis @ (residuals @ basis)
        spread = np.einsum("ij,ij->i", basis @ (basis.T @ basis), basis)
        return errors, residuals @ residuals + errors * (2 * along + errors * (spread - 1))

    def largest_lambda1(self, held_out: Indices | None = None) -> float:
        """The least λ₁ that leaves out every column with a lasso penalty and no other."""
        null = self.fit(np.inf, np.inf, held_out=held_out)
        loss = self._loss.without(held_out, null.eta)
        chosen = np.flatnonzero(self._usable & (self._l1[:-1] > 0))
        slopes = self._columns.slopes(loss.residuals()[0], chosen) * loss.total_weight
        pulls = np.where(self._lower[chosen] == 0, slopes, np.abs(slopes))
        return float((pulls / self._l1[chosen]).max(initial=0))

    def coefficients(self, point: Point) -> tuple[float, Vector]:
        """The intercept, and a slope for each column of x."""
        own, n_plain = point.beta[:-1], self._is_plain.sum()
        slopes = np.empty(len(self._is_plain))
        slopes[self._is_plain] = own[:n_plain]
        slopes[~self._is_plain] = self._rotation @ own[n_plain:]
        return float(point.beta[-1] - own @ self._columns.centres), slopes
