"""The non-linear least-squares model."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from scipy.linalg import lapack

from rstyle.arguments import checks_switches, confidence_level, flag, one_of
from rstyle.arrays import Matrix, NamedVector, Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.indexes import named_vector
from rstyle.design.curve import Curve, Parameters
from rstyle.design.frame import ModelFrame
from rstyle.design.syntax.expressions import Expression
from rstyle.design.syntax.formula import Formula
from rstyle.display.blocks import Block, Code, Heading, NamedValues, Text
from rstyle.display.numbers import format_number, format_numbers
from rstyle.display.options import fewer_digits
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.families.distributions import Gaussian, Response
from rstyle.inference.curves import curve_comparison, curve_intervals
from rstyle.inference.likelihood import AIC, BIC
from rstyle.inference.tables import AnovaTable
from rstyle.inference.tails import critical_value
from rstyle.inference.tidy.vocabulary import tidy_frame
from rstyle.models import prediction
from rstyle.models.extraction import model_frame
from rstyle.models.fit import Fit
from rstyle.models.methods import TidyMethods
from rstyle.models.nonlinear.summary import Convergence, NonlinearSummary
from rstyle.protocols import Estimates, Maximum, Measure
from rstyle.solvers.curves.gauss_newton import Control
from rstyle.solvers.curves.problem import CurveProblem, Point, central_slopes


def problem_of(
    frame: ModelFrame, curve: Curve, bounds: tuple[Vector, Vector] | None = None
) -> CurveProblem:
    root_weights = None if frame.weights is None else np.sqrt(frame.weights)
    y = to_numbers(frame.response, "The response")
    return CurveProblem(curve, y, root_weights, bounds, curve.at_each if curve.broadcasts else None)


@dataclass(frozen=True, repr=False, eq=False)
class NonlinearModel(TidyMethods, Fit):
    """What `nls` returns. It has R's `convInfo`, `control` and `weights`."""

    # The formula's right side, times the linear parameters if the algorithm was "plinear".
    expression: Expression
    parameters: Parameters
    point: Point
    # Of the QR decomposition of the weighted derivatives.
    triangle: Matrix
    convInfo: Convergence
    control: Control
    bounds: tuple[Vector, Vector] | None
    pooled_parts: tuple[str, ...]

    measure = Measure.SUM_OF_SQUARES

    @property
    def design(self) -> NoReturn:
        raise RStyleError("A curve that nls fitted has no design matrix.")

    def updated_formula(self, change: Formula) -> Formula:
        return change.filled_from(self.formula)

    def _curve(self, frame: ModelFrame) -> Curve:
        return Curve(self.expression, self.parameters, self.point.parameters, frame, self.frame)

    # By parameter.

    @property
    def coefficients(self) -> NamedVector:
        return named_vector(self.point.parameters, self.parameters.names)

    coef = coefficients

    def get_coef(self) -> NamedVector:
        return self.coefficients

    @cached_property
    def _whitener(self) -> Matrix:
        return np.asarray(lapack.dtrtri(self.triangle)[0])

    @property
    @quiet_arithmetic
    def unscaled_covariance(self) -> Matrix:
        return self._whitener @ self._whitener.T

    @quiet_arithmetic
    def estimates(self) -> Estimates:
        covariance = self.residual_variance * self.unscaled_covariance
        return Estimates(self.parameters.names, self.point.parameters, covariance, self.df_residual)

    # The fit as a whole.

    @property
    def rank(self) -> int:
        return len(self.parameters.names)

    @property
    def nobs(self) -> int:
        weights = self.row_weights
        return len(self.frame) if weights is None else int(np.count_nonzero(weights))

    @property
    def df_residual(self) -> int:
        return self.nobs - self.rank

    @property
    def deviance(self) -> float:
        return self.point.rss

    @property
    def residual_variance(self) -> float:
        return self.deviance / (self.df_residual or math.nan)

    @property
    def sigma(self) -> float:
        return math.sqrt(self.residual_variance)

    def dispersion_estimate(self) -> tuple[float, float]:
        return self.residual_variance, self.df_residual

    @quiet_arithmetic
    def maximum(self) -> Maximum:
        response = Response(self._y, self.row_weights)
        densities = Gaussian().log_density(response, self.point.values, self.deviance / self.nobs)
        return Maximum(float(densities.sum()), self.rank + 1, self.nobs)

    def contains(self, other: NonlinearModel) -> bool:
        """Whether one curve is a case of another cannot be told, so that is taken on trust."""
        return True

    # By row.

    @property
    def _y(self) -> Vector:
        return to_numbers(self.frame.response, "The response")

    @property
    def row_weights(self) -> Vector | None:
        return self.frame.weights

    @property
    def model(self) -> pd.DataFrame:
        return model_frame(self)

    def get_weights(self, type: str = "prior") -> NamedVector | None:
        one_of("type", type, ("prior", "working"))
        return None if self.row_weights is None else self.frame.labels.series(self.row_weights)

    weights = property(get_weights)

    @quiet_arithmetic
    def row_scores(self) -> Matrix:
        """Each row's term of the estimating equations, for `sandwich`."""
        problem = problem_of(self.frame, self._curve(self.frame))
        slopes = problem.central_slopes(self.point, np.arange(self.rank))
        return slopes * self.point.residuals[:, None]

    def get_fitted(self) -> NamedVector:
        return self.frame.labels.series(self.point.values)

    @quiet_arithmetic
    def get_residuals(self, type: str = "response") -> NamedVector:
        """The "pearson" residuals are weighted, and divided by the residual standard error."""
        if one_of("type", type, ("response", "pearson")) == "response":
            return self.frame.labels.series(self._y - self.point.values)
        return self.frame.labels.series(self.point.residuals / math.sqrt(self.residual_variance))

    # R's methods.

    @checks_switches
    def summary(self, correlation: bool = False) -> NonlinearSummary:
        """R's `summary.nls`, with the estimates' `correlation` if asked."""
        return NonlinearSummary(self, self.estimates(), correlation)

    @quiet_arithmetic
    def anova(self, *others: NonlinearModel) -> AnovaTable:
        """F tests of each fit against the one before it. One must be a case of the other."""
        if not others:
            raise RStyleError("A curve has no terms to test in sequence. Give anova several fits.")
        return curve_comparison([self, *others])  # type: ignore[list-item]

    @quiet_arithmetic
    def confint(self, parm: Any = None, level: float = 0.95) -> NamedVector | pd.DataFrame:
        """Profile-t intervals. A limit that the profile does not reach is NaN."""
        problem = problem_of(self.frame, self._curve(self.frame), self.bounds)
        return curve_intervals(self.estimates(), problem, parm, level)

    @quiet_arithmetic
    def predict(
        self,
        newdata: Any = None,
        se_fit: bool = False,
        *,
        interval: str = "none",
        level: float = 0.95,
        pred_var: Any = None,
        weights: Any = None,
    ) -> Any:
        """R's `predict.nls`, and standard errors and intervals by the delta method, which R lacks.

        Parameters
        ----------
        newdata : frame or dict, optional
            A row with a missing value gets NaN. Without it, the fitted values.
        se_fit : bool
            Whether to return a record with `fit`, `se_fit`, `df` and `residual_scale`.
        interval : {"none", "confidence", "prediction"}
            An interval gives a frame with the columns `fit`, `lwr` and `upr`.
        pred_var, weights : number, array or R expression
            The variances of the future responses, or their weights, for a prediction interval.
        """
        se_fit = flag("se_fit", se_fit)
        interval = one_of("interval", interval, prediction.INTERVAL_TYPES)
        frame = self.frame if newdata is None else self._new_frame(newdata)
        curve = self._curve(frame)
        values = curve.by_row(curve.first_value)
        result: Any = frame.labels.series(values)
        if not se_fit and interval == "none":
            return result

        slopes = central_slopes(curve, self.point.parameters, values, np.arange(self.rank))
        variance = self.residual_variance
        spread = variance * np.square(slopes @ self._whitener).sum(axis=1)
        errors = frame.labels.series(np.sqrt(spread))
        if interval == "prediction":
            spread += prediction.future_variances(self, frame, newdata, variance, pred_var, weights)
        if interval != "none":
            reach = critical_value(confidence_level(level), self.df_residual) * np.sqrt(spread)
            result = prediction.interval_table(frame, values, values - reach, values + reach)
        if not se_fit:
            return result
        return prediction.Prediction(result, errors, math.sqrt(variance), self.df_residual)

    def _new_frame(self, newdata: Any) -> ModelFrame:
        if self.pooled_parts:
            raise RStyleError(f"{self.pooled_parts[0]} cannot be computed row by row from newdata.")
        return self.frame.for_new_data(newdata, self.terms)

    def glance(self) -> pd.DataFrame:
        """One row that sums up the fit. See `rstyle.glance`."""
        return tidy_frame(
            {
                "sigma": math.sqrt(self.residual_variance),
                "isConv": self.convInfo.isConv,
                "finTol": self.convInfo.finTol,
                "logLik": self.maximum().log_likelihood,
                "AIC": AIC(self),
                "BIC": BIC(self),
                "deviance": self.deviance,
                "df.residual": self.df_residual,
                "nobs": self.nobs,
            }
        )

    def blocks(self) -> Iterator[Block]:
        data, digits = self.call.arguments.get("data"), fewer_digits(3)
        yield Heading("Nonlinear regression model")
        source = "parent.frame()" if data is None else data.name
        yield Code(f"  model: {self.formula.wrapped(500)}\n   data: {source}")
        yield NamedValues(self.parameters.names, format_numbers(self.point.parameters, digits))
        is_weighted = self.row_weights is not None and np.ptp(self.row_weights) > 0
        rss = format_number(self.deviance, digits)
        yield Text(f" {'weighted ' * bool(is_weighted)}residual sum-of-squares: {rss}")
        yield from self.convInfo.blocks()
