"""Numbers as R writes them."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from rstyle.arrays import EPSILON, Vector
from rstyle.display.options import settings
from rstyle.errors import quiet_arithmetic

_DOUBLE_DIGITS = 15


def format_numbers(
    values: Iterable[float], digits: int | None = None, nsmall: int = 0, missing: str = "NA"
) -> list[str]:
    """R's `format` of a vector: one notation and one width, in which each value shows `digits`."""
    numbers = [float(value) + 0.0 for value in values]  # Adding zero turns -0 into 0.
    finite = [value for value in numbers if math.isfinite(value)]
    style = _shared_style(finite, digits or settings().digits, nsmall) if finite else ""
    cells = [_write(value, style, missing) for value in numbers]
    width = max(map(len, cells), default=0)
    return [cell.rjust(width) for cell in cells]


def _shared_style(finite: list[float], digits: int, nsmall: int) -> str:
    scientific = f".{digits - 1}e"
    parts = [format(abs(value), scientific).partition("e") for value in finite]
    # Of each mantissa: the decimals up to the last that is not zero.
    needs = [(max(0, len(own.rstrip("0")) - 2), int(power)) for own, _, power in parts]
    decimals = max(0, *(own - exponent for own, exponent in needs))
    before_point = max(_before_point(value, digits) for value in {min(finite), max(finite)})
    fixed_width = before_point + decimals + (decimals > 0)
    mantissa_decimals = max(needs)[0]
    exponent_width = 5 if any(abs(exponent) >= 100 for _, exponent in needs) else 4
    mantissa_width = (min(finite) < 0) + 1 + (mantissa_decimals > 0) + mantissa_decimals
    if fixed_width <= mantissa_width + exponent_width + settings().scipen:
        added = max(0, nsmall - decimals)
        return f"{fixed_width + added + (added > 0 and not decimals)}.{decimals + added}f"
    return f"{mantissa_width + exponent_width}.{mantissa_decimals}e"


def _before_point(value: float, digits: int) -> int:
    """99,994 is 1e+05 to three digits, yet keeps five figures in fixed notation."""
    exponent = int(f"{value:.{digits - 1}e}".partition("e")[2])
    return len(f"{value:.{max(0, digits - exponent)}f}".partition(".")[0])


def _write(value: float, style: str, missing: str) -> str:
    if math.isnan(value):
        return missing
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    return format(value, style)


def format_number(value: float, digits: int | None = None, missing: str = "NA") -> str:
    return format_numbers([value], digits, missing=missing)[0]


def number_label(value: float) -> str:
    """A number as R writes it in a factor level or in code: to 15 significant digits."""
    if abs(value) < 100_000 and value == int(value):
        return str(int(value))
    return format_number(value, _DOUBLE_DIGITS)


def format_general(value: float, digits: int) -> str:
    """R's `formatC(value, digits=)`, which pads to one more than the digits."""
    return _write(value + 0.0, f".{digits}g", "NaN").rjust(digits + 1)


def format_p_values(values: Iterable[float], digits: int, floor: float = EPSILON) -> list[str]:
    """R's `format.pval`: small values in scientific notation, and those below `floor` as such."""
    p = np.array(list(values), dtype=float)
    cells = np.full(len(p), "NA", dtype=object)
    exact = p >= floor
    fixed = exact & (p >= (1e-4 if digits > 1 else 1e-3))
    for group in (fixed, exact & ~fixed):
        cells[group] = format_numbers(p[group], digits)
    if (p < floor).any():
        cells[p < floor] = _below(floor, digits, max(map(len, cells[exact]), default=None))
    return list(cells)


def _below(floor: float, digits: int, room: int | None) -> str:
    """The mark "< 2.2e-16", shortened to the width of the p-values beside it."""
    digits = max(1, digits - 2)
    if room is not None and digits + 6 > room:
        digits = max(1, room - 7)
    is_tight = digits == 1 and (room is None or room <= 6)
    return ("<" if is_tight else "< ") + format_number(floor, digits)


@quiet_arithmetic
def round_to(values: ArrayLike, decimals: int = 0) -> Vector:
    """R's `round`: the nearer of the two candidates as doubles, and the even one on a tie."""
    x = np.asarray(values, dtype=float)
    size, unit = np.abs(x), np.float64(10) ** decimals
    below = np.floor(size * unit)
    down, up = below / unit, np.ceil(size * unit) / unit
    goes_down = (size - down < up - size) | ((size - down == up - size) & (below % 2 == 0))
    rounded = np.copysign(np.where(goes_down, down, up), x)
    return np.where(size * unit < 10.0**_DOUBLE_DIGITS, rounded, x)


def signif(value: float, digits: int) -> float:
    """R's `signif`, which scales first, so that 3.15 is a tie although its double is below it."""
    if not 1e-280 < abs(value) < math.inf:
        return value
    decimals = max(digits, 1) - 1 - math.floor(math.log10(abs(value)))
    unit = 10.0 ** abs(decimals)
    return round(value * unit) / unit if decimals >= 0 else round(value / unit) * unit


def zap_small(values: Vector, digits: int) -> Vector:
    """R's `zapsmall`: round so that the largest value keeps about `digits` digits."""
    largest = np.abs(values[~np.isnan(values)]).max(initial=0)
    decimals = max(0, digits - math.log10(largest)) if largest > 0 else digits
    return round_to(values, math.floor(decimals + 0.5))
