"""Builds the model frame of a call."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from rstyle.base.values import Factor
from rstyle.caller import caller_variables
from rstyle.design.call import ModelCall
from rstyle.design.evaluation import Evaluator
from rstyle.design.frame import ModelFrame
from rstyle.design.predictors import typed_predictors
from rstyle.design.scope import Scope
from rstyle.design.selection import used_rows
from rstyle.design.subsetting import on_rows
from rstyle.design.syntax.terms import Terms, expand
from rstyle.errors import RStyleError, held_warnings, warn
lazy from rstyle.design.partitioned.frame import PartitionedFrame


def frame_for(
    function: Callable[..., Any],
    env: Mapping[str, Any] | None,
    /,
    *,
    drop_unused: bool = True,
    **arguments: Any,
) -> ModelFrame:
    """Record a call of `function`, and evaluate its formula on its data."""
    caller = caller_variables()
    call = ModelCall.record(function, caller, **arguments)
    if "formula" not in call.arguments:
        raise RStyleError('The formula must be text such as "y ~ x", not None.')
    if env is not None and not isinstance(env, Mapping):
        raise RStyleError(f"env must be a dict of variables, not {type(env).__name__}.")
    terms = expand(call.arguments["formula"], None if call.data is None else call.data.names)
    return build_frame(call, terms, Scope(caller if env is None else env), drop_unused)


def widened(frame: ModelFrame, terms: Terms, env: Mapping[str, Any] | None = None) -> ModelFrame:
    """A frame that also has the predictors of `terms`, on the rows that have them all."""
    if all(map(frame.types.__contains__, terms.predictors)):
        return frame
    extra = {text: terms.variables[text] for text in terms.predictors}
    union = replace(
        frame.terms,
        variables=frame.terms.variables | extra,
        terms=frame.terms.terms + terms.terms,
        notices=(),
    )
    return build_frame(frame.call, union, frame.scope(env))


def build_frame(
    call: ModelCall, terms: Terms, scope: Scope, drop_unused: bool = True
) -> ModelFrame:
    for notice in terms.notices:
        warn(notice)
    if call.data is not None and call.data.is_partitioned:
        return PartitionedFrame.of(call, terms, scope)
    evaluator = Evaluator(call.data, scope)
    values, labels, infinite = used_rows(evaluator, call, terms)
    for text, value in values.items():
        if drop_unused and isinstance(value, Factor):
            values[text] = value.without_unused_levels()
    predictors, types = typed_predictors(call, terms, values, len(labels))
    rows, memory = labels.positions, evaluator.remember_constants(labels.n_input)
    used = on_rows(values, rows), on_rows(predictors, rows)
    return ModelFrame(call, terms, *used, types, labels, scope.captured, memory, infinite)


def rows_freed_by(frame: ModelFrame, before: Terms, after: Terms) -> int:
    """How many more rows would be complete with only the variables of `after`."""
    if not frame.labels.n_omitted or set(before.predictors) <= set(after.predictors):
        return 0
    with held_warnings():
        return len(build_frame(frame.call, after, frame.scope())) - len(frame)
