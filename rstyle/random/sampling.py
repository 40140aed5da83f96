"""R's `sample`."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rstyle.arguments import flag
from rstyle.arrays import Indices, Vector
from rstyle.base.sequences import MAX_LENGTH
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.random import positions
from rstyle.random.recycling import flattened, single
from rstyle.random.stream import LARGEST_INTEGER, STREAM

_LARGEST_POPULATION = 4.5e15


def sample(
    x: Any, size: float | None = None, replace: bool = False, prob: ArrayLike | None = None
) -> Any:
    """Draw from a vector, or shuffle it, as R's `sample` does.

    Parameters
    ----------
    x : vector or number
        A single number n stands for 1, ..., n. Labels and factor levels are kept.
    size : int, optional
        How many to draw. The default is as many as there are.
    replace : bool
        Whether an item may be drawn again.
    prob : vector, optional
        A weight for each item. They need not sum to 1.

    Examples
    --------
    >>> set_seed(1)
    >>> sample(10, 4)
    array([9, 4, 7, 1])
    """
    if isinstance(x, range) and len(x) > 1:
        return x.start + x.step * _positions(len(x), size, replace, prob)
    items: Any = [x] if type(x) is int and x >= 1 else _as_items(x)
    if len(items) == 1 and _is_count(only := next(iter(items))):
        most = LARGEST_INTEGER if STREAM.samples_by_rounding else _LARGEST_POPULATION
        return _positions(single("x", only, 1, most), size, replace, prob) + 1
    return items.take(_positions(len(items), size, replace, prob))


def _is_count(item: object) -> bool:
    return isinstance(item, Real) and 1 <= float(item) < np.inf


def _as_items(x: Any) -> Any:
    if isinstance(x, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return x
    if isinstance(x, dict):
        return pd.Series(x)
    if hasattr(x, "columns"):
        raise RStyleError(
            "sample draws from a vector, not a frame. For rows, use take_rows(x, sample(len(x)))."
        )
    if isinstance(x, list | tuple):
        are_numbers = all(issubclass(kind, Real | np.bool_) for kind in set(map(type, x)))
        return np.array(x) if are_numbers else np.fromiter(x, dtype=object)
    items = np.asanyarray(x)
    if items.ndim == 0 and items.dtype == object:
        raise RStyleError(f"sample draws from a list, array or series, not {type(x).__name__}.")
    return items.ravel(order="F")


def _positions(count: int, size: float | None, replace: bool, prob: ArrayLike | None) -> Indices:
    replace = flag("replace", replace)
    size = single("size", count if size is None else size, 0, MAX_LENGTH)
    if size > count and not (replace and count):
        cure = " Draw fewer, or pass replace=True." if count else ""
        raise RStyleError(f"Cannot draw {size} from {count} items.{cure}")
    with STREAM.lock:
        if prob is None:
            return positions.equally_likely(count, size, replace)
        return positions.weighted(
            _probabilities(prob, count, 1 if replace else size), size, replace
        )


@quiet_arithmetic
def _probabilities(prob: ArrayLike, count: int, least_positive: int) -> Vector:
    weights = flattened(prob, "prob").ravel()
    if len(weights) != count:
        raise RStyleError(f"prob has {len(weights)} weights for {count} items.")
    if np.count_nonzero(weights) < max(least_positive, 1):
        raise RStyleError(f"prob needs at least {max(least_positive, 1)} positive weights.")
    total = weights.cumsum()[-1]  # Summed in order, as R's rounding is.
    if not (np.isfinite(total) and weights.min() >= 0):
        raise RStyleError("prob must not have missing, infinite or negative weights.")
    return np.asarray(weights / total)
