"""Counting combinations of values."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import one_of
from rstyle.base.conversion import to_numbers
from rstyle.base.cross_table import MISSING_LEVEL, CrossTable
from rstyle.base.levels import as_factor
from rstyle.base.names import by_r_names
from rstyle.base.positions import resolve_positions
from rstyle.base.values import MISSING_CODE, Factor
from rstyle.base.vectors import labelled_like, named_columns, to_categories, to_labels, to_matrix
from rstyle.caller import name_of
from rstyle.errors import RStyleError, listing, quiet_arithmetic

MAX_CELLS = 100_000_000
MAX_WAYS = 32


def table(
    *unnamed: Any, exclude: Any = (None,), useNA: str | None = None, dnn: Any = None, **named: Any
) -> CrossTable:
    """Count each combination of values, like R's `table`.

    Parameters
    ----------
    *unnamed, **named : vectors, or one frame
        Each is a dimension, titled by its keyword, its variable or its column.
    exclude : vector
        Values to leave out. As in R, missing values are counted unless it holds one.
    useNA : {"no", "ifany", "always"}
        When missing values get a level of their own.
    dnn : list of str
        Other titles for the dimensions.

    Returns
    -------
    CrossTable
        It takes arithmetic, numpy's functions, and R's indices: levels, or positions from 1.

    Examples
    --------
    >>> predicted, actual = ["no", "yes", "yes"], ["no", "no", "yes"]
    >>> table(predicted, actual)
             actual
    predicted no yes
          no   1   0
          yes  1   1
    """
    variables = _titled(unnamed, named)
    titles = to_labels(dnn, "dnn") or [title for title, _ in variables]
    if len(titles) != len(variables):
        raise RStyleError(f"dnn has {len(titles)} titles for {len(variables)} variables.")
    excluded = [] if exclude is None else [exclude] if np.ndim(exclude) == 0 else list(exclude)
    present = [value for value in excluded if not pd.isna(value)]
    default = "no" if len(present) < len(excluded) else "ifany"
    missing = one_of("useNA", default if useNA is None else useNA, ("no", "ifany", "always"))
    left_out = set(to_labels(present or None, "exclude") or ())
    factors = [_dimension(values, title or "x", left_out, missing) for title, values in variables]
    return CrossTable(_counts(factors), tuple(own.levels for own in factors), tuple(titles))


def _titled(unnamed: tuple[Any, ...], named: dict[str, Any]) -> list[tuple[str, Any]]:
    variables = by_r_names(named)
    for part in reversed(unnamed):
        variables[:0] = named_columns(part) or [(name_of(part, ""), part)]
    if not 1 <= len(variables) <= MAX_WAYS:
        raise RStyleError(f"table counts 1 to {MAX_WAYS} variables, not {len(variables)}.")
    return variables


def _dimension(values: Any, name: str, excluded: set[str], missing: str) -> Factor:
    factor = as_factor(to_categories(values, name))
    is_missing = factor.codes == MISSING_CODE
    factor = factor.with_levels([level for level in factor.levels if level not in excluded])
    if missing == "no" or (missing == "ifany" and not is_missing.any()):
        return factor
    codes = np.where(is_missing, len(factor.levels), factor.codes)
    return Factor(codes, (*factor.levels, MISSING_LEVEL))


def _counts(factors: list[Factor]) -> np.ndarray:
    if len(set(map(len, factors))) > 1:
        raise RStyleError(f"The variables have different lengths: {listing(map(len, factors))}.")
    shape = tuple(len(own.levels) for own in factors)
    if (size := math.prod(shape)) > MAX_CELLS:
        raise RStyleError(
            f"A table may have {MAX_CELLS:,} cells, not {size:,}. Group numbers with cut() first."
        )
    cells = np.zeros(len(factors[0]), dtype=np.intp)
    is_counted = np.ones(len(cells), dtype=bool)
    for factor in factors:
        cells *= len(factor.levels)
        cells += factor.codes
        is_counted &= factor.codes != MISSING_CODE
    return np.bincount(cells[is_counted], minlength=size).reshape(shape)


@quiet_arithmetic
def prop_table(x: Any, margin: Any = None) -> Any:
    """Turn counts into shares, like R's `prop.table`.

    Parameters
    ----------
    x : table, vector, matrix or frame
    margin : int, str or list, optional
        The dimensions, by position or title, within whose levels the shares sum to one: 1 for
        rows and 2 for columns. By default, they sum to one overall.

    Examples
    --------
    >>> prop_table(table(vote=["no", "yes", "yes", "yes"]))
    vote
      no  yes
    0.25 0.75
    """
    if isinstance(x, CrossTable):
        return replace(x, values=_shares(x.values, margin, pd.Index(x.variables)))
    if np.ndim(x) < 2:
        return labelled_like(x, _shares(to_numbers(x, "x"), margin, None))
    shares = _shares(to_matrix(x, "x")[0].values, margin, None)
    return pd.DataFrame(shares, x.index, x.columns) if isinstance(x, pd.DataFrame) else shares


def _shares(counts: np.ndarray, margin: Any, titles: pd.Index | None) -> np.ndarray:
    kept = () if margin is None else resolve_positions(margin, counts.ndim, titles, "margin")
    summed = tuple(axis for axis in range(counts.ndim) if axis not in kept)
    return np.asarray(counts / counts.sum(summed, keepdims=True))
