"""The scatterplot matrix."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rstyle.design.syntax.formula import Formula
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.plots.canvas import Axes, new_figure, new_panels, plain, title_panels
from rstyle.plots.marks import draw
from rstyle.plots.style import Style
from rstyle.plots.variables import (
    Variable,
    common_length,
    formula_variables,
    is_table,
    table_variables,
)

MAX_VARIABLES = 25


@quiet_arithmetic
def pairs(
    x: Any,
    data: Any = None,
    *,
    labels: Sequence[str] | None = None,
    subset: Any = None,
    env: Mapping[str, Any] | None = None,
    ax: Any = None,
    **graphical: Any,
) -> NDArray[np.object_]:
    """Plot each variable against every other, like R's `pairs`. A factor shows as its codes.

    Parameters
    ----------
    x : frame, matrix or formula
        A formula such as `"~ a + log(b)"` takes `data`, `subset` and `env`, as in `lm`.
    labels : names, optional
        For the diagonal.
    ax : square array of axes, optional
    **graphical
        As in `plot`.

    Examples
    --------
    >>> pairs("~ Girth + Height + log(Volume)", data("trees")).shape
    (3, 3)
    """
    if isinstance(x, str | Formula):
        variables, graphical = formula_variables(x, data, subset, env, graphical)
    elif is_table(x) and data is None and subset is None:
        variables = table_variables(x)
    else:
        raise RStyleError("pairs needs a frame or a matrix alone, or a formula and its data.")
    if labels is not None:
        if len(labels) != len(variables):
            raise RStyleError(f"There are {len(labels)} labels for {len(variables)} variables.")
        variables = [own._replace(name=name) for own, name in zip(variables, labels, strict=True)]
    return draw_pairs(variables, graphical, ax)


def draw_pairs(
    variables: list[Variable], graphical: dict[str, Any], ax: Any
) -> NDArray[np.object_]:
    count = len(variables)
    if not 2 <= count <= MAX_VARIABLES:
        raise RStyleError(f"pairs shows from 2 to {MAX_VARIABLES} variables, not {count}.")
    common_length(variables)
    style = Style.of(graphical, cex=min(0.8, 3.5 / count))
    panel = replace(style, main=None, sub=None, xlab=None, ylab=None)
    axes = (
        _grid(count) if ax is None else np.reshape(np.array(new_panels(ax, count**2)), (count, -1))
    )
    numbers = [own.numbers for own in variables]
    for row, column in itertools.product(range(count), repeat=2):
        own = axes[row, column]
        if row == column:
            panel.set_up(own, numbers[column], numbers[row])
            name, size = plain(variables[row].name), min(13, 40 / count**0.75)
            own.text(0.5, 0.5, name, size=size, ha="center", va="center", transform=own.transAxes)
        else:
            draw(own, numbers[column], numbers[row], panel)
        _mark_edges(own, row, column, variables)
    title_panels([axes[0, 0]], style.main)
    return axes


def _grid(count: int) -> NDArray[np.object_]:
    """Laid out by hand, since a layout engine would measure every one of so many panels."""
    side = min(12, 4 + 0.8 * count)
    margin = 0.6 / side
    edges = {"left": margin, "bottom": margin, "right": 1 - margin, "top": 1 - 1.3 * margin}
    spacing = edges | {"wspace": 0.1, "hspace": 0.1}
    return np.asarray(new_figure((side, side), "none").subplots(count, count, gridspec_kw=spacing))


def _mark_edges(ax: Axes, row: int, column: int, variables: list[Variable]) -> None:
    """As in R, the scales alternate between opposite edges of the matrix."""
    last = len(variables) - 1
    sides: list[tuple[Any, Variable, str | None]] = [
        (ax.xaxis, variables[column], {(last, 0): "bottom", (0, 1): "top"}.get((row, column % 2))),
        (ax.yaxis, variables[row], {(last, 0): "right", (0, 1): "left"}.get((column, row % 2))),
    ]
    for axis, variable, side in sides:
        axis.set_visible(side is not None)
        if side is not None:
            axis.set_ticks_position(side)
            axis.set_tick_params(labelsize=8)
            variable.mark_dates(axis)
