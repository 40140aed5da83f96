"""The right side of a non-linear formula, as a function of its parameters."""

import itertools
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from rstyle.arrays import Indices, Matrix, Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.values import Factor, Logical, NumberMatrix, Value
from rstyle.design.evaluation import Evaluator, Memory
from rstyle.design.frame import ModelFrame
from rstyle.design.functions import FUNCTIONS
from rstyle.design.functions.maths import OF_ONE_NUMBER
from rstyle.design.functions.operators import ARITHMETIC
from rstyle.design.scope import Scope
from rstyle.design.syntax.expressions import Call, Chain, Expression, quote_name
from rstyle.errors import RStyleError, held_warnings


def _elements(vector: Vector, positions: Indices) -> Vector:
    return vector.take(positions, axis=-1)


_BINARY = ARITHMETIC | {"+": np.add, "-": np.subtract}
_UNARY: dict[str, Callable[..., Any]] = {**OF_ONE_NUMBER, "-": np.negative, "(": np.asarray}
_UNARY |= {"log": np.log, "plogis": special.expit, "pnorm": special.ndtr}
_CELLWISE = {*_BINARY.values(), *_UNARY.values(), _elements}
# Past this size, several sets of values at once would no longer fit the processor's cache.
_MOST_BROADCAST_CELLS = 2**14


class _Step(NamedTuple):
    """Values are known by the texts of their expressions."""

    result: str
    operation: Callable[..., Any]
    operands: list[str]


@lru_cache(maxsize=1024)
def names_in(expression: Expression) -> frozenset[str]:
    return frozenset(expression.names())


@dataclass(frozen=True)
class Parameters:
    """Each parameter's name in the formula, and the labels of its one or more numbers."""

    labels: Mapping[str, tuple[str, ...]]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(itertools.chain(*self.labels.values()))

    @cached_property
    def spans(self) -> dict[str, slice]:
        """Where each parameter's numbers lie among all, by its text in the formula."""
        ends = itertools.accumulate(map(len, self.labels.values()), initial=0)
        spans = itertools.starmap(slice, itertools.pairwise(ends))
        return dict(zip(map(quote_name, self.labels), spans, strict=True))

    def occur_in(self, expression: Expression) -> bool:
        return not names_in(expression).isdisjoint(self.labels)


class RowEvaluator(Evaluator):
    """Evaluates on the rows of a frame, which may be new data for the `trained` one."""

    def __init__(self, frame: ModelFrame, trained: ModelFrame | None = None) -> None:
        super().__init__(frame.call.data, Scope({}, frame.captured), frame.memory)
        self.n_rows = len(frame)
        self._row_variables = frame.terms.variables.values()
        self._seen = {**frame.memory.constants, **frame.values}
        # Text is a factor, as in any model, but truth stays a number.
        for text, value in frame.predictors.items():
            if isinstance(value, Factor):
                is_truth = isinstance((trained or frame).values[text], Logical)
                self._seen[text] = Logical.of(value.codes == 1) if is_truth else value

    def _is_constant(self, expression: Expression) -> bool:
        return all(names_in(expression).isdisjoint(names_in(own)) for own in self._row_variables)


class Curve(RowEvaluator):
    """Evaluates an expression once in full, and from then on only what the parameters change."""

    def __init__(
        self,
        expression: Expression,
        parameters: Parameters,
        start: Vector,
        frame: ModelFrame,
        trained: ModelFrame | None = None,
    ) -> None:
        super().__init__(frame, trained)
        self.expression, self.parameters = expression, parameters
        self._assign(start)
        self.first_value = _quietly(self.variable, expression)
        self._first_memory = self.remember_constants(self.n_rows)

    @cached_property
    def _varying(self) -> dict[str, Call | Chain]:
        return {own.text: own for own in self._varying_parts(self.expression)}

    @cached_property
    def _steps(self) -> list[_Step]:
        return [step for own in self._varying.values() for step in self._steps_of(own)]

    def __call__(self, numbers: Vector) -> Vector:
        """The value for each row, which is NaN outside the curve's domain."""
        return self.by_row(self._recomputed(numbers))

    @property
    def broadcasts(self) -> bool:
        """Whether `at_each` applies: all steps are arithmetic, on few rows."""
        is_small = self.n_rows * len(self.parameters.names) <= _MOST_BROADCAST_CELLS
        return is_small and all(step.operation in _CELLWISE for step in self._steps)

    def at_each(self, parameter_rows: Matrix) -> Matrix:
        """A row of values for each row of parameters, in one pass over the steps."""
        values = np.empty((len(parameter_rows), self.n_rows))
        values[:] = self._recomputed(parameter_rows)
        return values

    def by_row(self, value: Value) -> Vector:
        if type(value) is np.ndarray and value.shape == (self.n_rows,):
            return value
        return self._for_each_row(to_numbers(value, self.expression.text))

    def columns(self, numbers: Vector) -> Matrix:
        value = self._recomputed(numbers)
        cells = value.values if isinstance(value, NumberMatrix) else self.by_row(value)[:, None]
        return self._for_each_row(cells)

    def learnt(self) -> tuple[Memory, tuple[str, ...]]:
        """What new rows are to use, such as `mean(x)`, and what they cannot, such as `sum(x^b)`."""
        memory = self._first_memory
        changing = self._varying.keys() | self.parameters.spans.keys()
        constants = {text: own for text, own in memory.constants.items() if text not in changing}
        summaries = (own for text, own in self._varying.items() if text in memory.constants)
        pooled = tuple(own.text for own in summaries if not self._is_constant(own))
        return replace(memory, constants=constants), pooled

    def _for_each_row(self, values: np.ndarray) -> np.ndarray:
        if len(values) not in (1, self.n_rows):
            raise RStyleError(
                f"{self.expression.text} has {len(values)} values for {self.n_rows} rows."
            )
        return values if len(values) == self.n_rows else values.repeat(self.n_rows, axis=0)

    def _assign(self, numbers: Vector) -> None:
        for text, span in self.parameters.spans.items():
            self._seen[text] = numbers[..., span]

    def _recomputed(self, numbers: Vector) -> Any:
        self._assign(numbers)
        seen, value_of = self._seen, self._seen.__getitem__
        try:
            for result, operation, operands in self._steps:
                seen[result] = operation(*map(value_of, operands))
        except RStyleError as error:
            # Where R's functions give NaN, the caller's may raise, as `math.log` does.
            if not isinstance(error.__cause__, ArithmeticError | ValueError):
                raise
            return np.full(self.n_rows, np.nan)
        return seen[self.expression.text]

    def _varying_parts(self, expression: Expression) -> Iterator[Call | Chain]:
        """Each comes after its own operands."""
        if isinstance(expression, Call | Chain) and self.parameters.occur_in(expression):
            for operand in expression.operands:
                yield from self._varying_parts(operand)
            yield expression

    def _steps_of(self, part: Call | Chain) -> list[_Step]:
        """What computes a part from its operands, without the checks that they have passed."""
        texts = [operand.text for operand in part.operands]
        if isinstance(part, Call):
            return [_Step(part.text, *self._call_step(part, texts))]
        lefts = [texts[0], *[part.text] * (len(texts) - 2)]
        is_plain = self._are_numbers(texts)
        return [
            _Step(
                part.text,
                _BINARY[sign] if is_plain and sign in _BINARY else FUNCTIONS[sign].run,
                pair,
            )
            for sign, *pair in zip(part.operators, lefts, texts[1:], strict=True)
        ]

    def _call_step(self, call: Call, texts: list[str]) -> tuple[Callable[..., Any], list[str]]:
        function, seen = FUNCTIONS.get(call.bare_function), self._seen
        if function is not None and function.learns:
            raise call.error(f"The argument of {call.function} cannot depend on a parameter.")
        if call.function == "cbind" and self._are_numbers(texts):
            return _side_by_side, texts
        in_full = partial(_quietly, self._compute, call), list[str]()
        if function is None or any(keyword or not own for own, keyword in call.arguments):
            return in_full
        if call.function in _UNARY and len(texts) == 1 and self._are_numbers(texts):
            return _UNARY[call.function], texts
        is_indexed = call.function == "[" and self._are_numbers(texts[:1])
        if is_indexed and not self.parameters.occur_in(call.operands[1]):
            positions = function.run(np.arange(len(seen[texts[0]])), seen[texts[1]])
            seen[key := f"positions of {call.text}"] = positions.astype(np.intp)
            return _elements, [texts[0], key]
        positional, named = self.arguments(call, function)
        is_unconverted = all(
            map(operator.is_, (*positional, *named.values()), map(seen.get, texts), strict=False)
        )
        return (partial(_quietly, function.run), texts) if is_unconverted else in_full

    def _are_numbers(self, texts: list[str]) -> bool:
        return all(isinstance(self._seen.get(text), np.ndarray) for text in texts)

    def _for_python(self, expression: Expression) -> Any:
        """A parameter is never an `int`, and divides by zero as in R."""
        value = super()._for_python(expression)
        is_parameter = type(value) in (int, float) and self.parameters.occur_in(expression)
        return np.float64(value) if is_parameter else value


def _side_by_side(*columns: Vector) -> NumberMatrix:
    matrix = np.empty((len(columns), max(map(len, columns))))
    for row, column in zip(matrix, columns, strict=True):
        row[:] = column
    return NumberMatrix(matrix.T)


def _quietly(function: Callable[..., Any], *arguments: Any) -> Any:
    """That a trial step leaves the domain of `log` is nothing to warn of."""
    with held_warnings():
        return function(*arguments)
