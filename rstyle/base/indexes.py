"""Labels for results, and copies of frames, at less than pandas' usual cost."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
import pandas as pd

from rstyle.arrays import Matrix, Vector

Labelled = TypeVar("Labelled", pd.DataFrame, "pd.Series[float]")

# From pandas 3 on, a shallow copy is safe from later changes to the original.
_COPIES_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3


def safe_copy(original: Labelled) -> Labelled:
    return original.copy(deep=not _COPIES_ON_WRITE)


@lru_cache(maxsize=256)
def _shared_index(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names)


def index_of(names: Sequence[str]) -> pd.Index:
    """Making an index of text takes as long as a small fit, so each result gets a view of one."""
    return _shared_index(tuple(names)).view()


def named_vector(values: Vector | Sequence[float], names: Sequence[str]) -> "pd.Series[float]":
    return pd.Series(np.array(values, dtype=float), index_of(names), copy=False)


def named_matrix(values: Matrix, rows: Sequence[str], columns: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(np.array(values), index_of(rows), index_of(columns), copy=False)


def numbered_rows(count: int) -> pd.Index:
    """R's default row names."""
    return pd.RangeIndex(1, count + 1)


def numbered_vector(values: Vector) -> "pd.Series[float]":
    """An R vector without names. Its labels count from 1, so `x[which_min(x)]` is R's."""
    return pd.Series(np.array(values, dtype=float), numbered_rows(len(values)), copy=False)
