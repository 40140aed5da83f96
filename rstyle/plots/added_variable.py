"""Added-variable plots: the response against one column, each less what the others explain."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rstyle.arguments import checks_switches, whole_number
from rstyle.arrays import Vector
from rstyle.design.syntax.formula import Formula, as_formula
from rstyle.design.syntax.terms import expand
from rstyle.errors import RStyleError, did_you_mean, quiet_arithmetic
from rstyle.inference.diagnostics.influence import Influence
from rstyle.plots import marks
from rstyle.plots.canvas import Panels, as_panels, new_panels, title_panels
from rstyle.plots.lines import draw_straight
from rstyle.plots.style import Style, line
from rstyle.protocols import Measure, require
from rstyle.solvers.irls import irls

_N_LABELLED = 2


@quiet_arithmetic
@checks_switches
def avPlots(
    model: Influence,
    terms: str | Formula | Sequence[str] = "~ .",
    intercept: bool = False,
    layout: tuple[int, int] | None = None,
    *,
    main: str | None = None,
    id: bool = True,
    col_lines: Any = "blue",
    grid: bool = True,
    ax: Any = None,
    **graphical: Any,
) -> Panels:
    """An added-variable plot for each column of an `lm` or `glm`, like `avPlots` in R's car.

    For an `lm`, the slope of each line is the column's coefficient. For a `glm`, the heights are
    the Pearson residuals of a fit without the column.

    Parameters
    ----------
    terms : formula or names
        Such as `"~ . - x"`.
    layout : two numbers, optional
        The rows and columns of the grid.
    id : bool
        Whether to label the two largest residuals and the two farthest points to the sides.
    **graphical
        As in `plot`.

    Examples
    --------
    >>> [ax.get_xlabel() for ax in avPlots(lm("mpg ~ wt + hp", data("mtcars")))]
    ['wt | others', 'hp | others']
    """
    require(model, "leverages", "avPlots")
    columns = _chosen_columns(model, terms, bool(intercept))
    style = Style.of(graphical, ylab=f"{model.frame.response_name} | others", lwd=2)
    look, labels = line(col_lines, style.lty, style.lwd), model.frame.labels.index()
    weights = np.ones(len(labels)) if model.working_weights is None else model.working_weights
    outliers = marks.most_extreme(np.abs(model.residual_values("pearson")), _N_LABELLED)
    axes = new_panels(ax, len(columns), _n_columns(layout, len(columns)))
    for own, column in zip(axes, columns, strict=True):
        x = np.where(weights > 0, _unexplained(model, column), np.nan)
        y = _residuals_without(model, column, x)
        name = style.xlab or f"{model.design.names[column]} | others"
        marks.draw(own, x, y, replace(style, xlab=name, lwd=1))
        draw_straight(own, *_weighted_line(x, y, weights), **look)
        if grid:
            own.grid(color="0.88")
            own.set_axisbelow(True)
        if id:
            far = marks.most_extreme(np.abs(x - np.nanmean(x)), _N_LABELLED)
            rows = np.union1d(outliers, far)
            marks.label_points(own, x[rows], y[rows], labels[rows].tolist())
    default_title = "Added-Variable Plot" + "s" * (len(axes) > 1) if ax is None else None
    title_panels(axes, default_title if main is None else main)
    return as_panels(axes)


def _chosen_columns(model: Influence, given: Any, with_intercept: bool) -> list[int]:
    """An aliased column has nothing of its own to show."""
    design = model.design
    if isinstance(given, Formula) or (isinstance(given, str) and "~" in given):
        wanted = expand(as_formula(given).filled_from(design.terms.formula))
        known = dict(zip(design.terms.terms, design.terms.labels, strict=True))
        labels = [known.get(term, wanted.label(term)) for term in wanted.terms]
    else:
        labels = [given] if isinstance(given, str) else list(given)
    columns = [0] * (with_intercept and design.terms.has_intercept)
    for label in labels:
        if label not in design.spans:
            advice = did_you_mean(str(label), design.spans)
            raise RStyleError(f"{label!r} is not a term of the model.{advice}")
        columns += design.spans[label]
    if not (kept := [column for column in columns if column in model.solution.kept]):
        raise RStyleError("There is no column to plot.")
    return kept


def _n_columns(layout: tuple[int, int] | None, count: int) -> int | None:
    if layout is None:
        return None
    sides = [whole_number("layout", own, 1) for own in np.ravel(layout).tolist()]
    if len(sides) != 2 or sides[0] * sides[1] < count:
        raise RStyleError(f"layout must be the rows and columns of a grid for {count} panels.")
    return sides[1]


def _unexplained(model: Influence, column: int) -> Vector:
    """A column's residuals on the others, which are along its row of (X'WX)⁻¹X'."""
    solution = model.solution
    own = solution.unshifted(solution.whitener)[column]
    direction = solution.whitener @ own / (own @ own)
    return model.rows().collect(lambda block: block.x.times(direction))


def _residuals_without(model: Any, column: int, unexplained: Vector) -> Vector:
    """Those of the model that lacks the column. A `glm` needs a refit (Wang, 1985)."""
    if model.measure is Measure.SUM_OF_SQUARES:
        share = model.coefficient_values[column] * unexplained
        return np.asarray(model.residual_values("response") + share)
    family, response = model.family, model.response
    shift = model.solution.shift * (column > 0)
    rows = model.frame.rows(model.design, response, shift)
    rows = rows.select(np.setdiff1d(model.solution.kept, column))
    coefficients = irls(rows, family, model.control).coefficients
    means = family.link_function.inverse(rows.collect(lambda block: block.predictor(coefficients)))
    weights = 1 if response.weights is None else response.weights
    return np.asarray((response.y - means) * np.sqrt(weights / family.distribution.variance(means)))


def _weighted_line(x: Vector, y: Vector, weights: Vector) -> tuple[float, float]:
    x, y, weights = x[weights > 0], y[weights > 0], weights[weights > 0]
    centred = x - np.average(x, weights=weights)
    slope = (weights * centred) @ y / ((weights * centred) @ centred)
    return float(np.average(y - slope * x, weights=weights)), float(slope)
