"""Finds and loads the data sets that ship with the package."""

import gzip
import json
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any, overload

import numpy as np
import pandas as pd

from rstyle.display.blocks import Block, Heading, Text
from rstyle.display.options import settings
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError, did_you_mean, listing

# Where two packages have a set of one name, the earlier one's is the default.
PACKAGES = ("datasets", "MASS", "ISLR2", "carData", "boot")
_FILES = resources.files("rstyle.datasets") / "files"
_SUFFIX = ".json.gz"


@dataclass(frozen=True, repr=False)
class Catalogue(Printable):
    """The names of the data sets, by package."""

    names: dict[str, tuple[str, ...]]

    def blocks(self) -> Iterator[Block]:
        for position, (package, names) in enumerate(self.names.items()):
            yield Heading("\n" * (position > 0) + f"Data sets in package {package!r}:")
            yield Text(textwrap.fill(", ".join(names), settings().width))


@overload
def data(name: str, package: str | None = None) -> pd.DataFrame: ...
@overload
def data(name: None = None, package: str | None = None) -> Catalogue: ...
def data(name: str | None = None, package: str | None = None) -> pd.DataFrame | Catalogue:
    """One of R's data sets, with its factor levels and row names, like R's `data`.

    Parameters
    ----------
    name : str, optional
        Without it, the result lists the sets.
    package : {"datasets", "MASS", "ISLR2", "carData", "boot"}, optional
        By default, the first of these that has the set.

    Examples
    --------
    >>> data("Boston").shape, data("Boston", package="ISLR2").shape
    ((506, 14), (506, 13))
    """
    if package is not None and str(package) not in PACKAGES:
        raise RStyleError(f"package must be one of {listing(PACKAGES)}, not {package!r}.")
    packages = PACKAGES if package is None else (package,)
    if name is None:
        return Catalogue({own: _names_in(own) for own in packages})
    if not isinstance(name, str):
        raise RStyleError('Give the name of a data set in quotes, as in data("cars").')
    for own in packages:
        if name in _names_in(own):
            frame = _stored_frame(own, name)
            return frame.copy().set_axis(frame.index.copy(deep=True))
    raise RStyleError(_advice(name, package))


def _advice(name: str, package: str | None) -> str:
    if holders := [own for own in PACKAGES if name in _names_in(own)]:
        return f"The data set {name!r} is in the package {holders[0]!r}, not in {package!r}."
    known = [known for own in PACKAGES for known in _names_in(own)]
    return (
        f"There is no data set {name!r}.{did_you_mean(name, known)} data() lists them all. "
        'To use another, save() it in R and read the file with load("file.rda").'
    )


@cache
def _names_in(package: str) -> tuple[str, ...]:
    names = (file.name.removesuffix(_SUFFIX) for file in (_FILES / package).iterdir())
    return tuple(sorted(names, key=str.lower))


@cache
def _stored_frame(package: str, name: str) -> pd.DataFrame:
    return frame_from_json(gzip.decompress((_FILES / package / (name + _SUFFIX)).read_bytes()))


def frame_from_json(content: bytes) -> pd.DataFrame:
    stored = json.loads(content)
    columns = {column["name"]: _column(column) for column in stored["columns"]}
    return pd.DataFrame(columns, index=stored["rows"])


def _column(column: dict[str, Any]) -> Any:
    values, kind = column["values"], column["kind"]
    if kind in ("factor", "ordered"):
        codes = [-1 if code is None else code - 1 for code in values]
        return pd.Categorical.from_codes(codes, column["levels"], kind == "ordered")
    if kind == "double" or (kind == "integer" and None in values):
        return np.array(values, dtype=float)
    return values
