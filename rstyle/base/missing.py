"""What to do about rows with missing values."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arrays import Mask
from rstyle.base.conversion import to_value
from rstyle.base.frame_access import columns_in
from rstyle.base.positions import take_rows
from rstyle.base.values import is_missing
from rstyle.base.vectors import named_columns
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError


def _incomplete(data: Any) -> Mask:
    if isinstance(data, Printable):
        raise RStyleError(f"Rows are dropped from a frame or a vector, not {type(data).__name__}.")
    if isinstance(data, pd.DataFrame):
        gaps = (pd.isna(column) for _, column in columns_in(data))
        return functools.reduce(np.logical_or, gaps, np.zeros(len(data), dtype=bool))
    if isinstance(data, pd.Series | np.ndarray):
        missing = np.atleast_1d(np.asarray(pd.isna(data)))
        return np.asarray(missing.any(axis=tuple(range(1, missing.ndim))))
    columns = named_columns(data) or [("data", data)]
    masks = [is_missing(to_value(column, name)) for name, column in columns]
    return np.asarray(functools.reduce(np.logical_or, masks))


def na_omit[Data](data: Data) -> Data:
    """Drop the rows that have a missing value, like R's `na.omit`. A fit's default `na_action`.

    Examples
    --------
    >>> len(na_omit(data("airquality")))
    111
    """
    if isinstance(data, Mapping):
        raise RStyleError("To drop rows from a dict of columns, make it a frame with data_frame.")
    return take_rows(data, ~_incomplete(data))


def na_exclude[Data](data: Data) -> Data:
    """Like R's `na.exclude`: as an `na_action`, it keeps a NaN in place of each dropped row.

    Examples
    --------
    >>> len(fitted(lm("Ozone ~ Wind", data("airquality"), na_action=na_exclude)))
    153
    """
    return na_omit(data)


def na_fail[Data](data: Data) -> Data:
    """Refuse data that has a missing value, like R's `na.fail`.

    Examples
    --------
    >>> na_fail(data("airquality"))
    Traceback (most recent call last):
    rstyle.RStyleError: 42 rows have missing values.
    """
    if count := int(_incomplete(data).sum()):
        raise RStyleError(f"{count} rows have missing values.")
    return data
