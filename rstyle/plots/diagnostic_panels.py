"""The six diagnostic plots, each drawn on its own axes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from scipy import special

from rstyle.arrays import Vector
from rstyle.base.values import Factor
from rstyle.errors import listing, warn
from rstyle.inference.diagnostics.influence import (
    Influence,
    cooks_distances,
    standardized_residuals,
)
from rstyle.plots import marks
from rstyle.plots.canvas import Axes, plain
from rstyle.plots.contours import draw_cooks_contours, draw_residual_rays, odds
from rstyle.plots.lines import draw_straight
from rstyle.plots.quantiles import expected_quantiles, quartile_line
from rstyle.plots.style import Style, line
from rstyle.protocols import Measure

_MOST_LEVEL_LABELS = 30


class Diagnosable(Influence, Protocol):
    @property
    def linear_predictor(self) -> Vector: ...


@dataclass(frozen=True, eq=False)
class Diagnostics:
    fit: Diagnosable
    style: Style
    captions: list[str] | None
    labels: Any
    n_labelled: int
    label_size: float
    has_qqline: bool
    cook_levels: Vector
    smoothing: int | None

    @property
    def is_linear(self) -> bool:
        return self.fit.measure is Measure.SUM_OF_SQUARES

    @property
    def fitted_name(self) -> str:
        return "Fitted values" if self.is_linear else "Predicted values"

    @property
    def standardized_name(self) -> str:
        return "Standardized residuals" if self.is_linear else "Std. Pearson resid."

    @cached_property
    def standardized(self) -> Vector:
        return self._weighed(standardized_residuals(self.fit, "pearson"))

    @cached_property
    def distances(self) -> Vector:
        return self._weighed(cooks_distances(self.fit))

    def _weighed(self, values: Vector) -> Vector:
        """Rows of zero weight are not plotted."""
        weights = self.fit.row_weights
        return values if weights is None else np.where(weights > 0, values, np.nan)

    def warn_of_full_leverage(self) -> None:
        if len(rows := np.flatnonzero(self.fit.leverages == 1)):
            warn(f"The rows {listing(self.labels[rows])} have a leverage of one, and are left out.")

    def residuals_against_fitted(self, ax: Axes) -> None:
        residuals = self._weighed(
            self.fit.residual_values("response" if self.is_linear else "pearson")
        )
        x, name = self.fit.linear_predictor, "Residuals" if self.is_linear else "Pearson Residuals"
        self._frame(ax, 1, "Residuals vs Fitted", (self.fitted_name, name), x, _widened(residuals))
        ax.axhline(0, **line("gray", "dotted"))
        self._scatter(ax, x, residuals, np.abs(residuals))

    def quantiles(self, ax: Axes) -> None:
        if self.is_linear:
            y, name = self.standardized, self.standardized_name
        else:
            y, name = (
                np.abs(self._weighed(standardized_residuals(self.fit))),
                "|Std. Deviance resid.|",
            )
        distribution: Any = special.ndtri if self.is_linear else _half_normal
        x = expected_quantiles(y, distribution)
        self._frame(ax, 2, "Q-Q Residuals", ("Theoretical Quantiles", name), x, _widened(y))
        if self.has_qqline:
            draw_straight(ax, *quartile_line(y, distribution), **line("gray50", "dotted"))
        replace(self, smoothing=None)._scatter(ax, x, y, np.abs(y))

    def scale_location(self, ax: Axes) -> None:
        x, y = self.fit.linear_predictor, np.sqrt(np.abs(self.standardized))
        names = (self.fitted_name, f"√|{self.standardized_name}|")
        self._frame(ax, 3, "Scale-Location", names, x, _from_zero(y))
        self._scatter(ax, x, y, y)

    def distances_by_row(self, ax: Axes) -> None:
        x, y = np.arange(1.0, len(self.distances) + 1), self.distances
        self._frame(ax, 4, "Cook's distance", ("Obs. number", "Cook's distance"), x, _from_zero(y))
        marks.draw_spikes(ax, x, y, self.style)
        self._label(ax, x, y, y)

    def residuals_against_leverage(self, ax: Axes) -> None:
        y = self.standardized
        x = np.where(np.isnan(y), np.nan, self.fit.leverages)
        factors = [
            (name, own)
            for name in self.fit.design.terms.predictors
            if isinstance(own := self.fit.frame.predictors[name], Factor)
        ]
        if factors and np.fmax.reduce(x) - np.fmin.reduce(x) < 1e-10 * np.fmax.reduce(x):
            return self._residuals_against_levels(ax, factors)
        names = ("Leverage", self.standardized_name)
        self._frame(ax, 5, "Residuals vs Leverage", names, np.append(x, 0), _widened(y))
        ax.axhline(0, **line("gray", "dotted"))
        ax.axvline(0, **line("gray", "dotted"))
        draw_cooks_contours(ax, self.cook_levels, self.fit.rank)
        return self._scatter(ax, x, y, self.distances)

    def _residuals_against_levels(self, ax: Axes, factors: list[tuple[str, Factor]]) -> None:
        """With equal leverages, each combination of levels gets a place instead."""
        x, y = np.zeros(len(self.fit.frame)), self.standardized
        for _, factor in factors:
            x = x * len(factor.levels) + factor.codes
        (name, first), count = factors[0], np.prod([float(len(own.levels)) for _, own in factors])
        title = "Constant Leverage:\nResiduals vs Factor Levels"
        names = (f"Factor Level Combinations, by {name}", self.standardized_name)
        self._frame(ax, 5, title, names, [-0.5, count - 0.5], _widened(y))
        edges = np.linspace(-0.5, count - 0.5, len(first.levels) + 1)
        if len(first.levels) <= _MOST_LEVEL_LABELS:
            ax.set_xticks((edges[1:] + edges[:-1]) / 2, map(plain, first.levels))
            ax.vlines(edges, *ax.get_ylim(), **line("gray", "longdash"))
        ax.axhline(0, **line("gray", "dotted"))
        self._scatter(ax, x, y, np.abs(y))

    def distances_against_leverage(self, ax: Axes) -> None:
        y = self.distances
        x = np.where(np.isnan(y), np.nan, odds(self.fit.leverages))
        title, names = "Cook's dist vs Leverage h / (1 − h)", ("Leverage h", "Cook's distance")
        self._frame(ax, 6, title, names, np.append(x, 0), _from_zero(y))
        draw_residual_rays(ax, np.fmax.reduce(np.abs(self.standardized)), self.fit.rank)
        self._scatter(ax, x, y, y)

    def _frame(
        self, ax: Axes, number: int, title: str, names: tuple[str, str], x: Any, y: Any
    ) -> None:
        style, caption = self.style, title if self.captions is None else self.captions[number - 1]
        main = "\n".join(filter(None, [style.main, caption]))
        replace(style, main=main, xlab=style.xlab or names[0], ylab=style.ylab or names[1]).set_up(
            ax, x, y
        )

    def _scatter(self, ax: Axes, x: Vector, y: Vector, extremity: Vector) -> None:
        marks.draw_points(ax, x, y, self.style)
        if self.smoothing is not None:
            marks.draw_smooth(
                ax, x, y, self.smoothing, **line(2, self.style.lty, 1.25 * self.style.lwd)
            )
        self._label(ax, x, y, extremity)

    def _label(self, ax: Axes, x: Vector, y: Vector, extremity: Vector) -> None:
        rows = marks.most_extreme(extremity, self.n_labelled)
        marks.label_points(ax, x[rows], y[rows], self.labels[rows], self.label_size)


DRAWINGS: tuple[Callable[[Diagnostics, Axes], None], ...] = (
    Diagnostics.residuals_against_fitted,
    Diagnostics.quantiles,
    Diagnostics.scale_location,
    Diagnostics.distances_by_row,
    Diagnostics.residuals_against_leverage,
    Diagnostics.distances_against_leverage,
)


def _half_normal(shares: Vector) -> Vector:
    return special.ndtri((1 + shares) / 2)


def _from_zero(values: Vector) -> Vector:
    return np.array([0, _widened(values)[1]])


def _widened(values: Vector) -> Vector:
    """The range, with room for labels."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    room = 0.08 * (high - low)
    return np.array([low - room, high + room])
