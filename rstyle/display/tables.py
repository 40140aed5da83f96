"""Tables of statistics, written as R's `printCoefmat` writes them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from rstyle.arrays import EPSILON, Indices, Mask, Matrix, Vector
from rstyle.display.blocks import Block, Note, Table
from rstyle.display.console import align
from rstyle.display.numbers import format_numbers, format_p_values, round_to, zap_small
from rstyle.display.options import settings

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
_LEGEND = "0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"


class Role(Enum):
    """What a column holds, which decides how it is written."""

    ESTIMATE = auto()  # Estimates and their standard errors share their decimals.
    STATISTIC = auto()
    P_VALUE = auto()
    DF = auto()
    PLAIN = auto()


@dataclass(frozen=True)
class Column:
    header: str
    values: Vector
    role: Role = Role.PLAIN
    # The cells that have no value, where other NaNs are to show as results that are undefined.
    absent: Mask | None = None

    def at(self, rows: Indices) -> Column:
        absent = None if self.absent is None else self.absent[rows]
        return replace(self, values=self.values[rows], absent=absent)

    def zapped(self, digits: int) -> Column:
        """With the values that are tiny beside the largest as zero, as in an `anova` table."""
        if self.role is not Role.PLAIN:
            return self
        return replace(self, values=zap_small(np.asarray(self.values, dtype=float), digits))


def statistics_table(
    row_labels: Sequence[str],
    columns: Sequence[Column],
    digits: int,
    missing: str = "NA",
    *,
    stars: bool = True,
    legend: bool = True,
    p_floor: float = EPSILON,
) -> Iterator[Block]:
    """The table, and the legend of its stars if it has any."""
    headers = [column.header for column in columns]
    cells = _write_cells(columns, digits, missing, p_floor)
    p_values = columns[-1].values if columns[-1].role is Role.P_VALUE else np.empty(0)
    has_stars = stars and settings().show_signif_stars and (p_values < 0.1).any()
    if has_stars:
        headers.append("")
        cells.append(align([significance_stars(p) for p in p_values], right=False))
    yield Table(headers, cells, row_labels)
    if has_stars and legend:
        yield Note(f"---\nSignif. codes:  {_LEGEND}")


def significance_stars(p_value: float) -> str:
    return next((mark for level, mark in _STARS if p_value <= level), "")


def _write_cells(
    columns: Sequence[Column], digits: int, missing: str, p_floor: float
) -> list[list[str]]:
    test_digits = max(1, min(5, digits - 1))
    roles = [column.role for column in columns]
    values = np.array([column.values for column in columns], dtype=float)
    cells = np.empty(values.shape, dtype=object)
    for role in (Role.ESTIMATE, Role.STATISTIC):
        own = [r is role for r in roles]
        decimals = _estimate_decimals(values[own], digits) if role is Role.ESTIMATE else test_digits
        cells[own] = _write_together(round_to(values[own], decimals), digits)
    for position, role in enumerate(roles):
        if role is Role.P_VALUE:
            cells[position] = format_p_values(values[position], test_digits, p_floor)
        elif role not in (Role.ESTIMATE, Role.STATISTIC):
            cells[position] = _write_together(values[position], digits)

    # A value that is not zero shows as zero only in a column of statistics.
    rounded_away = (values != 0) & np.array(
        [[not cell.strip(" -0.e+") for cell in column] for column in cells], dtype=bool
    ).reshape(values.shape)
    rounded_away[[role is Role.STATISTIC for role in roles]] = False
    cells[rounded_away] = format_numbers(values[rounded_away], max(1, digits - 1))

    cells[np.isnan(values)] = "NaN"
    for column, own_cells in zip(columns, cells, strict=True):
        own_cells[np.isnan(column.values) if column.absent is None else column.absent] = missing
    return [list(own_cells) for own_cells in cells]


def _estimate_decimals(values: Matrix, digits: int) -> int:
    """Enough decimals for the smallest value to show `digits` digits."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    smallest = math.floor(math.log10(sizes.min())) if sizes.size else 0
    return max(1, digits - 1 - smallest)


def _write_together(values: Matrix, digits: int) -> np.ndarray:
    # R pads for an "NA" first, and only then blanks it out or spells it "NaN".
    cells = format_numbers(values.ravel(), digits)
    return np.array(cells, dtype=object).reshape(values.shape)


def matrix_table(
    values: Matrix,
    row_labels: Sequence[str],
    headers: Sequence[str],
    digits: int | None = None,
    *,
    gap: int = 1,
) -> Table:
    """A numeric matrix as R prints it: each column in a format of its own."""
    columns = [format_numbers(column, digits) for column in values.T]
    return Table(headers, columns, row_labels, gap=gap)
