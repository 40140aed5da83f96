"""The terms of a model, in R's order, and the marginality between them."""

import bisect
import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rstyle.design.syntax.algebra import Expansion
from rstyle.design.syntax.expressions import Call, Chain, Expression, Literal, Name, join
from rstyle.design.syntax.formula import DOT, Formula, fill_dot
from rstyle.errors import RStyleError

# The texts of the variables that are multiplied together.
type Term = frozenset[str]

_ONE = Literal(1.0, "1")


@dataclass(frozen=True, eq=False)
class Terms:
    formula: Formula
    # Every variable on the right, by its text, in order of first mention. It includes offsets
    # and variables that `-` removed, since their missing values still drop rows.
    variables: dict[str, Expression]
    terms: tuple[Term, ...]
    has_intercept: bool
    offsets: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()

    @cached_property
    def both_sides(self) -> dict[str, Expression]:
        """The response, if there is one, and then `variables`."""
        response = self.formula.response
        return {response.text: response} | self.variables if response else self.variables

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        """The variables that are in some term."""
        used = set().union(*self.terms)
        return tuple(text for text in self.variables if text in used)

    @cached_property
    def _rank(self) -> dict[str, int]:
        return {text: rank for rank, text in enumerate(self.both_sides)}

    def in_order(self, term: Term) -> list[str]:
        return list(term) if len(term) == 1 else sorted(term, key=self._rank.__getitem__)

    def label(self, term: Term) -> str:
        return ":".join(self.in_order(term))

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(map(self.label, self.terms))

    def changed(self, terms: Iterable[Term], source: Terms | None = None) -> Terms:
        """The same model with other terms, written out one by one as `update` leaves them.

        `source` has the variables that this model lacks.
        """
        terms = tuple(sorted(terms, key=len))
        known = self.variables | source.variables if source else self.variables
        n_main = bisect.bisect(terms, 1, key=len)
        mentioned = list(itertools.chain(*terms[:n_main]))
        summands = [known[text] for text in mentioned]
        if interactions := terms[n_main:]:
            rank = {text: position for position, text in enumerate(known)}
            for term in interactions:
                mentioned += (spelled := sorted(term, key=rank.__getitem__))
                summands.append(join([known[text] for text in spelled], ":"))
        mentioned += self.offsets
        summands += [known[offset] for offset in self.offsets]
        predictors = join(summands or [_ONE], "+")
        if not self.has_intercept:
            predictors = Chain((predictors, _ONE), ("-",))
        variables = {text: known[text] for text in mentioned}
        formula = Formula(self.formula.response, predictors)
        return Terms(formula, variables, terms, self.has_intercept, self.offsets)

    def without(self, term: Term) -> Terms:
        position = self.terms.index(term)
        return self.changed(self.terms[:position] + self.terms[position + 1 :])

    def updated(self, change: Formula) -> Terms:
        """R's `update.formula`: `.` stands for this model's side of the formula."""
        expanded = expand(change.filled_from(self.formula))
        return expanded.changed(expanded.terms)

    def droppable(self, kept: Iterable[Term] = ()) -> list[Term]:
        """The terms that no other term contains, but for those `kept`."""
        excluded = set(kept)
        free = [term for term in self.terms if term not in excluded]
        for interaction in self.terms:
            if len(interaction) > 1:
                free = [term for term in free if not term < interaction]
        return free

    def addable(self, upper: Terms) -> list[Term]:
        """The terms of `upper` that this model lacks, and that contain no other that it lacks."""
        present = set(self.terms)
        absent = [term for term in upper.terms if term not in present]
        lacking = set(absent)
        return [term for term in absent if not _contains_any(term, lacking)]


def _contains_any(term: Term, others: set[Term]) -> bool:
    if 2 ** len(term) > len(others):
        return any(other < term for other in others)
    parts = (itertools.combinations(term, size) for size in range(1, len(term)))
    return any(frozenset(part) in others for part in itertools.chain(*parts))


def _is_offset(variable: Expression) -> bool:
    return isinstance(variable, Call) and variable.bare_function == "offset"


@lru_cache(maxsize=256)
def expand(formula: Formula, columns: tuple[str, ...] | None = None) -> Terms:
    """The terms of a formula, in which `.` stands for the `columns` that are not on its left."""
    if columns is not None and DOT in formula.predictors.names():
        formula = _with_dot_filled(formula, columns)
    expansion = Expansion()
    found = [
        frozenset(factor.expr for factor in term.factors)
        for term in expansion.terms(formula.predictors)
    ]
    offsets = tuple(text for text, own in expansion.variables.items() if _is_offset(own))
    terms = [term for term in found if term.isdisjoint(offsets)]
    if formula.response is not None and (own := frozenset([formula.response.text])) in terms:
        terms.remove(own)
        expansion.notices.append(
            f"The response {formula.response.text} is also on the right, where it is left out."
        )
    return Terms(
        formula,
        expansion.variables,
        tuple(sorted(terms, key=len)),
        expansion.has_intercept,
        offsets,
        tuple(expansion.notices),
    )


def _with_dot_filled(formula: Formula, columns: tuple[str, ...]) -> Formula:
    _refuse_dot_in_functions(formula.predictors)
    on_left = set(formula.response.names()) if formula.response else set()
    if formula.response is not None and (field := _field_of(formula.response)):
        on_left.add(field)
    on_left |= {name.replace(".", "_") for name in on_left.difference(columns)}
    others: list[Expression] = [Name(name) for name in columns if name not in on_left]
    if "" in columns:
        raise RStyleError("A column has no name, so . cannot stand for it. Name it or drop it.")
    return Formula(formula.response, fill_dot(formula.predictors, join(others or [_ONE], "+")))


def _field_of(expression: Expression) -> str | None:
    """The column that `d$y` names."""
    match expression:
        case Call(function="$", arguments=(_, (Literal(value=str(name)), _))):
            return name
        case Call() if expression.operands:
            return _field_of(expression.operands[0])
        case _:
            return None


def _refuse_dot_in_functions(expression: Expression) -> None:
    if isinstance(expression, Call) and expression.function not in ("(", "-", "+"):
        if DOT in expression.names():
            raise expression.error("A . stands for whole columns, and cannot be in a function.")
    elif isinstance(expression, Call | Chain):
        for operand in expression.operands:
            _refuse_dot_in_functions(operand)
