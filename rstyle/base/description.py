"""R's `summary` of a vector, a factor or a frame."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import whole_number
from rstyle.arrays import AnySeries, Vector
from rstyle.base.conversion import Times, to_value_or_times
from rstyle.base.labelled import LabelledResult
from rstyle.base.positions import resolve_positions
from rstyle.base.quantiles import QUARTILES, sample_quantiles
from rstyle.base.values import Factor, Logical, NumberMatrix, Text
from rstyle.base.vectors import named_columns, time_labels
from rstyle.display import blocks
from rstyle.display.blocks import Block
from rstyle.display.console import align, text_width
from rstyle.display.numbers import format_numbers, signif, zap_small
from rstyle.display.options import fewer_digits
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError, did_you_mean, quiet_arithmetic

_MISSING = "NA's"
_STATISTICS = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
# A statistic this many digits below the last one shown of the largest is written as zero.
_DIGITS_BEFORE_ZERO = 4


@dataclass(frozen=True, repr=False, eq=False)
class VectorSummary(LabelledResult):
    """Named facts about a vector. An index is a name or, as in R, a position from 1."""

    names: tuple[str, ...]
    values: tuple[Any, ...]

    def to_pandas(self) -> AnySeries:
        return pd.Series(self.values, self.names)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, chosen: Any) -> Any:
        positions = resolve_positions(chosen, len(self), pd.Index(self.names), "The index")
        return self.values[positions[0]] if len(positions) == 1 else self.iloc[positions]

    def take_rows(self, rows: Any) -> Any:
        return self[rows]

    def cells(self, digits: int) -> list[str]:
        """The values as they stand in the summary of a frame."""
        return [str(value) for value in self.values]

    def blocks(self) -> Iterator[Block]:
        yield blocks.NamedValues(self.names, self.cells(fewer_digits(3)))


class FactorSummary(VectorSummary):
    def cells(self, digits: int) -> list[str]:
        return align(super().cells(digits), right=True)


class NumberSummary(VectorSummary):
    """The six statistics, and the count of missing values if there are any."""

    def cells(self, digits: int) -> list[str]:
        return self._statistics(digits) + [str(count) for count in self.values[len(_STATISTICS) :]]

    def _statistics(self, digits: int) -> list[str]:
        # As in R, the count of missing values takes part in deciding what is tiny.
        numbers = np.array(self.values, dtype=float)
        finite = np.isfinite(numbers)
        numbers[finite] = zap_small(numbers[finite], digits + _DIGITS_BEFORE_ZERO)
        cells = format_numbers(numbers[: len(_STATISTICS)], digits)
        if math.isnan(numbers[mean := _STATISTICS.index("Mean")]):
            cells[mean] = "NaN"
        return align(cells, right=True)


class TimeSummary(NumberSummary):
    def _statistics(self, digits: int) -> list[str]:
        moments = pd.DatetimeIndex(self.values[: len(_STATISTICS)])
        return ["NA"] * len(moments) if moments.hasnans else time_labels(moments)

    def blocks(self) -> Iterator[Block]:
        cells = self.cells(fewer_digits(3))
        yield blocks.NamedValues(self.names, [own if own == "NA" else f'"{own}"' for own in cells])


@dataclass(frozen=True, repr=False, eq=False)
class DurationSummary(NumberSummary):
    unit: str

    def _statistics(self, digits: int) -> list[str]:
        return [f"{cell} {self.unit}" for cell in super()._statistics(digits)]

    def blocks(self) -> Iterator[Block]:
        yield blocks.Text(f"Time differences in {self.unit}")
        yield from NumberSummary(self.names, self.values).blocks()


@dataclass(frozen=True, repr=False, eq=False)
class FrameSummary(Printable):
    """The summaries of a frame's columns, side by side. `s["mpg"]` is that of one column."""

    names: tuple[str, ...]
    columns: tuple[VectorSummary, ...]
    digits: int | None

    def __getitem__(self, name: str) -> VectorSummary:
        if name not in self.names:
            raise RStyleError(f"There is no column {name!r}.{did_you_mean(str(name), self.names)}")
        return self.columns[self.names.index(name)]

    def blocks(self) -> Iterator[Block]:
        height = max(map(len, self.columns), default=0)
        if not height:
            yield blocks.Text(f"< table of extent 0 x {len(self.names)} >")
            return
        headers, columns = [], []
        for name, column in zip(self.names, self.columns, strict=True):
            labels = align(column.names, right=False)
            cells = align(column.cells(self.digits or fewer_digits(3)), right=False)
            lines = [f"{label}:{cell}  " for label, cell in zip(labels, cells, strict=True)]
            columns.append(lines + [""] * (height - len(lines)))
            # The name is centred over the colons.
            colon = text_width(labels[0]) if labels else 0
            headers.append(" " * math.floor(colon - text_width(name) / 2) + name)
        yield blocks.Table(headers, columns, [""] * height, right_aligned=False)


@quiet_arithmetic
def describe(
    x: Any, maxsum: int | None = None, digits: int | None = None, quantile_type: int = 7
) -> VectorSummary | FrameSummary:
    """What `summary` gives for data.

    Parameters
    ----------
    x : vector, factor, matrix or frame
    maxsum : int, optional
        How many counts a factor shows: 100 alone, and 7 in a frame.
    digits : int, optional
        The significant digits to which a vector's statistics are rounded, or a frame's printed.
    quantile_type : int
        The `type` of `quantile`.
    """
    if x is None:
        raise RStyleError("summary needs a fit, a vector or a frame, not None.")
    most = None if maxsum is None else whole_number("maxsum", maxsum, 1)
    digits = None if digits is None else whole_number("digits", digits, 1, 22)
    definition = whole_number("quantile_type", quantile_type, 1, 9)
    columns = named_columns(x)
    if isinstance(x, np.ndarray) and x.ndim == 2:
        columns = [(f"V{number}", column) for number, column in enumerate(x.T, start=1)]
    if columns is None:
        return _summarize(x, "x", most or 100, definition, digits)
    summaries = (_summarize(column, name, most or 7, definition) for name, column in columns)
    return FrameSummary(tuple(name for name, _ in columns), tuple(summaries), digits)


def _summarize(
    x: Any, name: str, most_levels: int, definition: int, digits: int | None = None
) -> VectorSummary:
    match value := to_value_or_times(x, name):
        case Factor():
            return _of_factor(value, most_levels)
        case Text():
            return VectorSummary(
                ("Length", "Class", "Mode"), (len(value), "character", "character")
            )
        case Logical():
            tests = value.values == 0, value.values == 1, np.isnan(value.values)
            counts = zip(("FALSE", "TRUE", _MISSING), map(np.count_nonzero, tests), strict=True)
            facts = {"Mode": "logical"} | {label: int(count) for label, count in counts if count}
            return VectorSummary(tuple(facts), tuple(facts.values()))
        case Times():
            return _of_times(value, x, definition)
        case NumberMatrix():
            raise RStyleError(f"{name} must be a vector, a frame or a numpy matrix.")
        case _:
            return _of_numbers(value, definition, digits)


def _of_numbers(numbers: Vector, definition: int, digits: int | None = None) -> NumberSummary:
    present = numbers[~np.isnan(numbers)]
    statistics = sample_quantiles(present, QUARTILES, definition).tolist()
    # R sums in extended precision, which decides the last digit where a mean ends in a 5.
    statistics.insert(3, float(present.sum(dtype=np.longdouble) / len(present)))
    if digits is not None:
        statistics = [signif(own, digits) for own in statistics]
    if missing := len(numbers) - len(present):
        return NumberSummary((*_STATISTICS, _MISSING), (*statistics, missing))
    return NumberSummary(_STATISTICS, tuple(statistics))


def _of_times(times: Times, source: Any, definition: int) -> NumberSummary:
    unit = times.natural_unit()
    numbers = _of_numbers(times.seconds / unit, definition)
    if np.asarray(source[:1] if hasattr(source, "dtype") else source).dtype.kind == "m":
        return DurationSummary(numbers.names, numbers.values, "days" if unit > 1 else "secs")
    seconds = np.floor(numbers.values[: len(_STATISTICS)]) * unit
    moments = pd.DatetimeIndex(seconds.astype("M8[s]"))
    if zone := getattr(getattr(source, "dtype", None), "tz", None):
        moments = moments.tz_localize("UTC").tz_convert(zone)
    return TimeSummary(numbers.names, (*moments, *numbers.values[len(_STATISTICS) :]))


def _of_factor(factor: Factor, most: int) -> FactorSummary:
    missing, *counts = np.bincount(factor.codes + 1, minlength=len(factor.levels) + 1).tolist()
    rows = list(zip(factor.levels, counts, strict=True))
    room = max(most - bool(missing), 1)
    if len(rows) > room:
        rows.sort(key=lambda row: -row[1])
        rows[room - 1 :] = [("(Other)", sum(count for _, count in rows[room - 1 :]))]
    if missing:
        rows.append((_MISSING, missing))
    return FactorSummary(tuple(name for name, _ in rows), tuple(count for _, count in rows))
