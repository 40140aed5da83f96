"""The receiver operating characteristic of a score for two classes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rstyle.arguments import checks_switches, one_of
from rstyle.arrays import NamedVector, Vector
from rstyle.base.indexes import numbered_vector
from rstyle.base.levels import as_factor
from rstyle.base.values import Factor
from rstyle.base.vectors import to_labels
from rstyle.design.syntax.formula import Formula, as_formula
from rstyle.display.blocks import Block, Code, Heading, Text
from rstyle.display.numbers import format_number, signif
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError, listing, quiet_arithmetic, warn
from rstyle.plots.canvas import Axes, current_axes, new_axes
from rstyle.plots.marks import draw_line
from rstyle.plots.style import Style, line
from rstyle.plots.variables import Variable, common_length, formula_variables, vector_variable


class Area(Printable, float):
    """A number that prints as R's `auc` does."""

    def blocks(self) -> Iterator[Block]:
        yield Text(f"Area under the curve: {format_number(signif(self, 4))}")

    __str__ = float.__repr__


@dataclass(frozen=True, repr=False, eq=False)
class RocCurve(Printable):
    """Has R's `sensitivities`, `specificities`, `thresholds`, `auc`, `levels` and `direction`."""

    call: str
    response_name: str
    predictor_name: str
    levels: tuple[str, ...]
    direction: str
    # The distinct scores, from the most like a control, and how many of each class have each.
    scores: Vector
    n_controls: Vector
    n_cases: Vector

    @property
    @quiet_arithmetic
    def thresholds(self) -> NamedVector:
        end = np.inf if self.direction == "<" else -np.inf
        return numbered_vector(np.hstack([-end, self.scores[:-1] / 2 + self.scores[1:] / 2, end]))

    @property
    def specificities(self) -> NamedVector:
        return numbered_vector(_shares_passed(self.n_controls))

    @property
    def sensitivities(self) -> NamedVector:
        return numbered_vector(_shares_passed(self.n_cases[::-1])[::-1])

    @property
    def auc(self) -> Area:
        """The chance that a case outscores a control, with a tie counting as half."""
        outscored = self.n_controls.cumsum() - self.n_controls / 2
        return Area(self.n_cases @ outscored / self.n_cases.sum() / self.n_controls.sum())

    @checks_switches
    def plot(
        self,
        add: bool = False,
        *,
        legacy_axes: bool = False,
        print_auc: bool = False,
        ax: Axes | None = None,
        **graphical: Any,
    ) -> Axes:
        """Sensitivity against specificity, from 1 to 0, as in R's `plot.roc`.

        `add` draws on the last plot, and `legacy_axes` labels the axis with 1 - specificity.
        """
        xlab = "1 - Specificity" if legacy_axes else "Specificity"
        style = Style.of(graphical, xlim=(1, 0), xlab=xlab, ylab="Sensitivity", asp=1, lwd=2)
        ax = current_axes(ax) if add else new_axes(ax, (5, 5))
        if not add:
            style.set_up(ax, (0, 1), (0, 1))
            ax.axline((1, 0), (0, 1), **line("darkgray"))
        if legacy_axes:
            ax.xaxis.set_major_formatter(lambda specificity, _: f"{1 - specificity:.1f}")
        draw_line(
            ax, np.asarray(self.specificities), np.asarray(self.sensitivities), **style.line()
        )
        if print_auc:
            height, colour = 0.45 - 0.06 * len(ax.texts), style.line()["color"]
            ax.text(0.45, height, f"AUC: {self.auc:.3f}", color=colour)
        return ax

    def blocks(self) -> Iterator[Block]:
        (control, case), name = self.levels, self.response_name
        yield from (Heading("\nCall:"), Code(self.call))
        controls = f"{self.n_controls.sum():.0f} controls ({name} {control})"
        cases = f"{self.n_cases.sum():.0f} cases ({name} {case})"
        yield Text(f"\nData: {self.predictor_name} in {controls} {self.direction} {cases}.")
        yield from self.auc.blocks()


def _shares_passed(counts: Vector) -> Vector:
    return np.append(0, counts.cumsum() / counts.sum())


@quiet_arithmetic
@checks_switches
def roc(
    response: Any,
    predictor: Any = None,
    *,
    data: Any = None,
    levels: Any = None,
    direction: str = "auto",
    quiet: bool = True,
    plot: bool = False,
    env: Mapping[str, Any] | None = None,
    **plotting: Any,
) -> RocCurve:
    """The ROC curve of a score, like `roc` in R's pROC. Rows with a missing value are left out.

    Parameters
    ----------
    response, predictor : vectors, or a formula and its data
        The predictor is numeric, or an ordered factor.
    levels : two values, optional
        Those of the controls and of the cases. The default is the response's first two.
    direction : {"auto", "<", ">"}
        "<" says that controls score lower. "auto" compares the medians, as R does.
    quiet : bool
        Accepted for R's sake. The levels and the direction are in the print-out.
    plot : bool
        Whether to draw the curve. Further arguments go to its method `plot`.

    Examples
    --------
    >>> roc("am ~ wt", data("mtcars"))
    <BLANKLINE>
    Call:
    roc(formula = am ~ wt)
    <BLANKLINE>
    Data: wt in 19 controls (am 0) > 13 cases (am 1).
    Area under the curve: 0.9332
    """
    if plotting and not plot:
        raise TypeError(f"roc has no argument {next(iter(plotting))!r}, unless plot=True.")
    direction = one_of("direction", direction, ("auto", "<", ">"))
    call, outcome, score = _variables(response, predictor, data, env)
    if isinstance(score.value, Factor) and not score.value.ordered:
        raise RStyleError(f"{score.name} must be numeric, or an ordered factor.")
    classes, numbers = _two_classes(outcome, levels), score.numbers
    groups = [numbers[(classes.codes == code) & ~np.isnan(numbers)] for code in (0, 1)]
    for level, own in zip(classes.levels, groups, strict=True):
        if not len(own):
            raise RStyleError(f"No row has both a score and {outcome.name} equal to {level!r}.")
    if direction == "auto":
        direction = "<" if np.median(groups[0]) <= np.median(groups[1]) else ">"
    scores, places = np.unique(np.concatenate(groups), return_inverse=True)
    counts = (np.bincount(own, minlength=len(scores)) for own in np.split(places, [len(groups[0])]))
    ordered = (own[:: 1 if direction == "<" else -1].astype(float) for own in (scores, *counts))
    curve = RocCurve(call, outcome.name, score.name, classes.levels, direction, *ordered)
    if plot:
        curve.plot(**plotting)
    return curve


def auc(x: Any, /, *args: Any, **kwargs: Any) -> Area:
    """The area under a ROC curve, like `auc` in R's pROC. It takes a curve, or `roc`'s arguments.

    Examples
    --------
    >>> auc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    Area under the curve: 0.75
    """
    is_curve = isinstance(x, RocCurve) and not args and not kwargs
    curve: RocCurve = x if is_curve else roc(x, *args, **kwargs)
    return curve.auc


def _variables(
    response: Any, predictor: Any, data: Any, env: Mapping[str, Any] | None
) -> tuple[str, Variable, Variable]:
    """The text of the call, the response and the predictor."""
    if isinstance(response, str | Formula) and (predictor is None or data is None):
        formula = as_formula(response)
        found, _ = formula_variables(formula, predictor if data is None else data, None, env, {})
        if formula.response is None or len(found) != 2:
            raise RStyleError('roc needs a formula with one predictor, such as "y ~ score".')
        return f"roc(formula = {formula})", found[0], found[1]
    if predictor is None or data is not None:
        raise RStyleError("roc needs a response and a predictor, or a formula and its data.")
    outcome, score = vector_variable(response, "response"), vector_variable(predictor, "predictor")
    common_length([outcome, score])
    return f"roc(response = {outcome.name}, predictor = {score.name})", outcome, score


def _two_classes(outcome: Variable, levels: Any) -> Factor:
    classes, chosen = as_factor(outcome.value), to_labels(levels, "levels")
    if chosen is None:
        chosen = classes.used_levels()
        if len(chosen) > 2:
            warn(f"{outcome.name} has more than two values. Only {listing(chosen[:2])} are used.")
        chosen = chosen[:2]
    if len(set(chosen)) != 2 or len(chosen) != 2:
        raise RStyleError(
            f"roc needs two levels of {outcome.name}, not {listing(chosen) or 'none'}."
        )
    return classes.with_levels(chosen)
