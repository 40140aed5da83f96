"""Gives each column of a text table its type, as R's `type.convert` does."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from rstyle.arrays import AnySeries, Indices, Mask
from rstyle.base.conversion import label_of
from rstyle.base.factors import factor
from rstyle.base.numeric_text import spoiling_cells
from rstyle.errors import RStyleError, listing, warn

CLASSES = ("numeric", "integer", "logical", "character", "factor", "Date", "POSIXct", "NULL")
_TRUTH = {
    **dict.fromkeys(("T", "TRUE", "True", "true"), True),
    **dict.fromkeys(("F", "FALSE", "False", "false"), False),
}
_SWAP_MARKS = str.maketrans(",.", ".,")
_COMMA_NUMBER = re.compile(r"[-+]?[0-9]*(,[0-9]+)?([eE][-+]?[0-9]+)?")
_COMMA_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_POINT_THOUSANDS = re.compile(r"(?<![\w.])[1-9][0-9]{0,2}\.[0-9]{3}(?![\w.])")
_DECIMAL_POINT = re.compile(rf"(?!{_POINT_THOUSANDS.pattern})(?<![\w.])[0-9]*\.[0-9]+(?![0-9.])")


@dataclass(frozen=True, eq=False)
class Cells:
    """A column that pandas did not read as numbers, as positions among its distinct texts."""

    codes: Indices
    # None stands for a missing value.
    texts: list[str | None]
    is_blank: Mask

    @classmethod
    def of(cls, column: AnySeries, na_strings: Collection[str], strip: bool) -> Self:
        codes, distinct = pd.factorize(column)
        labels = map(label_of, distinct.tolist())
        texts = list(map(str.strip, labels) if strip else labels)
        is_blank = np.array([*(not text for text in texts), False])[codes]
        return cls(
            codes, [*(None if text in na_strings else text for text in texts), None], is_blank
        )

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Mask) -> Self:
        return type(self)(self.codes[rows], self.texts, self.is_blank[rows])

    def as_text(self) -> Any:
        return np.array(self.texts, dtype=object)[self.codes]

    def as_logical(self) -> Any | None:
        if not all(text in _TRUTH for text in self.texts if text):
            return None
        truth = pd.array([_TRUTH.get(text or "") for text in self.texts], "boolean")[self.codes]
        return truth if truth.isna().any() else truth.to_numpy(bool)

    def as_numbers(self, decimal_marks: str) -> np.ndarray | None:
        readings = map(self._read_with, decimal_marks)
        return next((numbers for numbers in readings if numbers is not None), None)

    def _read_with(self, mark: str) -> np.ndarray | None:
        is_filled = np.array([bool(text) and text != "NaN" for text in self.texts])
        filled = np.array(self.texts, dtype=object)[is_filled]
        if mark == "," and len(filled):
            filled = np.array("\0".join(filled).translate(_SWAP_MARKS).split("\0"), dtype=object)
        try:
            numbers = np.asarray(pd.to_numeric(filled))
        except ValueError:
            return None
        is_whole = numbers.dtype.kind == "i" and is_filled[self.codes].all()
        distinct = (
            np.zeros(len(self.texts), numbers.dtype)
            if is_whole
            else np.full(len(self.texts), np.nan)
        )
        distinct[is_filled] = numbers
        return distinct[self.codes]


Column = np.ndarray | Cells


def evident_decimal_mark(dec: str | None, separator: str, text: str) -> str | None:
    """The mark where it is known before the cells are read, which lets pandas read them quickly."""
    if dec is not None and str(dec) not in (".", ","):
        raise RStyleError(f'dec must be "." or ",", not {dec!r}.')
    return dec or ("," if separator == ";" and not re.search(r"\.[0-9]", text) else None)


def find_decimal_marks(columns: list[Column], separator: str, text: str) -> str:
    """The marks that the file's numbers use. One that may as well group thousands is refused."""
    commas = [
        cell
        for own in columns
        if isinstance(own, Cells) and all(_COMMA_NUMBER.fullmatch(t) for t in own.texts if t)
        for cell in own.texts
        if cell and "," in cell
    ]
    # Semicolons are the separator where the comma is the decimal mark.
    is_continental = separator == ";"
    has_points = (is_continental or bool(commas)) and "." in text
    has_decimal_points = has_points and _DECIMAL_POINT.search(text)
    if has_points and not has_decimal_points and (grouped := _POINT_THOUSANDS.search(text)):
        raise RStyleError(
            f"The point in {grouped[0]!r} may mark decimals or thousands. For decimals, pass "
            'dec=".". Otherwise, save the file without thousands separators.'
        )
    is_open = has_decimal_points or not is_continental
    if commas and is_open and all(map(_COMMA_THOUSANDS.fullmatch, commas)):
        raise RStyleError(
            f"The comma in {commas[0]!r} may mark decimals or thousands. For decimals, pass "
            'dec=",". Otherwise, save the file without thousands separators.'
        )
    return ",." if commas else "."


def converted(
    column: Column, name: str, decimal_marks: str, as_factor: bool, kind: str | None
) -> Any:
    """As the `kind` among `CLASSES`. With none: as truth, or else numbers, or else text."""
    if not isinstance(column, Cells):
        return column
    if kind is not None:
        return _converted_to(kind, column, name, decimal_marks)
    if any(column.texts) and (truth := column.as_logical()) is not None:
        return truth
    if (numbers := column.as_numbers(decimal_marks)) is not None:
        return numbers
    if spoilers := spoiling_cells(
        [text for text in dict.fromkeys(column.texts) if text], len(column)
    ):
        # It stays text even where factors were asked for, so that a model refuses it.
        warn(
            f"{name} looks like numbers, but is read as text because of {listing(spoilers, 4)}. "
            "Pass na_strings= for marks of missing values, dec= for the decimal mark, or "
            f'colClasses={{"{name}": "character"}} if it is text.'
        )
        return column.as_text()
    return factor(column.as_text()) if as_factor else column.as_text()


def _converted_to(kind: str, column: Cells, name: str, decimal_marks: str) -> Any:
    if kind in ("character", "factor"):
        return factor(column.as_text()) if kind == "factor" else column.as_text()
    values = _strictly(kind, column, decimal_marks)
    if values is None:
        singles = (
            Cells(np.zeros(1, np.intp), [text], np.zeros(1, bool)) for text in column.texts if text
        )
        stray = next(
            (own for own in singles if _strictly(kind, own, decimal_marks) is None), column
        )
        raise RStyleError(
            f"colClasses says that {name} is {kind}, but it holds {stray.texts[0]!r}."
        )
    return values


def _strictly(kind: str, column: Cells, decimal_marks: str) -> Any | None:
    if kind == "logical":
        return column.as_logical()
    if kind in ("Date", "POSIXct"):
        try:
            times = pd.to_datetime(np.array(column.texts, dtype=object), format="ISO8601")
        except ValueError:
            return None
        return (times.normalize() if kind == "Date" else times).array[column.codes]
    numbers = column.as_numbers(decimal_marks)
    if numbers is None or (kind == "integer" and (np.modf(numbers)[0] ** 2 > 0).any()):
        return None
    return numbers if kind == "integer" else numbers.astype(float)
