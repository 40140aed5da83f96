"""The arithmetic of the variable-metric method. Sums run in order, since round-off steers it."""

import numpy as np

from rstyle.arrays import Matrix, Vector
from rstyle.compiled import allocating, compiled

# A step that is lost when added to a number of this size is no step.
_YARDSTICK = 10.0


@compiled
def _dot(left: Vector, right: Vector) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@allocating
def _times(symmetric: Matrix, vector: Vector) -> Vector:
    product = np.zeros(len(vector))
    for j in range(len(vector)):
        for i in range(len(vector)):
            product[i] += symmetric[j, i] * vector[j]
    return product


@allocating
def aim(direction: Vector, metric: Matrix, gradient: Vector, resets_metric: bool) -> float:
    """Set the direction to search in, and give the objective's slope along it."""
    if resets_metric:
        for i in range(len(gradient)):
            for j in range(len(gradient)):
                metric[i, j] = i == j
    image = _times(metric, gradient)
    for i in range(len(gradient)):
        direction[i] = -image[i]
    return _dot(direction, gradient)


@compiled
def move(point: Vector, origin: Vector, direction: Vector, length: float) -> bool:
    """Set the point, and say whether it differs from the origin."""
    has_moved = False
    for i in range(len(origin)):
        point[i] = origin[i] + length * direction[i]
        has_moved |= _YARDSTICK + point[i] != _YARDSTICK + origin[i]
    return has_moved and length > 0


@allocating
def update_metric(
    metric: Matrix, direction: Vector, length: float, before: Vector, after: Vector
) -> bool:
    """The BFGS update, in place, unless the gradients show no positive curvature."""
    step, change = length * direction, after - before
    curvature = _dot(step, change)
    if not curvature > 0:
        return False
    image = _times(metric, change)
    stretch = 1 + _dot(image, change) / curvature
    for i in range(len(step)):
        for j in range(i + 1):
            term = stretch * step[i] * step[j] - step[j] * image[i] - step[i] * image[j]
            metric[i, j] += term / curvature
        for j in range(i):
            metric[j, i] = metric[i, j]
    return True
