"""The type that each variable has in a design: numbers, or levels with a contrast."""

from typing import NamedTuple

import numpy as np

from rstyle.base.levels import as_factor, logical_factor
from rstyle.base.numeric_text import spoiling_cells
from rstyle.base.values import Coded, Factor, Logical, NumberMatrix, Text, Value, is_missing
from rstyle.design.contrasts import Contrast, default_contrast
from rstyle.errors import RStyleError, listing, warn

MAX_LEVELS = 10_000
_MANY_NUMBERS = 32  # More than there are hours, or days in a month.


class Numbers(NamedTuple):
    """What ends the name of each column: nothing, where there is only one."""

    suffixes: tuple[str, ...] = ("",)


class Levels(NamedTuple):
    levels: tuple[str, ...]
    contrast: Contrast


type VariableType = Numbers | Levels
type Predictor = np.ndarray | NumberMatrix | Factor

ONE_COLUMN = Numbers()


def check_level_count(count: int, name: str) -> None:
    if count > MAX_LEVELS:
        raise RStyleError(
            f"{name} has at least {count:,} levels, and a model's factor may have {MAX_LEVELS:,}. "
            "If it is an ID, leave it out."
        )


def refuse_numbers_as_text(text: Text, name: str, n_rows: int) -> None:
    """A stray "n/a" or decimal commas would make a factor with a level for each number."""
    if cells := spoiling_cells(text.levels, n_rows):
        raise RStyleError(
            f"{name} looks like numbers, but is text, with cells such as {listing(cells, 4)}. "
            "Convert it, or read it with na_strings= or dec=. "
            f"If it is meant as a factor, write factor({name})."
        )
    if _MANY_NUMBERS <= len(text.levels) <= MAX_LEVELS and all(map(str.isdigit, text.levels)):
        warn(
            f"{name} is text, so each of its {len(text.levels)} numbers is a level of a factor. "
            f"Write as.numeric({name}) or, if that is meant, factor({name})."
        )


def as_predictor(value: Value, name: str) -> Predictor:
    match value:
        case np.ndarray():
            return value
        case NumberMatrix():
            return value.values[:, 0] if value.values.shape[1] == 1 else value
        case Logical():
            return logical_factor(value)
        case _:
            check_level_count(
                len(value.used_levels() if isinstance(value, Text) else value.levels), name
            )
            return as_factor(value)


def type_of(value: Predictor, contrast: Contrast | None) -> VariableType:
    if isinstance(value, Factor):
        return Levels(value.levels, contrast or value.contrast or default_contrast(value.ordered))
    return ONE_COLUMN if isinstance(value, np.ndarray) else Numbers(value.column_labels())


def conform(value: Value, trained: VariableType, name: str) -> Predictor:
    """A variable of new data, in the type that it had in training."""
    if isinstance(trained, Levels):
        return conform_factor(value, trained.levels, name)
    if isinstance(value, Coded | Logical) and is_missing(value).all():
        return np.full(len(value), np.nan)
    if isinstance(value, Coded | Logical):
        raise RStyleError(
            f"{name} was fitted as numbers, but newdata does not hold numbers for it."
        )
    numbers = as_predictor(value, name)
    width = numbers.values.shape[1] if isinstance(numbers, NumberMatrix) else 1
    if width != len(trained.suffixes):
        raise RStyleError(f"{name} was fitted with {len(trained.suffixes)} columns, not {width}.")
    is_named = isinstance(numbers, NumberMatrix) and numbers.names is not None
    if is_named and (own := type_of(numbers, None)) != trained and set(own[0]) & set(trained[0]):
        raise RStyleError(f"{name} was fitted with the columns {listing(trained.suffixes)}.")
    return numbers


def conform_factor(value: Value, levels: tuple[str, ...], name: str) -> Factor:
    if not isinstance(value, Coded | Logical) and not is_missing(value).all():
        raise RStyleError(
            f"{name} was fitted as a factor with the levels {listing(levels)}, "
            "but newdata holds numbers for it."
        )
    coded = value if isinstance(value, Coded) else as_factor(value)
    known = set(levels)
    if unseen := [level for level in coded.used_levels() if level not in known]:
        raise RStyleError(
            f"{name} has the new level {listing(unseen)}. The fit knows {listing(levels)}."
        )
    return Factor(coded.with_levels(levels).codes, levels)
