"""The pictures of the functions that choose and judge models."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from rstyle.arrays import Mask, Vector
from rstyle.display.numbers import format_number, signif
from rstyle.errors import quiet_arithmetic
from rstyle.plots.canvas import Axes, new_axes, plain
from rstyle.plots.marks import draw
from rstyle.plots.style import Style, line

_MOST_ROW_LABELS = 25


@quiet_arithmetic
def subset_chart(
    members: Mask,
    names: Sequence[str],
    scores: Vector,
    is_cost: bool,
    ax: Axes | None,
    **labels: Any,
) -> Axes:
    """A row for each model, from the worst up to the best, which is the darkest."""
    order = np.argsort(np.nan_to_num(-scores if is_cost else scores, nan=-np.inf), kind="stable")
    shades = np.where(members[order], np.linspace(0.2, 1, len(order))[:, None], np.nan)
    ax = new_axes(ax, (max(6, 0.25 * len(names)), 5))
    ax.pcolormesh(shades, cmap="Greys", vmin=0, vmax=1)
    Style.of(labels, las=2).label(ax)
    ax.set_xticks(np.arange(len(names)) + 0.5, map(plain, names))
    rows = np.arange(len(order))[:: -1 - (len(order) - 1) // _MOST_ROW_LABELS]
    ax.set_yticks(rows + 0.5, [format_number(signif(own, 2)) for own in scores[order][rows]])
    return ax


def likelihood_profile(x: Vector, y: Vector, style: Style, ax: Axes | None) -> None:
    """A log-likelihood, with its maximum and the ends of the 95% interval about that."""
    ax, guide = new_axes(ax), line("black", "dotted")
    draw(ax, x, y, style)
    peak = int(np.argmax(y))
    level = y[peak] - special.chdtri(1, 0.05) / 2
    ax.axhline(level, **guide)
    ax.annotate("95%", (0.01, level), (0, -11), ax.get_yaxis_transform(), "offset points")
    after = np.flatnonzero(np.diff(y > level))
    ends = x[after] + (level - y[after]) * np.diff(x)[after] / np.diff(y)[after]
    ax.vlines(ends, min(ax.get_ylim()), level, **guide)
    if 0 < peak < len(x) - 1:
        ax.vlines(x[peak], min(ax.get_ylim()), y[peak], **guide)
