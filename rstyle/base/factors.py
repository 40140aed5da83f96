"""R's functions for factors. A pandas series stays a series; other vectors become `Categorical`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, flag, whole_number
from rstyle.arrays import AnySeries
from rstyle.base import levels as rules
from rstyle.base.conversion import label_of, to_numbers
from rstyle.base.sequences import repeated_positions
from rstyle.base.values import MISSING_CODE, Coded, Factor, to_python
from rstyle.base.vectors import labelled_like, to_categories, to_labels
from rstyle.errors import RStyleError, listing, warn

type Categories = AnySeries | pd.Categorical

MAX_NUMBERED_LEVELS = 1_000_000


def factor(
    x: Any,
    levels: Any = None,
    labels: Any = None,
    exclude: Any = None,
    ordered: bool | None = None,
) -> Categories:
    """Make a factor, like R's `factor`. Its levels are text, also where `x` holds numbers.

    Parameters
    ----------
    x : vector
    levels : vector, optional
        The levels in their order. By default, the values that occur, sorted as R sorts them.
    labels : vector, optional
        New names for the levels. Equal names merge their levels.
    exclude : vector, optional
        Values that are to become missing.
    ordered : bool, optional
        Whether the levels have a rank. By default, as in `x`.

    Examples
    --------
    >>> levels(factor(["b", "A", "a"]))
    ['a', 'A', 'b']
    >>> list(factor([0, 1, 1], labels=["no", "yes"]))
    ['no', 'yes', 'yes']
    """
    values = rules.as_factor(to_categories(x, "x"))
    is_ordered = None if ordered is None else flag("ordered", ordered)
    made = rules.make_factor(values, to_labels(levels, "levels"), ordered=is_ordered)
    if levels is not None and values.used_levels() and not made.used_levels():
        warn(f"No value of x is among the levels. Its values are {listing(values.used_levels())}.")
    if excluded := set(to_labels(exclude, "exclude") or ()):
        made = made.with_levels([level for level in made.levels if level not in excluded])
    return _for_user(_relabelled(made, labels), x)


def gl(
    n: int, k: int, length: int | None = None, labels: Any = None, ordered: bool = False
) -> Categories:
    """A factor of `n` levels, each `k` times in a row, like R's `gl`.

    Examples
    --------
    >>> list(gl(2, 2, labels=["control", "treated"]))
    ['control', 'control', 'treated', 'treated']
    """
    count = whole_number("n", n, 0, MAX_NUMBERED_LEVELS)
    size = None if length is None else whole_number("length", length)
    codes = repeated_positions(count, None, size, whole_number("k", k))
    numbered = Factor(codes, tuple(map(str, range(1, count + 1))), flag("ordered", ordered))
    return _for_user(_relabelled(numbered, labels), None)


@checks_switches
def cut(
    x: Any,
    breaks: Any,
    labels: Any = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Any:
    """Sort numbers into intervals, like R's `cut`.

    Parameters
    ----------
    x : numbers
    breaks : int or numbers
        The number of equal intervals, or their bounds. Values outside become missing.
    labels : vector or False, optional
        The intervals' names. With False, the result is each interval's number.
    include_lowest : bool
        Whether the outermost open bound belongs to its interval.
    right : bool
        Whether intervals are closed on the right.
    dig_lab : int
        The least number of digits in the default names.
    ordered_result : bool

    Examples
    --------
    >>> list(cut([1, 5, 6], [0, 5, 10]))
    ['(0,5]', '(0,5]', '(5,10]']
    """
    numbers, bounds = to_numbers(x, "x"), to_numbers(breaks, "breaks")
    if len(bounds) == 1:
        count = whole_number("breaks", float(np.trunc(bounds[0])), 2, MAX_NUMBERED_LEVELS)
        bounds = rules.equal_breaks(numbers, count)
    digits = whole_number("dig_lab", dig_lab, 1, 22)
    intervals = rules.into_intervals(numbers, bounds, right, include_lowest, digits)
    if labels is False:
        is_outside = intervals.codes == MISSING_CODE
        counted = intervals.codes + 1
        return labelled_like(
            x, np.where(is_outside, np.nan, counted) if is_outside.any() else counted
        )
    return _for_user(replace(_relabelled(intervals, labels), ordered=bool(ordered_result)), x)


def levels(x: Any) -> list[str]:
    """The levels of a factor, or those that text has in a model, like R's `levels`.

    Examples
    --------
    >>> levels(data("warpbreaks")["tension"])
    ['L', 'M', 'H']
    """
    return list(_existing_factor(x, "levels").levels)


def relevel(x: Any, ref: str | int) -> Categories:
    """Make one level the first, and so a model's baseline, like R's `relevel`.

    Parameters
    ----------
    x : factor or text
    ref : str or int
        The level, or its position from 1.

    Examples
    --------
    >>> levels(relevel(data("warpbreaks")["tension"], ref="H"))
    ['H', 'L', 'M']
    """
    reference = label_of(ref) if isinstance(ref, bool) else ref
    return _for_user(rules.with_reference(_existing_factor(x, "relevel"), reference), x)


def _existing_factor(x: Any, function: str) -> Factor:
    value = to_categories(x, "x")
    if not isinstance(value, Coded):
        raise RStyleError(f"{function} needs a factor or text. Put factor() around other values.")
    return rules.as_factor(value)


def _relabelled(made: Factor, labels: Any) -> Factor:
    names = to_labels(labels, "labels")
    return made if names is None else rules.relabel(made, names)


def _for_user(made: Factor, source: Any) -> Categories:
    categories: Categories = labelled_like(source, to_python(made))
    return categories
