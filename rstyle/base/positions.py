"""Choosing rows or columns as R does."""

from typing import Any, cast

import numpy as np
import pandas as pd

from rstyle.arrays import Indices, Vector
from rstyle.base.conversion import to_numbers, to_value
from rstyle.base.levels import as_labels
from rstyle.base.values import Coded, Logical
from rstyle.errors import RStyleError, listing


def resolve_positions(chosen: Any, count: int, labels: pd.Index | None, name: str) -> Indices:
    """Zero-based positions from a mask, labels, or R's positions among `count` items."""
    if isinstance(chosen, pd.Index):
        return _labelled(chosen, labels, name)
    match value := to_value(chosen, name):
        case Logical():
            if len(value) not in (1, count):
                raise RStyleError(
                    f"{name} has {len(value)} true or false values for {count} items."
                )
            return np.flatnonzero(np.broadcast_to(value.values == 1, count))
        case Coded():
            text_labels = None if labels is None else labels.map(str)
            return _labelled(pd.Index(as_labels(value)), text_labels, name)
        case _:
            return _counted_from_one(to_numbers(value, name), count, name)


def _labelled(chosen: pd.Index, labels: pd.Index | None, name: str) -> Indices:
    if labels is None:
        raise RStyleError(f"{name} holds labels, but there are none to match. Give positions.")
    unknown = chosen[~chosen.isin(labels)]
    if len(unknown):
        raise RStyleError(f"{name} has labels that do not exist: {listing(unknown)}.")
    return np.asarray(labels.get_indexer_for(chosen if labels.is_unique else chosen.unique()))


def _counted_from_one(numbers: Vector, count: int, name: str) -> Indices:
    if not np.isfinite(numbers).all():
        raise RStyleError(f"{name} has missing or infinite positions.")
    positions = numbers.clip(-count - 1, count + 1).astype(np.intp)
    if (positions == 0).any():
        raise RStyleError(
            f"{name} contains 0, but positions count from 1, as in R. "
            "Add 1 to Python's positions, or give a mask of True and False."
        )
    if (np.abs(positions) > count).any():
        raise RStyleError(f"{name} reaches position {np.abs(numbers).max():.0f} of only {count}.")
    if (positions > 0).all():
        return positions - 1
    if (positions > 0).any():
        raise RStyleError(f"{name} mixes positions to keep with negative ones to leave out.")
    return np.delete(np.arange(count), -positions - 1)


def take_rows[Rows](x: Rows, rows: Any) -> Rows:
    """Choose rows as R's `x[rows, ]` and `y[rows]` do.

    Parameters
    ----------
    x : frame, series, array or list
    rows : positions, mask or labels
        Positions count from 1, and negative ones leave rows out. A pandas `Index` means labels.

    Examples
    --------
    >>> take_rows(data("cars"), [1, 50])
        speed   dist
    1     4.0    2.0
    50   25.0   85.0
    """
    source: Any = x
    if hasattr(type(source), "take_rows"):
        return cast(Rows, source.take_rows(rows))
    is_pandas = isinstance(source, pd.DataFrame | pd.Series)
    if not hasattr(source, "shape") and not isinstance(source, list | tuple):
        raise RStyleError(f"take_rows needs a frame or a vector, not {type(x).__name__}.")
    count = source.shape[0] if hasattr(source, "shape") else len(source)
    positions = resolve_positions(rows, count, source.index if is_pandas else None, "rows")
    if isinstance(source, list | tuple):
        return cast(Rows, type(source)(source[position] for position in positions))
    is_arrow = type(source).__module__.startswith("pyarrow")
    return cast(Rows, source.take(positions) if is_pandas or is_arrow else source[positions])
