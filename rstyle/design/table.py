"""The user's data, behind one way of asking for a column."""

import copy
from collections import Counter
from collections.abc import Mapping
from typing import Any, Self

import narwhals as nw
import numpy as np
import pandas as pd

from rstyle.base.conversion import Times, to_value_or_times
from rstyle.base.frame_access import column_at, labels_in
from rstyle.base.values import Value
from rstyle.errors import RStyleError, rows_elsewhere


class Table:
    """A pandas or polars frame, an Arrow table, or a dict of columns.

    A Dask frame has names here, but its rows are read by partition, in `design.partitioned`.
    """

    def __init__(
        self, source: Any, keys: tuple[Any, ...], n_rows: int, index: pd.Index | None = None
    ) -> None:
        self.source, self.keys, self.n_rows, self.index = source, keys, n_rows, index
        self._positions = dict(zip(map(str, keys), range(len(keys)), strict=True))

    @classmethod
    def of(cls, data: Any, name: str = "data", *, snapshot: bool = True) -> Self:
        """With `snapshot`, the table stays as it is when the user changes `data`."""
        if isinstance(data, cls):
            return data
        if isinstance(data, pd.DataFrame):
            if isinstance(columns := data.columns, pd.MultiIndex):
                raise RStyleError(
                    f"The columns of {name} have several levels. Flatten their names."
                )
            frame = data.copy(deep=False) if snapshot else data
            return cls(frame, labels_in(columns), len(index := frame.index), index)
        if is_dask_frame(data):
            return cls(data.copy(), tuple(data.columns), n_rows=0)
        if isinstance(data, np.ndarray) and data.dtype.names:
            return cls._of_columns({key: data[key] for key in data.dtype.names}, snapshot)
        if isinstance(data, Mapping | pd.Series):
            return cls._of_columns(dict(data.items()), snapshot)
        other = nw.from_native(data, eager_only=True, pass_through=True)
        if not isinstance(other, nw.DataFrame):
            raise RStyleError(
                f"{name} must be a pandas or polars frame, an Arrow table or a dict of columns, "
                f"not {type(data).__name__}."
            )
        natives = {column.name: column.to_native() for column in other.clone().iter_columns()}
        return cls(natives, tuple(natives), len(other))

    @classmethod
    def _of_columns(cls, columns: dict[Any, Any], snapshot: bool) -> Self:
        if snapshot:
            columns = {key: copy.copy(column) for key, column in columns.items()}
        n_rows = max(map(_length, columns.values()), default=0)
        labelled = (c.index for c in columns.values() if isinstance(c, pd.Series | pd.DataFrame))
        index = next((own for own in labelled if len(own) == n_rows), None)
        return cls(columns, tuple(columns), n_rows, index)

    @property
    def is_partitioned(self) -> bool:
        return is_dask_frame(self.source)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._positions)

    def spelling(self, name: str) -> str:
        """`data_frame(Petal_Width=1)` is how R's `data.frame(Petal.Width = 1)` is ported."""
        return name if name in self._positions else name.replace(".", "_")

    def __contains__(self, name: str) -> bool:
        return self.spelling(name) in self._positions

    def __len__(self) -> int:
        return self.n_rows

    def column(self, name: str) -> Value | Times:
        name = self.spelling(name)
        if len(self._positions) < len(self.keys) and Counter(map(str, self.keys))[name] > 1:
            raise RStyleError(f"More than one column is named {name!r}. Rename or drop the others.")
        position = self._positions[name]
        if isinstance(self.source, pd.DataFrame):
            column = column_at(self.source, position)
        elif self.is_partitioned:
            raise rows_elsewhere()
        else:
            column = self.source[self.keys[position]]
        value = to_value_or_times(column, name)
        return value[np.zeros(self.n_rows, dtype=np.intp)] if len(value) == 1 else value


def is_dask_frame(data: object) -> bool:
    return type(data).__module__.startswith("dask") and hasattr(data, "columns")


def _length(column: Any) -> int:
    is_scalar = isinstance(column, str) or getattr(column, "ndim", 1) == 0
    return 1 if is_scalar or not hasattr(column, "__len__") else len(column)
