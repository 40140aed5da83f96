"""The Bonferroni test for outliers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, number
from rstyle.arrays import Matrix, NamedVector
from rstyle.base.indexes import index_of
from rstyle.display.blocks import Block, Table, Text
from rstyle.display.numbers import format_number, format_numbers, signif
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.inference.diagnostics.influence import Influence, is_linear, studentized_residuals
from rstyle.inference.tables import TableAccess
from rstyle.inference.tails import critical_value, two_sided_p
from rstyle.protocols import require


@dataclass(frozen=True, repr=False, eq=False)
class OutlierTest(TableAccess, Printable):
    """Has car's fields. A Bonferroni p-value above 1 is NaN."""

    values: Matrix
    labels: pd.Index
    signif: bool
    cutoff: float

    def to_frame(self) -> pd.DataFrame:
        headers = index_of(["rstudent", "unadjusted p-value", "Bonferroni p"])
        return pd.DataFrame(self.values, self.labels.view(), headers, copy=True)

    def _column(self, position: int) -> NamedVector:
        return pd.Series(self.values[:, position], self.labels.view(), copy=True)

    @property
    def rstudent(self) -> NamedVector:
        return self._column(0)

    @property
    def p(self) -> NamedVector:
        return self._column(1)

    @property
    def bonf_p(self) -> NamedVector:
        return self._column(2)

    def blocks(self) -> Iterator[Block]:
        if not self.signif:
            cutoff = format_number(self.cutoff)
            yield Text(f"No Studentized residuals with Bonferroni p < {cutoff}")
            yield Text("Largest |rstudent|:")
        cells = [format_numbers(self.rstudent)]
        cells += [format_numbers(signif(p, 5) for p in own) for own in (self.p, self.bonf_p)]
        yield Table(list(self.to_frame().columns), cells, list(map(str, self.labels)))


@quiet_arithmetic
@checks_switches
def outlierTest(
    fit: Influence, cutoff: float = 0.05, n_max: float = 10, order: bool = True
) -> OutlierTest:
    """Bonferroni tests of the studentized residuals, like `outlierTest` in R's car package.

    Parameters
    ----------
    cutoff : float
        Rows whose Bonferroni p-value is below this are shown, or else the most extreme row.
    n_max : int
        The most rows to show.
    order : bool
        Whether the most extreme rows come first, or the data's order holds.

    Examples
    --------
    >>> outlierTest(lm("prestige ~ income + education", data("Duncan")))
    No Studentized residuals with Bonferroni p < 0.05
    Largest |rstudent|:
             rstudent unadjusted p-value Bonferroni p
    minister 3.134519          0.0031772      0.14297
    """
    require(fit, "leverages", "outlierTest")
    cutoff, n_max = number("cutoff", cutoff, 0), number("n_max", n_max, 1)
    residuals = studentized_residuals(fit)
    is_tested = ~np.isnan(residuals) & (True if fit.row_weights is None else fit.row_weights > 0)
    if not (count := int(is_tested.sum())):
        raise RStyleError("outlierTest needs two or more residual degrees of freedom.")
    # As in car, a negative binomial fit has t tests, unlike any other glm.
    df = fit.df_residual - 1 if is_linear(fit) or hasattr(fit, "theta") else math.inf
    sizes = np.abs(residuals)
    least = critical_value(1 - min(cutoff / count, 1), df) if cutoff else math.inf
    outliers = np.flatnonzero(is_tested & (sizes >= least))
    if order:
        outliers = outliers[np.argsort(-sizes[outliers], kind="stable")]
    most_extreme = np.where(is_tested, sizes, -1).argmax(axis=0, keepdims=True)
    shown = outliers[: int(min(n_max, count))] if len(outliers) else most_extreme
    p = two_sided_p(residuals[shown], df)
    values = np.array([residuals[shown], p, np.where(count * p <= 1, count * p, np.nan)]).T
    return OutlierTest(values, fit.frame.labels.index().take(shown), len(outliers) > 0, cutoff)
