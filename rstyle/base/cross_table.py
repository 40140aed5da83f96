"""What `table` returns: an array with named levels, which prints, indexes and computes as R's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.lib.mixins import NDArrayOperatorsMixin

from rstyle.arrays import Indices
from rstyle.base.indexes import numbered_rows
from rstyle.base.labelled import LabelledResult
from rstyle.base.positions import resolve_positions
from rstyle.display.blocks import BLANK_LINE, Block, Heading, NamedValues, Table, Text
from rstyle.display.console import text_width
from rstyle.display.numbers import format_numbers, round_to
from rstyle.errors import RStyleError, quiet_arithmetic

MISSING_LEVEL = "<NA>"


@dataclass(frozen=True, repr=False, eq=False)
class CrossTable(LabelledResult, NDArrayOperatorsMixin):
    """Counts, or what was computed from them, for every combination of levels.

    An index is a level or, as in R, a position from 1: `t["Yes", "No"]`, `t[1, 2]`, `t[2, :]`.
    """

    values: np.ndarray
    dimnames: tuple[tuple[str, ...], ...]
    variables: tuple[str, ...]

    # pandas' operators then leave the work to ours.
    __pandas_priority__ = 5000

    def __post_init__(self) -> None:
        self.values.setflags(write=False)

    def to_pandas(self) -> Any:
        """A frame for two variables, and otherwise a series."""
        axes = [
            pd.Index(levels, name=name or None)
            for levels, name in zip(self.dimnames, self.variables, strict=True)
        ]
        if len(axes) == 2:
            return pd.DataFrame(self.values, axes[0], axes[1], copy=True)
        index = axes[0] if len(axes) == 1 else pd.MultiIndex.from_product(axes)
        return pd.Series(self.values.flatten(), index)

    def to_frame(self) -> pd.DataFrame:
        """A row for each cell, with its value under "Freq", like R's `as.data.frame`."""
        frame = pd.DataFrame(index=numbered_rows(len(self)))
        for axis, codes in enumerate(np.indices(self.shape)):
            name = self.variables[axis] or f"Var{axis + 1}"
            column = pd.Categorical.from_codes(codes.ravel("F"), pd.Index(self.dimnames[axis]))
            frame.insert(axis, name, pd.Series(column, frame.index), allow_duplicates=True)
        frame.insert(self.values.ndim, "Freq", self.values.flatten("F"), allow_duplicates=True)
        return frame

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype=dtype)

    def __len__(self) -> int:
        return self.values.size

    def __iter__(self) -> Iterator[Any]:
        """Every cell, so that `sum(t)` is the total, as in R."""
        yield from self.values.ravel("F").tolist()

    def __bool__(self) -> bool:
        if len(self) != 1:
            raise RStyleError("A table has many truth values. Use all(t) or any(t).")
        return bool(self.values.item())

    def __getitem__(self, chosen: Any) -> Any:
        indices = chosen if isinstance(chosen, tuple) else (chosen,)
        if len(indices) == 1 < self.values.ndim:
            flat = np.ravel(indices[0], order="F")
            cells = self.values.ravel("F")[resolve_positions(flat, len(self), None, "The index")]
            return cells.item() if len(cells) == 1 else cells
        if len(indices) != self.values.ndim:
            raise RStyleError(f"This table takes {self.values.ndim} indices, not {len(indices)}.")
        positions = list(map(_positions, indices, self.dimnames, strict=True))
        values = self.values[np.ix_(*positions)]
        if values.size == 1:
            return values.item()
        kept = [axis for axis, own in enumerate(positions) if len(own) != 1]
        part = CrossTable(
            values.squeeze(),
            tuple(tuple(self.dimnames[axis][at] for at in positions[axis]) for axis in kept),
            tuple(self.variables[axis] for axis in kept),
        )
        return part.to_pandas() if len(kept) == 1 < self.values.ndim else part

    def take_rows(self, rows: Any) -> Any:
        return self[(rows, *[slice(None)] * (self.values.ndim - 1))]

    @property
    def T(self) -> CrossTable:
        return CrossTable(self.values.T, self.dimnames[::-1], self.variables[::-1])

    def sum(self, axis: int | None = None, out: None = None) -> Any:
        """The total or, as in pandas, the sums along an axis: `sum(axis=1)` is R's `rowSums`."""
        sums = self.values.sum(axis)
        if axis is None or self.values.ndim == 1:
            return sums.item()
        kept = np.delete(np.arange(self.values.ndim), axis)
        dimnames, variables = (
            tuple(own[at] for at in kept) for own in (self.dimnames, self.variables)
        )
        margin = CrossTable(sums, dimnames, variables)  # type: ignore[arg-type]
        return margin.to_pandas() if len(kept) == 1 else margin

    def round(self, decimals: int = 0, out: None = None) -> Self:
        return replace(self, values=round_to(self.values, decimals).astype(self.values.dtype))

    def __round__(self, decimals: int = 0) -> Self:
        return self.round(decimals)

    @quiet_arithmetic
    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        # Dropping `out` makes `t /= 2` a new table, and leaves this one as it is.
        if isinstance(options.get("out", [None])[0], CrossTable):
            del options["out"]
        if method != "__call__" or ufunc.signature is not None:
            return getattr(ufunc, method)(*map(np.asarray, inputs), **options)
        values = ufunc(*map(self._conformed, inputs), **options)
        return replace(self, values=values) if np.shape(values) == self.shape else values

    def _conformed(self, operand: Any) -> Any:
        """R recycles a vector down the columns, so `t / t.sum(axis=1)` divides by row."""
        array = np.asarray(operand)
        if array.ndim == 0 or array.shape == self.shape:
            return array
        if array.ndim == self.values.ndim and all(
            own in (1, size) for own, size in zip(array.shape, self.shape, strict=True)
        ):
            return array
        if array.ndim > 1 or not len(array) or len(self) % len(array):
            raise RStyleError(f"A table of shape {self.shape} does not match one of {array.shape}.")
        return np.resize(array, len(self)).reshape(self.shape, order="F")

    def blocks(self) -> Iterator[Block]:
        if not len(self):
            yield Text(f"< table of extent {' x '.join(map(str, self.shape))} >")
            return
        cells = _cells(self.values)
        if cells.ndim == 1:
            yield Heading(self.variables[0])
            yield NamedValues(self.dimnames[0], cells.tolist())
        elif cells.ndim == 2:
            yield self._sheet(cells)
        else:
            for backwards in np.ndindex(self.shape[:1:-1]):
                outer = backwards[::-1]
                named = zip(self.variables[2:], self.dimnames[2:], outer, strict=True)
                places = ", ".join(f"{name} = {levels[at]}" for name, levels, at in named)
                places = places.replace(f"= {MISSING_LEVEL}", "= NA")
                yield Heading(f", , {places}\n")
                yield self._sheet(cells[:, :, *outer])
                yield BLANK_LINE

    def _sheet(self, cells: np.ndarray) -> Table:
        corner, spanner = self.variables[:2]
        rows, headers = self.dimnames[:2]
        indent = " " * max(2, text_width(corner) - max(map(text_width, rows)))
        labels = [indent + row for row in rows]
        return Table(headers, cells.T.tolist(), labels, corner, spanner=spanner)


def _positions(index: Any, levels: Sequence[str]) -> Indices:
    if isinstance(index, slice):
        if index != slice(None):
            raise RStyleError("List a table's positions, from 1, or use .iloc for Python's slices.")
        return np.arange(len(levels))
    return resolve_positions(index, len(levels), pd.Index(levels), "The index")


def _cells(values: np.ndarray) -> np.ndarray:
    """All cells share one format and one width, and an undefined one is blank."""
    distinct, codes = np.unique(values, return_inverse=True)
    if values.dtype.kind == "f":
        written = format_numbers(distinct, missing="NaN")
        written = ["" if cell.endswith("NaN") else cell for cell in written]
    else:
        written = [str(value).upper() for value in distinct.tolist()]
        width = max(map(len, written)) if values.dtype.kind != "b" else 0
        written = [cell.rjust(width) for cell in written]
    return np.array(written, dtype=object)[codes].reshape(values.shape)
