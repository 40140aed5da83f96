"""Points, lines and labels, on axes whose limits are set."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rstyle.arrays import Indices, Vector
from rstyle.plots.canvas import Axes, inches, plain
from rstyle.plots.style import Style
from rstyle.solvers.lowess import lowess

# Past this many points, only one is drawn in each cell of a grid about as fine as the pixels.
_MANY_POINTS = 20_000
_CELLS_PER_INCH = 80
_SYMBOL_POINTS = 4.5
_STEPS = {"s": "steps-post", "S": "steps-pre"}
_LABEL_POINTS, _LABEL_GAP = 8, 5


def draw(ax: Axes, x: Vector, y: Vector, style: Style) -> None:
    """A whole plot of y against x, of the style's type."""
    style.set_up(ax, x, y)
    if style.type in "lbosS":
        draw_line(ax, x, y, drawstyle=_STEPS.get(style.type, "default"), **style.line())
    if style.type == "h":
        draw_spikes(ax, x, y, style)
    if style.type in "pbo":
        draw_points(ax, x, y, style)


def draw_line(ax: Axes, x: Vector, y: Vector, **look: Any) -> None:
    """A long line goes in pieces, since matplotlib's renderer may overflow on the whole."""
    for start in range(0, max(len(x) - 1, 1), _MANY_POINTS):
        piece = slice(start, start + _MANY_POINTS + 1)
        ax.plot(x[piece], y[piece], rasterized=len(x) > _MANY_POINTS, **look)


def draw_points(ax: Axes, x: Vector, y: Vector, style: Style) -> None:
    """Colours, symbols and sizes are recycled over the points."""
    shown = _visible(ax, x, y)
    distinct, places = style.shapes
    for place, symbol in enumerate(distinct):
        own = shown[places[shown % len(places)] == place]
        ink = _recycled(style.inks, own)
        fill = _recycled(style.fills, own) if symbol.takes_background else "none"
        points = ax.scatter(
            x[own],
            y[own],
            np.square(_SYMBOL_POINTS * _recycled(style.sizes, own)),
            marker=symbol.marker,
            linewidths=0 if symbol.is_solid else 0.8 * style.line()["linewidth"],
            rasterized=len(x) > _MANY_POINTS,
        )
        points.set(edgecolor=ink, facecolor=ink if symbol.is_solid else fill)


def draw_spikes(ax: Axes, x: Vector, y: Vector, style: Style) -> None:
    """A line from zero to each point. Of those that hide each other, the longest are drawn."""
    shown = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(shown) > _MANY_POINTS:
        shown = shown[np.argsort(np.abs(y[shown]))]
        sides = np.where(y[shown] > 0, *ax.get_ylim())
        shown = shown[_visible(ax, x[shown], sides)]
    base = min(ax.get_ylim()) if ax.get_yscale() == "log" else 0
    look: dict[str, Any] = style.line() | {"color": _recycled(style.inks, shown)}
    ax.vlines(x[shown], base, y[shown], **look)


def draw_smooth(ax: Axes, x: Vector, y: Vector, iterations: int, **look: Any) -> None:
    is_finite = np.isfinite(x) & np.isfinite(y)
    if is_finite.any():
        ax.plot(*lowess(x[is_finite], y[is_finite], iterations), label="lowess", **look)


def _recycled(values: np.ndarray, positions: Indices) -> np.ndarray:
    return values if len(values) == 1 else values[positions % len(values)]


def _places(ax: Axes, x: Vector, y: Vector) -> np.ndarray:
    """Where the points are, from 0 to 1 across and up the axes."""
    return (ax.transScale + ax.transLimits).transform(np.column_stack([x, y]))


def _visible(ax: Axes, x: Vector, y: Vector) -> Indices:
    """The points to draw, in order. Of those that hide each other, the last is kept."""
    finite = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(finite) <= _MANY_POINTS:
        return finite
    counts = np.ceil(inches(ax) * _CELLS_PER_INCH).astype(np.intp)
    # What lies outside the limits falls in a border of cells.
    cells = (_places(ax, x[finite], y[finite]) * counts + 1).clip(0, counts + 1).astype(np.intp)
    last = np.full(counts + 2, -1)
    last[cells[:, 0], cells[:, 1]] = finite
    return np.sort(last[last >= 0])


def most_extreme(sizes: Vector, count: int) -> Indices:
    """The positions of the largest few, the largest first."""
    known = np.flatnonzero(~np.isnan(sizes))
    if 0 < count < len(known):
        known = known[sizes[known] >= np.partition(sizes[known], -count)[-count]]
    return known[np.argsort(-sizes[known], kind="stable")[:count]]


def label_points(ax: Axes, x: Vector, y: Vector, labels: Sequence[object], cex: float = 1) -> None:
    """Each label goes on the inner side of its point, and moves off the others and their points."""
    size, extent = _LABEL_POINTS * cex, 72 * inches(ax)
    places = _places(ax, x, y) * extent
    taken = [_Strip(across, across, up) for across, up in places]
    for point, (across, up), label in zip(zip(x, y, strict=True), places, labels, strict=True):
        is_leftward = across > extent[0] / 2
        side, step = -1 if is_leftward else 1, -size / 2 if up > extent[1] / 2 else size / 2
        ends = across + side * np.array([_LABEL_GAP, _LABEL_GAP + 0.6 * size * len(str(label))])
        strip = _Strip(ends.min(), ends.max(), up)
        while any(strip.covers(other, size) for other in taken):
            strip = strip._replace(height=strip.height + step)
        taken.append(strip)
        leader = {"arrowstyle": "-", "lw": 0.4, "relpos": (int(is_leftward), 0.5), "patchA": None}
        ax.annotate(
            plain(label),
            point,
            (side * _LABEL_GAP, strip.height - up),
            textcoords="offset points",
            fontsize=size,
            bbox={"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0},
            horizontalalignment="right" if is_leftward else "left",
            verticalalignment="center",
            arrowprops=None if strip.height == up else leader,
        ).set_in_layout(False)


class _Strip(NamedTuple):
    """The room that a line of text takes, in points."""

    left: float
    right: float
    height: float

    def covers(self, other: _Strip, size: float) -> bool:
        is_level = abs(self.height - other.height) < 1.1 * size
        return is_level and self.left < other.right and other.left < self.right
