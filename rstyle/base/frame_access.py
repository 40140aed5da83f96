"""Makes and reads pandas' objects, at a fraction of the cost of its everyday methods.

Those would take half of a small fit's time. The private calls here are why pandas has a cap.
"""

from typing import Any

import numpy as np
import pandas as pd

from rstyle.arrays import NamedVector

_SeriesManager: Any = type(pd.Series([0.0])._mgr)


def series_of(values: np.ndarray, index: pd.Index) -> NamedVector:
    """Takes over an array of numbers and an index of its length, which nothing else may hold."""
    manager = _SeriesManager.from_array(values, index)
    series: NamedVector = pd.Series._from_mgr(manager, manager.axes)  # type: ignore[attr-defined]
    object.__setattr__(series, "_name", None)
    return series


def labels_in(index: pd.Index) -> tuple[Any, ...]:
    """Straight from Arrow where pandas keeps them there, which is several times as fast."""
    labels: Any = index.array
    is_arrow = isinstance(labels, pd.arrays.ArrowExtensionArray)
    return tuple(labels.__arrow_array__().to_pylist() if is_arrow else index.tolist())


def column_at(frame: pd.DataFrame, position: int) -> Any:
    """The column's own array, which must only be read."""
    return frame._get_column_array(position)  # type: ignore[operator]


def columns_in(frame: pd.DataFrame) -> list[tuple[str, Any]]:
    return [(str(key), column_at(frame, j)) for j, key in enumerate(labels_in(frame.columns))]
