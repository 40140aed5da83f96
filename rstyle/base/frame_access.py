"""Reads and copies pandas' objects, at a fraction of the cost of its everyday methods."""

from typing import Any, TypeVar

import pandas as pd

Labelled = TypeVar("Labelled", pd.DataFrame, "pd.Series[float]")

# From pandas 3 on, a shallow copy is safe from later changes to the original.
COPIES_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3


def safe_copy(original: Labelled) -> Labelled:
    return original.copy(deep=not COPIES_ON_WRITE)


def labels_in(index: pd.Index) -> tuple[Any, ...]:
    """Straight from Arrow where pandas keeps them there, which is several times as fast."""
    labels: Any = index.array
    is_arrow = isinstance(labels, pd.arrays.ArrowExtensionArray)
    return tuple(labels.__arrow_array__().to_pylist() if is_arrow else index.tolist())


def column_at(frame: pd.DataFrame, position: int) -> Any:
    """The column's own array, which must only be read."""
    # Private, but the Series of `frame[name]` would take a third of a small fit's time.
    return frame._get_column_array(position)  # type: ignore[operator]


def columns_in(frame: pd.DataFrame) -> list[tuple[str, Any]]:
    return [(str(key), column_at(frame, j)) for j, key in enumerate(labels_in(frame.columns))]
