"""The coefficient table, under any covariance."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import number
from rstyle.arrays import NamedVector
from rstyle.base.indexes import named_matrix
from rstyle.display.blocks import BLANK_LINE, Block, Heading
from rstyle.display.options import fewer_digits
from rstyle.display.printable import Printable
from rstyle.display.tables import statistics_table
from rstyle.errors import quiet_arithmetic
from rstyle.inference.hypotheses.robust import Covariance, chosen_covariance, estimates_with
from rstyle.inference.tables import TableAccess
from rstyle.inference.tidy import tidying
from rstyle.inference.wald import coefficient_columns, wald_intervals
from rstyle.protocols import Estimates, Measure, Wald, require


@dataclass(frozen=True, repr=False, eq=False)
class CoefficientTests(TableAccess, Printable):
    """What `coeftest` returns. `table["Std. Error"]` is a column, and `confint` applies."""

    wald: Estimates

    tidy = tidying.tidy_coefficients

    def estimates(self) -> Estimates:
        return self.wald

    def get_coef(self) -> NamedVector:
        return self["Estimate"]

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        return wald_intervals(self.wald, parm, level)

    def to_frame(self) -> pd.DataFrame:
        columns = coefficient_columns(self.wald)
        values = np.array([column.values for column in columns]).T
        return named_matrix(values, self.wald.names, [column.header for column in columns])

    def blocks(self) -> Iterator[Block]:
        yield Heading(f"\n{'z' if math.isinf(self.wald.df) else 't'} test of coefficients:\n")
        yield from statistics_table(
            self.wald.names, coefficient_columns(self.wald), fewer_digits(2)
        )
        yield BLANK_LINE


@quiet_arithmetic
def coeftest(
    fit: Wald,
    vcov: Covariance | None = None,
    df: float | None = None,
    *,
    vcov_: Covariance | None = None,
    **options: Any,
) -> CoefficientTests:
    """The coefficient table under any covariance, like `coeftest` in R's lmtest package.

    Parameters
    ----------
    vcov, vcov_ : matrix or function, optional
        A covariance, or a function such as `vcovHC`, which also gets any further arguments.
    df : float, optional
        For t tests. 0 or infinity gives z tests, which are the default for a `glm`.

    Examples
    --------
    >>> fit = lm("dist ~ speed", data("cars"))
    >>> coeftest(fit, vcovHC, type="HC1")["Std. Error"].round(3).to_dict()
    {'(Intercept)': 5.656, 'speed': 0.407}
    """
    require(fit, "estimates", "coeftest")
    estimates = estimates_with(fit, chosen_covariance(vcov, vcov_), **options)
    if df is None:
        df = math.inf if getattr(fit, "measure", None) is Measure.DEVIANCE else estimates.df
    # The cut points of an ordinal model are not among its coefficients.
    slopes = estimates.first(getattr(fit, "n_slopes", None))
    return CoefficientTests(replace(slopes, df=number("df", df, 0) or math.inf))
