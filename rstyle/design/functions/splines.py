"""The B-spline and natural spline bases of R's `splines` package."""

from typing import Any

import numpy as np
lazy from scipy.interpolate import BSpline

from rstyle.arguments import whole_number
from rstyle.arrays import Vector
from rstyle.base.quantiles import sample_quantiles
from rstyle.base.values import NumberMatrix
from rstyle.design.functions.bases import MAX_BASIS_WIDTH
from rstyle.design.functions.registry import r_function
from rstyle.errors import RStyleError, warn

_CUBIC = 3


@r_function("bs")
def _b_spline(
    x: Vector,
    df: int | None = None,
    knots: Vector | None = None,
    degree: int = _CUBIC,
    intercept: bool = False,
    Boundary_knots: Vector | None = None,
    *,
    state: dict[str, Any],
) -> NumberMatrix:
    degree = whole_number("degree", degree, 1, 25)
    if not state:
        n_inner = None if df is None else df - degree - intercept
        state["knots"] = _all_knots(x, n_inner, knots, Boundary_knots, degree)
    low, high = state["knots"][[0, -1]]
    if ((x < low) | (x > high)).any():
        warn("Some values lie beyond the boundary knots of bs, where a spline is unreliable.")
    return NumberMatrix(_basis(state["knots"], degree, intercept)(x))


@r_function("ns")
def _natural_spline(
    x: Vector,
    df: int | None = None,
    knots: Vector | None = None,
    intercept: bool = False,
    Boundary_knots: Vector | None = None,
    *,
    state: dict[str, Any],
) -> NumberMatrix:
    if not state:
        n_inner = None if df is None else df - 1 - intercept
        state["knots"] = _all_knots(x, n_inner, knots, Boundary_knots, _CUBIC)
    basis, bounds = _basis(state["knots"], _CUBIC, intercept), state["knots"][[0, -1]]
    inside = x.clip(*bounds)
    values = basis(inside)
    beyond = np.abs(x - inside) > 0
    values[beyond] += (x - inside)[beyond, None] * basis(inside[beyond], nu=1)
    # The combinations that have no curvature at either bound.
    natural = np.linalg.qr(basis(bounds, nu=2).T + 0.0, mode="complete").Q[:, 2:]
    return NumberMatrix(values @ natural)


def _basis(knots: Vector, degree: int, intercept: bool) -> Any:
    return BSpline(knots, np.eye(len(knots) - degree - 1)[:, 0 if intercept else 1 :], degree)


def _all_knots(
    x: Vector, n_inner: int | None, inner: Vector | None, bounds: Vector | None, degree: int
) -> Vector:
    present = x[~np.isnan(x)]
    if bounds is None:
        bounds = np.array([present.min(initial=np.inf), present.max(initial=-np.inf)])
    if len(bounds) != 2 or not np.isfinite(bounds).all() or bounds[0] == bounds[1]:
        raise RStyleError("A spline needs two different, finite boundary knots.")
    low, high = np.sort(bounds)
    if inner is None:
        inner = _quantile_knots(present[(present >= low) & (present <= high)], n_inner, low, high)
    if not ((inner > low) & (inner < high)).all():
        raise RStyleError(f"The knots must lie between the boundary knots, {low:g} and {high:g}.")
    return np.concatenate([[low] * (degree + 1), np.sort(inner), [high] * (degree + 1)])


def _quantile_knots(x: Vector, count: int | None, low: float, high: float) -> Vector:
    if count is not None and count < 0:
        warn(f"df is too small for this spline, and has been raised by {-count}.")
    if count is None or count <= 0:
        return np.empty(0)
    if count > MAX_BASIS_WIDTH or not x.size:
        raise RStyleError(f"A spline needs values to place its knots, {MAX_BASIS_WIDTH:,} at most.")
    knots = sample_quantiles(x, np.linspace(0, 1, count + 2)[1:-1])
    if not ((knots == low) | (knots == high)).any():
        return knots
    if (knots == low).all() or (knots == high).all():
        raise RStyleError("So many values are tied that every knot falls on a bound. Give knots.")
    warn("Tied values put some knots on a boundary knot. They have been moved inside.")
    knots[knots == low] += (knots[knots > low].min() - low) / 8
    knots[knots == high] -= (high - knots[knots < high].max()) / 8
    return knots
