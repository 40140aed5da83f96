"""R's ways of making frames."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches
from rstyle.base.cross_table import CrossTable
from rstyle.base.factors import factor
from rstyle.base.indexes import frame_of, numbered_rows
from rstyle.base.names import by_r_names, syntactic_names
from rstyle.base.sequences import MAX_LENGTH
from rstyle.base.vectors import named_columns, to_array, to_matrix
from rstyle.caller import name_of
from rstyle.errors import RStyleError, did_you_mean, listing


@checks_switches
def data_frame(
    *unnamed: Any,
    row_names: Any = None,
    check_names: bool = True,
    stringsAsFactors: bool = False,
    **named: Any,
) -> pd.DataFrame:
    """Put columns side by side, by position, like R's `data.frame`. Short ones are recycled.

    Parameters
    ----------
    *unnamed : vectors, matrices, frames or dicts
        A vector takes the name of its variable.
    row_names : vector, str or int, optional
        The row names, or the column that holds them. By default they are those of the first frame
        or labelled result, such as `coef(fit)`, and otherwise 1..n.
    check_names : bool
        Whether to make the column names valid and unique, as `net pay` becomes `net.pay`.
    stringsAsFactors : bool
        Whether text becomes factors.
    **named : vectors, matrices or frames

    Examples
    --------
    >>> data_frame(x=[1, 2], g="a")
       x  g
    1  1  a
    2  2  a
    """
    parts = [("", part) for part in unnamed] + by_r_names(named)
    columns = [column for name, part in parts for column in _columns_of(part, name)]
    n_rows = max((len(values) for _, values in columns), default=0)
    if any(len(own) != n_rows and (not len(own) or n_rows % len(own)) for _, own in columns):
        lengths = listing(f"{name}: {len(values)}" for name, values in columns)
        raise RStyleError(f"The columns have different lengths: {lengths}.")
    arrays = [
        own if len(own) == n_rows else own[np.arange(n_rows) % len(own)] for _, own in columns
    ]
    if stringsAsFactors:
        arrays = [factor(own) if _is_text(own) else own for own in arrays]
    names = [name for name, _ in columns]
    names = syntactic_names(names) if check_names else names
    frame = frame_of(arrays, names, _inherited_rows(parts, n_rows), copy=True)
    return frame if row_names is None else with_row_names(frame, row_names)


@checks_switches
def expand_grid(*unnamed: Any, stringsAsFactors: bool = True, **named: Any) -> pd.DataFrame:
    """A row for every combination of values, the first varying fastest, like R's `expand.grid`.

    Text becomes a factor with its levels in the order given, unless `stringsAsFactors` is false.
    The vectors may also come in one dict.

    Examples
    --------
    >>> expand_grid(x=[1, 2], g=["u", "v"])
       x  g
    1  1  u
    2  2  u
    3  1  v
    4  2  v
    """
    parts = named_columns(unnamed[0]) if len(unnamed) == 1 else None
    if parts is None:
        parts = [(f"Var{number}", part) for number, part in enumerate(unnamed, start=1)]
    vectors = {name: to_array(part, name) for name, part in parts + by_r_names(named)}
    n_rows = math.prod(map(len, vectors.values())) if vectors else 0
    if n_rows * len(vectors) > MAX_LENGTH:
        raise RStyleError(f"A grid may have {MAX_LENGTH:,} cells, not {n_rows * len(vectors):,}.")
    columns, run = {}, 1
    for name, values in vectors.items():
        if stringsAsFactors and _is_text(values):
            values = factor(values, levels=pd.unique(values))
        cycle = np.repeat(np.arange(len(values)), run if n_rows else 0)
        columns[name] = values[np.tile(cycle, n_rows // max(len(cycle), 1))]
        run *= len(values)
    return frame_of(list(columns.values()), list(columns), numbered_rows(n_rows))


def with_row_names(frame: pd.DataFrame, row_names: Any) -> pd.DataFrame:
    """The frame under these row names, or under those in the column of this name or position."""
    if isinstance(row_names, str) and row_names in frame.columns:
        row_names = frame.columns.tolist().index(row_names) + 1
    if isinstance(row_names, int) and 1 <= row_names <= frame.shape[1]:
        others = np.arange(frame.shape[1]) != row_names - 1
        frame, row_names = frame.loc[:, others], frame.iloc[:, row_names - 1]
    labels = pd.Index(np.asarray(to_array(row_names, "row_names")))
    if len(labels) != len(frame):
        hint = did_you_mean(row_names, frame.columns) if isinstance(row_names, str) else ""
        raise RStyleError(f"row_names must name a column, or hold {len(frame)} names.{hint}")
    if labels.hasnans or not labels.is_unique:
        faulty = labels[labels.duplicated() | labels.isna()].unique()
        raise RStyleError(f"Row names must be present and all different, unlike {listing(faulty)}.")
    return frame.set_axis(labels)


def _columns_of(part: Any, name: str) -> Iterator[tuple[str, Any]]:
    """A part's columns. Those of a named frame or matrix have its name as a prefix."""
    inner = named_columns(part.to_frame() if isinstance(part, CrossTable) else part)
    if isinstance(part, list) and part and isinstance(part[0], list):
        part = to_matrix(part, name)[0].values
    if isinstance(part, np.ndarray) and part.ndim == 2:
        inner = [(str(number), column) for number, column in enumerate(part.T, start=1)]
    if inner is None:
        if part is not None:
            name = name or name_of(part, str(getattr(part, "name", None) or "X"))
            yield name, to_array(part, name)
        return
    for label, column in inner:
        prefixed = f"{name}.{label}" if len(inner) > 1 else name
        yield from _columns_of(column, prefixed if name else label)


def _inherited_rows(parts: list[tuple[str, Any]], n_rows: int) -> pd.Index:
    for _, part in parts:
        # A series with a name is a frame's column, and in R such a column has no row names.
        if isinstance(part, pd.DataFrame) or (isinstance(part, pd.Series) and part.name is None):
            rows = part.index
            if len(rows) == n_rows and rows.is_unique and not rows.equals(pd.RangeIndex(n_rows)):
                return rows
    return numbered_rows(n_rows)


def _is_text(values: Any) -> bool:
    return pd.api.types.infer_dtype(values) == "string"
