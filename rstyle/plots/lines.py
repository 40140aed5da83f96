"""Straight lines, added to a plot."""

from typing import Any

import numpy as np

from rstyle.arrays import Vector
from rstyle.base.conversion import to_numbers
from rstyle.design.matrix import INTERCEPT
from rstyle.errors import RStyleError, quiet_arithmetic, warn
from rstyle.plots.canvas import Axes, current_axes
from rstyle.plots.style import line


@quiet_arithmetic
def abline(
    a: Any = None,
    b: float | None = None,
    h: Any = None,
    v: Any = None,
    reg: Any = None,
    coef: Any = None,
    *,
    col: Any = "black",
    lty: Any = 1,
    lwd: Any = 1,
    ax: Axes | None = None,
) -> Axes:
    """Add straight lines to the last plot, like R's `abline`. The limits stay as they are.

    Parameters
    ----------
    a, b : float
        The intercept and the slope. On a logarithmic axis they apply to log10 of the values.
        `a` alone may be a fit, or hold both.
    h, v : number or vector
        Where to draw horizontal and vertical lines.
    reg, coef : fit or vector
        Other names for `a` alone.
    col, lty, lwd
        As in `plot`. They are recycled over the lines.

    Examples
    --------
    >>> cars = data("cars")
    >>> ax = plot("dist ~ speed", cars)
    >>> ax = abline(lm("dist ~ speed", cars), col="red")
    """
    sloped = [own for own in (a, reg, coef) if own is not None]
    if len(sloped) > 1 or (b is not None and a is None) or (not sloped and h is None and v is None):
        raise RStyleError("abline needs a fit, an intercept and a slope, h= or v=.")
    coefficients = [_intercept_and_slope(own if b is None else [a, b]) for own in sloped]
    across, up = (to_numbers([] if own is None else own, "h or v") for own in (h, v))
    count = max(1, len(across), len(up))
    recycled = (np.resize(np.array(own, dtype=object), count) for own in (col, lty, lwd))
    looks = [line(*own) for own in zip(*recycled, strict=True)]
    ax = current_axes(ax)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    for intercept, slope in coefficients:
        draw_straight(ax, intercept, slope, **looks[0])
    for draw, places in ((ax.axhline, across), (ax.axvline, up)):
        for place, look in zip(places, looks, strict=False):
            draw(place, **look)
    return ax


def draw_straight(ax: Axes, intercept: float, slope: float, **look: Any) -> None:
    """A line from edge to edge, which is straight on the page whatever the scales."""
    x = np.array(ax.get_xlim())
    y = intercept + slope * (np.log10(x) if ax.get_xscale() == "log" else x)
    y = 10**y if ax.get_yscale() == "log" else y
    if np.isfinite(y).all():
        ax.axline((x[0], y[0]), (x[1], y[1]), **look)


def _intercept_and_slope(given: Any) -> Vector:
    if not hasattr(type(given), "get_coef"):
        numbers = to_numbers(given, "a and b")
    else:
        named = given.get_coef()
        numbers = to_numbers(named, "the fit's coefficients")
        if len(numbers) == 1:
            numbers = np.insert(numbers, int(named.index[0] == INTERCEPT), 0)
    if len(numbers) > 2:
        warn(f"The line takes only the first two of the {len(numbers)} coefficients.")
    if len(numbers) < 2 or not np.isfinite(numbers[:2]).all():
        raise RStyleError("A line needs a finite intercept and a finite slope.")
    return numbers[:2]
