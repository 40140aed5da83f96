"""R's `summary.glm`."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from rstyle.arrays import NamedVector
from rstyle.display.blocks import BLANK_LINE, Block, Code, Heading, Text
from rstyle.display.console import align
from rstyle.display.numbers import format_number, format_numbers
from rstyle.display.options import fewer_digits
from rstyle.families.family import Family
from rstyle.inference.wald import coefficient_blocks, correlation_blocks
from rstyle.models.summary import RegressionSummary
lazy from rstyle.models.generalized.model import GeneralizedModel


@dataclass(frozen=True, repr=False, eq=False)
class GeneralizedSummary(RegressionSummary):
    """Has R's fields, such as `coefficients`, `dispersion`, `deviance` and `aic`."""

    fit: GeneralizedModel
    dispersion: float

    @property
    def family(self) -> Family:
        return self.fit.family

    @property
    def deviance(self) -> float:
        return self.fit.deviance

    @property
    def null_deviance(self) -> float:
        return self.fit.null_deviance

    @property
    def df_residual(self) -> int:
        return self.fit.df_residual

    @property
    def df_null(self) -> int:
        return self.fit.df_null

    @property
    def aic(self) -> float:
        return self.fit.aic

    @property
    def iter(self) -> int:
        return self.fit.iter

    @property
    def deviance_resid(self) -> NamedVector:
        return self.fit.frame.labels.series(self.fit.residual_values("deviance"))

    @property
    def cov_scaled(self) -> pd.DataFrame:
        return self.dispersion * self.cov_unscaled

    def blocks(self) -> Iterator[Block]:
        yield from (Heading("\nCall:"), Code(repr(self.call)))
        yield from coefficient_blocks(self.wald)
        dispersion = format_number(self.dispersion, missing="NaN")
        yield Text(
            f"\n(Dispersion parameter for {self.family.family} family taken to be {dispersion})\n"
        )
        yield Code("\n".join(self._deviance_lines()))
        yield Text(f"\nNumber of Fisher Scoring iterations: {self.iter}")
        if self.shows_correlation:
            yield from correlation_blocks(self.wald)
        yield BLANK_LINE

    def _deviance_lines(self) -> Iterator[str]:
        digits = fewer_digits(3) + 1
        deviances = format_numbers(
            [self.null_deviance, self.deviance], max(5, digits), missing="NaN"
        )
        df = align([str(self.df_null), str(self.df_residual)], right=True)
        for position, name in enumerate(("    Null", "Residual")):
            yield f"{name} deviance: {deviances[position]}  on {df[position]}  degrees of freedom"
        if note := self.fit.frame.labels.omission_note():
            yield f"  ({note})"
        yield f"AIC: {format_number(self.aic, max(4, digits))}"
