"""The diagram of a network."""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy from matplotlib.collections import LineCollection
lazy from matplotlib.lines import Line2D

from rstyle.arrays import Matrix, Vector
from rstyle.plots.canvas import Axes, new_axes, plain
from rstyle.solvers.networks.wiring import Wiring

_POSITIVE, _NEGATIVE = "#2166ac", "#d6604d"
_BIAS_HEIGHT = 0.62  # The other units lie within half a unit of zero.


def draw_network(
    wiring: Wiring,
    weights: Vector,
    input_names: Sequence[str],
    output_names: Sequence[str],
    title: str | None,
    ax: Axes | None,
) -> Axes:
    """Layers go from left to right. Each layer's biases come from a unit marked 1 above it."""
    tallest, depth = max(wiring.sizes), len(wiring.sizes) - 1
    ax = new_axes(ax, (min(4 + 1.6 * depth, 16), float(np.clip(1 + 0.4 * tallest, 4, 14))))
    places, biases = _places(wiring), np.array([(x + 0.45, _BIAS_HEIGHT) for x in range(depth)])
    ends = places[np.repeat(list(wiring.feeders), np.diff(wiring.bounds))]
    starts = places[wiring.sources]
    starts[wiring.sources == 0] = biases[ends[wiring.sources == 0, 0].astype(int) - 1]
    _draw_weights(ax, _curves(starts, ends, wiring.sizes[1]), weights)

    diameter = min(26, 700 / tallest)
    ax.scatter(places[1:, 0], places[1:, 1], s=diameter**2, c="white", edgecolors="black", zorder=3)
    ax.scatter(biases[:, 0], biases[:, 1], s=18**2, c="0.9", edgecolors="0.4", marker="s", zorder=3)
    inside: dict[str, Any] = {"ha": "center", "va": "center"}
    for place in biases:
        ax.annotate("1", place, fontsize=9, **inside)
    for number, place in enumerate(places[wiring.layers[0].stop : wiring.layers[-1].start], 1):
        ax.annotate(f"h{number}", place, fontsize=diameter / 3, **inside)
    _name_units(ax, places[wiring.layers[0]], input_names, -1, diameter)
    _name_units(ax, places[wiring.layers[-1]], output_names, 1, diameter)
    ax.set(xlim=(-0.15, depth + 0.15), ylim=(-0.58, 0.7), title=plain(title or ""))
    ax.set_axis_off()
    return ax


def _places(wiring: Wiring) -> Matrix:
    """A row for each unit, of which the first, the bias, has no one place."""
    places = [
        (x, 0.5 - (position + 0.5) / size)
        for x, size in enumerate(wiring.sizes)
        for position in range(size)
    ]
    return np.array([(np.nan, np.nan), *places])


def _curves(starts: Matrix, ends: Matrix, n_in_the_way: int) -> np.ndarray:
    """Points along each connection. One that skips a layer bows through a gap between its units."""
    along = np.linspace(0, 1, 21)
    curves = starts[:, None] + along[:, None] * (ends - starts)[:, None]
    middles = (starts[:, 1] + ends[:, 1]) / 2
    gaps = 0.5 - np.round((0.5 - middles) * n_in_the_way) / n_in_the_way
    bows = np.where(ends[:, 0] - starts[:, 0] > 1, gaps - middles, 0)
    curves[:, :, 1] += np.outer(bows, 4 * along * (1 - along))
    return curves


def _draw_weights(ax: Axes, curves: np.ndarray, weights: Vector) -> None:
    widths = 0.3 + 3.2 * np.abs(weights) / (np.abs(weights).max() or 1)
    colours = np.where(weights < 0, _NEGATIVE, _POSITIVE).tolist()
    ax.add_collection(LineCollection(list(curves), linewidths=widths, colors=colours, alpha=0.8))
    keys = [Line2D([], [], color=colour) for colour in (_POSITIVE, _NEGATIVE)]
    labels = ["positive weight", "negative weight"]
    ax.legend(keys, labels, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False)


def _name_units(ax: Axes, places: Matrix, names: Sequence[str], side: int, diameter: float) -> None:
    for place, name in zip(places, names, strict=True):
        ax.annotate(
            plain(name),
            place,
            xytext=(side * (diameter / 2 + 4), 0),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
            va="center",
            fontsize=min(10, diameter),
        )
