"""Making factors, and changing their levels."""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rstyle.arguments import whole_number
from rstyle.arrays import Indices, Vector, extremes
from rstyle.base.collation import sort_text
from rstyle.base.conversion import to_numbers
from rstyle.base.values import MISSING_CODE, Coded, Factor, Logical, Text, Value
from rstyle.display.numbers import number_label
from rstyle.errors import RStyleError, listing

_MOST_LABEL_DIGITS = 12


def as_factor(value: Value) -> Factor:
    """R's `as.factor`: sorted levels, unless the value is a factor already."""
    match value:
        case Factor():
            return value
        case Text():
            return Factor(value.codes, value.levels).with_levels(sort_text(value.used_levels()))
        case Logical():
            return logical_factor(value).without_unused_levels()
        case _:
            return _number_factor(to_numbers(value, "What is made a factor"))


def logical_factor(value: Logical) -> Factor:
    codes = np.where(np.isnan(value.values), MISSING_CODE, value.values).astype(np.intp)
    return Factor(codes, ("FALSE", "TRUE"))


def _number_factor(numbers: Vector) -> Factor:
    codes, distinct = _coded_by_counting(numbers) or pd.factorize(numbers, sort=True)
    # Numbers that agree to 15 digits have one label, and so one level.
    labels = Text.of(map(number_label, distinct.tolist()))
    return Factor(np.append(labels.codes, MISSING_CODE).take(codes), labels.levels)


def _coded_by_counting(numbers: Vector) -> tuple[Indices, Vector] | None:
    """Whole numbers in a short range, as codes usually are, need no hash table."""
    least, greatest = extremes(numbers)
    if not (0 <= greatest - least <= len(numbers) and max(-least, greatest) < 2**52):
        return None
    whole = numbers.astype(np.intp)
    if (whole != numbers).any():
        return None
    whole -= int(least)
    is_present = np.bincount(whole) > 0
    distinct: Vector = np.add(is_present.nonzero()[0], least)
    return (is_present.cumsum() - 1).take(whole), distinct


def as_text(value: Value) -> Text:
    coded = value if isinstance(value, Coded) else as_factor(value)
    return Text(coded.codes, coded.levels)


def as_labels(value: Value) -> list[str]:
    """The values that are not missing, as text."""
    return [label for label in as_text(value).labels() if label is not None]


def make_factor(
    value: Value,
    levels: Sequence[str] | None = None,
    labels: Sequence[str] | None = None,
    ordered: bool | None = None,
) -> Factor:
    """R's `factor`: the levels in use, unless `levels` are given, renamed by `labels`."""
    factor = as_factor(value)
    if levels is not None and len(set(levels)) < len(levels):
        raise RStyleError(f"The levels {listing(levels)} are not all different.")
    factor = factor.without_unused_levels() if levels is None else factor.with_levels(levels)
    factor = Factor(factor.codes, factor.levels, factor.ordered if ordered is None else ordered)
    return factor if labels is None else relabel(factor, labels)


def relabel(factor: Factor, labels: Sequence[str]) -> Factor:
    """Rename the levels. Equal labels merge their levels, and a single label is numbered."""
    count = len(factor.levels)
    if len(labels) == 1 and count > 1:
        labels = [f"{labels[0]}{number}" for number in range(1, count + 1)]
    if len(labels) != count:
        raise RStyleError(f"There are {len(labels)} labels for {count} levels.")
    merged = Text.of(labels)
    return replace(factor, codes=factor.spread(merged.codes, MISSING_CODE), levels=merged.levels)


def with_reference(factor: Factor, reference: str | float) -> Factor:
    """R's `relevel`: move one level, given by label or by position, to the front."""
    if factor.ordered:
        raise RStyleError("relevel needs an unordered factor. Use factor(x, ordered = FALSE).")
    if not isinstance(reference, str):
        reference = factor.levels[whole_number("ref", reference, 1, len(factor.levels)) - 1]
    if reference not in factor.levels:
        raise RStyleError(f"ref {reference!r} is not among the levels {listing(factor.levels)}.")
    return factor.with_levels([reference, *(own for own in factor.levels if own != reference)])


def cross(factors: Sequence[Factor], separator: str = ".") -> Factor:
    """R's `interaction`: every combination of levels, the first factor varying fastest."""
    sizes = [len(factor.levels) for factor in factors]
    codes = sum(factor.codes * math.prod(sizes[:j]) for j, factor in enumerate(factors))
    is_missing = functools.reduce(np.minimum, [factor.codes for factor in factors]) == MISSING_CODE
    combinations = itertools.product(*(factor.levels for factor in reversed(factors)))
    labels = [separator.join(reversed(combination)) for combination in combinations]
    return relabel(Factor(np.where(is_missing, MISSING_CODE, codes), tuple(labels)), labels)


def equal_breaks(numbers: Vector, count: int) -> Vector:
    """The bounds of `count` equal intervals, the outer ones moved out by a thousandth."""
    present = numbers[~np.isnan(numbers)]
    if not present.size or np.isinf(present).any():
        raise RStyleError("cut needs finite values to place its breaks.")
    low, high = float(present.min()), float(present.max())
    margin = ((high - low) or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, count + 1)
    breaks = np.linspace(low, high, count + 1)
    breaks[[0, -1]] = low - margin, high + margin
    return breaks


def into_intervals(
    numbers: Vector, breaks: Vector, right: bool, include_lowest: bool, digits: int
) -> Factor:
    """R's `cut` at given breaks."""
    breaks = np.sort(breaks[~np.isnan(breaks)])
    if len(breaks) < 2 or (np.diff(breaks) == 0).any():
        raise RStyleError("cut needs two or more breaks, all different.")
    codes = np.searchsorted(breaks, numbers, side="left" if right else "right") - 1
    if include_lowest:
        codes[numbers == breaks[0 if right else -1]] = 0 if right else len(breaks) - 2
    codes[codes == len(breaks) - 1] = MISSING_CODE
    return Factor(codes, _interval_labels(breaks, right, include_lowest, digits))


def _interval_labels(
    breaks: Vector, right: bool, include_lowest: bool, least_digits: int
) -> tuple[str, ...]:
    for digits in range(least_digits, max(least_digits, _MOST_LABEL_DIGITS) + 1):
        bounds = [f"{bound + 0.0:.{digits}g}".replace("inf", "Inf") for bound in breaks]
        if len(set(bounds)) == len(bounds):
            break
    else:
        return tuple(f"Range_{number}" for number in range(1, len(breaks)))
    template = "({},{}]" if right else "[{},{})"
    labels = [template.format(*pair) for pair in itertools.pairwise(bounds)]
    if include_lowest:
        closed = 0 if right else -1
        labels[closed] = f"[{labels[closed][1:-1]}]"
    return tuple(labels)
