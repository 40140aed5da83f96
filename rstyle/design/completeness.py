"""Finds the rows and the variables that have missing or infinite values."""

import math
from collections.abc import Mapping

import numpy as np

from rstyle.arrays import Indices, Mask
from rstyle.base.values import Coded, Logical, NumberMatrix, Value, is_missing
from rstyle.design.subsetting import block_of
from rstyle.solvers.parallel import in_threads

_FEW_CELLS, _BLOCK_LENGTH = 2**21, 2**16
_LONGEST_UNTHREADED_PRODUCT = 10_000


def unclean_variables(values: Mapping[str, Value], n_rows: int) -> dict[str, Value]:
    """Those that may have a missing or an infinite value."""
    if n_rows * len(values) <= _FEW_CELLS:
        return {text: value for text, value in values.items() if not _is_clean(value)}

    # By blocks of rows, since the columns may be those of one array that is stored by row.
    def in_block(start: int) -> list[str]:
        block = block_of(values, values, slice(start, start + _BLOCK_LENGTH))
        return [text for text, value in block.items() if not _is_clean(value)]

    found = set[str]().union(*in_threads(in_block, range(0, n_rows, _BLOCK_LENGTH)))
    return {text: value for text, value in values.items() if text in found}


def _is_clean(value: Value) -> bool:
    """A minimum or a sum finds a clean column at a fraction of the cost of a mask."""
    if isinstance(value, Coded):
        return bool(value.codes.min(initial=0) >= 0)
    cells = _cells(value)
    is_short = cells.ndim == 1 and len(cells) <= _LONGEST_UNTHREADED_PRODUCT
    return math.isfinite(cells.dot(cells) if is_short else cells.sum())


def complete_rows(
    unclean: Mapping[str, Value], selected: Indices | None = None, is_decided: Mask | None = None
) -> Mask | None:
    """Which of the selected rows are complete, unless all are."""
    complete = is_decided
    for value in unclean.values():
        is_present = ~_among(is_missing(value), selected)
        complete = is_present if complete is None else complete & is_present
    return None if complete is None or complete.all() else complete


def with_missing(unclean: Mapping[str, Value], rows: Indices | None) -> list[str]:
    return [text for text, value in unclean.items() if _among(is_missing(value), rows).any()]


def with_infinite(unclean: Mapping[str, Value], rows: Indices | None) -> tuple[str, ...]:
    return tuple(
        text
        for text, value in unclean.items()
        if not isinstance(value, Coded) and _among(np.isinf(_cells(value)), rows).any()
    )


def _cells(value: np.ndarray | Logical | NumberMatrix) -> np.ndarray:
    return value if isinstance(value, np.ndarray) else value.values


def _among(holds: Mask, rows: Indices | None) -> Mask:
    return holds if rows is None else holds[rows]
