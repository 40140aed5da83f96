"""R's mathematical functions and summaries."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from rstyle.arrays import Vector
from rstyle.base.quantiles import sample_quantiles
from rstyle.base.values import Value
from rstyle.design.functions.operators import as_matrix, cells, cellwise
from rstyle.design.functions.registry import r_function, row_function
from rstyle.display.numbers import round_to, signif
from rstyle.errors import RStyleError, warn

OF_ONE_NUMBER: dict[str, Callable[[Vector], Any]] = {
    **{name: getattr(np, name) for name in ("abs", "sign", "sqrt", "exp", "expm1", "floor")},
    **{name: getattr(np, name) for name in ("log10", "log2", "log1p", "trunc")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{name: getattr(np, name) for name in ("asin", "acos", "atan", "asinh", "acosh", "atanh")},
    "ceiling": np.ceil,
    "qnorm": special.ndtri,
    "qlogis": special.logit,
    "gamma": special.gamma,
    "lgamma": special.gammaln,
    "digamma": special.digamma,
    "factorial": lambda x: special.gamma(x + 1),
    "lfactorial": lambda x: special.gammaln(x + 1),
}
_ZERO, _ONE = np.zeros(1), np.ones(1)


def _checked(name: str, operation: Callable[..., Any], *values: Value) -> Value:
    result = cellwise(operation, *values)
    missing = np.count_nonzero(np.isnan(cells(result)))
    undefined = missing and missing - np.count_nonzero(np.isnan(cells(values[0])))
    if undefined:
        warn(f"{name} is undefined for {undefined} of its values, which count as missing.")
    return result


def _enter_mathematical(name: str, operation: Callable[[Vector], Any]) -> None:
    @row_function(name)
    def apply(x: Value) -> Value:
        return _checked(name, operation, x)


for _name, _operation in OF_ONE_NUMBER.items():
    _enter_mathematical(_name, _operation)


@row_function("log")
def _log(x: Value, base: Value | None = None) -> Value:
    if base is None:
        return _checked("log", np.log, x)
    exact = {2.0: np.log2, 10.0: np.log10}.get(cells(base).flat[0]) if len(base) == 1 else None
    if exact is not None:
        return _checked("log", exact, x)
    return _checked("log", lambda number, own: np.log(number) / np.log(own), x, base)


@row_function("pnorm")
def _pnorm(q: Value, mean: Value = _ZERO, sd: Value = _ONE) -> Value:
    return cellwise(lambda x, centre, spread: special.ndtr((x - centre) / spread), q, mean, sd)


@row_function("plogis", "inv.logit")
def _plogis(q: Value, location: Value = _ZERO, scale: Value = _ONE) -> Value:
    return cellwise(
        lambda x, centre, spread: special.expit((x - centre) / spread), q, location, scale
    )


@row_function("atan2")
def _atan2(y: Value, x: Value) -> Value:
    return cellwise(np.arctan2, y, x)


@row_function("round")
def _round(x: Value, digits: int = 0) -> Value:
    return cellwise(lambda numbers: round_to(numbers, digits), x)


@row_function("signif")
def _signif(x: Value, digits: int = 6) -> Value:
    rounded = np.vectorize(lambda number: signif(number, min(digits, 22)), otypes=[float])
    return cellwise(rounded, x)


@row_function("pmax")
def _pmax(first: Value, *others: Value, na_rm: bool = False) -> Value:
    return _fold(np.fmax if na_rm else np.maximum, first, *others)


@row_function("pmin")
def _pmin(first: Value, *others: Value, na_rm: bool = False) -> Value:
    return _fold(np.fmin if na_rm else np.minimum, first, *others)


def _fold(operation: np.ufunc, *values: Value) -> Value:
    return cellwise(lambda *arrays: functools.reduce(operation, arrays), *values)


def _summarize(summary: Callable[[Vector], Any], numbers: Vector, na_rm: bool) -> Vector:
    numbers = numbers[~np.isnan(numbers)] if na_rm else numbers.ravel()
    if not numbers.size:
        raise RStyleError("There are no values to summarize.")
    return np.array(summary(numbers), np.float64, ndmin=1)


def _variance(numbers: Vector) -> float:
    return float(np.square(numbers - numbers.mean()).sum() / np.float64(len(numbers) - 1))


def _enter_summary(name: str, summary: Callable[[Vector], Any]) -> None:
    @r_function(name)
    def apply(x: Value, *, na_rm: bool = False) -> Vector:
        return _summarize(summary, cells(x), na_rm)


def _enter_pooled_summary(name: str, summary: Callable[[Vector], Any]) -> None:
    @r_function(name)
    def apply(first: Value, *others: Value, na_rm: bool = False) -> Vector:
        pooled = np.concatenate([cells(value).ravel() for value in (first, *others)])
        return _summarize(summary, pooled, na_rm)


_enter_summary("mean", np.mean)
_enter_summary("median", np.median)
_enter_summary("var", _variance)
_enter_summary("sd", lambda x: np.sqrt(_variance(x)))
_enter_summary("IQR", lambda x: np.diff(sample_quantiles(x, np.array([0.25, 0.75]))))
_enter_summary("mad", lambda x: 1.4826 * np.median(np.abs(x - np.median(x))))
_enter_pooled_summary("sum", np.sum)
_enter_pooled_summary("prod", np.prod)
_enter_pooled_summary("min", np.min)
_enter_pooled_summary("max", np.max)
_enter_pooled_summary("range", lambda x: [x.min(), x.max()])


@r_function("quantile")
def _quantile(x: Vector, probs: Vector | None = None, na_rm: bool = False) -> Vector:
    shares = np.linspace(0, 1, 5) if probs is None else probs
    if not ((shares >= 0) & (shares <= 1)).all():
        raise RStyleError("probs must lie between 0 and 1.")
    if not na_rm and np.isnan(x).any():
        raise RStyleError("quantile needs na.rm = TRUE where values are missing.")
    return _summarize(lambda numbers: sample_quantiles(numbers, shares), x, na_rm)


@row_function("rowSums")
def _row_sums(x: Value, na_rm: bool = False) -> Vector:
    return np.asarray((np.nansum if na_rm else np.sum)(as_matrix(x), axis=1))


@row_function("rowMeans")
def _row_means(x: Value, na_rm: bool = False) -> Vector:
    counted = cellwise(lambda numbers: 1.0 - na_rm * np.isnan(numbers), x)
    return _row_sums(x, na_rm) / _row_sums(counted)
