"""The kinds of array that the package passes around."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

type Vector = NDArray[np.float64]
type Matrix = NDArray[np.float64]
type Mask = NDArray[np.bool_]
type Indices = NDArray[np.intp]

# Only type checkers can subscript a Series. An alias is never evaluated, so `help` still works.
type NamedVector = pd.Series[float]
type NamedIntegers = pd.Series[int]
type AnySeries = pd.Series[Any]

EPSILON = float(np.finfo(float).eps)


def extremes(values: Vector) -> tuple[float, float]:
    """The least and the greatest, or NaN. On a few values, `min` and `max` take thrice as long."""
    if not values.size:
        return math.inf, -math.inf
    return values.item(values.argmin()), values.item(values.argmax())
