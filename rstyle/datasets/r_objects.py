"""R's objects, as `rdata` parses them, in the types that the rest of the package returns.

rdata's own converter turns dates into plain numbers, and drops list items that share a name.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from rdata.conversion import convert_char
from rdata.parser import RObject, RObjectType, parse_data

from rstyle.base.conversion import SECONDS_PER_DAY
from rstyle.base.cross_table import MISSING_LEVEL, CrossTable
from rstyle.base.frames import data_frame
from rstyle.base.indexes import numbered_rows

_NUMBER_TYPES = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL, RObjectType.CPLX)
_SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": SECONDS_PER_DAY}
_SECONDS_IN["weeks"] = 7 * SECONDS_PER_DAY


def parse_and_convert(content: bytes) -> tuple[bool, Any]:
    """Whether the content is a workspace, and its objects or its one object."""
    with warnings.catch_warnings(action="ignore"):  # rdata warns where it has no file name.
        parsed = parse_data(content)
    converter = _Converter(parsed.extra.encoding or "utf-8")
    return parsed.object.info.type is RObjectType.LIST, converter.convert(parsed.object)


@dataclass(frozen=True)
class _Converter:
    encoding: str

    def convert(self, node: RObject) -> Any:
        values, attributes = self._parts(node)
        if values is None or isinstance(values, dict):
            return values
        if "data.frame" in attributes.get("class", ()):
            return self._frame(node, attributes)
        if isinstance(values, list):
            return _list(list(map(self.convert, values)), attributes.get("names"))
        return _labelled(_typed(values, attributes), attributes)

    def _parts(self, node: RObject) -> tuple[Any, dict[str, Any]]:
        """The bare values, and the attributes."""
        node = node.referenced_object or node
        values: Any = None
        if node.info.type is RObjectType.LIST:
            return dict(self._pairs(node)), {}
        if node.info.type is RObjectType.VEC:
            values = list(node.value)
        elif node.info.type is RObjectType.STR:
            values = np.array([self._text(own) for own in node.value], dtype=object)
        elif node.info.type in _NUMBER_TYPES:
            values = _numbers(node.value)
        has_attributes = values is not None and node.attributes is not None
        return values, dict(self._pairs(node.attributes)) if has_attributes else {}

    def _pairs(self, node: RObject | None) -> Iterator[tuple[str, Any]]:
        while node is not None and node.info.type is RObjectType.LIST:
            tag = node.tag and (node.tag.referenced_object or node.tag)
            yield self._text(tag.value) or "" if tag else "", self.convert(node.value[0])
            node = node.value[1]

    def _text(self, node: RObject) -> str | None:
        text = convert_char(node, default_encoding=self.encoding)
        return text.decode("latin-1") if isinstance(text, bytes) else text

    def _frame(self, node: RObject, attributes: dict[str, Any]) -> pd.DataFrame:
        rows = np.asarray(attributes["row.names"])
        # R stores the row names 1..n as a missing value and n.
        is_numbered = len(rows) == 2 and pd.isna(rows[0])
        index = numbered_rows(abs(int(rows[1]))) if is_numbered else pd.Index(rows)
        parts = []
        for name, column in zip(attributes.get("names", ()), node.value, strict=True):
            values = self.convert(column)
            if isinstance(values, list | dict):
                values = pd.Series(list(values.values()) if isinstance(values, dict) else values)
            parts.append({name: values})
        frame = data_frame(*parts, check_names=False)
        return frame.set_axis(index) if parts else pd.DataFrame(index=index)


def _numbers(stored: np.ndarray) -> Any:
    if not np.ma.is_masked(stored):
        return np.array(stored, dtype=np.int64 if stored.dtype.kind == "i" else None)
    plain, is_missing = np.ma.getdata(stored), np.ma.getmaskarray(stored)
    if stored.dtype.kind == "b":
        return pd.arrays.BooleanArray(plain, is_missing)
    return np.where(is_missing, np.nan, plain)


def _typed(values: Any, attributes: dict[str, Any]) -> Any:
    classes = set(attributes.get("class", ()))
    if "factor" in classes:
        levels = [MISSING_LEVEL if own is None else own for own in attributes["levels"]]
        codes = np.nan_to_num(values).astype(np.intp) - 1
        return pd.Categorical.from_codes(codes, pd.Index(levels), "ordered" in classes)
    if "integer64" in classes:
        whole = values.view(np.int64)
        return _numbers(np.ma.masked_equal(whole, np.iinfo(np.int64).min))
    if values.dtype.kind == "f":
        # R's NA is a signalling NaN, of which numpy would warn in any arithmetic.
        values = np.where(np.isnan(values), np.nan, values)
    if "Date" in classes:
        return (np.floor(values) * SECONDS_PER_DAY).astype("M8[s]")
    if "difftime" in classes:
        return np.rint(values * _SECONDS_IN[attributes["units"][0]] * 1e6).astype("m8[us]")
    if "POSIXct" in classes:
        zone = next(iter(attributes.get("tzone", ())), "") or "UTC"
        instants = pd.DatetimeIndex(np.rint(values * 1e6).astype("M8[us]"), tz="UTC")
        return instants.tz_convert(zone).array
    return values


def _labelled(values: Any, attributes: dict[str, Any]) -> Any:
    if "dim" not in attributes:
        names = attributes.get("names")
        return values if names is None else pd.Series(values, names)
    array = np.asarray(values).reshape(attributes["dim"], order="F")
    dimnames = attributes.get("dimnames")
    if dimnames is None:
        return array
    titles = list(dimnames) if isinstance(dimnames, dict) else [""] * array.ndim
    levels = dimnames.values() if isinstance(dimnames, dict) else dimnames
    axes = [
        numbered_rows(size) if own is None else pd.Index(own)
        for own, size in zip(levels, array.shape, strict=True)
    ]
    if "table" in attributes.get("class", ()):
        return CrossTable(array, tuple(tuple(map(str, own)) for own in axes), tuple(titles))
    if array.ndim == 2:
        return pd.DataFrame(array, axes[0], axes[1])
    return pd.Series(array, axes[0]) if array.ndim == 1 else array


def _list(items: list[Any], names: np.ndarray | None) -> Any:
    """A dict, where every item can be told apart by its name."""
    if names is None or len(set(names)) < len(items):
        return items
    return dict(zip(names.tolist(), items, strict=True))
