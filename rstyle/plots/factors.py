"""The plots that a factor calls for: boxes, bars and spines."""

from dataclasses import replace

import numpy as np
lazy from matplotlib.ticker import MaxNLocator

from rstyle.arrays import Vector
from rstyle.base.values import Factor
from rstyle.errors import RStyleError
from rstyle.plots.canvas import Axes, inches, plain
from rstyle.plots.marks import draw_points
from rstyle.plots.style import Style, line

MAX_LEVELS = 200
_WHISKER_REACH = 1.5
_CHARACTERS_PER_INCH = 11


def check_levels(factor: Factor, name: str) -> None:
    if len(factor.levels) > MAX_LEVELS:
        raise RStyleError(
            f"{name} has {len(factor.levels):,} levels, and a plot may show {MAX_LEVELS}."
        )


def mark_levels(ax: Axes, levels: tuple[str, ...], places: Vector | None = None) -> None:
    ax.set_xticks(np.arange(1, len(levels) + 1) if places is None else places, map(plain, levels))
    room = _CHARACTERS_PER_INCH * inches(ax)[0]
    if len(levels) * max(map(len, levels), default=0) > room:
        ax.tick_params("x", labelrotation=90)


def draw_boxes(ax: Axes, groups: Factor, y: Vector, style: Style) -> None:
    """Tukey's box plots, whose hinges are the medians of each half. `col` fills the boxes."""
    is_known = (groups.codes >= 0) & np.isfinite(y)
    codes, y = groups.codes[is_known], y[is_known]
    count, fills = len(groups.levels), style.inks
    style.set_up(ax, [0.5, count + 0.5], y)
    ends = np.bincount(codes, minlength=count).cumsum()[:-1]
    reach, edge = np.zeros((count, 2)), line("black", 1, style.lwd)
    for code, own in enumerate(
        np.split(y[np.argsort(codes.astype(np.int16), kind="stable")], ends)
    ):
        if not len(own):
            continue
        box = _box(np.sort(own))
        reach[code] = box["whislo"], box["whishi"]
        ax.bxp(
            [box],
            [code + 1],
            widths=0.8,
            showfliers=False,
            patch_artist=True,
            manage_ticks=False,
            boxprops={"facecolor": fills[code % len(fills)], "linewidth": edge["linewidth"]},
            medianprops=line("black", 1, 3 * style.lwd) | {"solid_capstyle": "butt"},
            whiskerprops=line("black", "dashed", style.lwd),
            capprops=edge,
        )
    is_far = (y < reach[codes, 0]) | (y > reach[codes, 1])
    draw_points(ax, codes[is_far] + 1.0, y[is_far], replace(style, col="black"))
    mark_levels(ax, groups.levels)


def _box(ordered: Vector) -> dict[str, float]:
    half = (len(ordered) + 1) // 2
    lower, middle, upper = (
        float(np.median(own)) for own in (ordered[:half], ordered, ordered[-half:])
    )
    reach = _WHISKER_REACH * (upper - lower)
    near = ordered[(ordered >= lower - reach) & (ordered <= upper + reach)]
    return {"whislo": near[0], "q1": lower, "med": middle, "q3": upper, "whishi": near[-1]}


def draw_bars(ax: Axes, factor: Factor, style: Style) -> None:
    counts = np.bincount(factor.codes[factor.codes >= 0], minlength=len(factor.levels))
    style.set_up(ax, [0.5, len(counts) + 0.5], [0, counts.max()])
    ax.bar(np.arange(1, len(counts) + 1), counts, color=style.inks, edgecolor="black")
    mark_levels(ax, factor.levels)


def draw_spines(ax: Axes, x: Vector | Factor, y: Factor, style: Style) -> None:
    """The shares of y's levels within each level or interval of x, as wide as its own share."""
    groups, breaks = (x, None) if isinstance(x, Factor) else _intervals(x)
    is_known = (groups.codes >= 0) & (y.codes >= 0)
    counts = np.zeros((len(y.levels), len(groups.levels)))
    np.add.at(counts, (y.codes[is_known], groups.codes[is_known]), 1)
    widths = counts.sum(axis=0) / counts.sum()
    shares = np.nan_to_num(counts / counts.sum(axis=0))
    edges, tops = np.append(0, widths.cumsum()), 1 - shares.cumsum(axis=0) + shares
    fills = style.inks
    for code, level in enumerate(y.levels):
        look = {"color": fills[code % len(fills)], "edgecolor": "black", "linewidth": 0.7}
        ax.bar(edges[:-1], -shares[code], widths, tops[code], align="edge", label=level, **look)
    style.label(ax)
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.legend(
        ax.containers[-len(y.levels) :],
        map(plain, y.levels),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
    )
    if breaks is None:
        mark_levels(ax, groups.levels, edges[:-1] + widths / 2)
    else:
        has_room = np.diff(edges, prepend=-1) > 0.04
        ax.set_xticks(edges[has_room], [f"{own:g}" for own in breaks[has_room]])


def greys(count: int) -> list[str]:
    """From light to dark."""
    return [f"gray{round(own)}" for own in np.linspace(90, 30, count)]


def _intervals(x: Vector) -> tuple[Factor, Vector]:
    """About as many as Sturges' rule gives, with round ends."""
    finite = x[np.isfinite(x)]
    locator = MaxNLocator(int(1.5 * (np.log2(len(finite)) + 1)) + 1, steps=[1, 2, 5, 10])
    breaks = np.array(locator.tick_values(finite.min(), finite.max()))
    codes = np.where(np.isfinite(x), np.searchsorted(breaks[1:-1], x), -1)
    return Factor(codes, tuple(map(str, breaks[1:]))), breaks
