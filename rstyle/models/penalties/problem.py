"""The response and the two sets of columns that `penalized` and its cross-validation share."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from rstyle.arguments import number, one_of, whole_number
from rstyle.arrays import Mask, Matrix, Vector
from rstyle.base.conversion import to_numbers, to_value
from rstyle.base.levels import as_factor
from rstyle.base.values import Coded, Logical, Value, is_missing
from rstyle.design.assembly import frame_for
from rstyle.design.contrasts import Contrast
from rstyle.design.frame import ModelFrame
from rstyle.design.labels import RowLabels
from rstyle.design.matrix import Design, design_of
from rstyle.design.syntax.formula import Formula
from rstyle.design.variables import Levels
from rstyle.errors import RStyleError, listing
from rstyle.families.catalogue import binomial, gaussian, poisson
from rstyle.families.distributions import Response
from rstyle.families.family import Family
from rstyle.models.paths.predictors import (
    LabelledMatrix,
    matrix_of_frame,
    per_column,
    read_matrix,
    read_new_matrix,
)
from rstyle.solvers.coordinate.problem import Sample
lazy from rstyle.solvers.coordinate.optimum import Optimum

FAMILIES = {"linear": gaussian, "logistic": binomial, "poisson": poisson}
_MOST_ITERATIONS = 100


class Covariates(NamedTuple):
    """How one set of columns was made, so that it can be made for new rows."""

    names: tuple[str, ...] | None
    width: int
    frame: ModelFrame | None = None
    design: Design | None = None

    @property
    def labels(self) -> list[str]:
        return list(self.names or (f"V{j + 1}" for j in range(self.width)))

    @property
    def is_empty(self) -> bool:
        return not self.width and (self.frame is None or self.frame.offset is None)

    def for_new_rows(self, given: Any, data: Any, name: str) -> tuple[LabelledMatrix, Any]:
        """The columns and the offset. Incomplete rows stay, as rows of NaN."""
        if self.frame is None or self.design is None:
            return read_new_matrix(given, self.names, self.width, name), 0.0
        new = self.frame.for_new_data(given if data is None else data, self.frame.terms)
        columns = matrix_of_frame(new, self.design)
        values = new.labels.table(_dense(columns), self.labels).to_numpy()
        offset = 0.0 if new.offset is None else new.labels.series(new.offset).to_numpy()
        return LabelledMatrix(values, self.names, replace(new.labels, complete=None)), offset


@dataclass(frozen=True, eq=False)
class PenalizedModel:
    """What a fit keeps of its input. The unpenalized columns come first."""

    kind: str
    y: Vector
    rows: RowLabels
    has_intercept: bool
    unpenalized: Covariates
    penalized: Covariates
    # The standard deviation of each penalized column, apart from the unpenalized ones.
    spreads: Vector
    standardize: bool
    is_positive: Mask

    @property
    def family(self) -> Family:
        return FAMILIES[self.kind]()

    @property
    def scales(self) -> Vector:
        return self.spreads if self.standardize else np.ones(len(self.spreads))

    def log_densities(self, mu: Vector, sigma2: Vector | float) -> Vector:
        """Of the rows. Only a linear model has a use for the variance, which may vary by row."""
        spread = np.sqrt(sigma2) if self.kind == "linear" else 1.0
        standard = self.family.distribution.log_density(Response(self.y / spread), mu / spread, 1)
        return np.asarray(standard - np.log(spread))

    def rates(self, name: str, given: Any) -> Vector:
        return per_column(name, given, self.penalized.width, 0, np.inf)


class PenalizedProblem(NamedTuple):
    model: PenalizedModel
    sample: Sample
    most_iterations: int

    def optimum(self, l1: Vector, l2: Vector) -> Optimum:
        """The solver, for these penalties on each penalized column."""
        model, free = self.model, np.zeros(self.model.unpenalized.width)
        l1, l2 = np.append(free, l1 * model.scales), np.append(free, l2 * model.scales**2)
        lower = np.where(np.append(free, model.is_positive), 0, -np.inf)
        if ((l1 == 0) & (l2 == 0) & (lower < 0)).sum() + model.has_intercept > len(self.sample):
            raise RStyleError("There are more unpenalized columns than rows. Give a penalty.")
        return Optimum(
            model.family, self.sample, model.has_intercept, l1, l2, lower, self.most_iterations
        )


def read_problem(options: Mapping[str, Any]) -> PenalizedProblem:
    """From the arguments that `penalized`, `cvl`, `optL1` and `optL2` have in common."""
    response, name, penalized, unpenalized = _sources(options)
    if is_missing(response).any():
        raise RStyleError(f"{name} has missing values. Drop those rows first, with na_omit.")
    n_rows = len(response)
    free, free_part = _columns(unpenalized, "unpenalized", n_rows)
    own, own_part = _columns(penalized, "penalized", n_rows)
    if not own_part.width or n_rows < 2:
        raise RStyleError("There must be a column to penalize, and two or more rows.")
    has_intercept = free_part.frame is None or free_part.frame.terms.has_intercept
    frames = [part.frame for part in (free_part, own_part) if part.frame is not None]
    offset = sum((frame.offset for frame in frames if frame.offset is not None), np.zeros(n_rows))
    kind = _kind(options["model"], response, name)
    y = np.array(FAMILIES[kind]().distribution.prepare(response, None, name).y)
    x = np.column_stack([_dense(free), _dense(own)])
    if not (np.isfinite(x).all() and np.isfinite(y).all()):
        raise RStyleError("The data has missing or infinite values. Drop those rows first.")
    spreads = _spreads(
        _dense(own), np.column_stack([np.ones((n_rows, int(has_intercept))), _dense(free)])
    )
    is_positive = per_column("positive", options["positive"], own_part.width, 0, np.inf) > 0
    model = PenalizedModel(
        kind,
        y,
        own.rows,
        has_intercept,
        free_part,
        own_part,
        spreads,
        bool(options["standardize"]),
        is_positive,
    )
    maxiter = options["maxiter"]
    if maxiter is None or number("maxiter", maxiter) == np.inf:
        maxiter = _MOST_ITERATIONS
    return PenalizedProblem(
        model,
        Sample(x, np.arange(n_rows), y, np.ones(n_rows), offset),
        whole_number("maxiter", maxiter, 1),
    )


def _sources(options: Mapping[str, Any]) -> tuple[Value, str, Any, Any]:
    """The response and its name, and a frame or a matrix for each set of columns."""
    response, penalized, unpenalized = (
        options[k] for k in ("response", "penalized", "unpenalized")
    )
    data, is_formula = options["data"], isinstance(response, str | Formula)
    is_table = hasattr(penalized, "columns") or isinstance(penalized, Mapping)
    if is_formula and data is None and is_table:
        data, penalized = penalized, None

    def framed(given: Any) -> Any:
        if not isinstance(given, str | Formula):
            return given
        frame = frame_for(read_problem, options["env"], formula=given, data=data)
        if frame.labels.n_omitted:
            raise RStyleError(f"{frame.terms.formula} has missing values. Drop them with na_omit.")
        return frame

    penalized, unpenalized = framed(penalized), framed(unpenalized)
    if not is_formula:
        return to_value(response, "response"), "response", penalized, unpenalized
    frame = framed(response if "~" in str(response) else f"{response} ~ 1")
    if penalized is None:
        penalized = frame
    elif unpenalized is None:
        unpenalized = frame
    elif frame.terms.terms:
        raise RStyleError("With a formula of predictors, give penalized or unpenalized, not both.")
    return frame.response, frame.response_name, penalized, unpenalized


def _columns(source: Any, name: str, n_rows: int) -> tuple[LabelledMatrix, Covariates]:
    frame = design = None
    if isinstance(source, ModelFrame):
        frame, design = (
            source,
            _symmetric_design(source) if name == "penalized" else source.design(),
        )
        columns = matrix_of_frame(frame, design)
    elif source is None:
        columns = LabelledMatrix(np.empty((n_rows, 0)), (), RowLabels(n_rows, None))
    elif np.ndim(source) == 0:
        raise RStyleError(
            f"{name} must be a matrix or a formula. Give lambda1= and lambda2= by name."
        )
    else:
        columns = read_matrix(source, name)
    if len(columns.rows) != n_rows:
        if frame is None or frame.values:
            raise RStyleError(f"{name} has {len(columns.rows)} rows, but the response {n_rows}.")
        columns = columns._replace(values=np.empty((n_rows, 0)))
    return columns, Covariates(columns.names, columns.values.shape[1], frame, design)


def _symmetric_design(frame: ModelFrame) -> Design:
    """No level is spared the penalty: each has a dummy or, if ordered, a step up to it."""
    types = dict(frame.types)
    for text, own in types.items():
        if isinstance(own, Levels) and not isinstance(frame.values[text], Logical):
            count = len(own.levels)
            matrix, names = np.eye(count), own.levels
            if getattr(frame.values[text], "ordered", False):
                matrix, names = np.tri(count)[:, 1:], tuple(f">={level}" for level in names[1:])
            rows = tuple(map(tuple, matrix.tolist()))
            contrast = Contrast(rows=rows, column_names=names, n_columns=len(names))
            types[text] = own._replace(contrast=contrast)
    return design_of(frame.terms, types)


def _dense(columns: LabelledMatrix) -> Matrix:
    return columns.values if isinstance(columns.values, np.ndarray) else columns.values.toarray()


def _kind(given: str | None, response: Value, name: str) -> str:
    is_coded = isinstance(response, Coded)
    if is_coded and len(levels := as_factor(response).levels) != 2:
        raise RStyleError(f"{name} must have two levels, but has {listing(levels)}.")
    if given is not None:
        return one_of("model", given, FAMILIES)
    return "logistic" if is_coded or np.isin(to_numbers(response, name), (0, 1)).all() else "linear"


def _spreads(columns: Matrix, others: Matrix) -> Vector:
    if others.size:
        columns = columns - others @ (np.linalg.pinv(others) @ columns)
    spreads: Vector = columns.std(axis=0)
    return np.where(spreads > 0, spreads, 1)
