"""Tukey's honest significant differences."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, confidence_level
from rstyle.arrays import Vector
from rstyle.base.indexes import index_of, named_matrix
from rstyle.base.levels import cross
from rstyle.base.positions import resolve_positions
from rstyle.base.values import Factor
from rstyle.design.call import ModelCall
from rstyle.design.syntax.expressions import quote_name
from rstyle.design.syntax.terms import Term
from rstyle.display.blocks import BLANK_LINE, Block, Code, Heading, Text
from rstyle.display.numbers import format_number, round_to
from rstyle.display.options import settings
from rstyle.display.printable import Printable
from rstyle.display.tables import matrix_table
from rstyle.errors import RStyleError, listing, quiet_arithmetic, warn
from rstyle.inference.integrated_tails import studentized_range_p, studentized_range_quantile
from rstyle.inference.tidy.tidying import stacked
from rstyle.inference.tidy.vocabulary import tidy_frame
from rstyle.protocols import require
from rstyle.solvers.dependence import ROUND_OFF

MAX_MEANS = 500
_HEADERS = {"diff": "estimate", "lwr": "conf.low", "upr": "conf.high", "p adj": "adj.p.value"}


@dataclass(frozen=True, repr=False, eq=False)
class Comparisons(Printable):
    """A frame of differences for each term: `result["group"]`, or `result.group`."""

    by_term: dict[str, pd.DataFrame]
    call: ModelCall
    conf_level: float
    ordered: bool

    def __getitem__(self, term: str) -> pd.DataFrame:
        if term not in self.by_term:
            raise RStyleError(f"There is no term {term!r}, only {listing(self.by_term)}.")
        return self.by_term[term].copy()

    def __getattr__(self, name: str) -> pd.DataFrame:
        # Through __dict__, which is still empty while the result is being unpickled.
        for term in self.__dict__.get("by_term", ()):
            if name in (term, term.replace(".", "_")):
                return self[term]
        raise AttributeError(f"The comparisons have no term or field {name!r}.")

    def tidy(self) -> pd.DataFrame:
        """A row for each difference. See `rstyle.tidy`."""
        parts = {
            term: tidy_frame(
                {"contrast": list(table.index), "null.value": 0.0}
                | {name: table[header].to_numpy() for header, name in _HEADERS.items()}
            )
            for term, table in self.by_term.items()
        }
        return stacked("term", parts)

    def blocks(self) -> Iterator[Block]:
        yield Heading("  Tukey multiple comparisons of means")
        yield Text(f"    {format_number(100 * self.conf_level, 2)}% family-wise confidence level")
        if self.ordered:
            yield Text("    factor levels have been ordered")
        yield Code(f"\nFit: {' '.join(repr(self.call).split())}\n")
        for term, table in self.by_term.items():
            values = table.to_numpy(copy=True)
            values[:, -1] = round_to(values[:, -1], settings().digits)
            yield Heading(f"${quote_name(term)}")
            yield from (matrix_table(values, list(table.index), list(_HEADERS)), BLANK_LINE)


@quiet_arithmetic
@checks_switches
def TukeyHSD(
    fit: Any, which: Any = None, ordered: bool = False, conf_level: float = 0.95
) -> Comparisons:
    """Compare every pair of a factor's means, with family-wise intervals, like R's `TukeyHSD`.

    As in R, a term's means are those of its sequential effects, which suits designs that are
    balanced or nearly so.

    Parameters
    ----------
    fit : aov or lm
    which : labels or positions, optional
        The terms to compare. By default, all that have only factors.
    ordered : bool
        Whether to sort the levels by their means, so that each difference is positive.
    conf_level : float

    Examples
    --------
    >>> TukeyHSD(aov("weight ~ group", data("PlantGrowth")))["group"].round(3)
                diff    lwr    upr  p adj
    trt1-ctrl -0.371 -1.062  0.320  0.391
    trt2-ctrl  0.494 -0.197  1.185  0.198
    trt2-trt1  0.865  0.174  1.556  0.012
    """
    require(fit, "effects_by_term", "TukeyHSD")
    level, terms = confidence_level(conf_level), _factor_terms(fit)
    if which is not None:
        labels = list(terms)
        chosen = resolve_positions(which, len(labels), index_of(labels), "which")
        terms = {labels[j]: terms[labels[j]] for j in chosen}
    if not terms:
        raise RStyleError("There is no factor whose levels to compare. Use factor(x) for numbers.")
    if fit.df_residual < 2:
        raise RStyleError("TukeyHSD needs two or more residual degrees of freedom.")
    tables = {label: _differences(fit, term, ordered, level) for label, term in terms.items()}
    return Comparisons(tables, fit.call, level, bool(ordered))


def _factor_terms(fit: Any) -> dict[str, Term]:
    numeric = [own for own in fit.terms.predictors if own not in fit.xlevels]
    if numeric and fit.xlevels:
        warn(f"The differences are not adjusted for {listing(numeric)}, which are not factors.")
    estimable = fit.effects_by_term()
    return {
        label: term
        for label, term in zip(fit.terms.labels, fit.terms.terms, strict=True)
        if label in estimable and term.isdisjoint(numeric)
    }


def _cells(fit: Any, term: Term) -> Factor:
    factors = [fit.frame.predictors[variable] for variable in fit.terms.in_order(term)]
    if (count := math.prod(len(factor.levels) for factor in factors)) > MAX_MEANS:
        raise RStyleError(
            f"{fit.terms.label(term)} has {count:,} means, and TukeyHSD compares at most "
            f"{MAX_MEANS}. Choose other terms with which=."
        )
    return cross(factors, ":")


def _projection(fit: Any, term: Term) -> Vector:
    """The part of the fitted values that is due to this term and the terms within it."""
    effects, owned = np.zeros(fit.rank), fit.effects_by_term()
    for label, other in zip(fit.terms.labels, fit.terms.terms, strict=True):
        if other <= term and label in owned:
            effects[owned[label]] = fit.solution.effects[owned[label]]
    coefficients = fit.solution.whitener @ effects
    return np.asarray(fit.rows().collect(lambda block: block.x.times(coefficients)))


def _differences(fit: Any, term: Term, ordered: bool, level: float) -> pd.DataFrame:
    cells, weights = _cells(fit, term), 1 if fit.row_weights is None else fit.row_weights
    count, names = len(cells.levels), cells.levels
    sizes = np.bincount(cells.codes, fit.row_weights, count)
    means = np.bincount(cells.codes, weights * _projection(fit, term), count) / sizes
    order = np.argsort(means, kind="stable") if ordered else np.arange(count)
    earlier, later = order[np.array(np.triu_indices(count, 1))]
    differences = means[later] - means[earlier]
    differences[np.abs(differences) < ROUND_OFF * np.nanmax(np.abs(means))] = 0
    variance, df = fit.dispersion_estimate()
    errors = np.sqrt(variance / 2 * (1 / sizes[earlier] + 1 / sizes[later]))
    reach = studentized_range_quantile(level, count, df) * errors
    p_values = studentized_range_p(np.abs(differences) / errors, count, df)
    values = np.column_stack([differences, differences - reach, differences + reach, p_values])
    labels = [f"{names[j]}-{names[i]}" for i, j in zip(earlier, later, strict=True)]
    return named_matrix(values, labels, list(_HEADERS))
