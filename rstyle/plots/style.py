"""R's graphical parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
lazy from matplotlib import ticker
lazy from matplotlib.axis import Axis

from rstyle.arguments import number, one_of, whole_number
from rstyle.arrays import Indices, Matrix, Vector
from rstyle.base.conversion import to_numbers
from rstyle.errors import RStyleError, did_you_mean
from rstyle.plots.canvas import Axes, plain
from rstyle.plots.symbols import Symbol, colours, line_type, symbols

# These may have a value for each point.
BY_POINT = ("col", "bg", "pch", "cex")
_TYPES = ("p", "l", "b", "o", "h", "s", "S", "n")
_MARGIN = 0.04
_POINTS_PER_LWD = 0.9


@dataclass(frozen=True, eq=False)
class Style:
    """Checked when it is made, so that a mistake leaves no empty figure behind."""

    type: str = "p"
    xlim: Any = None
    ylim: Any = None
    log: str = ""
    main: str | None = None
    sub: str | None = None
    xlab: str | None = None
    ylab: str | None = None
    asp: float | None = None
    las: int = 1
    col: Any = "black"
    bg: Any = "transparent"
    pch: Any = 1
    cex: Any = 1
    lty: int | str = 1
    lwd: float = 1

    @classmethod
    def of(cls, given: Mapping[str, Any], **defaults: Any) -> Self:
        """The user's parameters over a plot's own. None leaves the default."""
        known = [field.name for field in fields(cls)]
        for name in given.keys() - known:
            raise TypeError(f"There is no graphical parameter {name!r}.{did_you_mean(name, known)}")
        return cls(**defaults | {name: own for name, own in given.items() if own is not None})

    def __post_init__(self) -> None:
        one_of("type", self.type, _TYPES)
        if self.log not in ("", "x", "y", "xy", "yx"):
            raise RStyleError(f'log must be "x", "y" or "xy", not {self.log!r}.')
        whole_number("las", self.las, 0, 3)
        if self.asp is not None:
            number("asp", self.asp, 1e-100, 1e100)
        _checked = (
            self.limits("x"),
            self.limits("y"),
            self.line(),
            self.fills,
            self.shapes,
            self.sizes,
        )

    @cached_property
    def inks(self) -> Matrix:
        return colours(self.col)

    @cached_property
    def fills(self) -> Matrix:
        return colours(self.bg, "bg")

    @cached_property
    def shapes(self) -> tuple[list[Symbol], Indices]:
        return symbols(self.pch)

    @cached_property
    def sizes(self) -> Vector:
        sizes = to_numbers(self.cex, "cex")
        if not len(sizes) or (sizes < 0).any() or (sizes > 100).any():
            raise RStyleError("cex must hold numbers from 0 to 100.")
        return sizes

    def limits(self, axis: str) -> Vector | None:
        name = f"{axis}lim"
        if (given := getattr(self, name)) is None:
            return None
        limits = to_numbers(given, name)
        if len(limits) != 2 or not np.isfinite(limits).all():
            raise RStyleError(f"{name} must be two finite numbers.")
        if axis in self.log and limits.min() <= 0:
            raise RStyleError(f"{name} must be positive on a logarithmic axis.")
        return limits

    def line(self) -> dict[str, Any]:
        """The keywords of a matplotlib line."""
        width = _POINTS_PER_LWD * number("lwd", self.lwd, 0.01, 100)
        colour = tuple(self.inks[0])
        return {"color": colour, "linestyle": line_type(self.lty), "linewidth": width}

    def set_up(self, ax: Axes, x: Any, y: Any) -> None:
        """Titles, scales, and limits that hold `x` and `y`. As in R, later marks move nothing."""
        for axis, values in (("x", x), ("y", y)):
            limits = _with_margins(values, self.limits(axis), axis in self.log)
            if axis in self.log:
                _make_logarithmic(ax, axis, max(limits) / min(limits))
            ax.set(**{f"{axis}lim": limits})
        self.label(ax)

    def label(self, ax: Axes) -> None:
        ax.set_xlabel("\n".join(plain(own) for own in (self.xlab, self.sub) if own))
        ax.set_ylabel(plain(self.ylab or ""))
        ax.set_title(plain(self.main or ""))
        ax.tick_params("x", labelrotation=90 * (self.las >= 2))
        ax.tick_params("y", labelrotation=90 * (self.las in (0, 3)))
        if self.asp is not None:
            ax.set_aspect(self.asp)


def line(col: Any, lty: int | str = 1, lwd: float = 1) -> dict[str, Any]:
    return Style(col=col, lty=lty, lwd=lwd).line()


def _make_logarithmic(ax: Axes, axis: str, ratio: float) -> None:
    """With plain numbers at the ticks, and ticks between the powers of ten if those are few."""
    ax.set(**{f"{axis}scale": "log"})
    own: Axis = getattr(ax, f"{axis}axis")
    if ratio < 1e4:
        own.set_major_locator(
            ticker.LogLocator(subs=(1, 2, 5)) if ratio > 10 else ticker.AutoLocator()
        )
    own.set_major_formatter("{x:g}")
    own.set_minor_locator(ticker.NullLocator())


def _with_margins(values: Any, given: Vector | None, is_log: bool) -> tuple[float, float]:
    ends = np.asarray(values if given is None else given, dtype=float)
    ends = np.log10(ends[ends > 0]) if is_log else ends
    if given is None:
        finite = ends[np.isfinite(ends)]
        ends = np.array([finite.min(), finite.max()] if len(finite) else [0, 0])
    low, high = ends
    is_flat = abs(high - low) <= 1e-12 * abs(low)
    margin = (0.4 * abs(low) or 1) if is_flat else _MARGIN * (high - low)
    low, high = low - margin, high + margin
    return (10**low, 10**high) if is_log else (low, high)
