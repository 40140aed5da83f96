"""The summary of a multinomial model."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.arrays import NamedVector
from rstyle.display.blocks import Block, Heading
from rstyle.display.printable import Printable
from rstyle.display.tables import matrix_table
from rstyle.errors import quiet_arithmetic
from rstyle.inference.wald import correlation_frame
from rstyle.models.categorical.model import correlation_triangle
lazy from rstyle.models.categorical.multinomial import MultinomialModel


@dataclass(frozen=True, repr=False, eq=False)
class MultinomialSummary(Printable):
    fit: MultinomialModel
    digits: int
    shows_correlation: bool
    shows_ratios: bool

    @property
    def coefficients(self) -> NamedVector | pd.DataFrame:
        return self.fit.get_coef()

    def get_coef(self) -> NamedVector | pd.DataFrame:
        return self.coefficients

    @property
    def standard_errors(self) -> NamedVector | pd.DataFrame:
        return self.fit.by_class(self.fit.estimates().standard_errors)

    @property
    @quiet_arithmetic
    def Wald_ratios(self) -> NamedVector | pd.DataFrame:
        estimates = self.fit.estimates()
        return self.fit.by_class(estimates.values / estimates.standard_errors)

    @property
    def correlation(self) -> pd.DataFrame:
        return correlation_frame(self.fit.estimates())

    @property
    def deviance(self) -> float:
        return self.fit.deviance

    @property
    def AIC(self) -> float:
        return self.fit.AIC

    def blocks(self) -> Iterator[Block]:
        fit, names = self.fit, self.fit.design.names
        parts = [self.coefficients, self.standard_errors, *[self.Wald_ratios] * self.shows_ratios]
        yield from fit.call_blocks()
        if fit.is_binary:
            headers = ["Values", "Std. Err.", "Value/SE"][: len(parts)]
            yield Heading("\nCoefficients:")
            yield matrix_table(np.column_stack(parts), names, headers, self.digits)
        else:
            titles = ["Coefficients", "Std. Errors", "Value/SE (Wald statistics)"]
            for title, part in zip(titles, parts, strict=False):
                yield Heading(f"\n{title}:")
                yield matrix_table(np.asarray(part), fit.levels[1:], names, self.digits)
        yield fit.deviance_block()
        if self.shows_correlation:
            yield from correlation_triangle(fit.estimates(), self.digits)
