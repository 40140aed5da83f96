"""The summary of an ordinal model."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.arrays import NamedVector
from rstyle.base.indexes import named_matrix
from rstyle.display.blocks import Block, Table
from rstyle.display.numbers import format_numbers, round_to
from rstyle.display.printable import Printable
from rstyle.display.tables import matrix_table
from rstyle.errors import quiet_arithmetic
from rstyle.inference.wald import correlation_frame
from rstyle.models.categorical.model import correlation_triangle
lazy from rstyle.models.categorical.ordinal import OrdinalModel


@dataclass(frozen=True, repr=False, eq=False)
class OrdinalSummary(Printable):
    fit: OrdinalModel
    digits: int
    shows_correlation: bool

    @property
    @quiet_arithmetic
    def coefficients(self) -> pd.DataFrame:
        """The cut points come last."""
        estimates = self.fit.estimates()
        values, errors = estimates.values, estimates.standard_errors
        table = np.column_stack([values, errors, values / errors])
        return named_matrix(table, estimates.names, ["Value", "Std. Error", "t value"])

    coef = coefficients

    def get_coef(self) -> pd.DataFrame:
        return self.coefficients

    @property
    def zeta(self) -> NamedVector:
        return self.fit.zeta

    @property
    def deviance(self) -> float:
        return self.fit.deviance

    @property
    def correlation(self) -> pd.DataFrame:
        return correlation_frame(self.fit.estimates())

    def blocks(self) -> Iterator[Block]:
        table, count = self.coefficients, self.fit.n_slopes
        values, names, headers = table.to_numpy(), self.fit.parameter_names, list(table.columns)
        # R writes the cut points in one format, which all the table's numbers decide.
        cells = format_numbers(round_to(values, self.digits).ravel())
        cuts = np.reshape(cells, values.shape)[count:].T.tolist()
        yield from self.fit.framed(
            matrix_table(values[:count], names[:count], headers, self.digits),
            Table(headers, cuts, names[count:], right_aligned=False),
        )
        if self.shows_correlation:
            yield from correlation_triangle(self.fit.estimates(), self.digits)
