"""R's recycling of a distribution's arguments, and the shape that the result takes from them."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
import pandas as pd

from rstyle.arguments import number
from rstyle.arrays import Mask, Vector
from rstyle.base.conversion import to_numbers, to_value
from rstyle.base.values import NumberMatrix
from rstyle.errors import RStyleError, quiet_arithmetic, warn

PLAIN = (int, float)
NOWHERE = cast(Mask, np.False_)


def length_of(given: Any) -> int:
    if isinstance(given, np.ndarray):
        return given.size
    return len(given) if hasattr(given, "__len__") and not isinstance(given, str) else 1


def single(name: str, given: Any, least: float, most: float) -> int:
    """A number, or a vector of one, without its fraction: R's way to read a count."""
    if isinstance(given, np.ndarray | pd.Series | list) and length_of(given) == 1:
        given = to_numbers(given, name)[0]
    return int(number(name, given, least, most))


def flattened(given: Any, name: str) -> Vector:
    """The numbers column by column, as R stores them. A single one has no dimensions."""
    if isinstance(given, PLAIN):
        return cast(Vector, np.float64(given))  # Many times quicker to work with than an array.
    if type(given) is np.ndarray and given.dtype.kind in "fiu" and given.size > 1:
        return given.astype(float, copy=False).ravel("F")
    if given is None:
        raise RStyleError(f"{name} must be numeric, not None.")
    if isinstance(given, dict):
        given = list(given.values())
    value = to_value(given.ravel("F") if isinstance(given, np.ndarray) else given, name)
    numbers = (
        value.values.ravel("F") if isinstance(value, NumberMatrix) else to_numbers(value, name)
    )
    return numbers.reshape(()) if len(numbers) == 1 else numbers


def recycled(numbers: Vector, count: int) -> Vector:
    """`count` numbers, or a single one, which numpy will broadcast."""
    if numbers.ndim == 0 or len(numbers) == count:
        return numbers
    if len(numbers) == 0:
        return np.array(np.nan)
    return np.tile(numbers[:count], -(-count // len(numbers)))[:count]


def shaped_like(given: Any, numbers: Vector) -> Any:
    """Flattened numbers, in the shape and with the labels of what was given."""
    if type(given) is np.ndarray and given.ndim == numbers.ndim == 1:
        return numbers
    if isinstance(given, dict):
        return pd.Series(numbers.ravel(), list(given))
    if isinstance(given, pd.Series):
        return pd.Series(numbers.ravel(), given.index, name=given.name)
    shape = () if isinstance(given, PLAIN) else np.shape(given)
    if not shape:
        return float(numbers)
    array = numbers.reshape(shape, order="F")
    if isinstance(given, pd.DataFrame):
        return pd.DataFrame(array, given.index, given.columns)
    return array


@quiet_arithmetic
def gamma_scale(rate: Any, scale: Any) -> Any:
    """The scale of a gamma distribution, from whichever of the two was given."""
    if rate is None:
        return 1 if scale is None else scale
    rates = flattened(rate, "rate")
    if scale is not None:
        scales = flattened(scale, "scale")
        if scales.size != rates.size or not np.allclose(rates * scales, 1, rtol=1e-15, atol=0):
            raise RStyleError("Give rate or scale, but not both.")
        warn("Give rate or scale, but not both.")
    return shaped_like(rate, 1 / rates)


def part[Argument](argument: Argument, where: Mask) -> Argument:
    """What belongs to the chosen places. A single number belongs to them all."""
    indexable: Any = argument
    is_single = isinstance(argument, float) or getattr(argument, "ndim", None) == 0
    return argument if is_single else indexable[where]


def anywhere(where: Mask) -> bool:
    """`any`, without its microseconds."""
    return bool(where.size and where.item(where.argmax()) if where.ndim else where)


def amended(
    values: Vector, where: Mask, instead: Callable[..., Any] | Vector | float, *arguments: Any
) -> Vector:
    """`np.where`, for exceptions: a function is run on `arguments` only in the chosen places."""
    if not anywhere(where):
        return values
    if not callable(instead):
        return np.where(where, instead, values)
    values, where = np.broadcast_arrays(values, where)
    result = values.astype(float)
    result[where] = instead(*(part(own, where) for own in arguments))
    return result
