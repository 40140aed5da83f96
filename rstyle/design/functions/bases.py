"""Standardized columns and polynomials."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms import poly as orthogonal_polynomials

from rstyle.arguments import whole_number
from rstyle.arrays import Matrix, Vector
from rstyle.base.scaling import centres_and_scales
from rstyle.base.values import Logical, NumberMatrix, Value
from rstyle.design.functions.operators import as_matrix
from rstyle.design.functions.registry import r_function, single_number
from rstyle.errors import RStyleError

MAX_BASIS_WIDTH = 1_000
_TRUE = Logical(np.ones(1))


@r_function("scale")
def _scale(
    x: Value, center: Value = _TRUE, scale: Value = _TRUE, *, state: dict[str, Any]
) -> Value:
    columns = as_matrix(x)
    if not state:
        state["centres"], state["scales"] = centres_and_scales(columns, center, scale)
    if columns.shape[1] != len(state["centres"]):
        raise RStyleError(f"The model was fitted with {len(state['centres'])} columns here.")
    return NumberMatrix((columns - state["centres"]) / state["scales"], getattr(x, "names", None))


@r_function("poly", "polym")
def _poly(
    x: Value, *others: Value, degree: int | None = None, raw: bool = False, state: dict[str, Any]
) -> Value:
    columns, degree = poly_columns(x, others, degree)
    bases = [
        _powers(column, degree)
        if raw
        else _orthogonal(column, degree, state.setdefault(str(j), {}))
        for j, column in enumerate(columns)
    ]
    return NumberMatrix(bases[0]) if len(bases) == 1 else _products(bases, degree)


def poly_columns(x: Value, others: Sequence[Value], degree: int | None) -> tuple[list[Vector], int]:
    """As in R, a single number after the first variable is the degree."""
    if degree is None and len(others) == 1 and len(others[0]) == 1:
        degree, others = whole_number("The degree", single_number(others[0], "The degree")), ()
    degree = whole_number("The degree", 1 if degree is None else degree, 1, MAX_BASIS_WIDTH)
    if any(len(other) != len(x) for other in others):
        raise RStyleError("poly's variables must have one length. Give its degree by name.")
    columns = [column for value in (x, *others) for column in as_matrix(value).T]
    if math.comb(len(columns) + degree, degree) > MAX_BASIS_WIDTH + 1:
        raise RStyleError(f"poly may make at most {MAX_BASIS_WIDTH:,} columns.")
    return columns, degree


def check_poly_values(x: Vector, degree: int) -> None:
    if not np.isfinite(x).all():
        raise RStyleError("poly allows no missing or infinite values. Drop those rows first.")
    # The first rows nearly always settle it.
    if len(set(x[: 4 * degree].tolist())) <= degree and len(pd.unique(x)) <= degree:
        raise RStyleError(f"A degree of {degree} needs more than {degree} distinct values.")


def _powers(x: Vector, degree: int) -> Matrix:
    return np.array([x**power for power in range(1, degree + 1)]).T


def _orthogonal(x: Vector, degree: int, recurrence: dict[str, Any]) -> Matrix:
    if not recurrence:
        check_poly_values(x, degree)
    return np.asarray(orthogonal_polynomials(x, degree, _state=recurrence))


def _products(bases: list[Matrix], degree: int) -> NumberMatrix:
    """Every product of total degree up to `degree`, the first variable's varying fastest."""
    choices = itertools.combinations_with_replacement(range(len(bases) + 1), degree)
    all_degrees = [[choice.count(j) for j in range(len(bases))] for choice in choices]
    degrees = sorted(filter(any, all_degrees), key=lambda own: own[::-1])
    columns = [
        math.prod(basis[:, power - 1] for basis, power in zip(bases, own, strict=True) if power)
        for own in degrees
    ]
    return NumberMatrix(np.array(columns).T, tuple(".".join(map(str, own)) for own in degrees))
