"""The caller's variables that a formula mentions."""

import copy
import datetime
from collections.abc import Iterator, Mapping
from numbers import Number
from types import LazyImportType
from typing import Any

import numpy as np
import pandas as pd

from rstyle.base.conversion import to_value_or_times
from rstyle.design.table import Table

_VECTORS = (Number, str, np.generic, np.ndarray, list, tuple, range, datetime.date)
_PANDAS_VECTORS = (pd.Series, pd.Index, pd.api.extensions.ExtensionArray)


class Scope:
    """Looks names up outside the data, and keeps a copy of each value that it finds there."""

    def __init__(self, outside: Mapping[str, Any], captured: Mapping[str, Any] | None = None):
        self._outside = outside
        self.captured = dict(captured or {})

    def __contains__(self, name: str) -> bool:
        return name in self.captured or self._spelling(name) in self._outside

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._outside if isinstance(name, str) and name[:1] != "_")

    def data_names(self) -> list[str]:
        return [name for name in self if _is_vector(self._outside[name])]

    def _spelling(self, name: str) -> str:
        return name if name in self._outside else name.replace(".", "_")

    def peek(self, name: str) -> Any:
        """The object itself, or None, without keeping it."""
        held = self.captured.get(name, self._outside.get(self._spelling(name)))
        return held.resolve() if isinstance(held, LazyImportType) else held

    def __getitem__(self, name: str) -> Any:
        """A vector as R's, a frame as a table, and anything else as it is."""
        if name not in self.captured:
            self.captured[name] = _snapshot(self.peek(name), name)
        held = self.captured[name]
        return to_value_or_times(held, name) if _is_vector(held) else held

    def row_labels(self, n_rows: int) -> pd.Index | None:
        """The index of the first captured series or frame that has this many rows."""
        labelled = (own for own in self.captured.values() if isinstance(own, pd.Series | Table))
        return next((own.index for own in labelled if len(own) == n_rows), None)


def _is_vector(held: object) -> bool:
    is_foreign = type(held).__module__.startswith(("polars", "pyarrow"))
    return isinstance(held, _VECTORS + _PANDAS_VECTORS) or is_foreign


def _snapshot(held: Any, name: str) -> Any:
    if isinstance(held, Mapping) or (hasattr(held, "columns") and hasattr(held, "shape")):
        return Table.of(held, name)
    return copy.copy(held) if _is_vector(held) else held
