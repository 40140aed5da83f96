"""Makes, reads and copies pandas' objects, at a fraction of the cost of its everyday methods.

Those would take half of a small fit's time. The private calls here are why pandas has a cap.
"""

from typing import Any, TypeVar

import numpy as np
import pandas as pd

Labelled = TypeVar("Labelled", pd.DataFrame, "pd.Series[float]")

# From pandas 3 on, a shallow copy is safe from later changes to the original.
COPIES_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3
_SeriesManager: Any = type(pd.Series([0.0])._mgr)


def series_of(values: np.ndarray, index: pd.Index) -> "pd.Series[float]":
    """Takes over an array of numbers and an index of its length, which nothing else may hold."""
    manager = _SeriesManager.from_array(values, index)
    series: pd.Series[float] = pd.Series._from_mgr(manager, manager.axes)  # type: ignore[attr-defined]
    object.__setattr__(series, "_name", None)
    return series


def safe_copy(original: Labelled) -> Labelled:
    return original.copy(deep=not COPIES_ON_WRITE)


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
