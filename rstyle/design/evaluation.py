"""Evaluates R expressions among the data's columns, and again on new data."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rstyle.base.conversion import Times, numeric_matrix, to_value
from rstyle.base.values import MISSING_CODE, Coded, Factor, Logical, Text, Value, to_python
from rstyle.design.functions import FUNCTIONS
from rstyle.design.functions.registry import DATA_TYPES, Function
from rstyle.design.scope import Scope
from rstyle.design.syntax.expressions import Argument, Call, Chain, Expression, Literal, Name
from rstyle.design.table import Table
from rstyle.errors import RStyleError, did_you_mean

_WITH_ROWS = (*DATA_TYPES, Table)
_BUILT_IN = {"pi": math.pi, "T": True, "F": False}
_PYTHON_SPELLINGS = {"True": "TRUE", "False": "FALSE", "None": "NULL"}


@dataclass(frozen=True)
class Memory:
    """What training leaves behind, so that new rows are treated as the training rows were."""

    # The value of every expression that does not have one value for each row, such as `mean(x)`.
    constants: dict[str, Any] = field(default_factory=dict)
    # What each call of `poly`, `scale` and their like has learnt.
    states: dict[str, dict[str, Any]] = field(default_factory=dict)
    # Each input that was a factor, without its rows, and the unit of each that was a time.
    factors: dict[str, Factor] = field(default_factory=dict)
    time_units: dict[str, int] = field(default_factory=dict)


class Evaluator:
    """Values come from the data, then the caller; functions from R's table, then the caller."""

    def __init__(self, data: Table | None, scope: Scope, memory: Memory | None = None) -> None:
        self.data, self.scope, self.memory = data, scope, memory or Memory()
        self._seen: dict[str, Any] = {}

    def variable(self, expression: Expression) -> Value:
        """The value of a whole variable of the formula."""
        value = self.evaluate(expression)
        if isinstance(value, Table):
            return table_as_matrix(value, expression.text)
        if not isinstance(value, DATA_TYPES):
            raise self._not_data(expression)
        return value

    def remember_constants(self, n_rows: int) -> Memory:
        constants = {
            text: value
            for text, value in self._seen.items()
            if not isinstance(value, _WITH_ROWS) or len(value) != n_rows
        }
        if not constants:
            return self.memory
        return replace(self.memory, constants=self.memory.constants | constants)

    def evaluate(self, expression: Expression) -> Any:
        text = expression.text
        if text not in self._seen:
            self._seen[text] = self._compute(expression)
        return self._seen[text]

    def _compute(self, expression: Expression) -> Any:
        match expression:
            case Name():
                return self._as_in_training(expression.name, self._look_up(expression))
            case Literal():
                return _literal_value(expression)
            case Chain():
                return self._chain(expression)
            case Call():
                return self._call(expression)

    def _look_up(self, name: Name) -> Any:
        if self.data is not None and name.name in self.data:
            return self.data.column(name.name)
        if name.name in self.scope:
            return self.scope[name.name]
        if name.name in _BUILT_IN:
            return to_value(_BUILT_IN[name.name], name.name)
        raise self._not_data(name)

    def _as_in_training(self, name: str, value: Any) -> Any:
        if isinstance(value, Times):
            if name not in self.memory.time_units:
                self.memory.time_units[name] = value.natural_unit()
            return value.seconds / self.memory.time_units[name]
        if isinstance(value, Factor) and name not in self.memory.factors:
            self.memory.factors[name] = value[np.empty(0, dtype=np.intp)]
        return value

    def _not_data(self, expression: Expression) -> RStyleError:
        if not isinstance(expression, Name):
            return expression.error(f"{expression.text} has no value.")
        name = expression.name
        if name in _PYTHON_SPELLINGS:
            return expression.error(f"R writes {name} as {_PYTHON_SPELLINGS[name]}.")
        if self.data is None:
            advice = (
                did_you_mean(name, self.scope.data_names()) or " If it is a column, give data=."
            )
            return expression.error(f"{name!r} is not a variable that holds data.{advice}")
        advice = did_you_mean(name, self.data.names)
        return expression.error(
            f"{name!r} is not a column, nor a variable that holds data.{advice}"
        )

    def _chain(self, chain: Chain) -> Any:
        result = self.variable(chain.operands[0])
        for operator, operand in zip(chain.operators, chain.operands[1:], strict=True):
            if operator not in FUNCTIONS:
                raise chain.error(f"The operator {operator} cannot be used here.")
            result = self.apply(chain, FUNCTIONS[operator], [result, self.variable(operand)], {})
        return result

    def _call(self, call: Call) -> Any:
        name = call.bare_function
        if name in FUNCTIONS:
            return self.apply(call, FUNCTIONS[name], *self.arguments(call, FUNCTIONS[name]))
        if callable(self.scope.peek(name)):
            return self._call_users(call, self.scope[name])
        advice = did_you_mean(name.rpartition(".")[2], [*FUNCTIONS, *self.scope])
        raise call.error(f"There is no function {name!r}, in R's table or among yours.{advice}")

    def arguments(self, call: Call, function: Function) -> tuple[list[Any], dict[str, Any]]:
        positional, named = function.match(call)
        values = [self._argument(function, key, own) for key, own in positional]
        return values, {key: self._argument(function, key, own) for key, own in named.items()}

    def _argument(self, function: Function, parameter: str, argument: Argument) -> Any:
        expression = argument.value
        if expression is None:
            return None
        if function.takes_bare_name(parameter, expression):
            return Text.of([expression.text])
        value = self.evaluate(expression)
        if value is not None and not (isinstance(value, Table) and function.takes_tables):
            value = self.variable(expression)
        return function.convert(parameter, value, argument)

    def apply(
        self, where: Expression, function: Function, values: list[Any], keywords: dict[str, Any]
    ) -> Any:
        if function.learns:
            keywords["state"] = self.memory.states.setdefault(where.text, {})
        try:
            return function.run(*values, **keywords)
        except RStyleError as error:
            raise where.error(str(error)) from None

    def _call_users(self, call: Call, function: Callable[..., Any]) -> Value:
        given = [(own.keyword, self._for_python(own.value)) for own in call.arguments if own.value]
        positional = [value for keyword, value in given if keyword is None]
        keywords = {keyword.replace(".", "_"): value for keyword, value in given if keyword}
        try:
            result = function(*positional, **keywords)
        except Exception as error:
            raise call.error(f"{call.function} raised {type(error).__name__}: {error}") from error
        return to_value(result, call.text)

    def _for_python(self, expression: Expression) -> Any:
        """An argument for the caller's own function, where a single constant is a scalar."""
        value = self.evaluate(expression)
        if isinstance(value, Table):
            return value.source.copy()
        if not isinstance(value, DATA_TYPES):
            return value
        array = to_python(value)
        if array.shape != (1,) or not self._is_constant(expression):
            return array
        scalar = array.tolist()[0]
        return int(scalar) if isinstance(scalar, float) and scalar.is_integer() else scalar

    def _is_constant(self, expression: Expression) -> bool:
        return True


class Replay(Evaluator):
    """Evaluates the training expressions on new data, which must hold all that varies by row."""

    data: Table

    def __init__(self, data: Table, scope: Scope, memory: Memory) -> None:
        # Copies, so that predicting leaves the fit as it is.
        super().__init__(data, scope, replace(memory, time_units=dict(memory.time_units)))
        self._seen = dict(memory.constants)

    def column(self, expression: Expression) -> Value:
        """A variable, which must have a value for each new row and take it from that row."""
        value = self.variable(expression)
        reads_columns = any(name not in self.memory.constants for name in expression.names())
        if not reads_columns or len(value) != len(self.data):
            raise RStyleError(f"{expression.text} cannot be computed row by row from newdata.")
        return value

    def _is_constant(self, expression: Expression) -> bool:
        # A single new row is still a column.
        return expression.text in self.memory.constants

    def _look_up(self, name: Name) -> Any:
        if name.name in self.data:
            return self.data.column(name.name)
        advice = did_you_mean(name.name, self.data.names)
        if isinstance(self.scope.peek(name.name), Table):
            advice = (
                " To predict, name the columns alone in the formula, and give the frame as data=."
            )
        raise RStyleError(f"newdata has no column {name.name!r}, which the model needs.{advice}")

    def _as_in_training(self, name: str, value: Any) -> Any:
        if isinstance(value, Times):
            return super()._as_in_training(name, value)
        return with_trained_levels(value, self.memory.factors.get(name))


def with_trained_levels(value: Any, trained: Factor | None) -> Any:
    """The training levels keep their places. New ones follow, for the design to refuse."""
    if trained is None or not isinstance(value, Coded):
        return value
    levels = tuple(dict.fromkeys([*trained.levels, *value.used_levels()]))
    return replace(trained, codes=value.with_levels(levels).codes, levels=levels)


def table_as_matrix(table: Table, name: str) -> Value:
    return numeric_matrix(((own, table.column(own)) for own in table.names), name)


def _literal_value(literal: Literal) -> Value | None:
    if literal.spelling == "NA":
        return Logical(np.array([math.nan]))
    if literal.spelling == "NA_character_":
        return Text(np.array([MISSING_CODE]), ())
    return None if literal.value is None else to_value(literal.value, literal.spelling)
