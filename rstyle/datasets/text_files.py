"""R's readers for tables in text files."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, number, one_of, whole_number
from rstyle.base.frames import with_row_names
from rstyle.base.indexes import numbered_rows
from rstyle.base.names import syntactic_names
from rstyle.base.vectors import to_labels
from rstyle.datasets.columns import (
    CLASSES,
    Cells,
    Column,
    converted,
    evident_decimal_mark,
    find_decimal_marks,
)
from rstyle.datasets.dialects import WHITESPACE, find_dialect
from rstyle.datasets.doubts import doubt_header, doubt_last_row
from rstyle.datasets.layout import Layout, blank_first_lines, find_layout
from rstyle.datasets.sources import Source, read_text
from rstyle.errors import RStyleError, did_you_mean

type Classes = str | Sequence[str | None] | Mapping[str, str] | None


@checks_switches
def read_csv(
    file: Source | None = None,
    header: bool = True,
    sep: str | None = None,
    quote: str = '"',
    dec: str | None = None,
    fill: bool = True,
    comment_char: str = "",
    **options: Any,
) -> pd.DataFrame:
    """Read a table of comma-separated values, like R's `read.csv`.

    Unless `sep` and `dec` are given, semicolons, tabs and decimal commas are recognized.
    The arguments are those of `read_table`.

    Examples
    --------
    >>> read_csv(text="net pay;group\\n1,5;a\\nNA;b")
       net.pay group
    1      1.5     a
    2      NaN     b
    """
    return read_table(
        file, header, _Usually(",") if sep is None else sep, quote, dec,
        fill=fill, comment_char=comment_char, **options,
    )  # fmt: skip


class _Usually(str):
    """A separator that holds unless the file plainly has another."""


@checks_switches
def read_table(
    file: Source | None = None,
    header: bool | None = None,
    sep: str = _Usually(WHITESPACE),
    quote: str = "\"'",
    dec: str | None = None,
    *,
    row_names: Any = True,
    col_names: Sequence[str] | None = None,
    as_is: bool | None = None,
    na_strings: Any = "NA",
    colClasses: Classes = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool = False,
    strip_white: bool = True,
    comment_char: str = "#",
    stringsAsFactors: bool = False,
    fileEncoding: str | None = None,
    encoding: str = "UTF-8",
    text: str | None = None,
) -> pd.DataFrame:
    """Read a table whose cells are separated by blanks, like R's `read.table`.

    Parameters
    ----------
    file : path, URL or open file
    header : bool, optional
        Whether the first row holds the names. By default, it does if it is one cell short.
    sep, dec : str, optional
        What separates cells ("" for any run of blanks), and the decimal mark. By default, both
        are found from the file, and a file that allows two readings is refused.
    quote, comment_char : str
        The quotation marks, and what starts a comment. "" means that there is none.
    row_names : str, int, vector or None
        The column that holds the row names, or the names themselves. By default, they are the
        first column if the header is one cell short. None numbers the rows in any case.
    col_names : list of str, optional
    na_strings : str or list of str
        What marks a missing value. An empty cell does too, except in a column of text.
    colClasses : str, list or dict, optional
        For all columns, for each, or by name: "numeric", "integer", "logical", "character",
        "factor", "Date", "POSIXct", or "NULL" to leave the column out.
    nrows, skip : int
        The most rows to read, and the number of lines to pass over first.
    check_names : bool
        Whether to make the names valid and unique, as `net pay` becomes `net.pay`.
    fill : bool
        Whether a row may lack its last cells.
    strip_white : bool
        Whether to remove the blanks that end a cell of text.
    stringsAsFactors, as_is : bool
        Whether text becomes factors, or stays as it is.
    fileEncoding, encoding : str
        Either names the file's encoding.
    text : str, optional
        The table itself, in place of `file`.

    Examples
    --------
    >>> read_table(text="x y\\nfirst 1 TRUE\\nsecond 2 F")
            x      y
    first   1   True
    second  2  False
    """
    if (file is None) == (text is None):
        raise RStyleError("Give either a file, or the table itself as text=.")
    if fileEncoding is not None and str(fileEncoding):  # R's default is "".
        encoding = fileEncoding
    content = blank_first_lines(read_text(file, text, encoding), whole_number("skip", skip))
    most_rows = None if number("nrows", nrows) < 0 else whole_number("nrows", nrows)
    given_sep = None if isinstance(sep, _Usually) else sep
    dialect = find_dialect(content, given_sep, str(sep), quote, comment_char)
    layout = find_layout(content, dialect, None if header is None else bool(header), most_rows)

    written = layout.names(to_labels(col_names, "col_names"))
    names = syntactic_names(written) if check_names else written
    classes = _classes(colClasses, names)
    marks = evident_decimal_mark(dec, dialect.separator, content)
    columns = _read_columns(layout, classes, na_strings, marks or ".", strip_white, fill)
    untyped = [own for at, own in columns.items() if classes[at] is None]
    marks = marks or find_decimal_marks(untyped, dialect.separator, content)
    as_factors = stringsAsFactors if as_is is None else not as_is
    typed = {
        at: converted(own, names[at], marks, as_factors, classes[at]) for at, own in columns.items()
    }
    doubt_header(typed, written)
    doubt_last_row(typed, layout.last_line())

    frame = pd.DataFrame(typed)
    frame.index, frame.columns = numbered_rows(len(frame)), pd.Index([names[at] for at in typed])
    if row_names is True:
        row_names = 1 if layout.has_row_names and 0 in typed else None
    return frame if row_names is None else with_row_names(frame, row_names)


def _classes(given: Classes, names: list[str]) -> list[str | None]:
    listed: Sequence[Any]
    if isinstance(given, Mapping):
        for name in given:
            if name not in names:
                hint = did_you_mean(str(name), names)
                raise RStyleError(f"colClasses names {name!r}, which is not a column.{hint}")
        listed = [given.get(name) for name in names]
    elif isinstance(given, Iterable) and not isinstance(given, str):
        listed = list(given) or [None]
    else:
        listed = [given]
    if len(listed) > len(names):
        raise RStyleError(f"colClasses has {len(listed)} classes for {len(names)} columns.")
    checked = [None if pd.isna(own) else one_of("colClasses", own, CLASSES) for own in listed]
    return [checked[at % len(checked)] for at in range(len(names))]


def _read_columns(
    layout: Layout,
    classes: list[str | None],
    na_strings: Any,
    decimal_mark: str,
    strip: bool,
    fill: bool,
) -> dict[int, Column]:
    """The columns by position, without blank rows and without blank columns that have no name."""
    missing = {mark.strip() for mark in to_labels(na_strings, "na_strings") or ()}
    parsed = layout.parse(
        dtype={at: object for at, kind in enumerate(classes) if kind is not None},
        na_values=list(missing - {""}),
        keep_default_na=False,
        decimal=decimal_mark,
    )
    columns: list[Column] = [
        own.to_numpy() if own.dtype.kind in "fib" else Cells.of(own, missing, strip)
        for _, own in parsed.items()
    ]
    blanks = [
        own.is_blank if isinstance(own, Cells) else np.zeros(len(own), bool) for own in columns
    ]
    if not fill and blanks[-1].any():
        layout.refuse_uneven_rows(layout.width, layout.width)
    is_used = ~np.logical_and.reduce(blanks)
    names = layout.names()
    return {
        at: own if is_used.all() else own[is_used]
        for at, own in enumerate(columns)
        if classes[at] != "NULL" and (names[at] or not blanks[at].all())
    }
