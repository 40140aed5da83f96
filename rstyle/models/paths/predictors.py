"""Reads the matrix x of a penalized fit, or the new rows to predict for."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from rstyle.base.conversion import to_numbers, to_value
from rstyle.base.frame_access import labels_in
from rstyle.base.values import NumberMatrix
from rstyle.design.frame import ModelFrame
from rstyle.design.labels import RowLabels
from rstyle.design.matrix import Design
from rstyle.errors import RStyleError, listing
from rstyle.solvers.coordinate.problem import Predictors


class LabelledMatrix(NamedTuple):
    """The values may be the user's own, and so are only read."""

    values: Predictors
    names: tuple[str, ...] | None
    rows: RowLabels


def read_matrix(given: Any, name: str) -> LabelledMatrix:
    if getattr(given, "ndim", 0) == 2 and bool(sparse.issparse(given)):
        columns = sparse.csc_array(given, dtype=float, copy=True)
        columns.sum_duplicates()
        return LabelledMatrix(columns, None, RowLabels(given.shape[0], None))
    is_frame = isinstance(given, pd.DataFrame)
    dtypes = set(given.dtypes.to_numpy()) if is_frame else set()
    if is_frame and all(own.kind in "fiub" for own in dtypes):
        has_names = not isinstance(given.columns, pd.RangeIndex)
        names = tuple(map(str, labels_in(given.columns))) if has_names else None
        is_plain = all(isinstance(own, np.dtype) for own in dtypes)
        values = given.to_numpy(float) if is_plain else given.to_numpy(float, na_value=np.nan)
    elif isinstance(matrix := _to_value(given, name), NumberMatrix):
        values, names = matrix.values, matrix.names
    else:
        raise RStyleError(f"{name} must be a matrix or a frame, with a column for each predictor.")
    is_whole = values.flags.c_contiguous or values.flags.f_contiguous
    rows = RowLabels(len(values), given.index if is_frame else None)
    return LabelledMatrix(values if is_whole else values.copy("K"), names, rows)


def _to_value(given: Any, name: str) -> object:
    try:
        return None if given is None else to_value(given, name)
    except RStyleError as error:
        raise RStyleError(f"{error} For factors, use a formula or model_matrix.") from None


def matrix_of_frame(frame: ModelFrame, design: Design) -> LabelledMatrix:
    """The design without its intercept."""
    first = int(design.terms.has_intercept)
    return LabelledMatrix(frame.matrix(design)[:, first:], design.names[first:], frame.labels)


def read_new_matrix(
    given: Any, names: Sequence[str] | None, width: int, name: str = "newx"
) -> LabelledMatrix:
    """With the fit's columns, which are matched by name where both sides have names."""
    is_flat = isinstance(given, list | tuple) and all(map(np.isscalar, given))
    if (is_flat or getattr(given, "shape", ()) == (width,)) and len(given) == width > 1:
        given = given.to_frame().T if isinstance(given, pd.Series) else np.reshape(given, (1, -1))
    new = read_matrix(given, name)
    if names is not None and new.names is not None and new.names != tuple(names):
        position = {own: j for j, own in enumerate(new.names)}
        if lacking := [own for own in names if own not in position]:
            raise RStyleError(f"{name} lacks the fit's columns {listing(lacking)}.")
        if len(new.names) == len(position) == len(set(names)) == width:
            return new._replace(values=new.values[:, [position[own] for own in names]])
        extra = [own for own in new.names if own not in set(names)] or "repeated names"
        raise RStyleError(f"{name} has other columns than the fit's: {listing(np.ravel(extra))}.")
    if new.values.shape[1] != width:
        raise RStyleError(f"{name} has {new.values.shape[1]} columns, but the fit has {width}.")
    return new


def per_column(name: str, given: Any, width: int, least: float, most: float) -> np.ndarray:
    """One number for all columns, or one for each, within closed bounds."""
    values = to_numbers(given, name)
    if len(values) not in (1, width):
        raise RStyleError(f"{name} has {len(values)} values for {width} columns.")
    if not ((least <= values) & (values <= most)).all():
        rule = "positive" if most == 0 else "negative"
        raise RStyleError(f"{name} must have no missing or {rule} values.")
    return values.copy() if len(values) == width else np.full(width, values[0])
