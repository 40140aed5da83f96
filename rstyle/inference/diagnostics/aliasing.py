"""The linear dependencies among a design's columns."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pandas as pd

from rstyle.arrays import Matrix
from rstyle.base.indexes import named_matrix
from rstyle.design.syntax.formula import Formula
from rstyle.display.blocks import BLANK_LINE, Block, Code, Heading, Table
from rstyle.display.console import align
from rstyle.display.numbers import number_label
from rstyle.display.printable import Printable
from rstyle.errors import quiet_arithmetic
from rstyle.inference.diagnostics.influence import Influence
from rstyle.protocols import require
from rstyle.solvers.dependence import Yardsticks
from rstyle.solvers.solution import Solution

# A continued fraction stops at this many terms, or before a larger one, as in MASS's `fractions`.
_MOST_TERMS, _LARGEST_TERM = 11, 2000
_NEGLIGIBLE_SHARE = 1e-12


@dataclass(frozen=True, repr=False, eq=False)
class Aliases(Printable):
    """`Complete` has a row for each aliased column, or is None. It prints as fractions."""

    Model: Formula
    Complete: pd.DataFrame | None

    def blocks(self) -> Iterator[Block]:
        yield from (Heading("Model :"), Code(self.Model.wrapped()), BLANK_LINE)
        if self.Complete is not None:
            values = self.Complete.to_numpy().T
            cells = align([_written(_fraction(value)) for value in values.ravel()], right=True)
            columns = np.reshape(cells, values.shape).tolist()
            headers, labels = list(self.Complete.columns), list(self.Complete.index)
            yield Heading("Complete :")
            yield from (Table(headers, columns, labels, right_aligned=False), BLANK_LINE)


def _written(fraction: Fraction) -> str:
    return "/".join(map(number_label, fraction.as_integer_ratio())).removesuffix("/1")


def _fraction(value: float, n_terms: int = _MOST_TERMS) -> Fraction:
    whole = math.floor(value)
    if n_terms == 1 or value - whole <= 1 / _LARGEST_TERM:
        return Fraction(whole)
    return whole + 1 / _fraction(1 / (value - whole), n_terms - 1)


@quiet_arithmetic
def alias(fit: Influence) -> Aliases:
    """Write each aliased column as a combination of the others, like R's `alias`.

    Examples
    --------
    >>> alias(lm("mpg ~ wt + hp + I(wt - hp/4)", data("mtcars")))
    Model :
    mpg ~ wt + hp + I(wt - hp/4)
    <BLANKLINE>
    Complete :
                 (Intercept) wt   hp
    I(wt - hp/4)    0           1 -1/4
    """
    require(fit, "leverages", "alias")
    solution, names, formula = fit.solution, fit.design.names, fit.design.terms.formula
    if not len(solution.aliased):
        return Aliases(formula, None)
    aliased, kept = ([names[j] for j in own] for own in (solution.aliased, solution.kept))
    return Aliases(formula, named_matrix(_combinations(solution).T, aliased, kept))


def _combinations(solution: Solution) -> Matrix:
    """A column for each aliased one, with zeros where a multiple is only round-off."""
    multiples = -solution.unshifted(solution.null_space)[solution.kept]
    sizes = Yardsticks.of(solution.coordinates, solution.shift, solution.has_intercept).raw
    shares = np.abs(multiples) * sizes[solution.kept, None]
    return np.where(shares > _NEGLIGIBLE_SHARE * sizes[solution.aliased], multiples, 0.0)
