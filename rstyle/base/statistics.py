"""R's everyday statistics of one variable. A missing value makes the result NaN unless `na_rm`."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, flag, number, whole_number
from rstyle.arrays import Vector
from rstyle.base.conversion import Times, to_numbers, to_value, to_value_or_times
from rstyle.base.covariance import centred
from rstyle.base.indexes import named_vector
from rstyle.base.quantiles import QUARTILES, sample_quantiles
from rstyle.base.scaling import centres_and_scales
from rstyle.base.values import NumberMatrix
from rstyle.base.vectors import labelled_like, to_matrix
from rstyle.errors import RStyleError, quiet_arithmetic


@quiet_arithmetic
def mean(x: Any, trim: float = 0, na_rm: bool = False) -> float:
    """The mean, like R's `mean`. `trim` is the share of values left out at each end.

    Examples
    --------
    >>> mean([1, 2, 6, None], na_rm=True)
    3.0
    """
    numbers = _all_numbers(x, "mean", na_rm)
    share = number("trim", trim)
    if share >= 0.5:
        return median(numbers)
    if share > 0 and len(numbers) and not np.isnan(numbers).any():
        first = math.floor(len(numbers) * share)
        last = len(numbers) - first - 1
        numbers = np.partition(numbers, [first, last])[first : last + 1]
    return float(numbers.sum() / len(numbers))


@quiet_arithmetic
def median(x: Any, na_rm: bool = False) -> float:
    """The median, like R's `median`.

    Examples
    --------
    >>> median([1, 2, 6, 10])
    4.0
    """
    numbers = _all_numbers(x, "median", na_rm)
    return math.nan if np.isnan(numbers).any() else float(sample_quantiles(numbers, [0.5])[0])


@quiet_arithmetic
def sd(x: Any, na_rm: bool = False) -> float:
    """The standard deviation, with the divisor n - 1, like R's `sd`.

    Examples
    --------
    >>> sd([1, 2, 3])
    1.0
    """
    numbers = _all_numbers(x, "std", na_rm)
    if len(numbers) < 2:
        return math.nan
    deviations = centred(numbers)
    return math.sqrt(deviations @ deviations / (len(numbers) - 1))


@quiet_arithmetic
@checks_switches
def quantile(
    x: Any, probs: Any = QUARTILES, na_rm: bool = False, names: bool = True, type: int = 7
) -> Any:
    """Sample quantiles, like R's `quantile`.

    Parameters
    ----------
    x : numbers
    probs : float or numbers
        Shares from 0 to 1. A single number gives a single number.
    na_rm : bool
        Whether to leave missing values out. Otherwise they are an error.
    names : bool
        Whether the result is a series labelled "25%" and so on, or an array.
    type : int
        Which of Hyndman and Fan's nine definitions to use.

    Examples
    --------
    >>> quantile([1, 2, 3, 4], [0.25, 0.975]).to_dict()
    {'25%': 1.75, '97.5%': 3.925}
    """
    numbers, shares = _all_numbers(x, "quantile", na_rm), to_numbers(probs, "probs")
    if np.isnan(numbers).any():
        raise RStyleError("x has missing values. Pass na_rm=True to leave them out.")
    if not (np.abs(shares - 0.5) <= 0.5 + 1e-14).all():
        raise RStyleError("probs must lie between 0 and 1.")
    values = sample_quantiles(numbers, shares.clip(0, 1), whole_number("type", type, 1, 9))
    if np.ndim(probs) == 0:
        return float(values[0])
    labels = [f"{100 * share:.7g}%" for share in shares.tolist()]
    return named_vector(values, labels) if names else values


@quiet_arithmetic
def scale(x: Any, center: Any = True, scale: Any = True) -> Any:
    """Centre and scale each column, like R's `scale`.

    Parameters
    ----------
    x : vector, matrix or frame
    center, scale : bool or numbers
        Whether to subtract the mean and to divide by the root mean square of what is left, or a
        number for each column to use instead.

    Returns
    -------
    A frame, series or array, as `x` is. The first two have the numbers that were used in
    `attrs["scaled:center"]` and `attrs["scaled:scale"]`.

    Examples
    --------
    >>> scale([1, 2, 3])
    array([-1.,  0.,  1.])
    """
    columns, is_vector = to_matrix(x, "x")
    centres, scales = centres_and_scales(
        columns.values, to_value(center, "center"), to_value(scale, "scale")
    )
    values = (columns.values - centres) / scales
    if isinstance(x, pd.DataFrame):
        scaled = pd.DataFrame(values, x.index, x.columns, copy=False)
    elif columns.names is not None:
        scaled = pd.DataFrame(values, columns=list(columns.names), copy=False)
    else:
        scaled = labelled_like(x, values[:, 0] if is_vector else values)
    if isinstance(scaled, pd.DataFrame | pd.Series):
        scaled.attrs = {"scaled:center": centres.tolist(), "scaled:scale": scales.tolist()}
    return scaled


def which_min(x: Any) -> int:
    """The position, from 1, of the first smallest value, like R's `which.min`.

    Examples
    --------
    >>> which_min([3, None, 1, 1])
    3
    """
    return _position_of(np.fmin.reduce, x)


def which_max(x: Any) -> int:
    """The position, from 1, of the first largest value, like R's `which.max`.

    Examples
    --------
    >>> which_max(data("cars")["dist"])
    49
    """
    return _position_of(np.fmax.reduce, x)


def _position_of(extreme: Callable[[Vector], float], x: Any) -> int:
    numbers = to_matrix(x, "x")[0].values.ravel(order="F")
    if not len(numbers) or math.isnan(best := extreme(numbers)):
        raise RStyleError("x has no values that are not missing.")
    return int(np.argmax(numbers == best)) + 1


def _all_numbers(x: Any, pandas_method: str, na_rm: bool) -> Vector:
    """The numbers of a vector, or of all the cells of a matrix."""
    if isinstance(x, pd.DataFrame) and x.shape[1] > 1:
        raise RStyleError(
            f"x is a frame. Give one column, x.to_numpy() for all its cells, "
            f"or use pandas' x.{pandas_method}() for a result by column."
        )
    value = to_value_or_times(x, "x")
    if isinstance(value, Times):
        raise RStyleError(f"x holds dates or times. Use pandas' x.{pandas_method}() for them.")
    numbers = value.values.ravel() if isinstance(value, NumberMatrix) else to_numbers(value, "x")
    return numbers[~np.isnan(numbers)] if flag("na_rm", na_rm) else numbers
