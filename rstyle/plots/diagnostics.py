"""The method `plot` of a linear or generalized linear fit."""

from collections.abc import Sequence
from typing import Any

from rstyle.arguments import checks_switches, number, whole_number
from rstyle.base.conversion import to_numbers
from rstyle.base.vectors import to_array
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.plots.canvas import Panels, as_panels, new_panels, plain, single_title, title_panels
from rstyle.plots.diagnostic_panels import DRAWINGS, Diagnosable, Diagnostics
from rstyle.plots.style import Style
from rstyle.protocols import Measure

MAX_LABELLED = 200
_LONGEST_CAPTION = 75


@quiet_arithmetic
@checks_switches
def plot_diagnostics(
    fit: Diagnosable,
    which: Any = (1, 2, 3, 5),
    *,
    caption: Sequence[str] | str | None = None,
    sub_caption: str | None = None,
    id_n: int | None = 3,
    labels_id: Any = None,
    cex_id: float = 0.75,
    qqline: bool = True,
    cook_levels: Any = (0.5, 1),
    add_smooth: bool = True,
    iter_smooth: int | None = None,
    ax: Any = None,
    **graphical: Any,
) -> Panels:
    """Check a fit by eye, like R's `plot.lm`.

    Parameters
    ----------
    which : numbers from 1 to 6
        Residuals against fitted values, Q-Q, scale-location, Cook's distances, residuals against
        leverage, and Cook's distance against leverage.
    caption : six titles, optional
        "" leaves them all out.
    sub_caption : str, optional
        The model's formula by default.
    id_n, labels_id, cex_id
        How many extreme points are labelled, a label for each row, and their size.
    cook_levels : numbers
        The Cook's distances that get a contour.
    iter_smooth : int, optional
        How often the smoother discounts outliers: 3 times for an `lm`, and never for a `glm`.
    ax : axes, optional
        One for each panel.
    **graphical
        As in `plot`.
    """
    numbers = sorted({whole_number("which", n, 1, 6) for n in to_numbers(which, "which").tolist()})
    if not numbers or not fit.df_residual:
        raise RStyleError("which is empty." if not numbers else "The fit has no residuals to plot.")
    is_linear = fit.measure is Measure.SUM_OF_SQUARES
    iterations = (
        3 * is_linear if iter_smooth is None else whole_number("iter_smooth", iter_smooth, 0, 100)
    )
    panels = Diagnostics(
        fit,
        Style.of(graphical),
        _captions(caption),
        _row_labels(fit, labels_id),
        whole_number("id_n", 0 if id_n is None else id_n, 0, MAX_LABELLED),
        number("cex_id", cex_id, 0.1, 10) / 0.75,
        bool(qqline),
        to_numbers([] if cook_levels is None else cook_levels, "cook_levels"),
        iterations if add_smooth else None,
    )
    if numbers != [1]:
        panels.warn_of_full_leverage()
    axes = new_panels(ax, len(numbers))
    for own, chosen in zip(axes, numbers, strict=True):
        DRAWINGS[chosen - 1](panels, own)
    model = _model_text(fit) if sub_caption is None else single_title(sub_caption)
    if len(axes) > 1 and ax is None:
        title_panels(axes, model)
    elif len(axes) == 1 and model:
        axes[0].set_xlabel(f"{axes[0].get_xlabel()}\n{plain(model)}")
    return as_panels(axes)


def _captions(given: Sequence[str] | str | None) -> list[str] | None:
    if given is None:
        return None
    captions = [given] * 6 if isinstance(given, str) else list(given)
    if len(captions) != 6:
        raise RStyleError("caption needs a title for each of the six plots.")
    return captions


def _row_labels(fit: Diagnosable, given: Any) -> Any:
    rows = fit.frame.labels
    if given is None:
        return rows.index()
    labels = to_array(given, "labels_id")
    if len(labels) not in (len(rows), rows.n_input):
        raise RStyleError(f"labels_id has {len(labels)} labels for {len(rows)} rows.")
    return labels if len(labels) == len(rows) else labels[rows.positions]


def _model_text(fit: Diagnosable) -> str:
    text = f"{fit.frame.call.function.__name__}({fit.design.terms.formula})"
    return text if len(text) <= _LONGEST_CAPTION else f"{text[:_LONGEST_CAPTION]} ..."
