"""Variables on some of their rows, which a fit reads in place, block by block."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rstyle.arrays import Indices
from rstyle.base.values import MISSING_CODE, Coded, Value


class _OnRows[Variable: Value](Mapping[str, Variable]):
    """A variable's rows are copied out only if it is asked for by name."""

    def __init__(self, whole: Mapping[str, Variable], rows: Indices) -> None:
        self.whole, self.rows = whole, rows
        self._copied: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Variable:
        if name not in self._copied:
            self._copied[name] = self.whole[name][self.rows]
        copied: Variable = self._copied[name]
        return copied

    def __contains__(self, name: object) -> bool:
        return name in self.whole

    def __iter__(self) -> Iterator[str]:
        return iter(self.whole)

    def __len__(self) -> int:
        return len(self.whole)


def on_rows[Variable: Value](
    whole: Mapping[str, Variable], rows: Indices | None
) -> Mapping[str, Variable]:
    """None stands for all the rows."""
    return whole if rows is None else _OnRows(whole, rows)


def block_of(variables: Mapping[str, Value], names: Iterable[str], rows: slice) -> dict[str, Any]:
    if isinstance(variables, _OnRows):
        return {name: variables.whole[name][variables.rows[rows]] for name in names}
    return {name: variables[name][rows] for name in names}


def without_labels_elsewhere(value: Value, rows: Indices) -> Value:
    """So that a level which only the other rows have counts as unused."""
    if not isinstance(value, Coded):
        return value
    codes = np.full(len(value), MISSING_CODE)
    codes[rows] = value.codes[rows]
    return replace(value, codes=codes)
