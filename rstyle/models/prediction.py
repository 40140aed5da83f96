"""Predictions from a linear predictor, with their standard errors."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from rstyle.arrays import Indices, Mask, Matrix, Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.indexes import index_of
from rstyle.base.positions import resolve_positions
from rstyle.design.call import ModelCall
from rstyle.design.frame import ModelFrame
from rstyle.design.matrix import Design
from rstyle.design.syntax.formula import as_formula
from rstyle.design.syntax.parser import parse
from rstyle.display.blocks import Block, Heading, NamedValues, Text
from rstyle.display.numbers import format_number, format_numbers
from rstyle.display.printable import Printable
from rstyle.display.tables import matrix_table
from rstyle.errors import RStyleError, listing, warn
from rstyle.solvers.columns import Columns, squared_lengths
from rstyle.solvers.rows import Block as RowBlock
from rstyle.solvers.solution import Solution

INTERVAL_TYPES = ("none", "confidence", "prediction")


class Solved(Protocol):
    @property
    def frame(self) -> ModelFrame: ...
    @property
    def design(self) -> Design: ...
    @property
    def solution(self) -> Solution: ...
    @property
    def total_weight(self) -> float: ...


class LinearFit(Solved, Protocol):
    @property
    def shifted_coefficients(self) -> Vector: ...


class Weighted(Protocol):
    @property
    def call(self) -> ModelCall: ...
    @property
    def row_weights(self) -> Vector | None: ...


@dataclass(frozen=True, repr=False, eq=False)
class Prediction(Printable):
    """What `predict` returns with `se_fit=True`. A `glm`'s has no `df`, as in R."""

    fit: Any
    se_fit: Any
    residual_scale: float
    df: float | None = None

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name.replace(".", "_"))

    def blocks(self) -> Iterator[Block]:
        for name in ("fit", "se.fit", "df", "residual.scale"):
            if self[name] is not None:
                yield from (Heading(f"${name}"), value_block(self[name]), Text(""))


def value_block(value: Any) -> Block:
    """A number, series or frame of numbers, as R prints a vector or a matrix."""
    if not isinstance(value, pd.Series | pd.DataFrame):
        return Text(f"[1] {format_number(value)}")
    labels = list(map(str, value.index))
    if isinstance(value, pd.Series):
        return NamedValues(labels, format_numbers(value))
    return matrix_table(value.to_numpy(), labels, list(value.columns))


class Linear(NamedTuple):
    """Values of the linear predictor, and their variances for a dispersion of 1."""

    values: np.ndarray
    unscaled_variances: np.ndarray


def frame_to_predict(fit: LinearFit, newdata: Any) -> ModelFrame:
    return fit.frame if newdata is None else fit.frame.for_new_data(newdata, fit.design.terms)


def linear_prediction(fit: LinearFit, frame: ModelFrame, with_variances: bool) -> Linear:
    """NaN for a row that a rank-deficient fit cannot estimate."""
    solution = fit.solution
    rows = frame.rows(fit.design, shift=solution.shift)
    values = rows.collect(lambda block: block.predictor(fit.shifted_coefficients))
    variances = np.zeros(0)
    if with_variances:
        variances = rows.collect(lambda block: squared_lengths(block.x, solution.whitener))
    if not (estimable := estimable_rows(fit, frame)).all():
        values = np.where(estimable, values, np.nan)
        variances = np.where(estimable, variances, np.nan) if with_variances else variances
    return Linear(values, variances)


def estimable_rows(fit: Solved, frame: ModelFrame) -> Mask:
    """Which rows do not depend on an aliased coefficient. It warns of the others."""
    solution = fit.solution
    if frame is fit.frame or solution.rank == fit.design.width:
        return np.ones(len(frame), dtype=bool)
    rows = frame.rows(fit.design, shift=solution.shift)
    estimable = rows.collect(lambda block: solution.is_estimable(block.x, fit.total_weight))
    if not estimable.all():
        warn(
            f"{np.count_nonzero(~estimable)} rows cannot be estimated, and get NaN. They depend on "
            f"{listing(fit.design.names[j] for j in solution.aliased)}, which the data left open."
        )
    return estimable


def term_contributions(
    fit: LinearFit, frame: ModelFrame, labels: Sequence[str], with_variances: bool = False
) -> Linear:
    """Each term's share of the linear predictor, centred where there is an intercept."""
    rows, centres = frame.rows(fit.design, shift=fit.solution.shift), _column_means(fit)
    spans = [np.array(fit.design.spans[label]) for label in labels]

    def shares(x: Columns, own: Indices) -> Vector:
        slopes = fit.shifted_coefficients[own]
        return np.asarray(x.times(slopes) - centres[own].dot(slopes))

    def variances(x: Columns, own: Indices) -> Vector:
        return squared_lengths(x, fit.solution.whitener[own], centres[own])

    def by_term(measure: Callable[[Columns, Indices], Vector]) -> Matrix:
        def of_block(block: RowBlock) -> Matrix:
            measures = [measure(block.x.select(own), own) for own in spans]
            return np.reshape(measures, (len(spans), len(block.y))).T

        return rows.collect(of_block)

    return Linear(by_term(shares), by_term(variances) if with_variances else np.zeros(0))


def _column_means(fit: LinearFit) -> Vector:
    if not fit.design.terms.has_intercept:
        return np.zeros(fit.design.width)
    rows = fit.frame.rows(fit.design, shift=fit.solution.shift)
    return np.asarray(rows.total(lambda block: block.x.cross(np.ones(len(block.y)))) / rows.n_rows)


def predicted_terms(
    fit: LinearFit,
    frame: ModelFrame,
    terms: Any,
    scale: float,
    se_fit: bool,
    has_interval: bool,
    df: float | None = None,
) -> pd.DataFrame | Prediction:
    """R's `type="terms"`: the contributions, whose `attrs["constant"]` completes the sum."""
    if has_interval:
        raise RStyleError('type="terms" has no interval. Use se_fit=True for its errors.')
    labels = list(fit.design.spans)
    if terms is not None:
        labels = [
            labels[j] for j in resolve_positions(terms, len(labels), index_of(labels), "terms")
        ]
    values, variances = term_contributions(fit, frame, labels, se_fit)
    table = frame.labels.table(values, labels)
    table.attrs["constant"] = float(_column_means(fit) @ fit.shifted_coefficients)
    if not se_fit:
        return table
    return Prediction(table, frame.labels.table(scale * np.sqrt(variances), labels), scale, df)


def interval_table(frame: ModelFrame, fit: Vector, lower: Vector, upper: Vector) -> pd.DataFrame:
    return frame.labels.table(np.array([fit, lower, upper]).T, ("fit", "lwr", "upr"))


def future_variances(
    fit: Weighted, frame: ModelFrame, newdata: Any, variance: float, given: Any, weights: Any
) -> Vector | float:
    """The variances of the responses that prediction intervals are for."""
    if newdata is None:
        warn("These intervals are for future responses at the training rows, not for their own.")
    if given is not None:
        return _for_rows(fit, frame, newdata, given, "pred_var")
    if weights is not None:
        return variance / _for_rows(fit, frame, newdata, weights, "weights")
    if fit.row_weights is None:
        return variance
    if newdata is None:
        return variance / fit.row_weights
    warn("The fit is weighted, but the new rows are taken to have weight 1. Give weights=.")
    return variance


def _for_rows(fit: Weighted, frame: ModelFrame, newdata: Any, given: Any, name: str) -> Vector:
    if isinstance(given, str):
        expression = as_formula(given).predictors if "~" in given else parse(given)
        given = frame.evaluate_on(fit.call.data if newdata is None else newdata, expression)
    values = to_numbers(given, name)
    if len(values) == frame.labels.n_input and frame.labels.positions is not None:
        values = values[frame.labels.positions]
    if len(values) not in (1, len(frame)) or (values < 0).any():
        raise RStyleError(f"{name} must be one number, or one for each row, and not negative.")
    return values
