"""R's variances, covariances and correlations."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.stats import kendalltau

from rstyle.arguments import checks_switches, one_of
from rstyle.arrays import Matrix, Vector, extremes
from rstyle.base.indexes import index_of, numbered_rows
from rstyle.base.vectors import to_matrix
from rstyle.errors import RStyleError, quiet_arithmetic, warn

_USES = ("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")
_METHODS = ("pearson", "kendall", "spearman")
# A sum of squares below this share of its uncentred value has lost too many digits.
_LEAST_SHARE_LEFT = 1e-3


@checks_switches
def var(x: Any, y: Any = None, na_rm: bool = False, use: str | None = None) -> Any:
    """The variance, with the divisor n - 1, like R's `var`. Of several columns, it is `cov`.

    Examples
    --------
    >>> var([1, 2, 3, None], na_rm=True)
    1.0
    """
    if use is None:
        use = "na.or.complete" if na_rm else "everything"
    return _associate(x, y, use, "pearson", is_scaled=False)


def cov(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
    """Covariances, like R's `cov`. The arguments are those of `cor`.

    Examples
    --------
    >>> cov([1, 2, 3], [2, 4, 9])
    3.5
    """
    return _associate(x, y, use, method, is_scaled=False, needs_pair=True)


def cor(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
    """Correlations, like R's `cor`.

    Parameters
    ----------
    x, y : vector, matrix or frame
        Each column of `x` is paired with each of `y`, or without `y` with each of `x`.
    use : str
        What a missing value does. "everything" gives NaN, and "all.obs" an error. "complete.obs"
        and "na.or.complete" leave its row out, and "pairwise.complete.obs" only for its column.
    method : {"pearson", "kendall", "spearman"}

    Returns
    -------
    A number for two vectors. Otherwise a matrix, which is a frame where columns have names.

    Examples
    --------
    >>> cor(data("cars")).round(2)
           speed  dist
    speed   1.00  0.81
    dist    0.81  1.00
    """
    return _associate(x, y, use, method, is_scaled=True, needs_pair=True)


def centred(x: Matrix) -> Matrix:
    """Deviations from each column's mean. Those of a constant column are exactly zero."""
    deviations: Matrix = x - x[0]
    deviations -= deviations.sum(axis=0) / len(x)
    return deviations


@quiet_arithmetic
def _associate(
    x: Any, y: Any, use: str, method: str, is_scaled: bool, needs_pair: bool = False
) -> Any:
    use, method = one_of("use", use, _USES), one_of("method", method, _METHODS)
    first, first_is_vector = to_matrix(x, "x")
    second, second_is_vector = (first, first_is_vector) if y is None else to_matrix(y, "y")
    if needs_pair and y is None and first_is_vector:
        raise RStyleError("Give two vectors, x and y, or a matrix or frame x.")
    if len(first) != len(second):
        raise RStyleError(f"x has {len(first)} rows, but y has {len(second)}.")
    prepare = _moderated if is_scaled else np.asarray
    right = None if y is None else prepare(second.values)
    values = _by_use(prepare(first.values), right, use, method, is_scaled)
    if first_is_vector and second_is_vector:
        return float(values[0, 0])
    if first.names is None and second.names is None:
        return values
    if first_is_vector or second_is_vector:
        return pd.Series(values.ravel(), first.names or second.names)
    rows, columns = (
        numbered_rows(own.values.shape[1]) if own.names is None else index_of(own.names)
        for own in (first, second)
    )
    return pd.DataFrame(values, rows, columns, copy=False)


def _moderated(x: Matrix) -> Matrix:
    """Columns whose squares would overflow or vanish, in another unit."""
    sizes = np.fmax.reduce(np.abs(x[:: 1 + len(x) // 100]), axis=0, initial=0.0)
    least, greatest = extremes(sizes)
    return x if least > 1e-90 and greatest < 1e90 else np.ldexp(x, -np.frexp(sizes)[1])


@dataclass(frozen=True)
class _Moments:
    """For each pair of columns: their covariance, and their variances on the rows that it used."""

    joint: Matrix
    of_x: Matrix
    of_y: Matrix


def _by_use(x: Matrix, y: Matrix | None, use: str, method: str, is_scaled: bool) -> Matrix:
    is_square = y is None
    y = x if y is None else y
    if use != "everything":
        complete = ~(np.isnan(x).any(axis=1) | np.isnan(y).any(axis=1))
        if use == "all.obs" and not complete.all():
            raise RStyleError(
                'There are missing values. Pass use="complete.obs" to drop their rows.'
            )
        if use == "complete.obs" and not complete.any():
            raise RStyleError("No row is complete.")
        if complete.all():
            pass
        elif use == "pairwise.complete.obs":
            return _finished(_pairwise_moments(x, y, method), is_scaled, has_unit_diagonal=False)
        else:
            x = x[complete]
            y = x if is_square else y[complete]
    has_unit_diagonal = is_square and len(x) > 1 and use != "pairwise.complete.obs"
    return _finished(_moments(x, y, method), is_scaled, has_unit_diagonal)


def _finished(moments: _Moments, is_scaled: bool, has_unit_diagonal: bool) -> Matrix:
    if not is_scaled:
        return moments.joint
    spreads = np.sqrt(moments.of_x) * np.sqrt(moments.of_y)
    correlations: Matrix = (moments.joint / spreads).clip(-1, 1)
    if has_unit_diagonal:
        np.fill_diagonal(correlations, 1)
    if not spreads.all() and (np.isnan(correlations) & (spreads == 0)).any():
        warn("A variable is constant, so its correlations are undefined.")
    return correlations


def _moments(x: Matrix, y: Matrix, method: str) -> _Moments:
    if len(x) < 2:
        undefined = np.full((x.shape[1], y.shape[1]), np.nan)
        return _Moments(undefined, undefined, undefined)
    if method == "kendall":
        return _concordances(x, y)
    prepare = centred if method == "pearson" else lambda values: centred(_ranks(values))
    left = prepare(x)
    right = left if y is x else prepare(y)
    df = len(x) - 1.0
    joint = left.T @ right / df
    if y is x:
        return _Moments(joint, joint.diagonal()[:, None], joint.diagonal())
    of_x, of_y = (np.vecdot(own.T, own.T) / df for own in (left, right))
    return _Moments(joint, of_x[:, None], of_y)


def _ranks(x: Matrix) -> Matrix:
    return pd.DataFrame(x).rank().to_numpy()


def _concordances(x: Matrix, y: Matrix) -> _Moments:
    """Sums over ordered pairs of rows of the products of the signs of their differences."""
    of_x, of_y = (np.array([_untied_pairs(column) for column in own.T]) for own in (x, y))
    joint = np.sqrt(np.outer(of_x, of_y))
    for i, j in np.argwhere(joint > 0):
        if y is x and j < i:
            joint[i, j] = joint[j, i]
        else:
            joint[i, j] = np.rint(joint[i, j] * kendalltau(x[:, i], y[:, j]).statistic)
    return _Moments(joint, of_x[:, None], of_y[None, :])


def _untied_pairs(column: Vector) -> float:
    counts = np.unique(column, return_counts=True)[1]
    return np.nan if np.isnan(column).any() else float(len(column) ** 2 - counts @ counts)


def _pairwise_moments(x: Matrix, y: Matrix, method: str) -> _Moments:
    """All pairs at once from sums, and then one by one those for which sums will not do."""
    has_x, has_y = ~np.isnan(x), ~np.isnan(y)
    left, right = (
        np.where(has, own - np.nansum(own, axis=0) / has.sum(axis=0), 0)
        for own, has in ((x, has_x), (y, has_y))
    )
    in_x, in_y = has_x.astype(float), has_y.astype(float)
    counts, sum_x, sum_y = in_x.T @ in_y, left.T @ in_y, in_x.T @ right
    raw_x, raw_y = np.square(left).T @ in_y, in_x.T @ np.square(right)
    of_x, of_y = raw_x - sum_x**2 / counts, raw_y - sum_y**2 / counts
    is_sound = (of_x > _LEAST_SHARE_LEFT * raw_x) & (of_y > _LEAST_SHARE_LEFT * raw_y)
    moments = np.array([left.T @ right - sum_x * sum_y / counts, of_x, of_y]) / (counts - 1)
    for i, j in np.argwhere(~is_sound | (method != "pearson")):
        rows = has_x[:, i] & has_y[:, j]
        pair = _moments(x[rows, i, None], y[rows, j, None], method)
        moments[:, i, j] = pair.joint.item(), pair.of_x.item(), pair.of_y.item()
    return _Moments(*moments)
