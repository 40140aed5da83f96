"""What inference asks of a fit. A model that states these facts gets the algorithms for free."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol, Self

import numpy as np

from rstyle.arrays import Indices, Matrix, Vector
from rstyle.design.frame import ModelFrame
from rstyle.design.matrix import Design
from rstyle.design.syntax.terms import Term, Terms
from rstyle.errors import RStyleError
from rstyle.solvers.solution import Solution


def require(fit: object, fact: str, function: str) -> None:
    """Refuse an object whose class does not state the fact that `function` rests on."""
    if not hasattr(type(fit), fact) or type(fit).__module__.startswith(("pandas", "polars")):
        raise RStyleError(f"{function} does not apply to an object of type {type(fit).__name__}.")


class ScaledCovariance(NamedTuple):
    dispersion: float
    solution: Solution


@dataclass(frozen=True, eq=False)
class Estimates:
    """An aliased coefficient is NaN. With infinite `df`, tests are z and chi-squared."""

    names: tuple[str, ...]
    values: Vector
    # The matrix, or what it can be worked out from if it is ever needed whole.
    spread: Matrix | ScaledCovariance
    df: float

    @property
    def covariance(self) -> Matrix:
        if isinstance(self.spread, ScaledCovariance):
            return self.spread.dispersion * self.spread.solution.unscaled_covariance
        return self.spread

    @property
    def standard_errors(self) -> Vector:
        if isinstance(self.spread, ScaledCovariance):
            variances = self.spread.dispersion * self.spread.solution.unscaled_variances
        else:
            variances = self.spread.diagonal()
        return np.asarray(np.sqrt(variances))

    def first(self, count: int | None) -> Estimates:
        own = slice(count)
        return Estimates(self.names[own], self.values[own], self.covariance[own, own], self.df)


class Wald(Protocol):
    """Gives the coefficient table, Wald intervals and tests, and variance inflation."""

    def estimates(self) -> Estimates: ...

    def term_columns(self) -> dict[str, Sequence[int]]:
        """The positions of each term's estimates, by the term's label."""


class Maximum(NamedTuple):
    log_likelihood: float
    n_parameters: float
    n_observations: float


class Likelihood(Protocol):
    """Gives `logLik`, `AIC` and `BIC`."""

    def maximum(self) -> Maximum: ...


class Measure(Enum):
    """What a model's `deviance` is, which decides the columns of its tables."""

    SUM_OF_SQUARES = auto()
    DEVIANCE = auto()
    LIKELIHOOD = auto()


class Scores(NamedTuple):
    """For each of some models, its number of free coefficients and its deviance."""

    ranks: Vector
    deviances: Vector


class Nested(Protocol):
    """Gives `drop1`, `add1` and `step`."""

    @property
    def measure(self) -> Measure: ...
    @property
    def frame(self) -> ModelFrame: ...
    @property
    def terms(self) -> Terms: ...
    @property
    def rank(self) -> int: ...
    @property
    def deviance(self) -> float: ...
    @property
    def df_residual(self) -> float: ...

    def criterion(self, k: float, scale: float) -> tuple[float, float]:
        """R's `extractAIC`: the equivalent degrees of freedom and the criterion."""

    def misfits(self, deviances: Vector, scale: float) -> Vector:
        """Minus twice the log-likelihood of models with these deviances, but for a constant."""

    def dispersion_estimate(self) -> tuple[float, float]:
        """The dispersion and its degrees of freedom, which are infinite if it is known."""

    def submodels(self, frame: ModelFrame, terms: Terms) -> Submodels[Self]:
        """The models of this kind that some of these terms make on this frame."""


class Submodels[Model: Nested](ABC):
    """The models that some of one design's columns make, all on the same rows."""

    def __init__(self, model: Model, frame: ModelFrame, terms: Terms) -> None:
        self.model, self.frame = model, frame
        self.design: Design = frame.design(terms)

    @abstractmethod
    def fit(self, terms: Terms) -> Model:
        """The whole fit of terms that the design covers."""

    @abstractmethod
    def score(self, columns: Indices) -> tuple[float, float]:
        """The rank and the deviance with these columns."""

    def covering(self, terms: Terms) -> Submodels[Model]:
        """These submodels, unless `terms` would code some factor in another way."""
        return self if self.design.covers(terms) else self.model.submodels(self.frame, terms)

    def scores(self, term_lists: Sequence[Sequence[Term]]) -> Scores:
        pairs = [self.score(self.design.columns_of(terms)) for terms in term_lists]
        return Scores(*np.array(pairs, dtype=float).reshape(-1, 2).T)

    def without_each(self, fit: Model, dropped: Sequence[Term]) -> Scores:
        return self.scores([[own for own in fit.terms.terms if own != term] for term in dropped])

    def with_each(self, fit: Model, added: Sequence[Term]) -> Scores:
        return self.scores([[*fit.terms.terms, term] for term in added])

    def score_statistic(self, smaller: Sequence[Term], larger: Sequence[Term]) -> float:
        """Rao's statistic for the terms that `larger` adds, before division by the dispersion."""
        raise RStyleError('test="Rao" applies to a glm only.')


class Comparable(Nested, Protocol):
    """Gives `anova`."""

    def contains(self, other: Self) -> bool:
        """Whether this model can give the other's fitted values."""
