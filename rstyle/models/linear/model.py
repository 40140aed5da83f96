"""The linear model."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, confidence_level, flag, number, one_of
from rstyle.arrays import Indices, NamedVector, Vector
from rstyle.base.quantiles import QUARTILES, sample_quantiles
from rstyle.design.frame import ModelFrame
from rstyle.design.syntax.terms import Term, Terms
from rstyle.display.blocks import BLANK_LINE, Block, Code, Heading
from rstyle.errors import quiet_arithmetic, warn
from rstyle.families.distributions import Gaussian, Response
from rstyle.inference.tables import AnovaTable
from rstyle.inference.tails import critical_value
from rstyle.inference.variance.anova import comparison_table, variance_table
from rstyle.inference.wald import wald_intervals
from rstyle.models import prediction
from rstyle.models.linear.summary import LinearSummary
from rstyle.models.partitions import predicts_by_partition
from rstyle.models.regression import Regression
from rstyle.protocols import Maximum, Measure, Scores, Submodels
from rstyle.solvers.least_squares import least_squares
from rstyle.solvers.rows import Block as RowBlock
from rstyle.solvers.sketch import Sketch
from rstyle.solvers.solution import Solution
from rstyle.solvers.subsets import neighbours


@dataclass(frozen=True, repr=False, eq=False)
class LinearModel(Regression):
    """What `lm` returns.

    Its fields are R's: `coefficients`, `residuals`, `fitted_values`, `weights`, `rank`,
    `df_residual`, `xlevels`, `call`, `model`, `x` and `y`.
    """

    measure = Measure.SUM_OF_SQUARES

    @classmethod
    def of(cls, frame: ModelFrame, tolerance: float) -> Self:
        response = frame.response_for(Gaussian())
        solution = least_squares(frame.rows(frame.design(), response), tolerance)
        fit = cls(frame, frame.terms, response, solution)
        if frame.is_partitioned:
            _ = fit.residual_quartiles  # Now, so that `summary` need not go over the data.
        return fit

    @property
    def deviance(self) -> float:
        return self.solution.rss if self.df_residual else 0.0

    @property
    def is_nearly_perfect(self) -> bool:
        return self.deviance <= 1e-10 * self.solution.explained

    def dispersion_estimate(self) -> tuple[float, float]:
        df = self.df_residual
        return self.solution.rss / df if df else math.nan, df

    @property
    def means(self) -> Vector:
        return self.linear_predictor

    def residual_values(self, kind: str) -> Vector:
        residuals, weights = self.response.y - self.means, self.row_weights
        if not self.df_residual:
            residuals[slice(None) if weights is None else weights > 0] = 0
        is_weighted = weights is not None and kind in ("deviance", "pearson")
        return residuals * np.sqrt(weights) if is_weighted else residuals  # type: ignore[arg-type]

    @cached_property
    def residual_quartiles(self) -> Vector:
        """With the least and the greatest. Over partitions, the inner three are approximate."""
        coefficients = self.shifted_coefficients
        if not self.frame.is_partitioned:
            return sample_quantiles(self.residual_values("pearson"), QUARTILES)

        def sketch(block: RowBlock) -> Sketch:
            root_weights = 1 if block.weights is None else np.sqrt(block.weights)
            return Sketch.of((block.y - block.predictor(coefficients)) * root_weights)

        return self.rows().source.reduce(sketch, Sketch.merged).quantiles(np.array(QUARTILES))

    def get_residuals(self, type: str = "working") -> Any:
        return self.labelled_residuals(type)

    @property
    def weights(self) -> NamedVector | None:
        return None if self.row_weights is None else self._field(self.row_weights)

    def get_weights(self, type: str = "prior") -> NamedVector | None:
        one_of("type", type, ("prior", "working"))  # In least squares, the two are the same.
        return None if self.row_weights is None else self.frame.labels.series(self.row_weights)

    def _log_likelihood(self, size: int) -> float:
        log_weights = self.response.totals.log_total
        return (
            float(log_weights - size * (np.log(2 * math.pi * self.deviance / max(size, 1)) + 1)) / 2
        )

    def maximum(self) -> Maximum:
        return Maximum(self._log_likelihood(self.nobs), self.rank + 1, self.nobs)

    def restricted_maximum(self) -> Maximum:
        pivots = self.solution.coordinates[np.arange(self.rank), self.solution.kept]
        value = self._log_likelihood(self.df_residual) - float(np.log(np.abs(pivots)).sum())
        return Maximum(value, self.rank + 1, self.df_residual)

    def misfits(self, deviances: Any, scale: float) -> Any:
        n_rows = len(self.frame)
        return deviances / scale - n_rows if scale else n_rows * np.log(deviances / n_rows)

    def criterion(self, k: float, scale: float) -> tuple[float, float]:
        df = len(self.frame) - self.df_residual
        return df, float(self.misfits(np.float64(self.deviance), scale)) + k * df

    def submodels(self, frame: ModelFrame, terms: Terms) -> LinearSubmodels:
        return LinearSubmodels(self, frame, terms)

    @quiet_arithmetic
    @checks_switches
    def summary(self, correlation: bool = False) -> LinearSummary:
        """R's `summary.lm`. With `correlation`, it also shows the estimates' correlations."""
        return LinearSummary.of(self, correlation)

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        """Intervals from Student's t, for the coefficients named or numbered in `parm`."""
        return wald_intervals(self.estimates(), parm, level)

    @quiet_arithmetic
    def anova(self, *others: Regression, scale: float = 0, test: str | None = "F") -> AnovaTable:
        """Sequential sums of squares, or a comparison with other fits by "F", "Chisq" or "Cp"."""
        if others:
            return comparison_table([self, *others], test or False, number("scale", scale, 0))  # type: ignore[list-item]
        if self.is_nearly_perfect:
            warn("The fit is essentially perfect, so its F tests are unreliable.")
        squares, owned = np.square(self.solution.effects), self.effects_by_term()
        df = [own.stop - own.start for own in owned.values()]
        sums = [squares[own].sum() for own in owned.values()]
        return variance_table(
            self.frame.response_name,
            list(owned),
            np.array([*df, self.df_residual], dtype=float),
            np.array([*sums, self.deviance]),
        )

    def effects_by_term(self) -> dict[str, slice]:
        """Which of the effects Q'y belong to each term that is not wholly aliased."""
        spans = self.design.spans
        bounds = np.searchsorted(self.solution.kept, [[s.start, s.stop] for s in spans.values()])
        owned = zip(spans, bounds.tolist(), strict=True)
        return {label: slice(start, stop) for label, (start, stop) in owned if stop > start}

    @predicts_by_partition
    @quiet_arithmetic
    def predict(
        self,
        newdata: Any = None,
        se_fit: bool = False,
        scale: float | None = None,
        df: float = math.inf,
        interval: str = "none",
        level: float = 0.95,
        type: str = "response",
        terms: Any = None,
        *,
        pred_var: Any = None,
        weights: Any = None,
    ) -> Any:
        """R's `predict.lm`.

        Parameters
        ----------
        newdata : frame or dict, optional
            A row with a missing value gets NaN. Without it, the fitted values.
        se_fit : bool
            Whether to return a record with `fit`, `se_fit`, `df` and `residual_scale`.
        scale, df : float
            A known residual standard deviation, and its degrees of freedom.
        interval : {"none", "confidence", "prediction"}
            An interval gives a frame with the columns `fit`, `lwr` and `upr`.
        type : {"response", "terms"}
        terms : names or positions, optional
            Which terms `type="terms"` gives.
        pred_var, weights : number, array or R expression
            The variances of the future responses, or their weights, for a prediction interval.
        """
        se_fit = flag("se_fit", se_fit)
        interval = one_of("interval", interval, prediction.INTERVAL_TYPES)
        variance, df = (
            self.dispersion_estimate() if scale is None else (number("scale", scale, 0) ** 2, df)
        )
        sigma, frame = math.sqrt(variance), prediction.frame_to_predict(self, newdata)
        if one_of("type", type, ("response", "terms")) == "terms":
            return prediction.predicted_terms(
                self, frame, terms, sigma, se_fit, interval != "none", df
            )

        values, unscaled = prediction.linear_prediction(self, frame, se_fit or interval != "none")
        if interval == "none":
            result: Any = frame.labels.series(values)
        else:
            spread = variance * unscaled
            if interval == "prediction":
                spread += prediction.future_variances(
                    self, frame, newdata, variance, pred_var, weights
                )
            reach = critical_value(confidence_level(level), df) * np.sqrt(spread)
            result = prediction.interval_table(frame, values, values - reach, values + reach)
        if not se_fit:
            return result
        return prediction.Prediction(
            result, frame.labels.series(sigma * np.sqrt(unscaled)), sigma, df
        )

    def blocks(self) -> Iterator[Block]:
        yield from (Heading("\nCall:"), Code(repr(self.call)), BLANK_LINE)
        yield from self._coefficient_blocks()
        yield BLANK_LINE


class LinearSubmodels(Submodels[LinearModel]):
    """One triangular factor of all the columns serves every submodel, with no further pass."""

    @cached_property
    def _response(self) -> Response:
        is_own = self.frame is self.model.frame
        return self.model.response if is_own else self.frame.response_for(Gaussian())

    @cached_property
    def _pool(self) -> Solution:
        own, solution = self.model.design, self.model.solution
        if self.frame is not self.model.frame or not own.covers(self.design.terms):
            return least_squares(self.frame.rows(self.design, self._response), solution.tolerance)
        is_same = own is self.design
        return solution if is_same else solution.on_columns(own.columns_of(self.design.recipes))

    def fit(self, terms: Terms) -> LinearModel:
        solution = self._pool.on_columns(self.design.columns_of(terms.terms))
        return type(self.model)(self.frame, terms, self._response, solution)

    def score(self, columns: Indices) -> tuple[float, float]:
        solution = self._pool.on_columns(columns)
        return solution.rank, solution.rss

    def without_each(self, fit: LinearModel, dropped: Sequence[Term]) -> Scores:
        solution, first = fit.solution, int(fit.terms.has_intercept)
        is_column_by_column = first + len(dropped) == solution.rank == len(solution.shift)
        if is_column_by_column and tuple(dropped) == fit.terms.terms:
            ranks = np.full(len(dropped), solution.rank - 1.0)
            scores = Scores(ranks, neighbours.without_each_column(solution)[first:])
        else:
            widths = map(self.design.widths.__getitem__, fit.terms.terms)
            ends = itertools.pairwise(itertools.accumulate(widths, initial=first))
            runs = dict(zip(fit.terms.terms, itertools.starmap(range, ends), strict=True))
            scores = Scores(*neighbours.without_each(solution, [runs[own] for own in dropped]))
        return scores if fit.df_residual else self._exact(*scores)

    def with_each(self, fit: LinearModel, added: Sequence[Term]) -> Scores:
        groups = [self.design.recipes[term].span for term in added]
        columns = self.design.columns_of(fit.terms.terms)
        return self._exact(*neighbours.with_each(self._pool, columns, groups))

    def _exact(self, ranks: Vector, rss: Vector) -> Scores:
        """What a model with no residual degrees of freedom leaves is round-off."""
        return Scores(ranks, np.where(ranks < self._response.totals.n_positive, rss, 0))
