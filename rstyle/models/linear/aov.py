"""The analysis of variance: a linear model that prints and sums up by term."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches
from rstyle.arrays import EPSILON, NamedVector, Vector
from rstyle.design.assembly import frame_for
from rstyle.design.matrix import INTERCEPT
from rstyle.design.syntax.formula import Formula, as_formula
from rstyle.display.blocks import Block, Code, Heading, Table, Text
from rstyle.display.numbers import format_number, format_numbers, zap_small
from rstyle.display.options import fewer_digits, settings
from rstyle.display.tables import statistics_table
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.inference.tables import AnovaTable
from rstyle.inference.tidy.tidying import glance_fit
from rstyle.inference.variance.anova import variance_table
from rstyle.models.linear.lm import TOLERANCE
from rstyle.models.linear.model import LinearModel


@dataclass(frozen=True, repr=False, eq=False)
class VarianceSummary(AnovaTable):
    """R's `summary.aov`, which has fewer digits than `anova`. Its heading goes below it."""

    # R leaves room for the intercept's label even where it does not show that row.
    label_width: int = 0

    def blocks(self) -> Iterator[Block]:
        digits = fewer_digits(3)
        labels = [label.ljust(self.label_width) for label in self.row_labels]
        columns = [column.zapped(digits) for column in self.body]
        yield from statistics_table(labels, columns, digits, missing="")
        yield from self.heading


@dataclass(frozen=True, repr=False, eq=False)
class VarianceModel(LinearModel):
    """What `aov` returns. It is a linear model, and has all of its fields and methods."""

    @checks_switches
    def get_coef(self, complete: bool = False) -> NamedVector:
        return super().get_coef(complete)

    def _raw_first_row(self) -> Vector:
        """Of the triangular factor, as it would be had the columns not been shifted."""
        first = self.solution.coordinates[0]
        return np.asarray(first + first[0] * self.solution.shift)

    @quiet_arithmetic
    @checks_switches
    def summary(self, intercept: bool = False) -> VarianceSummary:  # type: ignore[override]
        """The table of sequential sums of squares, with a row for the `intercept` if asked."""
        owned = self.effects_by_term()
        if intercept and self.terms.has_intercept:
            owned = {INTERCEPT: slice(0, 1)} | owned
        effects = [self.solution.effects[own] for own in owned.values()]
        table = variance_table(
            self.frame.response_name,
            list(owned),
            np.array([*map(len, effects), self.df_residual], dtype=float),
            np.array([*(own @ own for own in effects), self.deviance]),
        )
        labels, body = table.row_labels, table.body
        if not self.df_residual:
            labels = labels[:-1]
            body = [replace(own, values=own.values[:-1], absent=None) for own in body[:3]]
        note = self.frame.labels.omission_note()
        width = len(INTERCEPT) * self.terms.has_intercept
        return VarianceSummary([Text(note)] if note else [], labels, body, label_width=width)

    @checks_switches
    def tidy(self, intercept: bool = False) -> pd.DataFrame:  # type: ignore[override]
        """A row for each term. See `rstyle.tidy`."""
        return self.summary(intercept).tidy()

    def glance(self) -> pd.DataFrame:
        """The row of the same model fitted by `lm`. See `rstyle.glance`."""
        return glance_fit(LinearModel(self.frame, self.terms, self.response, self.solution))

    def _is_balanced(self) -> bool:
        """Whether the columns are orthogonal."""
        root = np.vstack([self._raw_first_row(), self.solution.coordinates[1:]])
        sizes = np.abs(root[:, self.solution.kept])
        return bool(np.triu(sizes, 1).sum() <= math.sqrt(EPSILON) * sizes.trace())

    def blocks(self) -> Iterator[Block]:
        table = self.summary()
        sums = format_numbers(zap_small(table["Sum Sq"].to_numpy(), settings().digits))
        columns = list(zip(sums, format_numbers(table["Df"]), strict=True))
        yield from (Heading("Call:"), Code(f"   {self.call!r}"), Heading("\nTerms:"))
        yield Table(table.row_labels, columns, ["Sum of Squares", "Deg. of Freedom"])
        yield Text("\n" + "\n".join(self._remarks()))

    def _remarks(self) -> Iterator[str]:
        if self.df_residual:
            yield f"Residual standard error: {format_number(self.sigma)}"
        if n_aliased := self.design.width - self.rank:
            yield f"{n_aliased} out of {self.design.width} effects not estimable"
        if self.effects_by_term():
            balance = "are balanced" if self._is_balanced() else "may be unbalanced"
            yield f"Estimated effects {balance}"
        if note := self.frame.labels.omission_note():
            yield note


@quiet_arithmetic
def aov(
    formula: str | Formula,
    data: Any = None,
    *,
    contrasts: Mapping[str, Any] | None = None,
    subset: Any = None,
    weights: Any = None,
    na_action: Any = None,
    offset: Any = None,
    env: Mapping[str, Any] | None = None,
) -> VarianceModel:
    """Fit an analysis of variance with one error term, like R's `aov`. The arguments are `lm`'s.

    Examples
    --------
    >>> summary(aov("weight ~ group", data("PlantGrowth")))["F value"].round(3).tolist()
    [4.846, nan]
    """
    if re.search(r"[~+] Error\(", str(as_formula(formula))):
        raise RStyleError("aov has no Error strata. Make the blocks a term, as in y ~ block + x.")
    frame = frame_for(
        aov,
        env,
        formula=formula,
        data=data,
        contrasts=contrasts,
        subset=subset,
        weights=weights,
        na_action=na_action,
        offset=offset,
    )
    frame.require_fittable()
    return VarianceModel.of(frame, TOLERANCE)
