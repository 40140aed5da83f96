"""What linear and generalized linear fits share: a linear predictor, solved by least squares."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, flag, one_of
from rstyle.arrays import NamedVector, Vector
from rstyle.base.indexes import named_vector
from rstyle.display.blocks import Block, Heading, NamedValues, Text
from rstyle.display.numbers import format_numbers
from rstyle.display.options import fewer_digits
from rstyle.errors import quiet_arithmetic
from rstyle.families.distributions import Response
from rstyle.models.extraction import model_frame, model_matrix
from rstyle.models.fit import Fit
from rstyle.models.methods import NestedMethods, WaldMethods
from rstyle.models.partitions import by_partition
from rstyle.models.prediction import term_contributions
from rstyle.plots.diagnostics import plot_diagnostics
from rstyle.protocols import Estimates, ScaledCovariance
from rstyle.solvers.columns import squared_lengths
from rstyle.solvers.dependence import ROUND_OFF
from rstyle.solvers.least_squares import least_squares
from rstyle.solvers.rows import Rows
from rstyle.solvers.solution import Solution

RESIDUAL_TYPES = ("deviance", "pearson", "working", "response", "partial")


@dataclass(frozen=True, repr=False, eq=False)
class Regression(WaldMethods, NestedMethods, Fit):
    """What is kept by coefficient is in `solution`. What is by row is computed when asked for."""

    response: Response
    solution: Solution

    plot = plot_diagnostics

    @abstractmethod
    def dispersion_estimate(self) -> tuple[float, float]: ...

    @abstractmethod
    def residual_values(self, kind: str) -> Vector:
        """The deviance, Pearson, working or response residuals, on the rows in use."""

    @property
    @abstractmethod
    def means(self) -> Vector:
        """The fitted values, on the rows in use."""

    @property
    def working_weights(self) -> Vector | None:
        """The weights of the least-squares problem that gave `solution`."""
        return self.response.weights

    @property
    def shifted_coefficients(self) -> Vector:
        return self.solution.shifted_coefficients

    def rows(self) -> Rows:
        return self.frame.rows(self.design, self.response, self.solution.shift)

    # By coefficient.

    @property
    def coefficient_values(self) -> Vector:
        return self.solution.unshifted(self.shifted_coefficients)

    @property
    def coefficients(self) -> NamedVector:
        return named_vector(self.coefficient_values, self.design.names)

    coef = coefficients

    def get_coef(self, complete: bool = True) -> NamedVector:
        return self.coefficients if flag("complete", complete) else self.coefficients.dropna()

    def estimates(self, dispersion: tuple[float, float] | None = None) -> Estimates:
        scale, df = dispersion or self.dispersion_estimate()
        covariance = ScaledCovariance(scale, self.solution)
        return Estimates(self.design.names, self.coefficient_values, covariance, df)

    def term_columns(self) -> dict[str, Sequence[int]]:
        return dict(self.design.spans)

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def nobs(self) -> int:
        return self.response.totals.n_positive

    @property
    def df_residual(self) -> int:
        return self.nobs - self.rank

    @property
    def sigma(self) -> float:
        return math.sqrt(self.dispersion_estimate()[0])

    @property
    def total_weight(self) -> float:
        return self.response.totals.total

    # By row.

    @property
    def row_weights(self) -> Vector | None:
        return self.response.weights

    @cached_property
    @quiet_arithmetic
    def linear_predictor(self) -> Vector:
        return self.rows().collect(lambda block: block.predictor(self.shifted_coefficients))

    @cached_property
    @quiet_arithmetic
    def leverages(self) -> Vector:
        lengths = self.rows().collect(
            lambda block: squared_lengths(block.x, self.solution.whitener)
        )
        weights = self.working_weights
        leverages = lengths if weights is None else lengths * weights
        # A row that a coefficient has to itself must come out at 1 exactly.
        return np.where(leverages > 1 - ROUND_OFF * self.solution.condition, 1.0, leverages)

    def _field(self, values: Vector) -> NamedVector:
        """R's fields have only the rows in use, even under `na_exclude`."""
        return self.frame.labels.series(values, with_gaps=False)

    # Kept, so that a loop over `fit.residuals[i]` takes linear time.

    @cached_property
    def _fitted_values(self) -> NamedVector:
        return self._field(self.means)

    @cached_property
    @quiet_arithmetic
    def _residuals(self) -> NamedVector:
        return self._field(self.residual_values("working"))

    @property
    def fitted_values(self) -> NamedVector:
        return self._fitted_values.copy(deep=False)

    fitted = fitted_values

    @property
    def residuals(self) -> NamedVector:
        return self._residuals.copy(deep=False)

    resid = residuals

    @property
    def y(self) -> NamedVector:
        return self._field(self.response.y)

    @property
    def x(self) -> pd.DataFrame:
        return model_matrix(self)

    @property
    def model(self) -> pd.DataFrame:
        return model_frame(self)

    @property
    def offset(self) -> NamedVector | None:
        return None if self.frame.offset is None else self._field(self.frame.offset)

    @by_partition
    def get_fitted(self) -> NamedVector:
        labels = self.frame.labels
        return labels.series(self.means) if labels.keeps_gaps else self.fitted_values

    @by_partition
    @quiet_arithmetic
    def labelled_residuals(self, kind: str) -> Any:
        kind = one_of("type", kind, RESIDUAL_TYPES)
        if kind == "working" and not self.frame.labels.keeps_gaps:
            return self.residuals
        if kind != "partial":
            return self.frame.labels.series(self.residual_values(kind))
        contributions = term_contributions(self, self.frame, list(self.terms.labels)).values
        partial = contributions + self.residual_values("working")[:, None]
        return self.frame.labels.table(partial, self.terms.labels)

    @by_partition
    @quiet_arithmetic
    @checks_switches
    def get_weighted_residuals(self, drop0: bool = True) -> NamedVector:
        weights = self.row_weights if drop0 else None
        return self.frame.labels.series(self.residual_values("deviance"), weights=weights)

    # Against other fits.

    @quiet_arithmetic
    def contains(self, other: Regression) -> bool:
        has_its_terms = set(other.terms.terms) <= set(self.terms.terms)
        if has_its_terms and self.terms.has_intercept >= other.terms.has_intercept:
            return True
        if self.frame.is_partitioned:
            return True  # The two fits' rows cannot be set side by side.
        target = other.linear_predictor
        nearest = least_squares(
            self.frame.rows(self.design, Response(target, self.row_weights)), 1e-7
        )
        weights = 1 if self.row_weights is None else self.row_weights
        spread = np.sum(weights * (np.square(target - target.mean()) + ROUND_OFF * target**2))
        return bool(nearest.rss <= 1e-10 * spread)

    def _coefficient_blocks(self) -> Iterator[Block]:
        if not self.design.width:
            yield Text("No coefficients")
            return
        yield Heading("Coefficients:")
        cells = format_numbers(self.coefficient_values, fewer_digits(3))
        yield NamedValues(self.design.names, cells, gap=2)
