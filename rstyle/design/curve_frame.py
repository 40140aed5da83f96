"""The model frame of a non-linear formula, whose right side is arithmetic and not terms."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from rstyle.base.conversion import to_numbers
from rstyle.design.assembly import build_frame
from rstyle.design.call import ModelCall
from rstyle.design.curve import RowEvaluator, names_in
from rstyle.design.evaluation import Evaluator
from rstyle.design.frame import ModelFrame
from rstyle.design.functions import FUNCTIONS
from rstyle.design.functions.registry import DATA_TYPES
from rstyle.design.scope import Scope
from rstyle.design.syntax.expressions import Call, Chain, Expression, Literal, Name
from rstyle.design.syntax.formula import Formula
from rstyle.design.syntax.terms import Terms
from rstyle.errors import RStyleError, held_warnings, listing, rows_elsewhere

_ZERO = Literal(0.0, "0")


def unknown_names(call: ModelCall, scope: Scope, parameters: Collection[str] = ()) -> list[str]:
    """The names on the right that hold no data: `sd` is free, though a function has that name."""

    def holds_data(name: str) -> bool:
        if name in parameters or (call.data is not None and name in call.data):
            return True
        if name in scope:
            return not callable(held := scope.peek(name)) and not hasattr(held, "__spec__")
        return name in ("pi", "T", "F")

    names = dict.fromkeys(call.arguments["formula"].predictors.names())
    return [name for name in names if not holds_data(name)]


def curve_frame(call: ModelCall, scope: Scope, parameters: Collection[str]) -> ModelFrame:
    """As in R, the frame has the bare variables, and both sides are evaluated on its rows."""
    if call.data is not None and call.data.is_partitioned:
        raise rows_elsewhere()
    formula: Formula = call.arguments["formula"]
    response = formula.response or _ZERO
    if on_left := [name for name in response.names() if name in parameters]:
        raise RStyleError(f"The parameter {listing(on_left)} must be right of the ~, not left.")
    left, right = (dict(_inputs(side, parameters)) for side in (response, formula.predictors))
    variables = _row_variables(Evaluator(call.data, scope), left | right, formula.response)
    predictors = tuple(frozenset([text]) for text in right if text in variables)
    terms = Terms(Formula(None, formula.predictors), variables, predictors, has_intercept=False)
    for name in _unknown_functions(formula):
        if callable(scope.peek(name)):
            scope.captured[name] = scope.peek(name)
    frame = build_frame(call, terms, scope, drop_unused=False)
    frame.require_fittable()

    with held_warnings():
        y = to_numbers(RowEvaluator(frame).variable(response), response.text)
    if len(y) not in (1, len(frame)):
        raise RStyleError(f"{response.text} has {len(y)} values for {len(frame)} rows.")
    if not np.isfinite(y).all():
        raise RStyleError(f"{response.text} is infinite or undefined in some rows, as log(0) is.")
    return replace(
        frame,
        terms=replace(terms, formula=Formula(response, formula.predictors)),
        values={**frame.values, response.text: y if len(y) > 1 else y.repeat(len(frame))},
    )


def _inputs(
    expression: Expression, parameters: Collection[str]
) -> Iterator[tuple[str, Expression]]:
    """The variables that an expression reads, where `d$x` and `x[1:9]` count as one each."""
    is_part = isinstance(expression, Call) and expression.function in ("$", "[", "[[")
    is_free = names_in(expression).isdisjoint(parameters)
    if is_free and (is_part or isinstance(expression, Name)):
        yield expression.text, expression
    elif isinstance(expression, Call | Chain):
        for operand in expression.operands:
            yield from _inputs(operand, parameters)


@lru_cache(maxsize=256)
def _unknown_functions(formula: Formula) -> frozenset[str]:
    """Those that can only be the caller's."""
    return frozenset(_functions(formula.expression)) - FUNCTIONS.keys()


def _functions(expression: Expression) -> Iterator[str]:
    if isinstance(expression, Call):
        yield expression.bare_function
    if isinstance(expression, Call | Chain):
        for operand in expression.operands:
            yield from _functions(operand)


def _length(evaluator: Evaluator, expression: Expression) -> int:
    """-1 for what is not a vector. The columns of a frame need not be read for this."""
    data = evaluator.data
    is_column = data is not None and isinstance(expression, Name) and expression.name in data
    if data is not None and is_column and isinstance(data.source, pd.DataFrame):
        return len(data)
    value = evaluator.evaluate(expression)
    return len(value) if isinstance(value, DATA_TYPES) else -1


def _row_variables(
    evaluator: Evaluator, inputs: dict[str, Expression], response: Expression | None
) -> dict[str, Expression]:
    """Those as long as the response's longest, or without a response, as the longest of all."""
    lengths = {text: _length(evaluator, own) for text, own in inputs.items()}
    if max(lengths.values(), default=-1) < 0:
        raise RStyleError("The formula has no variable that holds data.")
    leading = [] if response is None else [text for text, _ in _inputs(response, ())]
    n_rows = max(lengths.get(text, 0) for text in leading or lengths)
    return {text: inputs[text] for text, length in lengths.items() if length == n_rows}
