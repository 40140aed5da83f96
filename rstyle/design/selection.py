"""Evaluates a call's variables, and keeps the rows that it asks for and can use."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from rstyle.arguments import one_of
from rstyle.arrays import Indices, Mask
from rstyle.base.conversion import to_numbers, to_value
from rstyle.base.positions import resolve_positions
from rstyle.base.values import Logical, Value, is_missing
from rstyle.design.call import ROW_ARGUMENTS, Given, ModelCall
from rstyle.design.completeness import complete_rows, unclean_variables, with_infinite, with_missing
from rstyle.design.evaluation import Evaluator
from rstyle.design.labels import RowLabels
from rstyle.design.scope import Scope
from rstyle.design.subsetting import without_labels_elsewhere
from rstyle.design.syntax.expressions import Expression
from rstyle.design.syntax.terms import Terms
from rstyle.design.table import Table
from rstyle.errors import RStyleError, listing, warn

_NA_ACTIONS = ("na.omit", "na.exclude", "na.fail")


class UsedRows(NamedTuple):
    whole: dict[str, Value]  # On all the rows of the input.
    labels: RowLabels
    infinite: tuple[str, ...]


def used_rows(evaluator: Evaluator, call: ModelCall, terms: Terms) -> UsedRows:
    """In R's order: evaluate on all rows, subset, then drop the incomplete rows."""
    data, action = evaluator.data, _na_action(call)
    values = _evaluate(evaluator, call, terms)
    n_input = _common_length(values, data)
    has_own_rows = data is not None and len(data) == n_input
    index = data.index if data is not None and has_own_rows else evaluator.scope.row_labels(n_input)

    _warn_of_reordered(index, call, evaluator.scope)

    selected, is_decided = _subset(evaluator, call, n_input, index)
    unclean = unclean_variables(values, n_input)
    complete = complete_rows(unclean, selected, is_decided)
    if complete is not None and action == "na.fail":
        incomplete = with_missing(unclean, selected) or ["subset"]
        raise RStyleError(f"na_fail found missing values in {listing(incomplete)}.")
    labels = RowLabels(n_input, index, selected, complete, action == "na.exclude")
    if (rows := labels.positions) is not None:
        values = {text: without_labels_elsewhere(value, rows) for text, value in values.items()}
    return UsedRows(values, labels, with_infinite(unclean, rows) if unclean else ())


def _warn_of_reordered(index: pd.Index | None, call: ModelCall, scope: Scope) -> None:
    """pandas would line such a series up with the data by its labels, and R does not."""
    given = [(key, own.value) for key, own in call.arguments.items() if isinstance(own, Given)]
    for name, series in (*given, *scope.captured.items()):
        if index is None or not isinstance(series, pd.Series) or series.index.equals(index):
            continue
        if len(series) == len(index) and index.is_unique and index.isin(series.index).all():
            warn(f"{name} has the rows' labels in another order, but is matched by position.")


def _na_action(call: ModelCall) -> str:
    if (given := call.arguments.get("na_action")) is None:
        return "na.omit"
    name = str(getattr(given, "__name__", given))
    return one_of("na_action", name.replace("_", "."), _NA_ACTIONS)


def _evaluate(evaluator: Evaluator, call: ModelCall, terms: Terms) -> dict[str, Value]:
    values = {text: evaluator.variable(expression) for text, expression in terms.both_sides.items()}
    for name in ROW_ARGUMENTS[1:]:
        if (given := call.arguments.get(name)) is not None:
            is_code = isinstance(given, Expression)
            values[f"({name})"] = to_numbers(
                evaluator.variable(given) if is_code else given.value, name
            )
    return values


def _common_length(values: Mapping[str, Value], data: Table | None) -> int:
    if not values:
        return 0 if data is None else len(data)
    first = next(iter(values))
    n_rows = len(values[first])
    for text, value in values.items():
        if len(value) != n_rows:
            raise RStyleError(f"{text} has {len(value)} values, but {first} has {n_rows}.")
    return n_rows


def _subset(
    evaluator: Evaluator, call: ModelCall, n_rows: int, index: pd.Index | None
) -> tuple[Indices | None, Mask | None]:
    """The rows chosen, and for which of them the choice was not a missing value."""
    given = call.arguments.get("subset")
    if given is None:
        return None, None
    chosen = evaluator.variable(given) if isinstance(given, Expression) else given.value
    value = chosen if isinstance(chosen, pd.Index) else to_value(chosen, "subset")
    if isinstance(value, Logical) and len(value) == n_rows and is_missing(value).any():
        # As in R, such a row counts as deleted due to missingness.
        selected = np.flatnonzero(value.values != 0)
        return selected, ~is_missing(value)[selected]
    labels = pd.RangeIndex(1, n_rows + 1) if index is None else index
    return resolve_positions(value, n_rows, labels, "subset"), None
