"""Plots of what each term contributes to a fit."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, one_of
from rstyle.arrays import Indices, Vector
from rstyle.base.indexes import index_of, numbered_rows
from rstyle.base.positions import resolve_positions
from rstyle.base.values import Factor, to_python
from rstyle.design.evaluation import Evaluator
from rstyle.design.syntax.expressions import Name
from rstyle.errors import RStyleError, listing, quiet_arithmetic, warn
from rstyle.inference.diagnostics.influence import Influence
from rstyle.plots import marks
from rstyle.plots.canvas import Axes, as_panels, new_panels
from rstyle.plots.factors import check_levels, mark_levels
from rstyle.plots.style import Style, line
from rstyle.plots.variables import Variable, evaluated
from rstyle.protocols import require

_LEVEL_HALF_WIDTH = 0.4


class Additive(Influence, Protocol):
    def predict(self, *, type: str, se_fit: bool, terms: Any) -> Any: ...


class _Effect(NamedTuple):
    """A term against its variable: by row, and at the first row with each distinct value."""

    label: str
    carrier: Variable
    values: Vector
    errors: Vector
    distinct: Indices

    def table(self, with_errors: bool) -> pd.DataFrame:
        rows = self.distinct
        columns = {"x": to_python(self.carrier.value[rows]), "y": self.values[rows]}
        columns |= {"se": self.errors[rows]} if with_errors else {}
        return pd.DataFrame(columns, numbered_rows(len(rows)))

    def curves(self, with_errors: bool) -> list[Vector]:
        values, reach = self.values[self.distinct], 2 * self.errors[self.distinct]
        return [values, values - reach, values + reach] if with_errors else [values]


@quiet_arithmetic
@checks_switches
def termplot(
    model: Additive,
    *,
    partial_resid: bool = False,
    rug: bool = False,
    terms: Any = None,
    se: bool = False,
    xlabs: Sequence[str] | str | None = None,
    ylabs: Sequence[str] | str | None = None,
    col_term: Any = 2,
    lwd_term: float = 1.5,
    col_se: Any = "orange",
    col_res: Any = "gray",
    smooth: bool = False,
    ylim: Any = "common",
    plot: bool = True,
    ax: Any = None,
    **graphical: Any,
) -> Any:
    """Plot each term of an `lm` or `glm` against its variable, like R's `termplot`.

    Parameters
    ----------
    partial_resid, rug, se : bool
        Whether to add the partial residuals, a tick for each row, and twice the standard errors.
    terms : names or positions, optional
        All that are not interactions, by default.
    smooth : bool
        Whether to smooth the partial residuals, as R does with `smooth = panel.smooth`.
    ylim : {"common", "free"} or two numbers
    plot : bool
        False draws nothing, and returns a frame of `x`, `y` and perhaps `se` for each variable.
    **graphical
        As in `plot`.

    Examples
    --------
    >>> fit = lm("mpg ~ log(hp) + factor(cyl)", data("mtcars"))
    >>> [ax.get_xlabel() for ax in termplot(fit, se=True, partial_resid=True)]
    ['hp', 'cyl']
    """
    require(model, "leverages", "termplot")
    effects = _effects(model, _chosen_terms(model, terms))
    if not plot:
        names = [own.carrier.name for own in effects]
        return {
            own.carrier.name if names.count(own.carrier.name) == 1 else own.label: own.table(se)
            for own in effects
        }
    is_free = isinstance(ylim, str) and one_of("ylim", ylim, ("common", "free")) == "free"
    style = Style.of(graphical, col=col_res, ylim=None if isinstance(ylim, str) else ylim)
    looks = [line(col_term, 1, lwd_term), *[line(col_se, "dashed")] * 2]
    x_names = _names(xlabs, [own.carrier.name for own in effects], "xlabs")
    y_names = _names(ylabs, [f"Partial for {own.label}" for own in effects], "ylabs")
    residuals = model.residual_values("working") if partial_resid else None
    ranges = [_height_range(own, se, residuals) for own in effects]
    for effect in effects:
        if isinstance(effect.carrier.value, Factor):
            check_levels(effect.carrier.value, effect.label)
    axes = new_panels(ax, len(effects))
    for place, (own, effect) in enumerate(zip(axes, effects, strict=True)):
        named = replace(style, xlab=style.xlab or x_names[place], ylab=style.ylab or y_names[place])
        _set_up(own, effect.carrier, named, ranges[place] if is_free else ranges)
        if residuals is not None:
            _draw_residuals(own, effect.carrier, effect.values + residuals, style, bool(smooth))
        for heights, look in zip(effect.curves(se), looks, strict=False):
            _draw_curve(own, effect, heights, look)
        if rug:
            x = effect.carrier.numbers
            floor = np.full(len(x), own.get_ylim()[0])
            marks.draw_points(own, x, floor, Style(pch="|", cex=3))
    return as_panels(axes)


def _chosen_terms(model: Additive, given: Any) -> list[str]:
    terms = model.design.terms
    labels = terms.labels
    places = (
        range(len(labels))
        if given is None
        else resolve_positions(given, len(labels), index_of(labels), "terms")
    )
    chosen = [labels[j] for j in places if len(terms.terms[j]) == 1]
    if not chosen:
        raise RStyleError("There is no term to plot, other than interactions.")
    if crossed := [labels[j] for j in places if len(terms.terms[j]) > 1]:
        warn(f"{listing(crossed)} is left out, and the plots show the main effects without it.")
    return chosen


def _effects(model: Additive, labels: list[str]) -> list[_Effect]:
    prediction, rows = model.predict(type="terms", se_fit=True, terms=labels), model.frame.labels
    in_use = rows.complete if rows.keeps_gaps and rows.complete is not None else slice(None)
    values, errors = (own.to_numpy()[in_use].T for own in (prediction.fit, prediction.se_fit))
    carriers = [_carrier(model, label) for label in labels]
    distinct = [np.unique(own.numbers, return_index=True)[1] for own in carriers]
    return list(map(_Effect, labels, carriers, values, errors, distinct, strict=True))


def _carrier(model: Additive, label: str) -> Variable:
    """The variable inside the term, as `x` is in `poly(x, 2)`, or the term if it has several."""
    frame, value = model.frame, model.frame.predictors[label]
    names = set(frame.terms.variables[label].names()) - frame.memory.constants.keys()
    if len(names) != 1 or "$" in label or "[" in label:
        return Variable.of(label, value)
    if isinstance(value, Factor):
        return Variable(names.pop(), value)
    inner = evaluated(Evaluator(frame.call.data, frame.scope()), Name(names.pop()))
    rows = frame.labels.positions
    return inner if rows is None else inner._replace(value=inner.value[rows])


def _names(given: Sequence[str] | str | None, defaults: list[str], name: str) -> Sequence[str]:
    names = (
        defaults if given is None else [given] * len(defaults) if isinstance(given, str) else given
    )
    if len(names) != len(defaults):
        raise RStyleError(f"{name} has {len(names)} labels for {len(defaults)} terms.")
    return names


def _height_range(effect: _Effect, with_errors: bool, residuals: Vector | None) -> list[float]:
    partial = [] if residuals is None else [effect.values + residuals]
    heights = np.concatenate([*effect.curves(with_errors), *partial])
    return [np.fmin.reduce(heights), np.fmax.reduce(heights)]


def _set_up(ax: Axes, carrier: Variable, style: Style, heights: Any) -> None:
    if isinstance(carrier.value, Factor):
        style.set_up(ax, [0.5, len(carrier.value.levels) + 0.5], heights)
        mark_levels(ax, carrier.value.levels)
    else:
        style.set_up(ax, carrier.value, heights)
        carrier.mark_dates(ax.xaxis)


def _draw_residuals(ax: Axes, carrier: Variable, y: Vector, style: Style, smooth: bool) -> None:
    marks.draw_points(ax, carrier.numbers, y, style)
    if smooth and not isinstance(carrier.value, Factor):
        marks.draw_smooth(ax, carrier.numbers, y, 3, **line("darkred", "dashed"))


def _draw_curve(ax: Axes, effect: _Effect, heights: Vector, look: dict[str, Any]) -> None:
    x = effect.carrier.numbers[effect.distinct]
    if isinstance(effect.carrier.value, Factor):
        ax.hlines(heights, x - _LEVEL_HALF_WIDTH, x + _LEVEL_HALF_WIDTH, **look)
    else:
        marks.draw_line(ax, x, heights, **look)
