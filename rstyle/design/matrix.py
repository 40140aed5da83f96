"""The columns of a design matrix: their names, and a recipe that makes them from any rows."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from rstyle.arrays import Indices, Matrix
from rstyle.base.values import NumberMatrix
from rstyle.design.contrasts import Coding, coding
from rstyle.design.syntax.terms import Term, Terms
from rstyle.design.variables import ONE_COLUMN, Levels, Predictor, VariableType
from rstyle.errors import RStyleError, listing

INTERCEPT = "(Intercept)"
MAX_COLUMNS = 100_000


class Part(NamedTuple):
    """One variable's share in a term. Only a factor has a coding."""

    variable: str
    suffixes: tuple[str, ...]
    coding: Coding | None = None

    def columns(self, value: Predictor) -> np.ndarray:
        """The columns, each stored as a row."""
        if isinstance(value, np.ndarray):
            return value[None]
        if isinstance(value, NumberMatrix):
            return value.values.T
        assert self.coding is not None
        return self.coding.by_column.take(value.codes, axis=1)


class Recipe(NamedTuple):
    """A term's columns: each product of a column from every part, the first varying fastest."""

    parts: tuple[Part, ...]
    span: range

    def names(self) -> list[str]:
        names = [""]
        for variable, suffixes, _ in self.parts:
            names = [f"{name}:{variable}{suffix}" for suffix in suffixes for name in names]
        return [name[1:] for name in names]

    def columns(self, values: Mapping[str, Predictor]) -> Matrix:
        product = self.parts[0].columns(values[self.parts[0].variable])
        for part in self.parts[1:]:
            factor = part.columns(values[part.variable])
            product = (factor[:, None] * product).reshape(len(factor) * len(product), -1)
        return product


@dataclass(frozen=True, eq=False)
class Design:
    terms: Terms
    types: Mapping[str, VariableType]
    recipes: dict[Term, Recipe]
    width: int

    @cached_property
    def names(self) -> tuple[str, ...]:
        names = [name for recipe in self.recipes.values() for name in recipe.names()]
        return (INTERCEPT, *names) if self.terms.has_intercept else tuple(names)

    @cached_property
    def spans(self) -> dict[str, range]:
        """The columns of each term, by its label."""
        return dict(zip(self.terms.labels, (r.span for r in self.recipes.values()), strict=True))

    @cached_property
    def widths(self) -> dict[Term, int]:
        return {term: len(recipe.span) for term, recipe in self.recipes.items()}

    def columns_of(self, terms: Iterable[Term]) -> Indices:
        """The positions of the intercept and of these terms' columns."""
        positions = [0] * self.terms.has_intercept
        for term in terms:
            positions += self.recipes[term].span
        return np.array(positions, dtype=np.intp)

    def covers(self, terms: Terms) -> bool:
        """Whether a design of these terms would have only columns that this one has."""
        if not all(map(self.recipes.__contains__, terms.terms)):
            return False
        wide = self._wide_variables
        if not wide:
            return True
        return all(
            [part for part in parts if part.variable in wide]
            == [part for part in self.recipes[term].parts if part.variable in wide]
            for term, parts in _parts_by_term(terms, self.types).items()
        )

    @cached_property
    def _wide_variables(self) -> set[str]:
        return {variable for variable, own in self.types.items() if own != ONE_COLUMN}


def design_of(terms: Terms, types: Mapping[str, VariableType]) -> Design:
    return _cached_design(terms, tuple(map(types.__getitem__, terms.predictors)))


@lru_cache(maxsize=128)
def _cached_design(terms: Terms, ordered_types: tuple[VariableType, ...]) -> Design:
    types = dict(zip(terms.predictors, ordered_types, strict=True))
    for variable, own in types.items():
        if isinstance(own, Levels) and len(own.levels) < 2:
            raise RStyleError(
                f"{variable} needs two or more levels to be a term, "
                f"but the rows in use have only {listing(own.levels) or 'missing values'}."
            )
    recipes, width = {}, int(terms.has_intercept)
    for term, parts in _parts_by_term(terms, types).items():
        end = width + math.prod(len(part.suffixes) for part in parts)
        if end > MAX_COLUMNS:
            raise RStyleError(
                f"With the term {terms.label(term)}, the design has {end:,} columns. "
                f"It may have {MAX_COLUMNS:,}."
            )
        recipes[term], width = Recipe(parts, range(width, end)), end
    return Design(terms, types, recipes, width)


def _parts_by_term(terms: Terms, types: Mapping[str, VariableType]) -> dict[Term, tuple[Part, ...]]:
    """R's rule: a factor gets contrasts if the rest of its term is empty or in an earlier term.

    Without an intercept, the first factor gets a dummy for every level all the same.
    """
    found: dict[Term, tuple[Part, ...]] = {}
    lacks_constant = not terms.has_intercept
    for term in terms.terms:
        parts = []
        for variable in terms.in_order(term):
            own = types[variable]
            if not isinstance(own, Levels):
                parts.append(Part(variable, own.suffixes))
                continue
            rest = term - {variable}
            is_marginal = not rest or rest in found or any(map(rest.issubset, found))
            coded = coding(own.levels, own.contrast if is_marginal and not lacks_constant else None)
            parts.append(Part(variable, coded.suffixes, coded))
            lacks_constant = False
        found[term] = tuple(parts)
    return found
