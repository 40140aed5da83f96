"""Coefficients along a path of penalties, and the curve of its cross-validation."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rstyle.arguments import one_of
from rstyle.arrays import Matrix, Vector
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.plots.canvas import Axes, new_axes, plain
from rstyle.solvers.coordinate.problem import Path

_MOST_COUNTS = 12


class Curve(NamedTuple):
    lambdas: Vector
    means: Vector
    errors: Vector
    counts: Sequence[int]
    title: str


@quiet_arithmetic
def _log_scale(lambdas: Vector, sign: int) -> tuple[Vector, str]:
    """A lambda of zero has no place on this scale."""
    if np.ndim(sign) or sign not in (1, -1):
        raise RStyleError(f"sign_lambda must be 1 or -1, not {sign!r}.")
    places = np.where(lambdas > 0, sign * np.log(lambdas), np.nan)
    return places, "Log(λ)" if sign == 1 else "−Log(λ)"


def plot_path(
    path: Path,
    xvar: str,
    sign: int,
    names: Sequence[str] | None,
    classes: Sequence[str],
    ax: Any,
) -> Axes | list[Axes]:
    if not path.slopes.any():
        raise RStyleError("Every coefficient is zero along this path, so there is nothing to draw.")
    places, title = {
        "lambda": _log_scale(path.lambdas, sign),
        "norm": (np.abs(path.slopes).sum(axis=(1, 2)), "L1 Norm"),
        "dev": (path.deviance_ratios, "Fraction Deviance Explained"),
    }[one_of("xvar", xvar, ("lambda", "norm", "dev"))]
    n_classes = path.slopes.shape[1]
    given = [None] * n_classes if ax is None else list(np.ravel(ax))
    if len(given) != n_classes:
        raise RStyleError(f"ax must hold {n_classes} axes for this fit, not {len(given)}.")
    drawn = []
    for k, own in enumerate(given):
        axes = plot_coefficients(places, path.slopes[:, k], title, names, own)
        _mark_counts(axes, places, np.count_nonzero(path.slopes[:, k], axis=1).tolist())
        if n_classes > 1:
            axes.set_ylabel(plain(f"Coefficients: Response {classes[k]}"))
        drawn.append(axes)
    return drawn if n_classes > 1 else drawn[0]


def plot_coefficients(
    places: Vector, slopes: Matrix, title: str, names: Sequence[str] | None, ax: Axes | None
) -> Axes:
    """A line for each column of `slopes` that is ever not zero, named at its last point."""
    axes = new_axes(ax)
    shown, on_scale = np.flatnonzero(slopes.any(axis=0)), np.isfinite(places)
    places, slopes = places[on_scale], slopes[on_scale]
    lines = axes.plot(places, slopes[:, shown], linewidth=1, marker="." if len(places) == 1 else "")
    if names is not None and len(places):
        side = -1 if places[-1] < places[0] else 1
        for j, line in zip(shown.tolist(), lines, strict=True):
            axes.annotate(
                plain(names[j]),
                (places[-1], slopes[-1, j]),
                xytext=(3 * side, 0),
                textcoords="offset points",
                ha="left" if side == 1 else "right",
                va="center",
                color=line.get_color(),
                fontsize="x-small",
            )
        near, far = axes.get_xlim()[::side]
        axes.set_xlim(*sorted((near, far + 0.08 * (far - near))))
    axes.set(xlabel=title, ylabel="Coefficients")
    return axes


def plot_curve(curve: Curve, chosen: Sequence[int], sign: int, ax: Axes | None) -> Axes:
    places, title = _log_scale(curve.lambdas, sign)
    axes = new_axes(ax)
    axes.errorbar(
        places, curve.means, curve.errors, fmt=".r", ecolor="darkgrey", elinewidth=0.8, capsize=2
    )
    for step in chosen:
        axes.axvline(places[step], color="black", linestyle=":", linewidth=1)
    axes.set(xlabel=title, ylabel=curve.title)
    _mark_counts(axes, places, curve.counts)
    return axes


def _mark_counts(axes: Axes, places: Vector, counts: Sequence[int]) -> None:
    """Write along the top how many coefficients are not zero, at evenly spread steps."""
    steps = np.flatnonzero(np.isfinite(places))
    if not len(steps):
        return
    wanted = np.linspace(places[steps].min(), places[steps].max(), _MOST_COUNTS)
    marked = np.unique(steps[np.abs(places[steps] - wanted[:, None]).argmin(axis=1)])
    axes.secondary_xaxis("top").set_xticks(
        places[marked], [str(counts[k]) for k in marked.tolist()]
    )
