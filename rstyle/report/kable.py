"""Any table, written for a document."""

from collections.abc import Mapping, Sequence
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, one_of, whole_number
from rstyle.arrays import AnySeries
from rstyle.display.latex import Latex
from rstyle.display.markup import Alignment, Grid
from rstyle.display.numbers import format_numbers, round_to
from rstyle.display.options import settings
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError
from rstyle.report.table import ReportTable, alignments, as_list, as_text, one_for_each

_FORMATS = ("pipe", "markdown", "simple", "html", "latex")
_NUMBER_KINDS = {"floating", "integer", "mixed-integer-float", "decimal"}


@checks_switches
def kable(
    x: Any,
    format: str = "pipe",
    digits: int | Sequence[int] | None = None,
    row_names: bool | None = None,
    col_names: Sequence[str] | None = None,
    align: str | Sequence[str] | None = None,
    caption: str | None = None,
    *,
    booktabs: bool = False,
    longtable: bool = False,
) -> ReportTable:
    """A table for a notebook or a report, like `kable` in R's knitr.

    Parameters
    ----------
    x : frame, series, matrix, dict of columns, or a result such as `anova`'s
    format : {"pipe", "markdown", "simple", "html", "latex"}
        What the console shows. A notebook and `rstyle knit` choose for themselves.
    digits : int, or one for each column
        The decimals to which numbers are rounded. The default is the `digits` option.
    row_names : bool, optional
        By default they show unless they only count the rows.
    col_names : list of str, optional
    align : str or list of str, optional
        "l", "c" or "r", once or for each column. By default numbers go right and text left.
    caption : str, optional
    booktabs, longtable : bool
        Whether the LaTeX uses the packages of these names.

    Examples
    --------
    >>> kable(confint(lm("dist ~ speed", data("cars"))), digits=1)
    |             |   2.5 % |   97.5 % |
    |:------------|--------:|---------:|
    | (Intercept) |   -31.2 |     -4.0 |
    | speed       |     3.1 |      4.8 |
    """
    frame = _as_frame(x)
    body = [column for _, column in frame.items()]
    decimals = one_for_each("digits", settings().digits if digits is None else digits, len(body))
    columns = [
        _cells(column, whole_number("digits", own, -22, 22))
        for column, own in zip(body, decimals, strict=True)
    ]
    sides = [_side(column) for column in body] if align is None else alignments(align, len(body))

    shows_labels = not _only_counts(frame.index) if row_names is None else row_names
    levels = range(frame.index.nlevels if shows_labels else 0)
    labels = [frame.index.get_level_values(level) for level in levels]
    headers = [as_text(own.name) for own in labels] + [_header(name) for name in frame.columns]
    if col_names is not None:
        headers = _renamed(headers, as_list(col_names), len(body))
    rows = list(zip(*([_text(item) for item in own] for own in labels), *columns, strict=True))
    left: Alignment = "left"
    grid = Grid(headers, rows, [left] * len(labels) + sides, as_text(caption))
    return ReportTable(grid, one_of("format", format, _FORMATS), Latex(booktabs, longtable))


def _as_frame(x: Any) -> pd.DataFrame:
    if isinstance(x, Printable):
        x = _numbers_of(x)
    if not isinstance(x, pd.DataFrame | pd.Series):
        other = nw.from_native(x, eager_only=True, allow_series=True, pass_through=True)
        if isinstance(other, nw.DataFrame | nw.Series):
            x = other.to_dict(as_series=False) if isinstance(other, nw.DataFrame) else list(other)
    try:
        frame = pd.DataFrame(_with_rows(x))
    except (TypeError, ValueError) as error:
        raise RStyleError(
            f"kable cannot read a table in this {type(x).__name__}: {error}"
        ) from None
    if frame.columns.empty:
        raise RStyleError("kable needs a table with at least one column.")
    if isinstance(x, pd.DataFrame | Mapping) or not isinstance(frame.columns, pd.RangeIndex):
        return frame
    # As in R, a bare vector is called x, and a bare matrix has no headers.
    return frame.set_axis(["x" if np.ndim(x) == 1 else ""] * frame.shape[1], axis="columns")


def _numbers_of(result: Printable) -> Any:
    """A contingency table has both methods, and keeps its layout under the first."""
    for method in ("to_pandas", "to_frame"):
        if hasattr(result, method):
            return getattr(result, method)()
    raise RStyleError(
        f"kable finds no table of numbers in a {type(result).__name__}. It shows in a report as "
        "it is, and has to_markdown, to_html and to_latex. For a fit, try kable(tidy(fit))."
    )


def _with_rows(x: Any) -> Any:
    """Single values make one row."""
    if isinstance(x, Mapping):
        return [x] if all(map(pd.api.types.is_scalar, x.values())) else dict(x)
    return [x] if np.isscalar(x) else x


def _only_counts(index: pd.Index) -> bool:
    counts = (pd.RangeIndex(first, first + len(index)) for first in (0, 1))
    return index.nlevels == 1 and index.name is None and any(map(index.equals, counts))


def _side(column: AnySeries) -> Alignment:
    return "right" if pd.api.types.infer_dtype(column) in _NUMBER_KINDS else "left"


def _cells(column: AnySeries, decimals: int) -> list[str]:
    kind = pd.api.types.infer_dtype(column)
    if kind in _NUMBER_KINDS and (kind != "integer" or decimals < 0):
        values = round_to(column.to_numpy(dtype=float, na_value=np.nan), decimals)
        return [cell.strip() for cell in format_numbers(values)]
    if kind == "datetime64":
        # pandas leaves out the times if all are midnight.
        return [_text(item) for item in column.astype(str).where(column.notna())]
    return [_text(item) for item in column]


def _text(item: Any) -> str:
    return "NA" if pd.isna(item) is True else as_text(item)


def _header(name: object) -> str:
    return " ".join(map(as_text, as_list(name)))


def _renamed(headers: list[str], names: list[Any], n_columns: int) -> list[str]:
    """The names may take in the columns of row labels, or leave them as they are."""
    if len(names) not in (n_columns, len(headers)):
        raise RStyleError(f"col_names has {len(names)} names for {n_columns} columns.")
    return [*headers[: len(headers) - len(names)], *map(as_text, names)]
