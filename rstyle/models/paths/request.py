"""A call of `glmnet` or `cv_glmnet`, read and checked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rstyle.arguments import flag
from rstyle.arrays import Indices, Vector
from rstyle.base.conversion import to_numbers, to_value
from rstyle.base.values import NumberMatrix, Value, is_missing
from rstyle.caller import caller_variables, name_of
from rstyle.design.assembly import frame_for
from rstyle.design.call import Given, ModelCall
from rstyle.design.frame import ModelFrame
from rstyle.design.syntax.formula import Formula
from rstyle.errors import RStyleError, listing, warn
from rstyle.models.paths.families import NetFamily, Outcome, net_family
from rstyle.models.paths.options import settings_of
from rstyle.models.paths.predictors import LabelledMatrix, matrix_of_frame, read_matrix
from rstyle.solvers.coordinate.problem import Sample, Settings

_FORMULA_ONLY = ("data", "subset", "na_action", "contrasts", "env")
_FEW_ROWS = 8
_MOST_SHOWN = 6


@dataclass(frozen=True, eq=False)
class Request:
    call: ModelCall
    family: NetFamily
    x: LabelledMatrix
    outcome: Outcome
    # As given, where those of the outcome also count each row's trials.
    weights: Vector
    offset: Vector | None
    settings: Settings
    frame: ModelFrame | None

    @property
    def sample(self) -> Sample:
        """All rows, even those of no weight."""
        y, weights, *_ = self.outcome
        offset = np.zeros(y.shape) if self.offset is None else self.offset
        return Sample(self.x.values, np.arange(len(y)), y, weights, offset)

    def require_unchanged(self, again: Mapping[str, Any]) -> None:
        """R wants these again for an exact refit. They are remembered, and may only be repeated."""
        own: dict[str, Any] = {
            "y": self.outcome.y,
            "weights": self.weights,
            "offset": self.offset,
            "penalty_factor": self.settings.penalty_factors,
            "lower_limits": self.settings.lower,
            "upper_limits": self.settings.upper,
        }
        for name, given in again.items():
            if name not in own:
                raise TypeError(f"predict() got an unexpected keyword argument {name!r}")
            if name == "y":
                given = self.family.read(_response(given), self.weights, name).y
            is_comparable = np.shape(given) in ((), np.shape(own[name]))
            is_excluded = name == "penalty_factor" and np.isinf(self.settings.penalty_factors)
            if not (is_comparable and np.all(np.equal(np.asarray(given), own[name]) | is_excluded)):
                raise RStyleError(f"{name} differs from the fit's. For other data, call glmnet.")

    def check_classes(self, folds: Sequence[Indices] = ()) -> None:
        """Refuse or warn of a rare class among all rows, or among those outside a fold."""
        y, weights, classes, is_labelled = self.outcome
        if not classes:
            return
        is_present = (np.column_stack([1 - y, y]) if y.ndim == 1 else y) * weights[:, None] > 0
        counts = {"": is_present.sum(axis=0)}
        for number, rows in enumerate(folds, 1):
            counts[f" outside fold {number}"] = counts[""] - is_present[rows].sum(axis=0)
        for where, own in counts.items():
            if own.min() < 1 + is_labelled:
                raise RStyleError(
                    f"The class {classes[own.argmin()]!r} has {own.min()} rows{where}, which is "
                    "too few. Drop it or merge it with another."
                )
        where, own = min(counts.items(), key=lambda item: item[1].min())
        if is_labelled and own.min() < _FEW_ROWS:
            warn(
                f"The class {classes[own.argmin()]!r} has only {own.min()} rows{where}, "
                "so the fit is unreliable."
            )


def read_request(
    function: Callable[..., Any], options: Mapping[str, Any], shown: Mapping[str, Any]
) -> Request:
    """`options` has all of glmnet's arguments, and `shown` those that the call is to show."""
    family = net_family(options["family"])
    has_intercept, frame = flag("intercept", options["intercept"]), None
    if isinstance(options["x"], str | Formula):
        frame = _frame(function, options)
        x, response, name = (
            matrix_of_frame(frame, frame.design()),
            frame.response,
            frame.response_name,
        )
        weights, offset = frame.weights, frame.offset
        has_intercept &= frame.terms.has_intercept
        shown = frame.call.arguments | {
            k: v for k, v in shown.items() if k not in ("x", "y", "env")
        }
        shown |= frame.call.arguments
    else:
        if misplaced := [key for key in _FORMULA_ONLY if options[key] is not None]:
            raise RStyleError(f"{listing(misplaced)} goes with a formula, not with a matrix x.")
        x, name = read_matrix(options["x"], "x"), "y"
        response, weights, offset = _response(options["y"]), options["weights"], options["offset"]
    n_rows, width = x.values.shape
    if n_rows < 2 or width < 1:
        raise RStyleError(f"x has {n_rows} rows and {width} columns, which is too few to fit.")
    if len(response) != n_rows:
        raise RStyleError(f"{name} has {len(response)} values, but x has {n_rows} rows.")
    weights = _weights(weights, n_rows)
    outcome = family.read(response, weights, name)
    outcome = outcome._replace(y=_finite(outcome.y, name))
    if offset is not None:
        offset = read_offset(offset, outcome.y.shape, "offset")
    settings = settings_of(options, x, has_intercept)
    return Request(_call(function, shown), family, x, outcome, weights, offset, settings, frame)


def _frame(function: Callable[..., Any], options: Mapping[str, Any]) -> ModelFrame:
    if options["y"] is not None and options["data"] is not None:
        raise RStyleError("A formula takes its data once: second, or as data=.")
    frame = frame_for(
        function,
        options["env"],
        formula=options["x"],
        data=options["data"] if options["y"] is None else options["y"],
        **{key: options[key] for key in ("subset", "weights", "offset", "na_action", "contrasts")},
    )
    frame.require_fittable()
    return frame


def _response(given: Any) -> Value:
    if given is None:
        raise RStyleError("y is missing. Give a matrix and a response, or a formula and data.")
    is_column = getattr(given, "ndim", 1) == 2 and given.shape[1] == 1
    value = to_value(given.iloc[:, 0] if is_column and hasattr(given, "iloc") else given, "y")
    if is_missing(value).any():
        raise RStyleError("y has missing values. Drop those rows, as a formula or na_omit does.")
    return value


def _finite(values: Vector, name: str) -> Vector:
    if not np.isfinite(values).all():
        raise RStyleError(f"{name} has missing or infinite values.")
    return np.array(values)


def _weights(given: Any, n_rows: int) -> Vector:
    if given is None:
        return np.ones(n_rows)
    weights = _finite(to_numbers(given, "weights"), "weights")
    if len(weights) != n_rows:
        raise RStyleError(f"weights has {len(weights)} values, but x has {n_rows} rows.")
    if weights.min() < 0 or not weights.any():
        raise RStyleError("The weights must not be negative, nor all zero.")
    return weights


def read_offset(given: Any, shape: tuple[int, ...], name: str) -> Vector:
    value = to_value(given, name)
    is_table = isinstance(value, NumberMatrix) and len(shape) == 2
    offset = (
        value.values if isinstance(value, NumberMatrix) and is_table else to_numbers(value, name)
    )
    if offset.shape != shape:
        wanted = (
            "a row for each row, and a column for each class" if shape[1:] else "one value a row"
        )
        raise RStyleError(f"{name} has the shape {offset.shape}, but needs {wanted}: {shape}.")
    return _finite(offset, name)


def _call(function: Callable[..., Any], arguments: Mapping[str, Any]) -> ModelCall:
    """Data shows by the name of its variable, and is not kept."""
    caller = caller_variables()

    def brief(key: str, value: Any) -> Any:
        is_data = hasattr(value, "shape") and np.ndim(value) > 0
        is_long = isinstance(value, list | range) and len(value) > _MOST_SHOWN
        if (
            is_data
            or is_long
            or (key in ("x", "y", "weights", "offset") and isinstance(value, list))
        ):
            return Given(None, name_of(value, key.rstrip("_"), caller))
        return value

    briefs = {key: brief(key, value) for key, value in arguments.items()}
    return ModelCall.record(function, caller, **briefs)
