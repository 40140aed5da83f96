"""The multinomial logit model."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, one_of, whole_number
from rstyle.arrays import Indices, Matrix, NamedVector, Vector
from rstyle.base.indexes import index_of, named_matrix, named_vector
from rstyle.base.positions import resolve_positions
from rstyle.base.values import NumberMatrix
from rstyle.design.frame import ModelFrame
from rstyle.design.matrix import Design
from rstyle.design.syntax.terms import Terms
from rstyle.display.blocks import Block, Heading
from rstyle.display.options import settings
from rstyle.errors import RStyleError, held_warnings, quiet_arithmetic
from rstyle.inference.tidy.tidying import tidy_coefficients
from rstyle.inference.variance.likelihood_ratio import RatioTable, ratio_table
from rstyle.inference.wald import wald_intervals
from rstyle.models.categorical.model import CategoricalModel, predictors_of
from rstyle.models.categorical.multinomial_summary import MultinomialSummary
from rstyle.models.classes import as_classes, indicators
from rstyle.models.iteration import check_weight_count
from rstyle.models.prediction import value_block
from rstyle.protocols import Estimates
from rstyle.solvers.likelihood.multinomial import Multinomial, class_probabilities
from rstyle.solvers.likelihood.variable_metric import Stopping


class Options(NamedTuple):
    decay: float
    stopping: Stopping
    most_weights: int


class _Tally(NamedTuple):
    """Each row's shares of the classes, with its count in its weight."""

    levels: tuple[str, ...]
    shares: Matrix
    weights: Vector | None

    @classmethod
    def of(cls, frame: ModelFrame, n_columns: int, most_weights: int) -> _Tally:
        response, name = frame.response, frame.response_name
        if not isinstance(response, NumberMatrix):
            classes = as_classes(response, name)
            n_outputs = 1 if len(classes.levels) == 2 else len(classes.levels)
            check_weight_count(n_outputs * (n_columns + 1), most_weights)
            return cls(classes.levels, indicators(classes), frame.weights)
        counts, totals = response.values, response.values.sum(axis=1)
        if counts.shape[1] < 2 or counts.min() < 0 or not totals.all():
            raise RStyleError(
                f"{name} needs a column of counts for each of two or more classes, "
                "with none negative and no row of zeros."
            )
        check_weight_count(counts.shape[1] * (n_columns + 1), most_weights)
        weights = totals if frame.weights is None else totals * frame.weights
        return cls(response.column_labels(), counts / totals[:, None], weights)


def _is_binary(frame: ModelFrame, levels: Sequence[str]) -> bool:
    """R treats a factor of two levels as a logistic regression, with one row of coefficients."""
    return len(levels) == 2 and not isinstance(frame.response, NumberMatrix)


def _likelihood(
    frame: ModelFrame, design: Design, options: Options, columns: Indices | None = None
) -> tuple[Multinomial, tuple[str, ...]]:
    levels, shares, weights = _Tally.of(frame, design.width, options.most_weights)
    if frame.offset is not None and not _is_binary(frame, levels):
        raise RStyleError("multinom takes an offset only where the response has two levels.")
    predictors = predictors_of(frame, design, weights, columns)
    if not predictors.solution.rank:
        raise RStyleError("The model has no coefficients to estimate. Keep its intercept.")
    return Multinomial(predictors, shares.T, frame.offset, options.decay), levels


@dataclass(frozen=True, repr=False, eq=False)
class MultinomialModel(CategoricalModel):
    """What `multinom` returns.

    It has R's fields `deviance`, `AIC`, `edf`, `value`, `lev`, `coefnames`, `convergence`,
    `fitted_values` and `residuals`.
    """

    options: Options

    @classmethod
    def of(cls, frame: ModelFrame, terms: Terms, options: Options, trace: bool = False) -> Self:
        likelihood, levels = _likelihood(frame, frame.design(terms), options)
        optimum, heading = likelihood.optimum(options.stopping, _is_binary(frame, levels))
        if trace:
            print(heading, *optimum.trace(), sep="\n")
        total, solution = likelihood.predictors.total_weight, likelihood.predictors.solution
        fit = cls(frame, terms, levels, total, solution, optimum, options)
        fit.warn_of_doubts()
        return fit

    def refitted(self, frame: ModelFrame, terms: Terms) -> Self:
        return self.of(frame, terms, self.options)

    def score_on(self, frame: ModelFrame, design: Design, columns: Indices) -> tuple[float, float]:
        likelihood, _ = _likelihood(frame, design, self.options, columns if len(columns) else None)
        if not len(columns):
            nothing = np.zeros(len(likelihood.basis))
            return 0, 2 * likelihood.expansion(nothing).value
        optimum, _ = likelihood.optimum(self.options.stopping, self.is_binary)
        return likelihood.basis.shape[1], 2 * optimum.value

    def _own_likelihood(self) -> Multinomial:
        with held_warnings():
            return _likelihood(self.frame, self.design, self.options)[0]

    @property
    def is_binary(self) -> bool:
        return _is_binary(self.frame, self.levels)

    @property
    def rank(self) -> int:
        return self.solution.rank * (len(self.levels) - 1)

    @property
    def df_residual(self) -> int:
        """As `step` counts them in R."""
        return len(self.frame) - self.rank

    @property
    def value(self) -> float:
        return self.optimum.value

    @property
    def AIC(self) -> float:
        return self.criterion(2, 0)[1]

    # By coefficient.

    @property
    def coefnames(self) -> list[str]:
        return list(self.design.names)

    @cached_property
    def parameter_names(self) -> tuple[str, ...]:
        if self.is_binary:
            return self.design.names
        return tuple(f"{level}:{name}" for level in self.levels[1:] for name in self.design.names)

    def by_class(self, values: Vector) -> NamedVector | pd.DataFrame:
        """A row for each class but the first, and a column for each of the design's."""
        if self.is_binary:
            return named_vector(values, self.design.names)
        return named_matrix(
            values.reshape(-1, self.design.width), self.levels[1:], self.design.names
        )

    def get_coef(self) -> NamedVector | pd.DataFrame:
        return self.by_class(self.optimum.parameters)

    coefficients = coef = property(get_coef)

    @cached_property
    @quiet_arithmetic
    def _covariance(self) -> Matrix:
        return self._own_likelihood().covariance(self.optimum, self.is_binary)

    def estimates(self) -> Estimates:
        return Estimates(self.parameter_names, self.optimum.parameters, self._covariance, math.inf)

    def _in_every_class(self, columns: Sequence[int] | Indices) -> list[int]:
        starts = range(0, len(self.parameter_names), self.design.width)
        return [start + int(column) for start in starts for column in columns]

    def term_columns(self) -> dict[str, Sequence[int]]:
        return {label: self._in_every_class(span) for label, span in self.design.spans.items()}

    @quiet_arithmetic
    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        """Wald intervals, as in R, for the columns that `parm` names, class by class."""
        names = index_of(self.design.names)
        columns = (
            range(len(names))
            if parm is None
            else resolve_positions(parm, len(names), names, "parm")
        )
        return wald_intervals(self.estimates(), None, level).iloc[self._in_every_class(columns)]

    @checks_switches
    def tidy(
        self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
    ) -> pd.DataFrame:
        """A row for each class and coefficient. See `rstyle.tidy`."""
        table = tidy_coefficients(self, conf_int, conf_level, exponentiate)
        table["term"] = self.design.names * (len(self.levels) - 1)
        table.insert(0, "y.level", np.repeat(self.levels[1:], self.design.width))
        return table

    # By row.

    def probabilities(self, frame: ModelFrame) -> Matrix:
        x = frame.matrix(self.design)
        return class_probabilities(x, self.optimum.parameters, frame.offset, self.is_binary).T

    def _labelled(self, probabilities: Matrix, frame: ModelFrame, with_gaps: bool = True) -> Any:
        if self.is_binary:
            return frame.labels.series(probabilities[:, 1], with_gaps)
        return super()._labelled(probabilities, frame, with_gaps)

    @property
    def _misses(self) -> Matrix:
        return self._own_likelihood().shares.T - self.fitted_probabilities

    @property
    def residuals(self) -> Any:
        return self._labelled(self._misses, self.frame, with_gaps=False)

    def get_residuals(self, type: str = "response") -> Any:
        one_of("type", type, ("response",))
        return self._labelled(self._misses, self.frame)

    # R's methods.

    def anova(self, *others: Self, test: str = "Chisq") -> RatioTable:
        """Likelihood-ratio tests between this fit and others. `test` is "Chisq" or "none"."""
        n_observations = len(self.frame) * (len(self.levels) - 1)
        return ratio_table([self, *others], "Multinomial Models", n_observations, test)

    @checks_switches
    def summary(
        self, correlation: bool = False, digits: int | None = None, Wald_ratios: bool = False
    ) -> MultinomialSummary:
        """R's `summary.multinom`, with the estimates' `correlation` and `Wald_ratios` if asked."""
        shown = settings().digits if digits is None else whole_number("digits", digits, 1, 22)
        return MultinomialSummary(self, shown, bool(correlation), bool(Wald_ratios))

    def blocks(self) -> Iterator[Block]:
        yield from self.call_blocks()
        yield from (Heading("\nCoefficients:"), value_block(self.get_coef()), self.deviance_block())
