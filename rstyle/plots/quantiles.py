"""Quantile-quantile plots."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rstyle.arguments import checks_switches, whole_number
from rstyle.arrays import Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.indexes import numbered_rows
from rstyle.base.quantiles import sample_quantiles
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.plots.canvas import Axes, new_axes
from rstyle.plots.lines import abline
from rstyle.plots.marks import draw
from rstyle.plots.style import Style

Quantiles = Callable[[Vector], Any]
_QUARTILES = (0.25, 0.75)


def expected_quantiles(y: Vector, distribution: Quantiles = special.ndtri) -> Vector:
    """The quantile at each value's rank, by R's `ppoints`. A missing value has none."""
    known = np.flatnonzero(~np.isnan(y))
    inset = 3 / 8 if len(known) <= 10 else 1 / 2
    shares = (np.arange(1, len(known) + 1) - inset) / (len(known) + 1 - 2 * inset)
    expected = np.full(len(y), np.nan)
    expected[known[np.argsort(y[known], kind="stable")]] = distribution(shares)
    return expected


def line_through(x: Vector, y: Vector) -> tuple[float, float]:
    slope = (y[1] - y[0]) / (x[1] - x[0])
    return y[0] - slope * x[0], slope


def quartile_line(y: Vector, distribution: Quantiles) -> tuple[float, float]:
    quartiles = sample_quantiles(y[~np.isnan(y)], _QUARTILES)
    return line_through(distribution(np.array(_QUARTILES)), quartiles)


@quiet_arithmetic
@checks_switches
def qqnorm(
    y: Any, *, plot_it: bool = True, datax: bool = False, ax: Axes | None = None, **graphical: Any
) -> Any:
    """Plot a sample against the quantiles of the normal distribution, like R's `qqnorm`.

    Parameters
    ----------
    plot_it : bool
        False draws nothing, and returns a frame of the points' `x` and `y` instead of the axes.
    datax : bool
        Whether the sample goes on the horizontal axis. As in R, `xlab`, `ylab` and `ylim` go too.
    **graphical
        As in `plot`.

    Examples
    --------
    >>> qqnorm([3, 1, 2], plot_it=False)["x"].round(3).tolist()
    [0.869, -0.869, 0.0]
    """
    sample = _sample(y)
    points = [expected_quantiles(sample), sample][:: -1 if datax else 1]
    labels = {"xlab": "Theoretical Quantiles", "ylab": "Sample Quantiles"} | graphical
    if datax:
        swapped = {"xlab": "ylab", "ylab": "xlab", "xlim": "ylim", "ylim": "xlim"}
        labels = {swapped.get(name, name): own for name, own in labels.items()}
    style = Style.of(labels, main="Normal Q-Q Plot")
    if not plot_it:
        index = y.index if isinstance(y, pd.Series) else numbered_rows(len(sample))
        return pd.DataFrame(dict(zip("xy", points, strict=True)), index)
    ax = new_axes(ax)
    draw(ax, points[0], points[1], style)
    return ax


@quiet_arithmetic
@checks_switches
def qqline(
    y: Any,
    datax: bool = False,
    distribution: Quantiles = special.ndtri,
    probs: Any = _QUARTILES,
    qtype: int = 7,
    *,
    col: Any = "black",
    lty: Any = 1,
    lwd: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Add the line through the quartiles to a Q-Q plot, like R's `qqline`.

    Parameters
    ----------
    distribution : function
        The theoretical quantile function, the normal one by default.
    probs : two numbers
        The shares at which the line meets the sample.
    qtype : int
        The `type` of `quantile`.

    Examples
    --------
    >>> errors = residuals(lm("dist ~ speed", data("cars")))
    >>> ax = qqnorm(errors)
    >>> ax = qqline(errors, col=2)
    """
    sample, shares = _sample(y), to_numbers(probs, "probs")
    if len(shares) != 2 or shares[0] == shares[1] or not ((shares > 0) & (shares < 1)).all():
        raise RStyleError("probs must be two different numbers between 0 and 1.")
    if not callable(distribution):
        raise RStyleError("distribution must be a quantile function, such as qnorm.")
    observed = sample_quantiles(
        sample[~np.isnan(sample)], shares, whole_number("qtype", qtype, 1, 9)
    )
    points = [to_numbers(distribution(shares), "distribution"), observed][:: -1 if datax else 1]
    return abline(*line_through(*points), col=col, lty=lty, lwd=lwd, ax=ax)


def _sample(y: Any) -> Vector:
    sample = to_numbers(y, "y")
    if np.isnan(sample).all():
        raise RStyleError("y has no values that are not missing.")
    return sample
