"""Where a plot is drawn. Plots return axes: a returned figure would show twice in a notebook."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from matplotlib import axes, pyplot
lazy from matplotlib.figure import Figure

from rstyle.arrays import Vector
from rstyle.errors import RStyleError

# An alias, so that reading a signature does not load matplotlib.
type Axes = axes.Axes
# The axes of a plot with one panel, or an array of those of several.
type Panels = Axes | NDArray[np.object_]

MAX_PANELS = 100


def new_axes(ax: Axes | None, size: tuple[float, float] = (6, 4.5)) -> Axes:
    """The user's axes, or those of a new figure, as R's `plot` starts one."""
    return new_figure(size).add_subplot() if ax is None else current_axes(ax)


def current_axes(ax: Axes | None) -> Axes:
    """The user's axes, or the last that were drawn on, as R's `abline` takes them."""
    if ax is None:
        if not pyplot.get_fignums():
            raise RStyleError(
                "There is no plot to add to. Draw one first, in the same cell of a notebook, "
                "or give ax=."
            )
        return pyplot.gca()
    if not isinstance(ax, axes.Axes):
        raise RStyleError(f"ax must be matplotlib axes, not {type(ax).__name__}.")
    if (manager := ax.figure.canvas.manager) and pyplot.fignum_exists(manager.num):
        pyplot.sca(ax)
    return ax


def new_figure(size: tuple[float, float], layout: Any = "constrained") -> Figure:
    # Loads the backend, whose settings the context would undo: Jupyter would show one figure only.
    pyplot.draw_if_interactive()  # type: ignore[no-untyped-call]
    with pyplot.rc_context({"figure.max_open_warning": 0}):
        return pyplot.figure(figsize=size, layout=layout)


def new_panels(ax: Any, count: int, n_columns: int | None = None) -> list[Axes]:
    """One of the user's axes for each panel, or a grid on a new figure."""
    if ax is not None:
        given = np.ravel(np.array(ax, dtype=object))
        if len(given) < count:
            raise RStyleError(f"This plot has {count} panels, but ax has only {len(given)} axes.")
        return [current_axes(own) for own in given[:count]]
    if count > MAX_PANELS:
        raise RStyleError(f"This plot would have {count} panels. Choose at most {MAX_PANELS}.")
    if count == 1:
        return [new_axes(None)]
    n_columns = n_columns or (count if count <= 3 else math.ceil(math.sqrt(count)))
    n_rows = math.ceil(count / n_columns)
    figure = new_figure((4.2 * n_columns, 3.6 * n_rows))
    return [figure.add_subplot(n_rows, n_columns, place + 1) for place in range(count)]


def as_panels(panels: Sequence[Axes]) -> Panels:
    return panels[0] if len(panels) == 1 else np.array(panels, dtype=object)


def title_panels(panels: Sequence[Axes], title: str | None) -> None:
    """One title over several panels."""
    if text := single_title(title):
        panels[0].figure.suptitle(plain(text))


def single_title(title: str | None) -> str | None:
    if title is not None and np.ndim(title):
        raise RStyleError(f"A title must be one string, not {title!r}.")
    return title


def inches(ax: Axes) -> Vector:
    """The width and the height."""
    return np.array([ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi])


def plain(label: object) -> str:
    """A label that matplotlib will not read as mathematics."""
    return str(label).replace("$", r"\$")
