"""How the levels of a factor become columns, with formulaic's coding matrices."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms import contrasts as codings
from scipy import sparse

from rstyle.arguments import one_of, whole_number
from rstyle.arrays import Matrix
from rstyle.base.conversion import to_numbers, to_value
from rstyle.base.indexes import index_of, numbered_rows
from rstyle.base.levels import as_labels
from rstyle.base.values import NumberMatrix
from rstyle.display.options import CONTRAST_NAMES, settings
from rstyle.errors import RStyleError

_MOST_ORDERED_LEVELS = 95  # R's limit, past which the polynomials are lost in round-off.
_MOST_TABLE_LEVELS = 5_000
_NUMBERED = ("contr.sum", "contr.helmert")  # Their columns have no names.


@dataclass(frozen=True)
class Contrast:
    """One of R's named codings, or the user's own matrix, in a form that can be a cache key."""

    name: str = ""
    rows: tuple[tuple[float, ...], ...] = ()
    column_names: tuple[str, ...] | None = None
    base: int = 1
    # None asks for one column fewer than there are levels.
    n_columns: int | None = None


@dataclass(frozen=True, eq=False)
class Coding:
    """A row for each level, and a column for each name that ends a coefficient's."""

    matrix: sparse.csr_array
    suffixes: tuple[str, ...]

    @cached_property
    def by_column(self) -> Matrix:
        return np.ascontiguousarray(self.matrix.toarray().T, dtype=float)


def default_contrast(ordered: bool) -> Contrast:
    return Contrast(settings().contrasts[ordered])


def as_contrast(given: Any) -> Contrast:
    """From a name such as "contr.sum", the function of that name, or a matrix."""
    if callable(given):
        given = getattr(given, "__name__", "").replace("_", ".")
    if isinstance(given, str):
        return Contrast(one_of("A contrast", given, CONTRAST_NAMES))
    value = to_value(given, "A contrast")
    if not isinstance(value, NumberMatrix):
        value = NumberMatrix(to_numbers(value, "A contrast")[:, None])
    if not np.isfinite(value.values).all() or not value.values.size:
        raise RStyleError("A contrast matrix must hold finite numbers.")
    rows = tuple(map(tuple, value.values.tolist()))
    return Contrast(rows=rows, column_names=value.names, n_columns=len(rows[0]))


@lru_cache(maxsize=256)
def coding(levels: tuple[str, ...], contrast: Contrast | None) -> Coding:
    """Without a contrast, a dummy column for every level."""
    if contrast is None:
        return Coding(sparse.eye_array(len(levels), format="csr"), levels)
    if contrast.name:
        matrix, names = _named(contrast.name, levels, contrast.base)
    else:
        matrix, names = _completed(contrast, len(levels))
    width = whole_number("how.many", contrast.n_columns or len(levels) - 1, 1, matrix.shape[1])
    suffixes = names or [str(j + 1) for j in range(width)]
    return Coding(sparse.csr_array(matrix)[:, :width], tuple(suffixes[:width]))


def _named(name: str, levels: Sequence[str], base: int) -> tuple[Any, Sequence[str] | None]:
    if name == "contr.poly" and len(levels) > _MOST_ORDERED_LEVELS:
        raise RStyleError(f"Polynomial contrasts allow {_MOST_ORDERED_LEVELS} levels at most.")
    if base != 1 and name != "contr.treatment":
        raise RStyleError(f"{name} has no base level.")
    scheme = {
        "contr.treatment": codings.TreatmentContrasts(
            levels[whole_number("base", base, 1, len(levels)) - 1]
        ),
        "contr.SAS": codings.SASContrasts(),
        "contr.sum": codings.SumContrasts(),
        "contr.helmert": codings.HelmertContrasts(),
        "contr.poly": codings.PolyContrasts(),
    }[name]
    names = None if name in _NUMBERED else list(map(str, scheme.get_coding_column_names(levels)))
    return scheme.get_coding_matrix(list(levels), sparse=True), names


def _completed(contrast: Contrast, n_levels: int) -> tuple[Matrix, Sequence[str] | None]:
    """The user's columns, then as many orthogonal to them as a full set needs."""
    matrix = np.array(contrast.rows)
    if len(matrix) != n_levels:
        raise RStyleError(f"A contrast matrix has {len(matrix)} rows for {n_levels} levels.")
    basis = np.linalg.qr(np.column_stack([np.ones(n_levels), matrix]), mode="complete").Q
    rest = basis[:, matrix.shape[1] + 1 :]
    names = contrast.column_names and contrast.column_names + ("",) * rest.shape[1]
    return np.column_stack([matrix, rest]), names


def contrast_table(name: str, n: Any, base: int = 1) -> pd.DataFrame:
    value = to_value(n, "n")
    if len(value) == 1:
        count = whole_number("n", to_numbers(value, "n")[0], 2, _MOST_TABLE_LEVELS)
        levels = [str(number + 1) for number in range(count)]
    else:
        levels = as_labels(value)
    if not 2 <= len(set(levels)) == len(levels) <= _MOST_TABLE_LEVELS:
        raise RStyleError(f"Contrasts need 2 to {_MOST_TABLE_LEVELS:,} different levels.")
    contrast = Contrast(name, base=whole_number("base", base, 1, len(levels)))
    coded = coding(tuple(levels), contrast)
    columns = numbered_rows(len(levels) - 1) if name in _NUMBERED else index_of(coded.suffixes)
    return pd.DataFrame(coded.matrix.toarray(), index_of(levels), columns, copy=False)


def contr_treatment(n: Any, base: int = 1) -> pd.DataFrame:
    """Each level against the one at position `base`, like R's `contr.treatment`.

    `n` is the number of levels, or the levels. The function itself, its name or its result may
    be given in a fit's `contrasts`.

    Examples
    --------
    >>> contr_treatment(["a", "b", "c"], base=2)
         a    c
    a  1.0  0.0
    b  0.0  0.0
    c  0.0  1.0
    """
    return contrast_table("contr.treatment", n, base)


def contr_SAS(n: Any) -> pd.DataFrame:
    """Each level against the last, like R's `contr.SAS`.

    Examples
    --------
    >>> contr_SAS(2)["1"].tolist()
    [1.0, 0.0]
    """
    return contrast_table("contr.SAS", n)


def contr_sum(n: Any) -> pd.DataFrame:
    """Effects that sum to zero, like R's `contr.sum`.

    Examples
    --------
    >>> contr_sum(3)[1].tolist()
    [1.0, 0.0, -1.0]
    """
    return contrast_table("contr.sum", n)


def contr_helmert(n: Any) -> pd.DataFrame:
    """Each level against the mean of those before it, like R's `contr.helmert`.

    Examples
    --------
    >>> contr_helmert(3)[2].tolist()
    [-1.0, -1.0, 2.0]
    """
    return contrast_table("contr.helmert", n)


def contr_poly(n: Any) -> pd.DataFrame:
    """Orthogonal polynomials over equally spaced levels, like R's `contr.poly`.

    Examples
    --------
    >>> list(contr_poly(5))
    ['.L', '.Q', '.C', '^4']
    """
    return contrast_table("contr.poly", n)
