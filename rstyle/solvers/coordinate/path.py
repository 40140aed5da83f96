"""Follows the fit from the largest penalty down."""

import itertools
import math
from collections.abc import Callable

import numpy as np

from rstyle.arrays import Matrix, Vector
from rstyle.errors import RStyleError
from rstyle.solvers.coordinate.descent import OutOfPasses
from rstyle.solvers.coordinate.general import FamilyLoss
from rstyle.solvers.coordinate.likelihoods import Likelihood
from rstyle.solvers.coordinate.losses import LeastSquares, Loss
from rstyle.solvers.coordinate.problem import Control, Ending, Path, Settings
from rstyle.solvers.coordinate.sweeps import Penalty

_ENORMOUS = 9.9e35
_LEAST_ALPHA = 1e-3  # Ridge never has an empty model, so its path starts where this alpha's would.
_APPROACH = 0.5 ** np.arange(1, 15)
_EXACT_THRESH, _EXACT_EPSNR = 1e-18, 1e-10


def exact_control(control: Control) -> Control:
    return control._replace(thresh=min(control.thresh, _EXACT_THRESH), epsnr=_EXACT_EPSNR)


def fit_path(loss: Loss, n_rows: int, settings: Settings, tick: Callable[[], object]) -> Path:
    """`tick` is called after each lambda, and may raise to end the work."""
    walk = _Walk(loss, n_rows, settings)
    lambdas = walk.automatic_lambdas() if settings.lambdas is None else settings.lambdas
    steps = itertools.pairwise([0.0, *lambdas.tolist()])
    for previous, lambda_ in itertools.islice(steps, len(walk.ratios), None):
        if walk.ending is not Ending.COMPLETE:
            break
        walk.step(lambda_, previous)
        tick()
    return walk.path(lambdas)


class _Walk:
    def __init__(self, loss: Loss, n_rows: int, settings: Settings) -> None:
        self._loss, self._n_rows, self._settings = loss, n_rows, settings
        self.ending = Ending.COMPLETE
        self.ratios: list[float] = []
        self._intercepts: list[Vector] = []
        self._slopes: list[Matrix] = []

        loss.columns.require_finite()
        is_included = np.isfinite(settings.penalty_factors)
        usable = is_included & (loss.columns.variances > 0)
        if not usable.any():
            raise RStyleError("Every column of x is constant or excluded, so nothing is to fit.")
        self._has_unpenalized_fit = n_rows > usable.sum()
        factors = np.where(is_included, settings.penalty_factors, 1)
        scales = np.sqrt(loss.columns.variances) if settings.standardize else 1.0
        self._units = factors / factors.mean() * scales
        penalty = Penalty(
            np.append(settings.alpha * self._units, 0),
            np.append((1 - settings.alpha) * self._units * scales / loss.response_scale, 0),
            np.append(settings.lower, -np.inf),
            np.append(settings.upper, np.inf),
        )
        self._descent = loss.start(penalty, usable, settings.has_intercept, settings.control)
        self._screens = settings.screens or not isinstance(loss, LeastSquares)
        if not self._screens:
            self._descent.enter(self._descent.outside)

    def automatic_lambdas(self) -> Vector:
        """Takes the first step, since the largest lambda depends on the unpenalized columns."""
        settings = self._settings
        steepest, has_unpenalized = self._descent.steepest(self._units), not self._units.all()
        # R fits the unpenalized columns of a family object as `glm` does, to their optimum.
        is_exact = has_unpenalized and isinstance(self._loss, FamilyLoss)
        self.step(_ENORMOUS * self._loss.response_scale, 0.0, is_exact)
        # Otherwise, R's ridge measures before that fit if it screens.
        if is_exact or (has_unpenalized and not (settings.alpha == 0 and self._screens)):
            self._descent.scan(self._loss.residuals())
            steepest = self._descent.steepest(self._units)
        if isinstance(self._loss, FamilyLoss):
            self._descent.enter(self._descent.outside)  # R screens no further on such a path.
        largest = steepest / max(settings.alpha, _LEAST_ALPHA)
        if not largest > 0:
            raise RStyleError("No penalized column of x is correlated with y, so there is no path.")
        ratio = settings.least_ratio
        if ratio is None:
            ratio = 0.01 if self._n_rows < len(self._units) else 1e-4
        return largest * max(ratio, settings.control.eps) ** np.linspace(0, 1, settings.n_lambdas)

    def step(self, lambda_: float, previous: float, is_exact: bool = False) -> None:
        loss, descent, control = self._loss, self._descent, self._settings.control
        descent.is_exact = is_exact or bool(lambda_ == 0 and self._has_unpenalized_fit)
        if descent.is_exact:
            control = exact_control(control)
        try:
            if descent.is_exact and isinstance(loss, Likelihood):
                self._approach_zero(previous)
            descent.admit(2 * lambda_ - previous)  # The strong rule (Tibshirani et al., 2012).
            loss.minimize(descent, lambda_, control)
        except OutOfPasses:
            self.ending = Ending.MAXIT
            return
        if descent.n_active > control.pmax:
            self.ending = Ending.PMAX
            return
        if not math.isfinite(value := loss.value()):
            self.ending = Ending.MAXIT
            return
        self.ratios.append(1 - value / loss.null_loss)
        self._intercepts.append(descent.beta[:, -1].copy())
        self._slopes.append(descent.beta.take(descent.active, axis=1))
        if self._settings.lambdas is None and len(self.ratios) >= max(control.mnlam, 2):
            self._check_progress(control)

    def _approach_zero(self, previous: float) -> None:
        """These Newton steps are never halved, so they must start near their goal."""
        descent = self._descent
        descent.is_exact = False
        for lambda_ in (previous or descent.steepest(self._units)) * _APPROACH:
            descent.admit(lambda_)
            self._loss.minimize(descent, lambda_, self._settings.control)
        descent.is_exact = True

    def _check_progress(self, control: Control) -> None:
        slopes = self._slopes[-1]
        if slopes.shape[1] > control.dfmax and slopes.any(axis=0).sum() > control.dfmax:
            self.ending = Ending.DFMAX
        elif self.ratios[-1] > control.devmax or self._loss.is_saturated:
            self.ending = Ending.SATURATED
        elif self._loss.has_levelled(self.ratios, control):
            self.ending = Ending.LEVELLED

    def path(self, lambdas: Vector) -> Path:
        loss, active = self._loss, self._descent.active
        shape = (len(self.ratios), len(loss.null_intercepts))
        slopes = np.zeros((*shape, len(active)))
        for row, own in zip(slopes, self._slopes, strict=True):
            row[:, : own.shape[1]] = own
        intercepts = np.reshape(self._intercepts, shape) - slopes @ loss.columns.centres[active]
        if shape[1] > 1:
            intercepts -= intercepts.mean(axis=1, keepdims=True)
        order = np.argsort(active)
        return Path(
            lambdas[: len(self.ratios)],
            intercepts,
            active[order],
            slopes[:, :, order],
            np.array(self.ratios),
            2 * loss.null_loss * loss.total_weight,
            self._descent.n_passes,
            self.ending,
            loss.has_converged,
        )
