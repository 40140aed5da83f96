"""The function `plot`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rstyle.base.values import Factor
from rstyle.design.syntax.formula import Formula, as_formula
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError, quiet_arithmetic, warn
from rstyle.plots import factors
from rstyle.plots.canvas import Axes, Panels, as_panels, new_axes, new_panels
from rstyle.plots.marks import draw
from rstyle.plots.pairs import draw_pairs
from rstyle.plots.style import Style
from rstyle.plots.variables import (
    Variable,
    common_length,
    formula_variables,
    is_table,
    table_variables,
    vector_variable,
)
from rstyle.protocols import require


def plot(x: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Plot a fit, a formula, vectors or a frame, like R's `plot`.

    A fit or another result takes the arguments of its own method `plot`. Otherwise a factor gives
    box plots against numbers, bars alone, and a spine plot as the response.

    Parameters
    ----------
    x, y : formula and data, vectors, or a frame alone
        Each variable on the right of a formula gets a panel. A wide frame gives `pairs`.
    subset, env
        As in `lm`, for a formula.
    type : {"p", "l", "b", "o", "h", "s", "S", "n"}
    main, sub, xlab, ylab, xlim, ylim, log, asp, las, lty, lwd
        As in R.
    col, bg, pch, cex
        As in R, recycled over the points. With a formula, each may name a column of the data.
    ax : matplotlib axes, optional
        Where to draw, one for each panel. The default is a new figure.

    Returns
    -------
    The axes, or an array of them if there are several panels.

    Examples
    --------
    >>> plot("dist ~ speed", data("cars"), pch=19, col="blue").get_xlabel()
    'speed'
    >>> len(plot(lm("dist ~ speed", data("cars"))))
    4
    """
    if isinstance(x, str | Formula):
        return _plot_formula(x, *args, **kwargs)
    if isinstance(x, Printable):
        require(x, "plot", "plot")
        return x.plot(*args, **kwargs)  # type: ignore[attr-defined]
    return _plot_values(x, *args, **kwargs)


@quiet_arithmetic
def _plot_formula(
    formula: str | Formula,
    data: Any = None,
    *,
    subset: Any = None,
    env: Mapping[str, Any] | None = None,
    ax: Any = None,
    **graphical: Any,
) -> Panels:
    variables, graphical = formula_variables(formula, data, subset, env, graphical)
    response, *predictors = variables
    if as_formula(formula).response is None or not predictors:
        return _plot_variables(variables, graphical, ax)
    styles = [_style_for(own, response, graphical) for own in predictors]
    axes = new_panels(ax, len(predictors))
    for own, predictor, style in zip(axes, predictors, styles, strict=True):
        _draw_against(own, predictor, response, style)
    return as_panels(axes)


@quiet_arithmetic
def _plot_values(
    x: Any, y: Any = None, type: str | None = None, *, ax: Any = None, **graphical: Any
) -> Panels:
    if y is None:
        variables = table_variables(x) if is_table(x) else [vector_variable(x, "x")]
    else:
        variables = [vector_variable(x, "x"), vector_variable(y, "y")]
    return _plot_variables(variables, graphical | {"type": type}, ax)


def _plot_variables(variables: list[Variable], graphical: dict[str, Any], ax: Any) -> Panels:
    n_rows, y = common_length(variables), variables[-1]
    if len(variables) > 2:
        return draw_pairs(variables, graphical, ax)
    if len(variables) == 1 and isinstance(y.value, Factor):
        _check_plottable(y, y)
        style = Style.of(graphical, col="gray")
        factors.draw_bars(axes := new_axes(ax), y.value, style)
        return axes
    x = variables[0] if len(variables) == 2 else Variable("Index", np.arange(1.0, n_rows + 1))
    style = _style_for(x, y, graphical)
    _draw_against(axes := new_axes(ax), x, y, style)
    return axes


def _style_for(x: Variable, y: Variable, graphical: dict[str, Any]) -> Style:
    _check_plottable(x, y)
    col: Any = "lightgray" if isinstance(x.value, Factor) else "black"
    col = factors.greys(len(y.value.levels)) if isinstance(y.value, Factor) else col
    return Style.of(graphical, xlab=x.name, ylab=y.name, col=col)


def _check_plottable(x: Variable, y: Variable) -> None:
    for own in (x, y):
        if isinstance(own.value, Factor):
            factors.check_levels(own.value, own.name)
    if not (np.isfinite(x.numbers) & np.isfinite(y.numbers)).any():
        raise RStyleError(f"There is nothing to plot: no row has finite {x.name} and {y.name}.")


def _draw_against(ax: Axes, x: Variable, y: Variable, style: Style) -> None:
    if isinstance(y.value, Factor):
        factors.draw_spines(ax, x.value, y.value, style)
        return
    heights = _on_scale(y, "y" in style.log)
    if isinstance(x.value, Factor):
        factors.draw_boxes(ax, x.value, heights, style)
    else:
        draw(ax, _on_scale(x, "x" in style.log), heights, style)
    x.mark_dates(ax.xaxis)
    y.mark_dates(ax.yaxis)


def _on_scale(variable: Variable, is_log: bool) -> Any:
    numbers = variable.numbers
    if not is_log or not (count := np.count_nonzero(numbers <= 0)):
        return numbers
    warn(f"{count} values of {variable.name} are not positive, and are left off the log axis.")
    return np.where(numbers > 0, numbers, np.nan)
