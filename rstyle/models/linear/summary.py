"""R's `summary.lm`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from rstyle.arrays import EPSILON, NamedVector
from rstyle.base.indexes import named_vector
from rstyle.display.blocks import BLANK_LINE, Block, Code, Heading, NamedValues, Text
from rstyle.display.numbers import (
    format_general,
    format_number,
    format_numbers,
    format_p_values,
    signif,
    zap_small,
)
from rstyle.display.options import fewer_digits
from rstyle.errors import quiet_arithmetic, warn
from rstyle.inference.tails import f_p
from rstyle.inference.tidy.tidying import explained_variance
from rstyle.inference.tidy.vocabulary import tidy_frame
from rstyle.inference.wald import coefficient_blocks, correlation_blocks
from rstyle.models.summary import RegressionSummary
lazy from rstyle.models.linear.model import LinearModel

_QUARTILES = ("Min", "1Q", "Median", "3Q", "Max")
_FEW_DF = 5  # With no more than this, the residuals are shown one by one.


@dataclass(frozen=True, repr=False, eq=False)
class LinearSummary(RegressionSummary):
    """Has R's fields, such as `coefficients`, `sigma`, `r_squared` and `fstatistic`."""

    fit: LinearModel
    sigma: float

    @classmethod
    def of(cls, fit: LinearModel, shows_correlation: bool) -> Self:
        variance, df = fit.dispersion_estimate()
        if variance <= 1e-30 * fit.solution.fitted_squares / fit.total_weight:
            warn("The fit is essentially perfect, so its summary may be unreliable.")
        return cls(fit, fit.estimates((variance, df)), shows_correlation, math.sqrt(variance))

    @property
    def _n_slopes(self) -> int:
        return self.fit.rank - self.fit.terms.has_intercept

    @property
    def _total_squares(self) -> float:
        """NaN for a constant response, where any ratio would be one of round-off errors."""
        total = self.fit.solution.explained + self.fit.deviance
        return total if total > (4 * EPSILON) ** 2 * self.fit.solution.fitted_squares else math.nan

    @property
    def r_squared(self) -> float:
        return self.fit.solution.explained / self._total_squares

    @property
    def adj_r_squared(self) -> float:
        if not self._n_slopes:
            return self.r_squared
        total_df = self.fit.nobs - self.fit.terms.has_intercept
        return 1 - self.fit.dispersion_estimate()[0] / self._total_squares * total_df

    @property
    @quiet_arithmetic
    def f_value(self) -> float:
        if not self._n_slopes or math.isnan(self._total_squares):
            return math.nan
        variance = np.float64(self.fit.dispersion_estimate()[0])
        return float(self.fit.solution.explained / self._n_slopes / variance)

    @property
    def fstatistic(self) -> NamedVector | None:
        values = [self.f_value, self._n_slopes, self.fit.df_residual]
        return named_vector(values, ("value", "numdf", "dendf")) if self._n_slopes else None

    @property
    def residuals(self) -> NamedVector:
        """Times the roots of any weights, as in R."""
        return self.fit.frame.labels.series(self.fit.residual_values("pearson"), with_gaps=False)

    def glance(self) -> pd.DataFrame:
        counts = {"df.residual": self.fit.df_residual, "nobs": self.fit.nobs}
        return tidy_frame(explained_variance(self) | counts)

    def blocks(self) -> Iterator[Block]:
        yield from (Heading("\nCall:"), Code(repr(self.call)))
        yield from self._residual_blocks()
        yield from coefficient_blocks(self.wald)
        yield Text("\n" + "\n".join(self._fit_lines()))
        if self.shows_correlation:
            yield from correlation_blocks(self.wald)
        yield BLANK_LINE

    def _residual_blocks(self) -> list[Block]:
        fit, digits = self.fit, fewer_digits(3)
        totals, is_approximate = fit.response.totals, fit.frame.is_partitioned
        title = "Weighted Residuals" if totals.greatest > totals.least else "Residuals"
        heading = Heading(f"\n{title}{' (approximate quartiles)' if is_approximate else ''}:")
        if fit.df_residual > _FEW_DF or is_approximate:
            cells = format_numbers(zap_small(fit.residual_quartiles, digits + 1), digits)
            return [heading, NamedValues(_QUARTILES, cells)]
        if fit.df_residual:
            labels = list(map(str, self.residuals.index))
            return [heading, NamedValues(labels, format_numbers(self.residuals, digits))]
        return [heading, Text(f"ALL {fit.rank} residuals are 0: no residual degrees of freedom!")]

    def _fit_lines(self) -> Iterator[str]:
        digits, df = fewer_digits(3), self.fit.df_residual
        sigma = format_number(signif(self.sigma, digits), missing="NaN")
        yield f"Residual standard error: {sigma} on {df} degrees of freedom"
        if note := self.fit.frame.labels.omission_note():
            yield f"  ({note})"
        if n_slopes := self._n_slopes:
            yield (
                f"Multiple R-squared:  {format_general(self.r_squared, digits)},\t"
                f"Adjusted R-squared:  {format_general(self.adj_r_squared, digits)}"
            )
            p_value = format_p_values([float(f_p(self.f_value, n_slopes, df))], digits)[0]
            yield (
                f"F-statistic: {format_general(self.f_value, digits)} on {n_slopes} "
                f"and {format_number(df)} DF,  p-value: {p_value}"
            )
