"""Expands the operators of a formula into terms, with formulaic's term algebra."""

import itertools
from collections.abc import Iterator

from formulaic.parser import DefaultOperatorResolver
from formulaic.parser.types import Factor, OrderedSet, Term

from rstyle.design.syntax.expressions import Call, Chain, Expression, Literal
from rstyle.design.syntax.formula import DOT

MAX_PRODUCTS = 60_000

type TermSet = OrderedSet[Term]

_OPERATORS = {op.symbol: op for op in DefaultOperatorResolver().operators if op.arity == 2}


class Expansion:
    """One pass over the right side of a formula, which notes what it meets on the way."""

    def __init__(self) -> None:
        self.variables: dict[str, Expression] = {}
        self.has_intercept = True
        self.notices: list[str] = []
        self._products = 0

    def terms(self, expression: Expression, is_added: bool = True) -> TermSet:
        match expression:
            case Literal():
                return self._constant(expression, is_added)
            case Call(function="(" | "+"):
                return self.terms(expression.operands[0], is_added)
            case Call(function="-"):
                self.terms(expression.operands[0], not is_added)
                return OrderedSet()
            case Chain(operators=("+" | "-", *_)):
                return self._sum(expression, is_added)
            case Chain(operators=("^",)):
                return self._power(expression, is_added)
            case Chain() if set(expression.operators) <= {"*", "/", ":", "%in%"}:
                result = self.terms(expression.operands[0], is_added)
                for operator, operand in _pairs(expression):
                    result = self._product(
                        expression, operator, result, self.terms(operand, is_added)
                    )
                return result
            case _:
                return self._variable(expression)

    def _variable(self, expression: Expression) -> TermSet:
        if DOT in expression.names():
            raise expression.error(
                "A . stands for the other columns of the data, so it needs data=."
            )
        if isinstance(expression, Chain) and "%in%" in expression.operators:
            raise expression.error("Use parentheses to say what %in% applies to.")
        self.variables.setdefault(expression.text, expression)
        # A lookup is never evaluated by formulaic, which would run it as Python.
        return OrderedSet([Term([Factor(expression.text, eval_method="lookup")])])

    def _constant(self, constant: Literal, is_added: bool) -> TermSet:
        if constant.value in (0, 1):
            self.has_intercept = bool(constant.value) == is_added
        elif isinstance(constant.value, str):
            raise constant.error("Text is not a term. Put a column's name in backticks.")
        elif constant.value is not None:
            raise constant.error("Only 0 and 1 are terms. Put arithmetic inside I().")
        return OrderedSet()

    def _sum(self, chain: Chain, is_added: bool) -> TermSet:
        result = self.terms(chain.operands[0], is_added)
        # Each run of one sign is applied at once: term by term, a long sum takes quadratic time.
        for sign, run in itertools.groupby(_pairs(chain), key=lambda pair: pair[0]):
            parts = [self.terms(operand, is_added == (sign == "+")) for _, operand in run]
            result = _OPERATORS[sign].to_terms(result, OrderedSet(itertools.chain(*parts)))
        return result

    def _power(self, chain: Chain, is_added: bool) -> TermSet:
        base, exponent = chain.operands
        degree = exponent.value if isinstance(exponent, Literal) else None
        if not isinstance(degree, float) or not 2 <= degree < float("inf"):
            raise chain.error(
                "The power of terms is a whole number from 2 up. "
                f"For arithmetic, write I({chain.text})."
            )
        result = terms = self.terms(base, is_added)
        if len(terms) == 1:
            self.notices.append(
                f"{chain.text} crosses {base.text} with itself, which adds nothing. "
                f"For the power, write I({chain.text})."
            )
        for _ in range(min(int(degree), len(terms)) - 1):
            result = self._product(chain, ":", terms, result)
        return result

    def _product(self, chain: Chain, operator: str, left: TermSet, right: TermSet) -> TermSet:
        self._products += len(left) * len(right)
        if self._products > MAX_PRODUCTS:
            raise chain.error(
                f"Expanding this formula takes more than {MAX_PRODUCTS:,} products of terms. "
                "Cross fewer variables, or to a lower order."
            )
        if not left or (operator == "%in%" and not right):
            return left
        if operator == "%in%":
            # formulaic's `in` also keeps the outer terms, which R's does not.
            outer = Term(factor for term in right for factor in term.factors)
            operator, right = ":", OrderedSet([outer])
        product: TermSet = _OPERATORS[operator].to_terms(left, right)
        return product


def _pairs(chain: Chain) -> Iterator[tuple[str, Expression]]:
    return zip(chain.operators, chain.operands[1:], strict=True)
