"""Python's vectors and matrices, read as R's."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arrays import Vector
from rstyle.base.frame_access import columns_in, labels_in
from rstyle.base.values import MISSING_CODE, Factor, Logical, NumberMatrix, Selection, Text, Value
from rstyle.display.numbers import number_label
from rstyle.errors import RStyleError, listing

SECONDS_PER_DAY = 86_400
_PANDAS_VECTORS = (pd.Series, pd.Index, pd.api.extensions.ExtensionArray)
_NUMBER_KINDS = {"floating", "integer", "mixed-integer-float", "decimal", "empty"}
_TIME_KINDS = {"date", "datetime", "datetime64"}


@dataclass(frozen=True)
class Times:
    """Dates, times or durations in seconds, before a unit is chosen for them."""

    seconds: Vector

    def __len__(self) -> int:
        return len(self.seconds)

    def __getitem__(self, rows: Selection) -> Times:
        return Times(self.seconds[rows])

    def natural_unit(self) -> int:
        """R counts dates in days and times in seconds. pandas has one type for both."""
        return 1 if (self.seconds % SECONDS_PER_DAY > 0).any() else SECONDS_PER_DAY


def to_value(given: Any, name: str) -> Value:
    """A number, text, vector or matrix of any common type. The result may share its memory."""
    value = to_value_or_times(given, name)
    return value.seconds / value.natural_unit() if isinstance(value, Times) else value


def to_value_or_times(given: Any, name: str) -> Value | Times:
    if type(given) is np.ndarray and given.ndim == 1:
        return _from_array(given, name)
    if isinstance(given, _PANDAS_VECTORS):
        return _from_pandas(given, name)
    if isinstance(given, (Logical, Text, Factor, NumberMatrix, Times)):
        return given
    if isinstance(given, pd.DataFrame):
        return numeric_matrix(columns_in(given), name)
    if type(given).__module__.startswith("pyarrow"):
        return to_value_or_times(given.to_pandas(), name)
    if type(given).__module__.startswith("polars") and hasattr(given, "to_numpy"):
        return _from_polars(given, name)
    array = _as_array(given, name)
    if array.ndim == 2 and array.dtype.kind in "biuf":
        return NumberMatrix(array.astype(float, copy=False))
    if array.ndim > 1:
        raise RStyleError(f"{name!r} must be a vector or a numeric matrix.")
    return _from_array(array, name)


def _as_array(given: Any, name: str) -> np.ndarray:
    if np.ma.isMaskedArray(given):
        return np.where(np.ma.getmaskarray(given), np.array(None), given.data)
    try:
        array = np.atleast_1d(np.asarray(given))
    except ValueError:
        raise RStyleError(f"{name!r} has items of different lengths.") from None
    # Among text, numpy would turn NaN into "nan".
    return np.atleast_1d(np.array(given, dtype=object)) if array.dtype.kind == "U" else array


def _from_array(array: np.ndarray, name: str) -> Value | Times:
    if array.dtype.kind in "fiu":
        return array.astype(float, copy=False)
    if array.dtype.kind == "b":
        return Logical.of(array)
    if array.dtype.kind == "U":
        return _text(array.astype(object), name)
    if array.dtype.kind in "mM":
        start = np.zeros((), dtype=array.dtype)
        return Times((array.astype(array.dtype.str[:3] + "[us]") - start) / np.timedelta64(1, "s"))
    kind = pd.api.types.infer_dtype(array[~pd.isna(array)])
    if kind in _NUMBER_KINDS or kind == "boolean":
        numbers = np.where(pd.isna(array), np.nan, array).astype(float)
        return Logical(numbers) if kind == "boolean" else numbers
    if kind in _TIME_KINDS:
        return _from_pandas(pd.to_datetime(array, utc=True), name)
    if kind == "string" or any(isinstance(item, str) for item in array):
        return _text(array, name)
    raise RStyleError(f"{name!r} holds {type(array[0]).__name__} values, not numbers or text.")


def _from_pandas(column: Any, name: str) -> Value | Times:
    dtype = column.dtype
    if isinstance(dtype, np.dtype):
        return _from_array(column.to_numpy(), name)
    if isinstance(dtype, pd.CategoricalDtype):
        return _from_categorical(getattr(column, "array", column))
    if dtype.kind in "fiub":
        numbers: Vector = column.to_numpy(dtype=float, na_value=np.nan)
        return Logical(numbers) if dtype.kind == "b" else numbers
    if dtype.kind == "M":
        return _from_array(pd.to_datetime(pd.Index(column), utc=True).to_numpy("M8[us]"), name)
    if pd.api.types.is_string_dtype(dtype):
        return _text(getattr(column, "array", column), name)
    return _from_array(column.to_numpy(dtype=object), name)


def _from_polars(given: Any, name: str) -> Value | Times:
    """Without `to_pandas`, which would need pyarrow."""
    if hasattr(given, "columns"):
        return numeric_matrix(((column.name, column) for column in given.get_columns()), name)
    value = _from_array(given.to_numpy(), name)
    if type(given.dtype).__name__ == "Enum" and isinstance(value, Text):
        return Factor(value.codes, value.levels).with_levels(given.dtype.categories.to_list())
    return value


def _from_categorical(column: pd.Categorical) -> Factor:
    levels = Text.of(map(label_of, labels_in(column.categories)))
    codes = column.codes.astype(np.intp)
    if len(levels.levels) < len(levels):
        codes = np.append(levels.codes, MISSING_CODE)[codes]
    return Factor(codes, levels.levels, bool(column.ordered))


def _text(column: Any, name: str) -> Text:
    try:
        codes, distinct = pd.factorize(column)
    except TypeError:
        raise RStyleError(f"{name!r} holds collections, not numbers or text.") from None
    levels = distinct.tolist()
    if pd.api.types.infer_dtype(distinct) == "string":
        return Text(codes, tuple(levels))
    labels = Text.of(map(label_of, levels))
    return Text(np.append(labels.codes, MISSING_CODE)[codes], labels.levels)


def label_of(item: object) -> str:
    """One value as R writes it in a factor level."""
    if isinstance(item, str):
        return item
    if isinstance(item, bool | np.bool_):
        return "TRUE" if item else "FALSE"
    return number_label(float(item)) if isinstance(item, float | np.floating) else str(item)


def numeric_matrix(columns: Iterable[tuple[str, Any]], name: str) -> NumberMatrix:
    values = [(label, to_value(column, label)) for label, column in columns]
    numbers = [own.values if isinstance(own, Logical) else own for _, own in values]
    others = [
        label
        for (label, _), own in zip(values, numbers, strict=True)
        if not isinstance(own, np.ndarray)
    ]
    if others or not values:
        raise RStyleError(
            f"{name!r} is used as a numeric matrix, but "
            + (f"its columns {listing(others)} are not numbers." if others else "has no columns.")
        )
    return NumberMatrix(np.array(numbers).T, tuple(label for label, _ in values))


def to_numbers(given: Any, name: str) -> Vector:
    """A numeric vector. Truth counts as 0 and 1, and a matrix of one column as that column."""
    match value := to_value(given, name):
        case np.ndarray():
            return value
        case Logical():
            return value.values
        case NumberMatrix() if value.values.shape[1] == 1:
            return value.values[:, 0]
        case NumberMatrix():
            raise RStyleError(f"{name!r} must be one column of numbers, not a matrix.")
        case _:
            kind = "a factor" if isinstance(value, Factor) else "text"
            raise RStyleError(
                f"{name!r} must be numeric, but is {kind} with values {listing(value.levels, 3)}."
            )
