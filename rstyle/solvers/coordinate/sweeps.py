"""The compiled inner loop: sweeps of coordinate updates on a penalized quadratic.

Every storage passes the same types, so that this is compiled once.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rstyle.arrays import Indices, Mask, Matrix, Vector
from rstyle.compiled import compiled, vectorized

GRAM, DENSE, SPARSE = range(3)


class Store(NamedTuple):
    """The columns of x, or their cross products. The intercept is one more column, the last."""

    kind: int
    # GRAM has the products of column j in row j. DENSE has the column itself in row `places[j]`.
    matrix: Matrix
    places: Indices
    # SPARSE has the entries from `places[j]` to `places[j + 1]`, still to be less `centres[j]`.
    values: Vector = np.empty(0)
    rows: NDArray[np.uint32] = np.empty(0, dtype=np.uint32)
    centres: Vector = np.empty(0)


class Quadratic(NamedTuple):
    """A loss near some fit: its downhill slope and its curvature by each row's linear predictor.

    `change` is how far the predictors have moved since. Under GRAM, all are by column instead.
    """

    scores: Vector
    weights: Vector
    change: Vector

    def residuals(self) -> Vector:
        return self.scores - self.weights * self.change


class Penalty(NamedTuple):
    """For each column, the factors of λ|β| and of λβ²/2, and the limits of β."""

    l1: Vector
    l2: Vector
    lower: Vector
    upper: Vector


class ActiveSet(NamedTuple):
    """The columns that have ever moved, in the order in which they first did."""

    order: Indices
    has: Mask


@compiled
def descend(
    parts: tuple[tuple[Any, ...], ...],
    lambda_: float,
    beta: Vector,
    start: Vector,
    curvatures: Vector,
    strong: Indices,
    intercept: Indices,
    n_active: int,
    starts_active: bool,
    tolerance: float,
    most_passes: int,
) -> tuple[int, int, float]:
    """Sweep the strong set and, until that changes nothing, converge on the active set between.

    The four `parts` come as plain tuples, which numba takes in faster than named ones.
    `start` is room for the coefficients as they were.
    Gives the number of passes, which exceeds `most_passes` on failure, the new `n_active`, and
    the largest weighted square of a coefficient's whole change.
    """
    store, quadratic, penalty = Store(*parts[0]), Quadratic(*parts[1]), Penalty(*parts[2])
    active = ActiveSet(*parts[3])
    for j in range(len(beta)):
        start[j] = beta[j]
    is_full, passes = not starts_active, 0
    while passes <= most_passes:
        passes += 1
        largest = 0.0
        for order in (strong if is_full else active.order[:n_active], intercept):
            if store.kind == GRAM:
                own = _sweep_gram(store, quadratic, penalty, lambda_, beta, curvatures, order)
            elif store.kind == DENSE:
                own = _sweep_dense(store, quadratic, penalty, lambda_, beta, curvatures, order)
            else:
                own = _sweep_sparse(store, quadratic, penalty, lambda_, beta, curvatures, order)
            largest = max(largest, own)
        if is_full:
            n_active = _activate(active, n_active, strong, beta)
            if largest < tolerance:
                break
        is_full = largest < tolerance
    travel = 0.0
    for order in (strong, intercept):
        for j in order:
            travel = max(travel, curvatures[j] * (beta[j] - start[j]) * (beta[j] - start[j]))
    return passes, n_active, travel


@compiled
def _activate(active: ActiveSet, n_active: int, strong: Indices, beta: Vector) -> int:
    for j in strong:
        if beta[j] != 0 and not active.has[j]:
            active.has[j], active.order[n_active] = True, j
            n_active += 1
    return n_active


@compiled
def _update(
    penalty: Penalty, lambda_: float, beta: Vector, j: int, slope: float, curvature: float
) -> float:
    """Move one coefficient to its best value, given the others, and say how far."""
    old = beta[j]
    pull = slope + curvature * old
    excess = abs(pull) - lambda_ * penalty.l1[j]
    new = 0.0
    if excess > 0:
        new = (excess if pull > 0 else -excess) / (curvature + lambda_ * penalty.l2[j])
        new = min(max(new, penalty.lower[j]), penalty.upper[j])
    beta[j] = new
    return float(new - old)


@vectorized
def _sweep_gram(
    store: Store,
    quadratic: Quadratic,
    penalty: Penalty,
    lambda_: float,
    beta: Vector,
    curvatures: Vector,
    order: Indices,
) -> float:
    scores, _, change = quadratic
    largest = 0.0
    for j in order:
        curvatures[j] = store.matrix[j, j]
        step = _update(penalty, lambda_, beta, j, scores[j] - change[j], curvatures[j])
        if step != 0:
            largest = max(largest, curvatures[j] * step * step)
            for k in range(len(change)):
                change[k] += step * store.matrix[j, k]
    return largest


@vectorized
def _sweep_dense(
    store: Store,
    quadratic: Quadratic,
    penalty: Penalty,
    lambda_: float,
    beta: Vector,
    curvatures: Vector,
    order: Indices,
) -> float:
    """One pass over the rows applies the last two steps and measures the next two columns."""
    scores, weights, change = quadratic
    largest, step_a, step_b = 0.0, 0.0, 0.0
    a = b = store.matrix[0]
    for position in range(0, len(order), 2):
        j, k = order[position], order[min(position + 1, len(order) - 1)]
        last_a, last_b, a, b = a, b, store.matrix[store.places[j]], store.matrix[store.places[k]]
        slope_a, slope_b, aa, ab, bb = 0.0, 0.0, 0.0, 0.0, 0.0
        for i in range(len(change)):
            moved = change[i] + step_a * last_a[i] + step_b * last_b[i]
            change[i] = moved
            residual = scores[i] - weights[i] * moved
            slope_a += a[i] * residual
            slope_b += b[i] * residual
            aa += weights[i] * a[i] * a[i]
            ab += weights[i] * a[i] * b[i]
            bb += weights[i] * b[i] * b[i]
        curvatures[j], curvatures[k] = aa, bb
        step_a = _update(penalty, lambda_, beta, j, slope_a, aa)
        step_b = 0.0 if k == j else _update(penalty, lambda_, beta, k, slope_b - step_a * ab, bb)
        largest = max(largest, aa * step_a * step_a, bb * step_b * step_b)
    if step_a != 0 or step_b != 0:
        for i in range(len(change)):
            change[i] += step_a * a[i] + step_b * b[i]
    return largest


@vectorized
def _sweep_sparse(
    store: Store,
    quadratic: Quadratic,
    penalty: Penalty,
    lambda_: float,
    beta: Vector,
    curvatures: Vector,
    order: Indices,
) -> float:
    """Centring moves all rows alike, so that part of each step is summed and applied at the end."""
    scores, weights, change = quadratic
    total_weight, total_residual = 0.0, 0.0
    for i in range(len(change)):
        total_weight += weights[i]
        total_residual += scores[i] - weights[i] * change[i]
    largest, shift = 0.0, 0.0
    for j in order:
        centre, entries = store.centres[j], range(store.places[j], store.places[j + 1])
        slope, weighted_sum, squares = -centre * total_residual, 0.0, 0.0
        for k in entries:
            i, value = store.rows[k], store.values[k]
            slope += value * (scores[i] - weights[i] * (change[i] + shift))
            weighted_sum += weights[i] * value
            squares += weights[i] * value * value
        curvatures[j] = squares - centre * (2 * weighted_sum - centre * total_weight)
        step = _update(penalty, lambda_, beta, j, slope, curvatures[j])
        if step != 0:
            largest = max(largest, curvatures[j] * step * step)
            shift -= step * centre
            total_residual -= step * (weighted_sum - centre * total_weight)
            for k in entries:
                change[store.rows[k]] += step * store.values[k]
    for i in range(len(change)):
        change[i] += shift
    return largest
