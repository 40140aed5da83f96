"""The function `penalized`, and the fit that it returns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, one_of, whole_number
from rstyle.arrays import NamedVector, Vector
from rstyle.base.indexes import named_vector
from rstyle.design.matrix import INTERCEPT
from rstyle.display.blocks import Block, Code, Heading, Text
from rstyle.display.numbers import format_number
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError, quiet_arithmetic, warn
from rstyle.models.penalties.problem import PenalizedModel, read_problem
from rstyle.solvers.coordinate.problem import Point
lazy from rstyle.solvers.coordinate.optimum import Optimum

_MOST_STEPS = 10_000


@dataclass(frozen=True, repr=False, eq=False)
class PenalizedFit(Printable):
    """R's `penfit`. Its slots are fields, and so are `loglik` and `penalty`."""

    specification: PenalizedModel
    intercept: float
    slopes: Vector
    eta: Vector
    # For each penalized column.
    l1: Vector
    l2: Vector
    converged: bool

    @classmethod
    def of(
        cls, model: PenalizedModel, optimum: Optimum, point: Point, l1: Vector, l2: Vector
    ) -> Self:
        fit = cls(model, *optimum.coefficients(point), point.eta, l1, l2, point.has_converged)
        distribution = model.family.distribution
        if not point.has_converged:
            warn("The fit has not converged. Raise maxiter, or the penalties.")
        elif not (l1 + l2).all() and distribution.is_extreme(fit._mu.min(), fit._mu.max()):
            warn(f"{distribution.extreme_means} An unpenalized coefficient may be infinite.")
        return fit

    @property
    def model(self) -> str:
        return self.specification.kind

    @property
    def lambda1(self) -> float | Vector:
        return _one_if_alike(self.l1)

    @property
    def lambda2(self) -> float | Vector:
        return _one_if_alike(self.l2)

    @property
    def unpenalized(self) -> NamedVector:
        own, first = self.specification.unpenalized, int(not self.specification.has_intercept)
        values = np.append(self.intercept, self.slopes[: own.width])
        return named_vector(values[first:], [INTERCEPT, *own.labels][first:])

    @property
    def penalized(self) -> NamedVector:
        return named_vector(self.slopes[-len(self.l1) :], self.specification.penalized.labels)

    @property
    def _mu(self) -> Vector:
        return self.specification.family.link_function.inverse(self.eta)

    @property
    def sigma2(self) -> float:
        """The mean squared residual, which a linear model's likelihood takes as its variance."""
        return float(np.mean((self.specification.y - self._mu) ** 2))

    @property
    @quiet_arithmetic
    def loglik(self) -> float:
        return float(self.specification.log_densities(self._mu, self.sigma2).sum())

    @property
    def penalty(self) -> NamedVector:
        sizes = np.abs(self.slopes[-len(self.l1) :]) * self.specification.scales
        used = sizes > 0
        # Beside a lasso penalty or a constraint, R reports twice the ridge penalty that it applies.
        share = 1 if self.l1.any() or self.specification.is_positive.any() else 0.5
        parts = [self.l1[used] @ sizes[used], share * self.l2[used] @ sizes[used] ** 2]
        return named_vector(np.array(parts), ["L1", "L2"])

    @property
    def lin_pred(self) -> NamedVector:
        return self.specification.rows.series(self.eta)

    @checks_switches
    def get_coef(self, which: str = "nonzero", standardize: bool = False) -> NamedVector:
        """The "nonzero", "all", "penalized" or "unpenalized" coefficients."""
        which = one_of("which", which, ("nonzero", "all", "penalized", "unpenalized"))
        own = self.penalized * self.specification.spreads if standardize else self.penalized
        if which in ("penalized", "unpenalized"):
            return own if which == "penalized" else self.unpenalized
        return pd.concat([self.unpenalized, own if which == "all" else own[own != 0]])

    def get_fitted(self) -> NamedVector:
        return self.specification.rows.series(self._mu)

    def get_residuals(self) -> NamedVector:
        return self.specification.rows.series(self.specification.y - self._mu)

    @quiet_arithmetic
    def predict(
        self, penalized: Any = None, unpenalized: Any = None, data: Any = None
    ) -> NamedVector | pd.DataFrame:
        """The means of new rows, given as matrices or as a frame, and a linear model's variance."""
        model = self.specification
        if penalized is None and data is None:
            raise RStyleError("predict needs the new rows, as data= or as a matrix.")
        own, offset = model.penalized.for_new_rows(penalized, data, "penalized")
        eta = self.intercept + offset + own.values @ self.slopes[-len(self.l1) :]
        if not model.unpenalized.is_empty:
            is_shared = unpenalized is None and model.penalized.frame is not None
            given = penalized if is_shared else unpenalized
            free, offset = model.unpenalized.for_new_rows(given, data, "unpenalized")
            if len(free.rows) != len(eta):
                raise RStyleError("penalized and unpenalized must have equally many rows.")
            eta += offset + free.values @ self.slopes[: model.unpenalized.width]
        mu = model.family.link_function.inverse(eta)
        if model.kind != "linear":
            return own.rows.series(mu)
        return own.rows.table(
            np.column_stack([mu, np.full(len(mu), self.sigma2)]), ["mu", "sigma2"]
        )

    def blocks(self) -> Iterator[Block]:
        values = self.get_coef("all")
        count = f"{len(values)} regression coefficients"
        if not values.all():
            count += f" of which {np.count_nonzero(values)} are non-zero"
        lines = [f"Loglikelihood =\t {format_number(self.loglik)}"]
        for order, rates, size in zip((1, 2), (self.l1, self.l2), self.penalty, strict=True):
            if rates.any():
                at = f"at lambda{order} =  {format_number(rates[0])}"
                lines.append(f"L{order} penalty =\t {format_number(size)} \t{at}")
        yield Heading(f"Penalized {self.model} regression object")
        yield Text(f"{count}\n")
        yield Code("\n".join(lines))


def _one_if_alike(rates: Vector) -> float | Vector:
    return float(rates[0]) if (rates == rates[0]).all() else rates.copy()


@quiet_arithmetic
@checks_switches
def penalized(
    response: Any,
    penalized: Any = None,
    unpenalized: Any = None,
    lambda1: Any = 0,
    lambda2: Any = 0,
    positive: Any = False,
    data: Any = None,
    *,
    model: str | None = None,
    steps: int = 1,
    maxiter: float | None = None,
    standardize: bool = False,
    trace: bool = True,
    env: Mapping[str, Any] | None = None,
) -> PenalizedFit | Any:
    """Fit with given lasso and ridge penalties, like `penalized` of R's package of that name.

    It minimizes deviance / 2 + λ₁ ‖β‖₁ + λ₂ ‖β‖² / 2. The intercept is not penalized.

    Parameters
    ----------
    response : formula or vector
        The right of a formula is penalized or, if `penalized` is given too, unpenalized.
        `penalized(formula, frame, lambda1=...)` also works.
    penalized, unpenalized : matrix or one-sided formula, optional
        A penalized factor has a column for every level. `unpenalized="~ 0"` drops the intercept.
    lambda1, lambda2, positive : one value, or one for each penalized column
        `positive` keeps coefficients from being negative.
    model : {"linear", "logistic", "poisson"}, optional
        By default logistic for a factor or for 0 and 1, and otherwise linear.
    steps : int
        More than 1 gives a list of fits, from the least lambda1 with an empty model down.
    maxiter : int, optional
    standardize : bool
        Whether to penalize the coefficients of columns scaled to unit variance.
    trace : bool
        Whether a lasso prints how many coefficients are not zero.
    data, env : optional
        For formulas, as in `lm`.

    Examples
    --------
    >>> fit = penalized("mpg ~ wt + hp + qsec", data=data("mtcars"), lambda1=30, trace=False)
    >>> coef(fit).round(3).to_dict()
    {'(Intercept)': 33.945, 'wt': -2.109, 'hp': -0.048}
    """
    problem = read_problem(locals())
    l1, l2 = problem.model.rates("lambda1", lambda1), problem.model.rates("lambda2", lambda2)
    n_steps = whole_number("steps", steps, 1, _MOST_STEPS)
    base = l1 if l1.any() or n_steps == 1 else np.ones(len(l1))
    optimum, point, fits = problem.optimum(base, l2), None, []
    last = float(l1.any())
    for multiple in np.linspace(optimum.largest_lambda1() if n_steps > 1 else last, last, n_steps):
        point = optimum.fit(multiple, 1, point)
        fits.append(PenalizedFit.of(problem.model, optimum, point, multiple * base, l2))
    if trace and base.any():
        print(f"# nonzero coefficients: {len(fits[-1].get_coef())}")
    return fits if n_steps > 1 else fits[0]
