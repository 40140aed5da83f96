"""The function `cv_glm`."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rstyle.arguments import number
from rstyle.arrays import Indices, NamedVector, Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.indexes import numbered_vector
from rstyle.base.values import to_python
from rstyle.caller import name_of
from rstyle.design.table import Table
from rstyle.display.blocks import BLANK_LINE, Block, Code, Heading, Text
from rstyle.display.numbers import format_numbers
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError, held_warnings, quiet_arithmetic, warn
from rstyle.models.choosing.holdout import LeaveOneOut, has_fixed_span, means_without
from rstyle.models.generalized.model import GeneralizedModel
from rstyle.models.linear.model import LinearModel
from rstyle.random.sampling import sample

Cost = Callable[[Vector, Vector], Any]


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(Printable):
    call: str
    K: int
    estimates: tuple[float, float]

    @property
    def delta(self) -> NamedVector:
        """The raw estimate and the adjusted one, labelled 1 and 2."""
        return numbered_vector(np.array(self.estimates))

    def blocks(self) -> Iterator[Block]:
        yield from (Heading("$call"), Code(self.call), BLANK_LINE)
        yield from (Heading("$K"), Text(f"[1] {self.K}"), BLANK_LINE)
        yield from (Heading("$delta"), Text(" ".join(["[1]", *format_numbers(self.estimates)])))


@quiet_arithmetic
def cv_glm(
    data: Any,
    glmfit: GeneralizedModel | LinearModel,
    cost: Cost | None = None,
    K: int | None = None,
) -> CrossValidation:
    """Estimate a fit's prediction error by cross-validation, like `cv.glm` in R's boot.

    The result's `delta` has the estimate, and then the same adjusted for training on fewer rows
    (Davison and Hinkley, 1997). After `set_seed`, the folds are R's.

    Parameters
    ----------
    data : frame or dict
        What the model was fitted to. Only the rows that the fit used take part.
    cost : function, optional
        Of the responses and the predicted means, as arrays. The default is the mean squared error.
    K : int, optional
        The number of folds, which moves to the nearest that can have equal sizes. The default
        leaves out one row at a time.

    Examples
    --------
    >>> cars = data("cars")
    >>> cv_glm(cars, glm("dist ~ speed", data=cars)).delta.round(2).tolist()
    [246.41, 246.21]
    """
    if not isinstance(glmfit, GeneralizedModel | LinearModel):
        raise RStyleError(f"cv_glm needs the data and then a glm, not {type(glmfit).__name__}.")
    if cost is not None and not callable(cost):
        raise RStyleError("cost must be a function of the responses and the predictions.")
    _check_data(data, glmfit)
    n_rows = len(glmfit.frame)
    n_folds = _fold_count(n_rows, n_rows if K is None else K)
    folds = (sample(n_folds * math.ceil(n_rows / n_folds), n_rows) - 1) % n_folds
    # The same warning from each of many refits is issued once.
    with held_warnings() as messages:
        held_out, overall = _mean_costs(glmfit, folds, n_folds, cost)
    for message in dict.fromkeys(messages):
        warn(message)
    apparent = _checked(cost, glmfit.response.y, glmfit.means)
    call = f"cv.glm(data = {name_of(data, 'data')}, glmfit = {name_of(glmfit, 'glmfit')})"
    return CrossValidation(call, n_folds, (held_out, held_out + apparent - overall))


def _check_data(data: Any, fit: GeneralizedModel | LinearModel) -> None:
    """The fit has its own copy of its rows, so other data would be ignored without a word."""
    frame, table = fit.frame, Table.of(data, snapshot=False)
    own, rows = frame.response, frame.labels.positions
    assert frame.terms.formula.response is not None
    given = frame.evaluate_on(table, frame.terms.formula.response)
    if rows is not None and len(given) == frame.labels.n_input:
        given = given[rows]
    if not np.array_equal(np.asarray(to_python(given)), np.asarray(to_python(own))):
        raise RStyleError("data is not what the model was fitted to. Fit it to these rows first.")


def _fold_count(n_rows: int, asked: float) -> int:
    wanted = round(number("K", asked, 2, max(n_rows, 2)))
    if n_rows < 2:
        raise RStyleError("Cross-validation needs two or more rows.")
    even = np.round(n_rows / np.arange(1, n_rows // 2 + 1))
    count = int(even[np.argmin(np.abs(even - wanted))])
    if count != asked:
        warn(f"K is {count} in place of {asked:g}, so that the folds are of about one size.")
    return count


def _mean_costs(
    fit: GeneralizedModel | LinearModel, folds: Indices, n_folds: int, cost: Cost | None
) -> tuple[float, float]:
    """Over the folds, the cost on the rows left out, and that of the same fits on all rows."""
    y, is_fixed = fit.response.y, has_fixed_span(fit)
    if n_folds == len(y) and is_fixed and LeaveOneOut.serves(fit):
        shortcut = LeaveOneOut(fit)
        if cost is None:
            return shortcut.mean_squared_errors()
        predictions = ((np.array([row]), shortcut.means_without(row)) for row in range(len(y)))
    else:
        groups = (np.flatnonzero(folds == fold) for fold in np.unique(folds))
        predictions = ((rows, means_without(fit, rows, is_fixed)) for rows in groups)
    held_out = overall = 0.0
    for rows, means in predictions:
        held_out += len(rows) * _checked(cost, y[rows], means[rows])
        overall += len(rows) * _checked(cost, y, means)
    return held_out / len(y), overall / len(y)


def _checked(cost: Cost | None, y: Vector, means: Vector) -> float:
    if cost is None:
        return float(np.square(y - means).sum()) / len(y)
    value = to_numbers(cost(y.copy(), means.copy()), "cost")
    if len(value) != 1:
        raise RStyleError(f"cost must return one number, such as a mean, not {len(value)}.")
    return float(value[0])
