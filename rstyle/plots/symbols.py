"""R's colours, plotting characters and line types, in matplotlib's terms."""

import re
from typing import Any, NamedTuple

import numpy as np
lazy from matplotlib.colors import is_color_like, to_rgba, to_rgba_array
lazy from matplotlib.markers import MarkerStyle
lazy from matplotlib.textpath import TextPath
lazy from matplotlib.transforms import Affine2D

from rstyle.arguments import one_of, whole_number
from rstyle.arrays import Indices, Matrix, Vector
from rstyle.base.conversion import to_numbers, to_value
from rstyle.base.values import Factor, Text, Value
from rstyle.errors import RStyleError

PALETTE = ("black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "#9E9E9E")

# R has X11's colours, and matplotlib has the web's, which differ in these.
_X11 = {"green": "#00FF00", "gray": "#BEBEBE", "grey": "#BEBEBE", "maroon": "#B03060"}
_X11 |= {"purple": "#A020F0", "navyblue": "navy", "transparent": "none"}
# The brightness of the likes of "red1" to "red4".
_SHADES = {"1": 1, "2": 0.933, "3": 0.804, "4": 0.545}

# For pch 0 to 25: open, solid, and filled with `bg`. The composites, 7 to 14, get a like shape.
_MARKERS = "so^+xDvX*PPXXXs" + "so^Do." + "osD^v"
_FIRST_SOLID, _FIRST_FILLED = 15, 21

_LINE_TYPES: dict[str, Any] = {
    "blank": "none",
    "solid": "-",
    "dashed": (0, (4, 4)),
    "dotted": (0, (1, 3)),
    "dotdash": (0, (1, 3, 4, 3)),
    "longdash": (0, (7, 3)),
    "twodash": (0, (2, 2, 6, 2)),
}


class Symbol(NamedTuple):
    marker: Any
    is_solid: bool
    takes_background: bool


def codes_or_numbers(value: Value, name: str) -> Vector:
    """A factor's levels count from 1."""
    if isinstance(value, Factor):
        return value.spread(range(1, len(value.levels) + 1), np.nan)
    return to_numbers(value, name)


def colours(given: Any, name: str = "col") -> Matrix:
    """A row of red, green, blue and opacity for each name, palette number or factor value."""
    value = to_value(given, name)
    if not len(value):
        raise RStyleError(f"{name} is empty.")
    if isinstance(value, Text):
        named = [_named_colour(own, name) for own in value.levels]
        return np.array([*named, (0.0,) * 4])[value.codes]
    numbers = codes_or_numbers(value, name)
    if (numbers < 0).any() or np.isinf(numbers).any():
        raise RStyleError(f"{name} must hold names of colours, or numbers that are not negative.")
    places = np.where(numbers >= 1, (np.nan_to_num(numbers) - 1) % len(PALETTE), -1)
    return to_rgba_array([*PALETTE, "none"])[places.astype(np.intp)]


def _named_colour(text: str, name: str) -> tuple[float, ...]:
    word = text.lower().replace(" ", "")
    if word.isdecimal():
        return tuple(colours(int(word), name)[0])
    if grey := re.fullmatch(r"gr[ae]y(100|\d\d?)", word):
        return to_rgba(str(int(grey[1]) / 100))
    base, shade = (word[:-1], word[-1]) if re.fullmatch(r"[a-z]{3,}[1-4]", word) else (word, "")
    known = next(filter(is_color_like, [_X11.get(base, base), text]), None)
    if known is None:
        raise RStyleError(
            f"{name} has {text!r}, which is not a colour. To colour by group, give factor(groups)."
        )
    *light, opacity = to_rgba(known)
    scale = _SHADES[shade] / (max(light) or 1) if shade else 1
    return (*(min(1, own * scale) for own in light), opacity)


def symbols(given: Any) -> tuple[list[Symbol], Indices]:
    """The distinct symbols, and the place of each value among them, which is -1 if missing."""
    value = to_value(given, "pch")
    if not len(value):
        raise RStyleError("pch is empty.")
    if isinstance(value, Text):
        return list(map(_character, value.levels)), value.codes
    numbers = codes_or_numbers(value, "pch")
    distinct, places = np.unique(numbers, return_inverse=True)
    codes = [whole_number("pch", own, 0, 25) for own in distinct[~np.isnan(distinct)].tolist()]
    found = [
        Symbol(_MARKERS[code], _FIRST_SOLID <= code < _FIRST_FILLED, code >= _FIRST_FILLED)
        for code in codes
    ]
    return found, np.where(np.isnan(numbers), -1, places)


def _character(text: str) -> Symbol:
    if not text[:1].strip():
        return Symbol("none", is_solid=True, takes_background=False)
    if text[0] in "+|":
        return Symbol(text[0], is_solid=False, takes_background=False)
    if text[0] == ".":
        dot = MarkerStyle(".", transform=Affine2D().scale(0.3))
        return Symbol(dot, is_solid=True, takes_background=False)
    outline = TextPath((0, 0), text[0])
    middle = outline.get_extents().get_points().mean(axis=0)
    centred = outline.transformed(Affine2D().translate(*-middle))
    return Symbol(centred, is_solid=True, takes_background=False)


def line_type(given: object) -> Any:
    names = list(_LINE_TYPES)
    if isinstance(given, str):
        return _LINE_TYPES[one_of("lty", given, names)]
    code = whole_number("lty", given)
    return _LINE_TYPES[names[code and (code - 1) % (len(names) - 1) + 1]]
