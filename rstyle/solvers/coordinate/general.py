"""The loss of any family and link, minimized by reweighting with step halving."""

import copy
import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from rstyle.arrays import Indices, Vector, extremes
from rstyle.errors import RStyleError
from rstyle.families.family import Family
from rstyle.solvers.coordinate.columns import Columns
from rstyle.solvers.coordinate.descent import Descent
from rstyle.solvers.coordinate.losses import (
    Loss,
    has_levelled_lately,
    has_levelled_relatively,
    require_variation,
)
from rstyle.solvers.coordinate.problem import Control, Sample
from rstyle.solvers.coordinate.sweeps import Quadratic

_MOST_HALVINGS = 60
_ALLOWED_RISE, _ROUND_OFF = 1e-7, 1e-12
_MOST_NULL_STEPS, _NULL_TOLERANCE = 100, 1e-12


class FamilyLoss(Loss):
    def __init__(
        self, family: Family, sample: Sample, columns: Columns, has_intercept: bool
    ) -> None:
        self.columns, self.total_weight = columns, float(sample.weights.sum())
        self._family, self._y = family, sample.y
        self._shares = sample.weights / self.total_weight
        self.is_quadratic = (family.family, family.link) == ("gaussian", "identity")
        self.null_intercepts = np.zeros(1)
        self._move_to(sample.offset)
        if has_intercept:
            self._fit_intercept(sample.offset)
        self.null_loss = self._value
        if self.null_loss == math.inf:
            raise RStyleError(
                f"The {family.link} link gives no valid means for the model without predictors. "
                "Use another link, or an intercept."
            )
        require_variation(self.null_loss)

    def without(self, held_out: Indices | None, eta: Vector | None) -> Self:
        """A copy that gives these rows no weight, and stands at `eta` if that is given."""
        other = copy.copy(self)
        if held_out is not None:
            other._shares = self._shares.copy()
            other._shares[held_out] = 0
            other.total_weight *= other._shares.sum()
            other._shares /= other._shares.sum()
        other._move_to(self.eta if eta is None else eta)
        return other

    def _move_to(self, eta: Vector) -> None:
        link, distribution = self._family.link_function, self._family.distribution
        self.eta = eta
        self._mu, self._slope = link.inverse_and_slope(eta)
        self._value = float(self._shares.dot(distribution.unit_deviance(self._y, self._mu))) / 2
        is_valid = link.allows(eta) and distribution.allows(*extremes(self._mu))
        if not is_valid or math.isnan(self._value):
            self._value = math.inf

    def _fit_intercept(self, offset: Vector) -> None:
        mean = np.array([self._y[0] + self._shares @ (self._y - self._y[0])])
        self.null_intercepts = self._family.link_function(mean) - self._shares @ offset
        for _ in range(_MOST_NULL_STEPS):
            self._move_to(offset + self.null_intercepts)
            scores, weights, _change = self._quadratic()
            step = scores.sum() / weights.sum()
            if not (offset.any() and abs(step) > _NULL_TOLERANCE):
                return
            self.null_intercepts = self.null_intercepts + step

    def _quadratic(self) -> Quadratic:
        per_residual = self._shares * self._slope / self._family.distribution.variance(self._mu)
        scores = per_residual * (self._y - self._mu)
        return Quadratic(scores, per_residual * self._slope, np.zeros(len(scores)))

    def value(self) -> float:
        return self._value

    def residuals(self) -> Sequence[Vector]:
        return [self._quadratic().scores]

    def minimize(self, descent: Descent, lambda_: float, control: Control) -> None:
        beta, (l1, l2, _, _) = descent.beta[0], descent.penalty

        def objective() -> float:
            return self._value + lambda_ * float(l1.dot(np.abs(beta)) + l2.dot(beta * beta) / 2)

        tolerance = control.thresh * (self.null_loss if descent.is_exact else 1)
        present = objective()
        for _ in range(control.mxitnr):
            before, start, eta, quadratic = present, beta.copy(), self.eta, self._quadratic()
            descent.solve_and_check(quadratic, lambda_, tolerance)
            for halvings in range(_MOST_HALVINGS):
                self._move_to(eta + quadratic.change / 2**halvings)
                if (present := objective()) <= before * (1 + _ROUND_OFF) + _ALLOWED_RISE:
                    break
                beta[:] = (beta + start) / 2
            if len(descent.outside):
                descent.scan(self.residuals())
            is_final = descent.is_exact and self.is_quadratic
            if is_final or abs(present - before) < control.epsnr * (0.1 + abs(present)):
                return
            descent.admit(lambda_)
        self.has_converged = False

    def has_levelled(self, ratios: Sequence[float], control: Control) -> bool:
        rules = {"gaussian": has_levelled_relatively, "poisson": has_levelled_lately}
        return rules.get(self._family.family, super().has_levelled)(ratios, control)
