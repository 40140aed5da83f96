"""The user's vectors on their way into and out of the everyday functions."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
lazy import narwhals as nw

from rstyle.base.conversion import Times, to_numbers, to_value, to_value_or_times
from rstyle.base.levels import as_labels
from rstyle.base.values import Factor, Logical, NumberMatrix, Value, is_missing, to_python
from rstyle.errors import RStyleError


def to_array(given: Any, name: str) -> Any:
    """A vector as a flat array that keeps its type: whole numbers, dates and factors stay so."""
    if isinstance(given, pd.Series | pd.Index):
        return given.to_numpy() if isinstance(given.dtype, np.dtype) else given.array
    if isinstance(given, pd.api.extensions.ExtensionArray):
        return given
    if isinstance(given, np.ndarray) and not np.ma.isMaskedArray(given):
        return np.asarray(given).ravel(order="F")
    value = to_value_or_times(given, name)
    if isinstance(value, Times):
        return to_array(pd.Index(np.atleast_1d(np.asarray(given))), name)
    if isinstance(value, np.ndarray | NumberMatrix) and np.asarray(given).dtype.kind in "iu":
        return np.asarray(given).ravel(order="F")
    if isinstance(value, Logical) and is_missing(value).any():
        return pd.arrays.BooleanArray(value.values == 1, is_missing(value))
    return to_python(value).ravel(order="F")


def to_categories(given: Any, name: str) -> Value:
    """A vector whose distinct values are to be levels. Dates are named as dates, not as numbers."""
    if isinstance(given, pd.DataFrame):
        raise RStyleError(f"{name} must be one column, not a frame.")
    value = to_value_or_times(given, name)
    if not isinstance(value, Times):
        return value
    codes, distinct = pd.factorize(pd.Index(to_array(given, name)), sort=True)
    return Factor(codes, tuple(time_labels(distinct)))


def time_labels(times: pd.Index) -> list[str]:
    """Dates, with the time of day if any of them has one."""
    if isinstance(times, pd.DatetimeIndex) and times.tz is not None:
        times = times.tz_localize(None)
    return times.astype(str).tolist()


def to_labels(given: Any, name: str) -> list[str] | None:
    """An optional argument that lists levels or names, as text."""
    return None if given is None else as_labels(to_categories(given, name))


def labelled_like(source: Any, values: Any) -> Any:
    """One result for each value of `source`, under its labels if it is a series."""
    if isinstance(source, pd.Series):
        return pd.Series(values, index=source.index, name=source.name, copy=False)
    return values


def to_matrix(given: Any, name: str) -> tuple[NumberMatrix, bool]:
    """Numbers by column, and whether they came as a plain vector."""
    value = to_value(given, name)
    if isinstance(value, NumberMatrix):
        return value, False
    return NumberMatrix(to_numbers(value, name)[:, None]), True


def named_columns(given: Any) -> list[tuple[str, Any]] | None:
    """The columns of a frame of any library, or of a dict. Anything else has none."""
    if isinstance(given, Mapping | pd.DataFrame):
        return [(str(name), column) for name, column in given.items()]
    if not type(given).__module__.startswith(("polars", "pyarrow")):
        return None
    frame = nw.from_native(given, eager_only=True, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        return None
    return [(column.name, column.to_native()) for column in frame.iter_columns()]
