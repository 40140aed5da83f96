"""R's ways of making vectors and matrices."""

import math
from collections.abc import Mapping, Sequence, Sized
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, number, whole_number
from rstyle.base.conversion import to_numbers
from rstyle.base.indexes import numbered_rows
from rstyle.base.names import either
from rstyle.base.sequences import MAX_LENGTH, repeated_positions, sequence
from rstyle.base.vectors import to_array, to_labels
from rstyle.errors import RStyleError, warn


def seq(
    from_: Any = None,
    to: float | None = None,
    by: float | None = None,
    length_out: float | None = None,
    along_with: Sized | None = None,
    *,
    length: float | None = None,
) -> np.ndarray:
    """A sequence that includes its end, like R's `seq`.

    It holds floats, as R's arithmetic does, so that `10 ** seq(-3, 20)` cannot overflow.

    Parameters
    ----------
    from_, to : float
        The ends. A single number counts up to it from 1, and a single vector along it.
    by : float
        The step.
    length_out, length : int
        The number of values.
    along_with : vector
        Gives the number of values by its length.

    Examples
    --------
    >>> seq(0, 1, by=0.25)
    array([0.  , 0.25, 0.5 , 0.75, 1.  ])
    >>> seq(1, 9, 4)
    array([1., 5., 9.])
    """
    length_out = either(length_out=length_out, length=length)
    if isinstance(from_, Sized) and not isinstance(from_, str) and to is by is length_out is None:
        from_, along_with = None, from_
    if along_with is not None:
        length_out = len(to_array(along_with, "along_with"))
    count = (
        None if length_out is None else math.ceil(number("length_out", length_out, 0, MAX_LENGTH))
    )
    start, stop, step = (
        None if given is None else number(name, given)
        for name, given in (("from_", from_), ("to", to), ("by", by))
    )
    return sequence(start, stop, step, count)


def rep(
    x: Any,
    times: Any = None,
    length_out: int | None = None,
    each: int = 1,
    *,
    length: int | None = None,
) -> Any:
    """Repeat values, like R's `rep`. A factor stays a factor.

    Parameters
    ----------
    x : vector
    times : int or vector
        How often to repeat the whole, or each of its values.
    length_out, length : int
        The length of the result, in place of `times`.
    each : int
        How often to repeat every value first.

    Examples
    --------
    >>> rep([1, 2], each=2)
    array([1, 1, 2, 2])
    """
    values = to_array(x, "x")
    counts = None if times is None else to_numbers(times, "times")
    # As in R, a fraction such as n / 2 is cut off.
    length_out = either(length_out=length_out, length=length)
    size = None if length_out is None else int(number("length_out", length_out, 0, MAX_LENGTH))
    repeats = int(number("each", each, 0, MAX_LENGTH))
    repeated = values[repeated_positions(len(values), counts, size, repeats)]
    return repeated if isinstance(repeated, pd.Categorical) else np.asarray(repeated)


@checks_switches
def matrix(
    data: Any = np.nan,
    nrow: int | None = None,
    ncol: int | None = None,
    byrow: bool = False,
    dimnames: Sequence[Any] | Mapping[str, Any] | None = None,
) -> Any:
    """Fill a matrix column by column, like R's `matrix`.

    Parameters
    ----------
    data : vector
        The values, recycled to fill the matrix. Whole numbers are stored as floats.
    nrow, ncol : int, optional
        One follows from the other. With neither, the matrix has one column.
    byrow : bool
        Whether to fill row by row.
    dimnames : pair or dict, optional
        The names of the rows and of the columns, either of which may be None.

    Returns
    -------
    ndarray, or with `dimnames` a DataFrame

    Examples
    --------
    >>> matrix([1, 2, 3, 4], nrow=2)
    array([[1., 3.],
           [2., 4.]])
    """
    values = np.asarray(to_array(data, "data"))
    # In `matrix(0, n, p)`, integers would cut off the fractions that are stored later.
    values = values.astype(float) if values.dtype.kind in "iu" else values
    shape = _matrix_shape(len(values), nrow, ncol)
    size = math.prod(shape)
    if len(values) > 1 and size % len(values) + (size < len(values)):
        warn(f"{len(values)} values do not fill a {shape[0]} by {shape[1]} matrix evenly.")
    filled = (
        np.tile(values, -(-size // len(values)))[:size] if len(values) else np.full(size, np.nan)
    )
    filled = filled.reshape(shape, order="C" if byrow else "F")
    return filled if dimnames is None else _with_dimnames(filled, dimnames)


def _matrix_shape(count: int, nrow: int | None, ncol: int | None) -> tuple[int, int]:
    rows = None if nrow is None else whole_number("nrow", nrow)
    columns = None if ncol is None else whole_number("ncol", ncol)
    if rows is None:
        rows = math.ceil(count / (columns or 1))
    if columns is None:
        columns = 1 if nrow is None else math.ceil(count / (rows or 1))
    if rows * columns > MAX_LENGTH:
        raise RStyleError(f"A matrix may have {MAX_LENGTH:,} cells, not {rows * columns:,}.")
    return rows, columns


def _with_dimnames(values: np.ndarray, dimnames: Sequence[Any] | Mapping[str, Any]) -> pd.DataFrame:
    if isinstance(dimnames, str) or not isinstance(dimnames, Sized) or len(dimnames) != 2:
        raise RStyleError("dimnames must be a pair: the names of the rows and of the columns.")
    titled = (
        dimnames.items() if isinstance(dimnames, Mapping) else [(None, own) for own in dimnames]
    )
    axes = []
    for (title, given), size in zip(titled, values.shape, strict=True):
        names = to_labels(given, "dimnames")
        if names is not None and len(names) != size:
            raise RStyleError(f"dimnames has {len(names)} names for {size} rows or columns.")
        axes.append(pd.Index(numbered_rows(size) if names is None else names, name=title))
    return pd.DataFrame(values, axes[0], axes[1])
