"""The labels of results. An index of text takes as long to make as a small fit, so is reused."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arrays import Indices, Matrix, NamedVector, Vector
from rstyle.base.frame_access import series_of

_MOST_SHARED = 1_000


@lru_cache(maxsize=256)
def _shared_index(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names)


def index_of(names: Sequence[str]) -> pd.Index:
    if len(names) > _MOST_SHARED:
        return pd.Index(names)
    return _shared_index(tuple(names)).view()


def categorical(codes: Indices, levels: Sequence[str], ordered: bool) -> pd.Categorical:
    dtype = pd.CategoricalDtype(index_of(levels), ordered)
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


def named_vector(values: Vector | Sequence[float], names: Sequence[str]) -> NamedVector:
    return series_of(np.array(values, dtype=float), index_of(names))


def named_matrix(values: Matrix, rows: Sequence[str], columns: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(np.array(values), index_of(rows), index_of(columns), copy=False)


def frame_of(
    columns: Sequence[Any], names: Sequence[str], rows: pd.Index, copy: bool = False
) -> pd.DataFrame:
    frame = pd.DataFrame(dict(enumerate(columns)), rows, copy=copy)
    frame.columns = index_of(names)
    return frame


def numbered_rows(count: int) -> pd.Index:
    """R's default row names."""
    return pd.RangeIndex(1, count + 1)


def numbered_vector(values: Vector) -> NamedVector:
    """An R vector without names. Its labels count from 1, so `x[which_min(x)]` is R's."""
    return series_of(np.array(values, dtype=float), numbered_rows(len(values)))
