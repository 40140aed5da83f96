"""The kinds of array that the package passes around."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.floating[Any]]
Matrix: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]

EPSILON = float(np.finfo(float).eps)


def extremes(values: Vector) -> tuple[float, float]:
    """The least and the greatest, or NaN. On a few values, `min` and `max` take thrice as long."""
    if not values.size:
        return math.inf, -math.inf
    return values.item(values.argmin()), values.item(values.argmax())
