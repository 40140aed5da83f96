"""The guides of the two leverage plots, from Cook's distance = residual² × odds / rank."""

from typing import Any

import numpy as np
lazy from matplotlib.ticker import MaxNLocator

from rstyle.arrays import Vector
from rstyle.plots.canvas import Axes
from rstyle.plots.lines import draw_straight
from rstyle.plots.style import line

_GREY, _SMALL = "#808080", 8
_ROUND_STEPS = [1, 2, 5, 10]


def odds(leverages: Vector) -> Vector:
    return leverages / (1 - leverages)


def draw_cooks_contours(ax: Axes, levels: Vector, rank: int) -> None:
    """Curves of equal Cook's distance, among standardized residuals against leverage."""
    if not len(levels) or not rank:
        return
    edge = min(ax.get_xlim()[1], 0.999)
    leverages = edge * np.linspace(0.01, 1, 101) ** 2
    for level in levels:
        for sign in (1, -1):
            residuals = sign * np.sqrt(level * rank / odds(leverages))
            (curve,) = ax.plot(leverages, residuals, **line(_GREY, "dashed"))
            _mark(ax, f"{level:g}", (edge, residuals[-1]), (8, 0))
    ax.legend(
        [curve],
        ["Cook's distance"],
        loc="lower left",
        frameon=False,
        fontsize=_SMALL,
        labelcolor=_GREY,
    )


def draw_residual_rays(ax: Axes, largest: float, rank: int) -> None:
    """Lines of equal standardized residual, among Cook's distances against the leverage's odds."""
    if not (rank and np.isfinite(largest)):
        return
    right, top = ax.get_xlim()[1], ax.get_ylim()[1]
    leverages = np.array(MaxNLocator(5, steps=_ROUND_STEPS).tick_values(0, right / (1 + right)))
    leverages = leverages[(leverages >= 0) & (leverages <= right / (1 + right))]
    ax.set_xticks(odds(leverages), [f"{own:g}" for own in leverages])
    for residual in MaxNLocator(7, steps=_ROUND_STEPS).tick_values(0, largest):
        slope = residual**2 / rank
        draw_straight(ax, 0, slope, **line(_GREY, "dashed"))
        if slope * right < top:
            _mark(ax, f"{residual:g}", (right, slope * right), (8, 0))
        else:
            _mark(ax, f"{residual:g}", (top / slope, top), (6, -7))


def _mark(ax: Axes, text: str, point: tuple[float, float], offset: tuple[int, int]) -> None:
    """A guide's value, where it leaves the plot. One that lies beyond the limits is not shown."""
    if min(ax.get_ylim()) <= point[1] <= max(ax.get_ylim()):
        look: dict[str, Any] = {"color": _GREY, "fontsize": _SMALL, "ha": "center", "va": "center"}
        ax.annotate(text, point, offset, textcoords="offset points", annotation_clip=False, **look)
