"""Building vectors and matrices, converting them, and taking parts of them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arrays import Indices, Vector
from rstyle.base.conversion import numeric_matrix, to_numbers, to_value
from rstyle.base.levels import as_text
from rstyle.base.positions import resolve_positions
from rstyle.base.sequences import repeated_positions, sequence
from rstyle.base.values import Coded, Factor, Logical, NumberMatrix, Text, Value
from rstyle.design.functions.operators import as_matrix, cells, common_length
from rstyle.design.functions.registry import Labelled, r_function, row_function
from rstyle.design.table import Table
from rstyle.errors import RStyleError, did_you_mean, warn


@row_function("(", "I", "identity", "as.matrix", "unname")
def _identity(x: Value) -> Value:
    return x


@row_function("offset")
def _offset(object_: Vector) -> Vector:
    return object_


@r_function("c")
def _combine(*parts: Labelled) -> Value:
    values = [part.value for part in parts]
    if any(isinstance(value, Coded) for value in values):
        return Text.of(label for value in values for label in as_text(value).labels())
    numbers = np.concatenate([np.empty(0), *(cells(value).ravel("F") for value in values)])
    return Logical(numbers) if all(isinstance(value, Logical) for value in values) else numbers


@row_function("cbind")
def _bind_columns(*parts: Labelled) -> NumberMatrix:
    if not parts:
        raise RStyleError("cbind needs columns to bind.")
    n_rows = common_length(*(part.value for part in parts))
    names: list[str] = []
    columns = []
    for value, label in parts:
        block = as_matrix(_as_numeric(value) if isinstance(value, Factor) else value)
        is_matrix = isinstance(value, NumberMatrix)
        names += (getattr(value, "names", None) or [""] * block.shape[1]) if is_matrix else [label]
        columns.append(np.broadcast_to(block, (n_rows, block.shape[1])).T)
    return NumberMatrix(np.concatenate(columns).T, tuple(names) if any(names) else None)


@row_function("as.numeric", "as.double")
def _as_numeric(x: Value) -> Vector:
    if isinstance(x, Factor):
        return x.spread(range(1, len(x.levels) + 1), np.nan)
    if not isinstance(x, Text):
        return cells(x).ravel("F")
    numbers = pd.to_numeric(pd.Series(x.levels, dtype=object), errors="coerce").to_numpy(float)
    if np.isnan(numbers).any():
        warn("as.numeric met text that is not a number, which counts as missing.")
    return x.spread(numbers, np.nan)


@row_function("as.integer")
def _as_integer(x: Value) -> Vector:
    return np.trunc(_as_numeric(x))


@row_function("as.vector")
def _as_vector(x: Value) -> Value:
    return _combine(Labelled(x, "")) if isinstance(x, NumberMatrix | Factor) else x


@row_function("as.logical")
def _as_logical(x: Vector) -> Logical:
    return Logical.of(x != 0, np.isnan(x))


@r_function("length", "nrow", "NROW", takes_tables=True)
def _length(x: Any) -> Vector:
    return np.array([float(len(x))])


@r_function(":")
def _range(start: Value, stop: Value) -> Vector:
    bounds = np.concatenate([to_numbers(start, "The start"), to_numbers(stop, "The end")])
    if len(bounds) != 2:
        raise RStyleError("Inside a function, : makes a range of numbers. To multiply, use *.")
    return sequence(*bounds)


@r_function("seq")
def _seq(
    from_: float | None = None,
    to: float | None = None,
    by: float | None = None,
    length_out: int | None = None,
) -> Vector:
    return sequence(from_, to, by, length_out)


@r_function("seq_along")
def _seq_along(x: Value) -> Vector:
    return np.arange(1.0, len(x) + 1)


@r_function("rep")
def _rep(
    x: Value, times: Vector | None = None, length_out: int | None = None, each: int = 1
) -> Value:
    return x[repeated_positions(len(x), times, length_out, each)]


@r_function("rev")
def _rev(x: Value) -> Value:
    return x[::-1]


@r_function("diff")
def _diff(x: Vector) -> Vector:
    return np.diff(x)


@r_function("cumsum")
def _cumsum(x: Vector) -> Vector:
    return np.cumsum(x)


@r_function("rank")
def _rank(x: Vector) -> Vector:
    ranks = np.array(pd.Series(x).rank(), np.float64)
    # Missing values rank last, in their order.
    ranks[np.isnan(x)] = np.arange(np.count_nonzero(~np.isnan(x)), len(x)) + 1
    return ranks


@r_function("$", "[[", takes_tables=True)
def _field(x: Any, name: Value) -> Value:
    if len(name) != 1:
        raise RStyleError("[[ ]] takes a single name or position.")
    return _part(x, None, name) if isinstance(x, Table) else _part(x, name)


@r_function("[", takes_tables=True)
def _part(x: Any, *indices: Value | None) -> Value:
    if isinstance(x, Table) and len(indices) == 1:
        indices = (None, *indices)
    if len(indices) != (2 if isinstance(x, Table | NumberMatrix) else 1):
        raise RStyleError("A vector takes one index, and a matrix or a frame two.")
    value: Value = x if len(indices) == 1 else _columns(x, indices[1])
    if indices[0] is None:
        return value
    if isinstance(indices[0], Factor):
        return _by_code(value, indices[0])
    return value[resolve_positions(indices[0], len(value), getattr(x, "index", None), "The index")]


def _by_code(value: Value, index: Factor) -> Vector:
    """As in R, a factor indexes by its codes, never by its labels."""
    numbers = to_numbers(value, "What a factor indexes")
    if index.codes.max(initial=-1) >= len(numbers):
        raise RStyleError(f"The index has {len(index.levels)} levels for {len(numbers)} values.")
    return np.append(numbers, np.nan).take(index.codes)


def _columns(x: Table | NumberMatrix, chosen: Value | None) -> Value:
    names = x.names if isinstance(x, Table) else x.column_labels()
    if isinstance(chosen, Text) and (unknown := set(chosen.levels) - set(names)):
        name = unknown.pop()
        raise RStyleError(f"There is no column {name!r}.{did_you_mean(name, names)}")
    positions: Indices = np.arange(len(names))
    if chosen is not None:
        positions = resolve_positions(chosen, len(names), pd.Index(names), "The index")
    if isinstance(x, NumberMatrix):
        kept = x.names and tuple(names[j] for j in positions)
        matrix = replace(x, values=x.values[:, positions], names=kept)
        return matrix.values[:, 0] if len(positions) == 1 else matrix
    columns = [(names[j], x.column(names[j])) for j in positions]
    if len(columns) == 1:
        return to_value(columns[0][1], columns[0][0])
    return numeric_matrix(columns, "The frame")
