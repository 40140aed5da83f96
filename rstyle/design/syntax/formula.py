"""A model formula as it is written, before any term is expanded."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from rstyle.design.syntax.expressions import (
    Argument,
    Call,
    Chain,
    Expression,
    Literal,
    Name,
    parenthesize,
    precedence,
)
from rstyle.design.syntax.parser import parse
from rstyle.display.blocks import Block, Code
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError

DOT = "."


@dataclass(frozen=True, repr=False, eq=False)
class Formula(Printable):
    """A model formula. `str` gives it on one line, and it is accepted wherever its text is."""

    response: Expression | None
    predictors: Expression

    @property
    def expression(self) -> Expression:
        return Chain((self.response or Literal(None, ""), self.predictors), ("~",))

    def wrapped(self, cutoff: float = 60) -> str:
        text = self.expression.wrapped(cutoff)
        return text if self.response else "~" + text.removeprefix(" ~ ")

    def __str__(self) -> str:
        return self.wrapped(float("inf"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and str(self) == str(other)

    def __hash__(self) -> int:
        response = self.response.text if self.response else ""
        return hash((response, self.predictors.text))

    def blocks(self) -> Iterator[Block]:
        yield Code(self.wrapped())

    def filled_from(self, old: Formula) -> Formula:
        """This formula with each `.` standing for the same side of `old`, as in `update`."""
        response = old.response
        if self.response is not None:
            response = fill_dot(self.response, response) if response else self.response
        return Formula(response, fill_dot(self.predictors, old.predictors))


def as_formula(given: object) -> Formula:
    if isinstance(given, Formula):
        return given
    if not isinstance(given, str):
        raise RStyleError(
            f'The formula must be text such as "y ~ x", not {type(given).__name__}. '
            "It comes before the data."
        )
    return _parse_formula(given)


@lru_cache(maxsize=512)
def _parse_formula(text: str) -> Formula:
    match expression := parse(text):
        case Chain(operands=(Literal(spelling=""), predictors), operators=("~",)):
            return Formula(None, predictors)
        case Chain(operands=(response, predictors), operators=("~",)):
            return Formula(response, predictors)
        case _:
            raise expression.error('A formula needs exactly one ~, as in "y ~ x".')


def fill_dot(expression: Expression, filling: Expression) -> Expression:
    """Put `filling` in place of each `.`, in parentheses where an operator would split it."""
    match expression:
        case Name() if expression.name == DOT:
            return filling
        case Call():
            inner = parenthesize(filling) if expression.function in ("-", "+", "!") else filling
            arguments = (
                Argument(value and fill_dot(value, inner if _is_dot(value) else filling), keyword)
                for value, keyword in expression.arguments
            )
            return replace(expression, arguments=tuple(arguments))
        case Chain():
            operands = (
                _as_operand(filling, expression, position)
                if _is_dot(operand)
                else fill_dot(operand, filling)
                for position, operand in enumerate(expression.operands)
            )
            return replace(expression, operands=tuple(operands))
        case _:
            return expression


def _is_dot(expression: Expression) -> bool:
    return isinstance(expression, Name) and expression.name == DOT


def _as_operand(filling: Expression, chain: Chain, position: int) -> Expression:
    if not isinstance(filling, Chain):
        return filling
    own, around = precedence(filling.operators[0]), precedence(chain.operators[0])
    leads_a_sum = position == 0 and chain.operators[0] == "+"
    return filling if own > around or (own == around and leads_a_sum) else parenthesize(filling)
