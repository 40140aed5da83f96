"""The generalized linear model."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, confidence_level, flag, number, one_of
from rstyle.arrays import NamedVector, Vector
from rstyle.design.frame import ModelFrame
from rstyle.design.syntax.terms import Terms
from rstyle.display.blocks import BLANK_LINE, Block, Code, Text
from rstyle.display.numbers import format_number, signif
from rstyle.display.options import fewer_digits
from rstyle.errors import quiet_arithmetic, warn
from rstyle.families.distributions import Response, weights_or_ones
from rstyle.families.family import Family
from rstyle.families.links import LINKS, Link, Power
from rstyle.inference.profile import profile_intervals
from rstyle.inference.tables import AnovaTable
from rstyle.inference.tails import critical_value
from rstyle.inference.variance.anova import comparison_table, deviance_table
from rstyle.models import prediction
from rstyle.models.generalized.convergence import checked_irls
from rstyle.models.generalized.refits import DevianceProfiler, GeneralizedSubmodels
from rstyle.models.generalized.summary import GeneralizedSummary
from rstyle.models.partitions import predicts_by_partition
from rstyle.models.regression import Regression
from rstyle.protocols import Maximum, Measure, Submodels
from rstyle.solvers.irls import Control, Outcome, irls, residual_block, working_block
from rstyle.solvers.rows import Block as RowBlock
from rstyle.solvers.rows import Rows


@dataclass(frozen=True, repr=False, eq=False)
class GeneralizedModel(Regression):
    """What `glm` returns.

    It has the fields of a linear model, and R's `family`, `deviance`, `null_deviance`, `aic`,
    `df_null`, `iter`, `converged`, `linear_predictors` and `prior_weights`. As in R, the fields
    `residuals` and `weights` are the working ones.
    """

    family: Family
    control: Control
    outcome: Outcome

    measure = Measure.DEVIANCE

    @classmethod
    def of(
        cls,
        frame: ModelFrame,
        terms: Terms,
        family: Family,
        control: Control,
        start: Vector | None = None,
    ) -> Self:
        response = frame.response_for(family.distribution, check_likelihood=not family.is_quasi)
        design = frame.design(terms)
        rows = frame.rows(design, response, initial_predictor=_initial_predictor(frame, family))
        if start is not None and rows.has_intercept:
            start = np.append(start[0] + rows.shift @ start, start[1:])
        outcome = checked_irls(rows, family, control, start)
        return cls(frame, terms, response, outcome.solution, family, control, outcome)

    def refitted(self, frame: ModelFrame, terms: Terms) -> Self:
        return self.of(frame, terms, self.family, self.control)

    def rows(self) -> Rows:
        initial = _initial_predictor(self.frame, self.family)
        return self.frame.rows(self.design, self.response, self.solution.shift, initial)

    # The fit as a whole.

    @property
    def shifted_coefficients(self) -> Vector:
        return self.outcome.coefficients

    @property
    def deviance(self) -> float:
        return self.outcome.deviance

    @property
    def iter(self) -> int:
        return self.outcome.iterations

    @property
    def converged(self) -> bool:
        return self.outcome.converged

    @property
    def df_null(self) -> int:
        return self.nobs - self.terms.has_intercept

    @cached_property
    @quiet_arithmetic
    def null_deviance(self) -> float:
        """Of the model with only the intercept and the offset, where this one has them."""
        rows = self.frame.rows(self.frame.design(self.terms.changed([])), self.response)
        if rows.has_intercept and self.frame.offset_names:
            return irls(rows, self.family, self.control).deviance
        family = self.family
        mean = rows.total(lambda block: block.weighted(block.y).sum()) / self.total_weight

        def of_block(block: RowBlock) -> float:
            mu = (
                mean
                if rows.has_intercept
                else family.link_function.inverse(block.predictor(np.zeros(0)))
            )
            return float(block.weighted(family.distribution.unit_deviance(block.y, mu)).sum())

        return float(rows.total(of_block))

    @cached_property
    @quiet_arithmetic
    def _pearson_statistic(self) -> float:
        family, outcome = self.family, self.outcome

        def weighted_squares(block: RowBlock) -> float:
            residuals = residual_block(block, family, outcome)
            return float(residuals.weighted(residuals.y) @ residuals.y)

        return float(self.rows().total(weighted_squares))

    def dispersion_estimate(self) -> tuple[float, float]:
        if not self.family.estimates_dispersion:
            return 1.0, math.inf
        if self.nobs < len(self.frame):
            warn("The rows of zero weight are not used in estimating the dispersion.")
        df = self.df_residual
        return self._pearson_statistic / df if df else math.nan, df

    @cached_property
    @quiet_arithmetic
    def _log_likelihood(self) -> float:
        distribution, link = self.family.distribution, self.family.link_function
        if self.family.is_quasi:
            return math.nan
        coefficients = self.shifted_coefficients
        dispersion = self.deviance / distribution.likelihood_size(self.nobs, self.total_weight)

        def of_block(block: RowBlock) -> float:
            response = Response(block.y, block.weights, block.trials)
            mu = link.inverse(block.predictor(coefficients))
            return float(distribution.log_density(response, mu, dispersion).sum())

        return float(self.rows().total(of_block))

    def maximum(self) -> Maximum:
        n_parameters = self.rank + self.family.estimates_dispersion
        return Maximum(self._log_likelihood, n_parameters, len(self.frame))

    @property
    def aic(self) -> float:
        maximum = self.maximum()
        return 2 * (maximum.n_parameters - maximum.log_likelihood)

    def criterion(self, k: float, scale: float) -> tuple[float, float]:
        df = len(self.frame) - self.df_residual
        return df, self.aic + (k - 2) * df

    def misfits(self, deviances: Vector, scale: float) -> Vector:
        if self.family.family == "gaussian" and not scale:
            return len(self.frame) * np.log(deviances)
        return deviances / (scale or self.dispersion_estimate()[0])

    def submodels(self, frame: ModelFrame, terms: Terms) -> Submodels[Self]:
        return GeneralizedSubmodels(self, frame, terms)  # type: ignore[return-value]

    # By row.

    @cached_property
    @quiet_arithmetic
    def means(self) -> Vector:
        return self.family.link_function.inverse(self.linear_predictor)

    @cached_property
    @quiet_arithmetic
    def working_weights(self) -> Vector:
        family, coefficients = self.family, self.outcome.weighted_at
        return self.rows().collect(
            lambda block: np.asarray(working_block(block, family, coefficients).weights)
        )

    @quiet_arithmetic
    def residual_values(self, kind: str) -> Vector:
        y, mu, distribution = self.response.y, self.means, self.family.distribution
        weights = 1 if self.row_weights is None else self.row_weights
        if kind == "response":
            return y - mu
        if kind == "working":
            return (y - mu) / self.family.link_function.inverse_and_slope(self.linear_predictor)[1]
        if kind == "pearson":
            return (y - mu) * np.sqrt(weights / distribution.variance(mu))
        squares = np.maximum(weights * distribution.unit_deviance(y, mu), 0) * (
            self.df_residual > 0
        )
        return np.asarray(np.sign(y - mu) * np.sqrt(squares))

    def get_residuals(self, type: str = "deviance") -> Any:
        return self.labelled_residuals(type)

    @property
    def linear_predictors(self) -> NamedVector:
        return self._field(self.linear_predictor)

    @property
    def weights(self) -> NamedVector:
        return self._field(self.working_weights)

    @property
    def prior_weights(self) -> NamedVector:
        return self._field(weights_or_ones(self.response))

    def get_weights(self, type: str = "prior") -> NamedVector:
        is_prior = one_of("type", type, ("prior", "working")) == "prior"
        weights = weights_or_ones(self.response) if is_prior else self.working_weights
        return self.frame.labels.series(weights)

    # R's methods.

    def _dispersion(self, given: float | None) -> tuple[float, float]:
        return (
            self.dispersion_estimate()
            if given is None
            else (number("dispersion", given, 0), math.inf)
        )

    @quiet_arithmetic
    @checks_switches
    def summary(
        self, dispersion: float | None = None, correlation: bool = False
    ) -> GeneralizedSummary:
        """R's `summary.glm`, with a known `dispersion` or the estimates' `correlation` if asked."""
        scale = self._dispersion(dispersion)
        return GeneralizedSummary(self, self.estimates(scale), correlation, scale[0])

    @quiet_arithmetic
    def anova(
        self, *others: Regression, dispersion: float | None = None, test: str | bool | None = None
    ) -> AnovaTable:
        """Analysis of deviance: the terms in sequence, or a comparison with other fits.

        `test` is "Chisq", "LRT", "Rao", "F", "Cp" or False. By default it is "Chisq" where the
        dispersion is known, and otherwise "F".
        """
        known = None if dispersion is None else number("dispersion", dispersion, 0)
        if others:
            return comparison_table([self, *others], test, known)  # type: ignore[list-item]
        description = f"{self.family.family}, link: {self.family.link}"
        return deviance_table(self, self.null_deviance, description, test, known)

    @quiet_arithmetic
    def confint(self, parm: Any = None, level: float = 0.95) -> NamedVector | pd.DataFrame:
        """Profile-likelihood intervals, for the coefficients named or numbered in `parm`."""
        raw = self.frame.rows(self.design, self.response, np.zeros(self.design.width))
        profiler = DevianceProfiler(self, raw.held_if_small())
        estimates = self.estimates()
        if self.family.estimates_dispersion:
            # R's grid counts every row and column, those of zero weight and aliased ones too.
            estimates = replace(estimates, df=max(1, len(self.frame) - self.design.width))
        return profile_intervals(estimates, profiler, parm, level)

    @predicts_by_partition
    @quiet_arithmetic
    def predict(
        self,
        newdata: Any = None,
        type: str = "link",
        se_fit: bool = False,
        dispersion: float | None = None,
        terms: Any = None,
        *,
        interval: str = "none",
        level: float = 0.95,
    ) -> Any:
        """R's `predict.glm`, and confidence intervals, which R lacks.

        Parameters
        ----------
        newdata : frame or dict, optional
            A row with a missing value gets NaN. Without it, the training rows.
        type : {"link", "response", "terms"}
        se_fit : bool
            Whether to return a record with `fit`, `se_fit` and `residual_scale`.
        dispersion : float, optional
            A known dispersion.
        terms : names or positions, optional
            Which terms `type="terms"` gives.
        interval : {"none", "confidence"}
            A Wald interval for the linear predictor, mapped to the response if that is the type.
        """
        se_fit = flag("se_fit", se_fit)
        kind = one_of("type", type, ("link", "response", "terms"))
        has_interval = one_of("interval", interval, ("none", "confidence")) != "none"
        variance, df = self._dispersion(dispersion) if se_fit or has_interval else (1, math.inf)
        scale, frame = math.sqrt(variance), prediction.frame_to_predict(self, newdata)
        if kind == "terms":
            return prediction.predicted_terms(self, frame, terms, scale, se_fit, has_interval)

        eta, unscaled = prediction.linear_prediction(self, frame, se_fit or has_interval)
        link = self.family.link_function if kind == "response" else LINKS["identity"]
        values, slopes = link.inverse_and_slope(eta)
        errors = scale * np.sqrt(unscaled)
        if has_interval:
            reach = critical_value(confidence_level(level), df) * errors
            result: Any = prediction.interval_table(frame, values, *_mean_bounds(link, eta, reach))
        else:
            result = frame.labels.series(values)
        if not se_fit:
            return result
        return prediction.Prediction(result, frame.labels.series(errors * np.abs(slopes)), scale)

    def blocks(self) -> Iterator[Block]:
        yield Code(f"\nCall:  {self.call!r}\n")
        yield from self._coefficient_blocks()
        if not self.design.width:
            yield BLANK_LINE
        null, residual, aic = (
            format_number(signif(value, fewer_digits(3)), missing=missing)
            for value, missing in (
                (self.null_deviance, "NaN"),
                (self.deviance, "NaN"),
                (self.aic, "NA"),
            )
        )
        note = self.frame.labels.omission_note()
        lines = [
            f"Degrees of Freedom: {self.df_null} Total (i.e. Null);  {self.df_residual} Residual",
            *([f"  ({note})"] if note else []),
            f"Null Deviance:\t    {null}",
            f"Residual Deviance: {residual} \tAIC: {aic}",
        ]
        yield Text("\n" + "\n".join(lines))


def _initial_predictor(frame: ModelFrame, family: Family) -> Vector | None:
    eta, mu = frame.row_argument("etastart"), frame.row_argument("mustart")
    return family.link_function(mu) if eta is None and mu is not None else eta


def _mean_bounds(link: Link, eta: Vector, reach: Vector) -> tuple[Vector, Vector]:
    """An end that lies past the edge of a power link's domain is cut off at that edge."""
    ends = np.array([eta - reach, eta + reach])
    if isinstance(link, Power):
        ends = np.where(ends * eta > 0, ends, 0 * eta)
    lower, upper = np.sort(link.inverse(ends), axis=0)
    return lower, upper
