"""What the multinomial and the ordinal model share: probabilities of classes, by likelihood."""

import itertools
import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from rstyle.arguments import one_of
from rstyle.arrays import Indices, Matrix, Vector
from rstyle.design.frame import ModelFrame
from rstyle.design.matrix import Design
from rstyle.design.syntax.terms import Terms
from rstyle.display.blocks import Block, Code, Heading, Table, Text
from rstyle.display.numbers import format_numbers, round_to
from rstyle.errors import held_warnings, listing, quiet_arithmetic, warn
from rstyle.inference.wald import correlation_frame
from rstyle.models.classes import likeliest
from rstyle.models.extraction import model_frame
from rstyle.models.fit import Fit
from rstyle.models.methods import NestedMethods, WaldMethods
from rstyle.models.prediction import estimable_rows
from rstyle.protocols import Estimates, Maximum, Measure, Submodels
from rstyle.solvers.likelihood.newton import Optimum, Predictors
from rstyle.solvers.solution import Solution


def predictors_of(
    frame: ModelFrame, design: Design, weights: Vector | None, columns: Indices | None = None
) -> Predictors:
    x = frame.matrix(design) if columns is None else frame.matrix(design)[:, columns]
    return Predictors.of(
        x, np.ones(len(x)) if weights is None else weights, design.terms.has_intercept
    )


@dataclass(frozen=True, repr=False, eq=False)
class CategoricalModel(WaldMethods, NestedMethods, Fit):
    levels: tuple[str, ...]
    total_weight: float
    solution: Solution  # Of the design alone: its rank and its dependencies.
    optimum: Optimum

    measure = Measure.LIKELIHOOD

    @property
    @abstractmethod
    def rank(self) -> int: ...

    @property
    @abstractmethod
    def df_residual(self) -> float: ...

    @property
    @abstractmethod
    def parameter_names(self) -> tuple[str, ...]: ...

    @abstractmethod
    def estimates(self) -> Estimates: ...

    @abstractmethod
    def refitted(self, frame: ModelFrame, terms: Terms) -> Self: ...

    @abstractmethod
    def score_on(self, frame: ModelFrame, design: Design, columns: Indices) -> tuple[float, float]:
        """The rank and the deviance of this kind of model with some of a design's columns."""

    @abstractmethod
    def probabilities(self, frame: ModelFrame) -> Matrix:
        """A column for each class."""

    @property
    def lev(self) -> list[str]:
        return list(self.levels)

    @property
    def edf(self) -> int:
        return self.rank

    @property
    def deviance(self) -> float:
        return 2 * self.optimum.value

    @property
    def nobs(self) -> float:
        """The weights count as frequencies."""
        return int(self.total_weight) if self.total_weight.is_integer() else self.total_weight

    @property
    def convergence(self) -> int:
        return int(not (self.optimum.search.converged or self.optimum.is_carried_on))

    @property
    def model(self) -> pd.DataFrame:
        return model_frame(self)

    def maximum(self) -> Maximum:
        return Maximum(-self.optimum.value, self.rank, self.nobs)

    def criterion(self, k: float, scale: float) -> tuple[float, float]:
        return self.rank, self.deviance + k * self.rank

    def misfits(self, deviances: Vector, scale: float) -> Vector:
        return deviances

    def dispersion_estimate(self) -> tuple[float, float]:
        return 1.0, math.inf

    def submodels(self, frame: ModelFrame, terms: Terms) -> Submodels[Self]:
        return _Refits(self, frame, terms)

    def contains(self, other: Self) -> bool:
        """Whether the other's columns add nothing to the rank of this one's."""
        if set(other.terms.terms) <= set(self.terms.terms):
            return True
        own, theirs = (predictors_of(fit.frame, fit.design, None).whitened for fit in (self, other))
        return bool(np.allclose(own @ (own.T @ theirs) / len(own), theirs, atol=1e-6))

    @cached_property
    @quiet_arithmetic
    def fitted_probabilities(self) -> Matrix:
        return self.probabilities(self.frame)

    def _labelled(self, probabilities: Matrix, frame: ModelFrame, with_gaps: bool = True) -> Any:
        return frame.labels.table(probabilities, self.levels, with_gaps)

    @property
    def fitted_values(self) -> Any:
        return self._labelled(self.fitted_probabilities, self.frame, with_gaps=False)

    fitted = fitted_values

    def get_fitted(self) -> Any:
        return self._labelled(self.fitted_probabilities, self.frame)

    @quiet_arithmetic
    def predict(self, newdata: Any = None, type: str = "class") -> Any:
        """The likeliest class of each row or, with `type="probs"`, the probability of each class.

        As in R, the probabilities of a single row come as a series.
        """
        kind = one_of("type", type, ("class", "probs"))
        if newdata is None:
            frame, probabilities = self.frame, self.fitted_probabilities
        else:
            frame = self.frame.for_new_data(newdata, self.terms)
            probabilities = self.probabilities(frame)
            probabilities[~estimable_rows(self, frame)] = np.nan
        if kind == "class":
            return likeliest(probabilities, self.levels, frame.labels)
        table = self._labelled(probabilities, frame)
        return table.iloc[0] if table.shape == (1, len(self.levels)) else table

    def warn_of_doubts(self) -> None:
        if self.optimum.falls_short:
            warn("The fit stopped short of the maximum likelihood. Raise maxit, or lower reltol.")
        if diverging := list(itertools.compress(self.parameter_names, self.optimum.diverging)):
            warn(
                f"The estimate of {listing(diverging)} runs off to infinity, because some rows are "
                "predicted perfectly (separation). Its value and standard error mean nothing."
            )

    def call_blocks(self) -> Iterator[Block]:
        yield from (Heading("Call:"), Code(repr(self.call)))

    def deviance_block(self, nsmall: int = 0) -> Block:
        deviance, aic = (
            format_numbers([value], nsmall=nsmall)[0]
            for value in (self.deviance, self.criterion(2, 0)[1])
        )
        return Text(f"\nResidual Deviance: {deviance}\nAIC: {aic}")


class _Refits[Categorical: CategoricalModel](Submodels[Categorical]):
    def fit(self, terms: Terms) -> Categorical:
        return self.model.refitted(self.frame, terms)

    def score(self, columns: Indices) -> tuple[float, float]:
        with held_warnings():
            return self.model.score_on(self.frame, self.design, columns)


def correlation_triangle(estimates: Estimates, digits: int) -> Iterator[Block]:
    """Unlike those of a regression, these correlations are rounded to `digits` decimals."""
    correlation = correlation_frame(estimates)
    size, names = len(correlation), list(correlation.columns)
    if size < 2:
        return
    below = np.tril_indices(size, -1)
    cells = np.full((size, size), "", dtype=object)
    cells[below] = format_numbers(round_to(correlation.to_numpy()[below], digits))
    yield Heading("\nCorrelation of Coefficients:")
    yield Table(names[:-1], cells[1:, :-1].T.tolist(), names[1:], right_aligned=False)
