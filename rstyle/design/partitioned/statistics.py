"""For each function that looks at a whole column, a mergeable statistic that is enough for it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from rstyle.arrays import Vector
from rstyle.base.conversion import to_numbers, to_value
from rstyle.base.values import Coded, Logical, Value, to_python
from rstyle.design.evaluation import Memory
from rstyle.design.functions import FUNCTIONS
from rstyle.design.functions.bases import check_poly_values, poly_columns
from rstyle.design.syntax.expressions import Call
from rstyle.design.variables import check_level_count
from rstyle.errors import RStyleError
from rstyle.solvers.quadrature import Quadrature

# A call's arguments by position or by keyword.
Arguments = dict[int | str, Any]


@dataclass(frozen=True)
class Statistic(ABC):
    call: Call
    constants: Arguments

    @classmethod
    @abstractmethod
    def of(cls, call: Call, constants: Arguments, columns: Arguments) -> Self:
        """From one partition's arguments: those that vary by row, and those that do not."""

    @abstractmethod
    def merged(self, other: Self) -> Self: ...

    @abstractmethod
    def teach(self, memory: Memory) -> None:
        """Put in the memory what training on all the rows would have."""


@dataclass(frozen=True)
class Sample(Statistic):
    """A few rows from which the function learns, or gives, the same as from all of them."""

    rows: pd.DataFrame

    @classmethod
    def of(cls, call: Call, constants: Arguments, columns: Arguments) -> Self:
        rows = pd.DataFrame({key: _as_column(value) for key, value in columns.items()})
        return cls(call, constants, cls.telling_rows(rows, call))

    def merged(self, other: Self) -> Self:
        parts = [rows for rows in (self.rows, other.rows) if len(rows)] or [self.rows]
        return type(self)(self.call, self.constants, self.telling_rows(pd.concat(parts), self.call))

    @staticmethod
    @abstractmethod
    def telling_rows(rows: pd.DataFrame, call: Call) -> pd.DataFrame: ...

    def teach(self, memory: Memory) -> None:
        function = FUNCTIONS[self.call.bare_function]
        given = self.constants | {
            key: to_value(self.rows[key], self.call.text) for key in self.rows
        }
        values = [given[key] for key in sorted(key for key in given if isinstance(key, int))]
        keywords = {key: value for key, value in given.items() if isinstance(key, str)}
        if function.learns:
            function.run(*values, **keywords, state=memory.states.setdefault(self.call.text, {}))
        else:
            memory.constants[self.call.text] = function.run(*values, **keywords)


def _as_column(value: Value) -> Any:
    if isinstance(value, Logical):
        return pd.array(value.values, dtype="Float64").astype("boolean")
    return to_python(value) if isinstance(value, Coded) else to_numbers(value, "An argument")


class Distinct(Sample):
    @staticmethod
    def telling_rows(rows: pd.DataFrame, call: Call) -> pd.DataFrame:
        distinct = rows.drop_duplicates()
        check_level_count(len(distinct), call.text)
        return distinct


class Extremes(Sample):
    @staticmethod
    def telling_rows(rows: pd.DataFrame, call: Call) -> pd.DataFrame:
        numbers = rows.astype(float)
        present = numbers.dropna(how="all")
        extremes = [present.min(), present.max()] if len(present) else []
        gaps = [numbers.min(skipna=False)] if numbers.isna().any(axis=None) else []
        return pd.DataFrame([*extremes, *gaps], columns=rows.columns, dtype=float)


class _Column(NamedTuple):
    rule: Quadrature
    has_missing: bool

    def merged(self, other: _Column) -> _Column:
        return _Column(self.rule.merged(other.rule), self.has_missing or other.has_missing)

    def moments(self) -> tuple[float, float, float]:
        """The count, the mean and the sum of squares about it, of the values that are present."""
        if not len(self.rule.points):
            raise RStyleError("There are no values to summarize.")
        (mean, _), (count, squares) = self.rule.recurrence(2)
        return count, mean, squares


@dataclass(frozen=True)
class Moments(Statistic):
    columns: tuple[_Column, ...]

    @classmethod
    def of(cls, call: Call, constants: Arguments, columns: Arguments) -> Self:
        vectors, size = cls.vectors_and_size(constants, columns)
        present = [vector[~np.isnan(vector)] for vector in vectors]
        own = (_Column(Quadrature.of(x, size), len(x) < len(vectors[0])) for x in present)
        return cls(call, constants, tuple(own))

    @staticmethod
    def vectors_and_size(constants: Arguments, columns: Arguments) -> tuple[list[Vector], int]:
        if len(columns) != 1 or any(isinstance(key, int) for key in constants):
            raise RStyleError("Over partitions, this takes a single column.")
        return [to_numbers(column, "Its argument") for column in columns.values()], 2

    def merged(self, other: Self) -> Self:
        columns = tuple(map(_Column.merged, self.columns, other.columns, strict=True))
        return type(self)(self.call, self.constants, columns)

    def teach(self, memory: Memory) -> None:
        count, mean, squares = self.columns[0].moments()
        variance = squares / (count - 1)
        value = {"mean": mean, "sum": count * mean, "var": variance, "sd": np.sqrt(variance)}
        is_missing = self.columns[0].has_missing and not self.constants.get("na_rm")
        known = np.nan if is_missing else value[self.call.bare_function]
        memory.constants[self.call.text] = np.array([known])


class Scaling(Moments):
    def teach(self, memory: Memory) -> None:
        count, mean, squares = self.columns[0].moments()
        centre = self._chosen("center", mean, 0)
        spread = np.sqrt((squares + count * (mean - centre) ** 2) / max(1, count - 1))
        scales = np.array([self._chosen("scale", spread, 1)])
        memory.states[self.call.text] = {"centres": np.array([centre]), "scales": scales}

    def _chosen(self, name: str, computed: float, neutral: float) -> float:
        given = self.constants.get(name)
        if given is None or isinstance(given, Logical):
            return computed if given is None or given.values[0] else neutral
        return float(to_numbers(given, name)[0])


class Polynomials(Moments):
    @staticmethod
    def vectors_and_size(constants: Arguments, columns: Arguments) -> tuple[list[Vector], int]:
        given = constants | columns
        x, *others = (given[key] for key in sorted(key for key in given if isinstance(key, int)))
        vectors, degree = poly_columns(x, others, constants.get("degree"))
        return vectors, degree + 1

    def teach(self, memory: Memory) -> None:
        state = memory.states.setdefault(self.call.text, {})
        for position, (rule, has_missing) in enumerate(self.columns):
            check_poly_values(np.append(rule.points, [np.nan] * has_missing), rule.size - 1)
            centres, squared_norms = rule.recurrence(rule.size)
            # In the form in which formulaic's poly keeps its recurrence.
            state[str(position)] = {"alpha": centres, "norms2": squared_norms}


STATISTICS: dict[str, type[Statistic]] = {
    **dict.fromkeys(["factor", "as.factor", "ordered", "as.ordered"], Distinct),
    **dict.fromkeys(["relevel", "droplevels", "interaction", "C"], Distinct),
    **dict.fromkeys(["cut", "bs", "ns", "min", "max", "range"], Extremes),
    **dict.fromkeys(["mean", "sum", "var", "sd"], Moments),
    **dict.fromkeys(["poly", "polym"], Polynomials),
    "scale": Scaling,
}
