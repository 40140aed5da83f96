"""Tests of a linear model's residuals: for unequal variances, and for autocorrelation."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rstyle.arguments import checks_switches, one_of
from rstyle.arrays import Indices, Matrix, Vector
from rstyle.base.conversion import to_numbers
from rstyle.caller import name_of
from rstyle.design.assembly import frame_for
from rstyle.design.frame import ModelFrame
from rstyle.design.syntax.formula import Formula
from rstyle.design.syntax.terms import Terms
from rstyle.errors import RStyleError, quiet_arithmetic, warn
from rstyle.families.distributions import Gaussian, Response
from rstyle.inference.classical.htest import ALTERNATIVES, HypothesisTest, p_for, t_p
from rstyle.inference.diagnostics.influence import is_linear
from rstyle.inference.integrated_tails import negative_form_chance
from rstyle.inference.tails import chi_squared_p
from rstyle.protocols import require
from rstyle.solvers.dependence import ROUND_OFF
from rstyle.solvers.least_squares import least_squares
from rstyle.solvers.rows import Rows
from rstyle.solvers.solution import Solution

_TOLERANCE = 1e-7
_SMALL_SAMPLE, _MOST_FOR_EXACT = 99, 2000
_CLAIMS = {"greater": "greater than 0", "two.sided": "not 0", "less": "less than 0"}


class _LinearFit(NamedTuple):
    name: str
    frame: ModelFrame
    terms: Terms
    rows: Rows
    solution: Solution
    residuals: Vector  # Times the roots of any weights.


def _linear_fit(given: Any, data: Any, env: Mapping[str, Any] | None, function: str) -> _LinearFit:
    """An `lm` as it is, or the least-squares fit of a formula or of a `glm`'s formula."""
    solution = None
    if isinstance(given, str | Formula):
        frame = frame_for(_linear_fit, env, formula=given, data=data)
        frame.require_fittable()
        name, terms = str(frame.call.arguments["formula"]), frame.terms
    else:
        require(given, "leverages", function)
        name, frame, terms = name_of(given, str(given.formula)), given.frame, given.terms
        if is_linear(given):
            solution = given.solution
        elif (given.family.family, given.family.link) != ("gaussian", "identity"):
            warn(f"{function} ignores the family, and tests the formula's least-squares fit.")
    response = frame.response_for(Gaussian())
    rows = frame.rows(frame.design(terms), response, solution and solution.shift)
    solution = solution or least_squares(rows, _TOLERANCE)
    residuals = response.y - rows.collect(lambda own: own.predictor(solution.shifted_coefficients))
    if solution.rss <= ROUND_OFF**2 * solution.fitted_squares:
        raise RStyleError("The fit is perfect, so it has no residuals to test.")
    if response.weights is not None:
        residuals *= np.sqrt(response.weights)
    return _LinearFit(name, frame, terms, rows, solution, residuals)


def _beside(fit: _LinearFit, formula: Any, data: Any, env: Mapping[str, Any] | None) -> ModelFrame:
    """The frame of another formula on the fit's rows. Its data is the fit's unless given."""
    labels = fit.frame.labels
    arguments = {"formula": formula, "data": fit.frame.call.data if data is None else data}
    frame = frame_for(_beside, env, **arguments)
    if frame.labels.n_input == labels.n_input and labels.positions is not None:
        frame = frame_for(_beside, env, subset=labels.positions + 1, **arguments)
    if len(frame) != len(labels):
        raise RStyleError(
            f"{formula} has {len(frame)} complete rows, but the fit has {len(labels)}."
        )
    frame.require_fittable()
    return frame


@quiet_arithmetic
@checks_switches
def bptest(
    formula: Any,
    varformula: str | Formula | None = None,
    studentize: bool = True,
    data: Any = None,
    *,
    env: Mapping[str, Any] | None = None,
) -> HypothesisTest:
    """The Breusch-Pagan test of constant variance, like `bptest` in R's lmtest package.

    A weighted fit is tested for variances other than those that its weights imply.

    Parameters
    ----------
    formula : fit or str
    varformula : str, optional
        What the variance may depend on, as in `"~ x + I(x^2)"`. By default, the fit's own terms.
    studentize : bool
        Whether to use Koenker's version, which does not assume normal errors.
    data, env
        For the formulas, as in `lm`.

    Examples
    --------
    >>> round(bptest(lm("dist ~ speed", data("cars"))).p_value, 4)
    0.073
    """
    fit = _linear_fit(formula, data, env, "bptest")
    frame = fit.frame if varformula is None else _beside(fit, varformula, data, env)
    terms = fit.terms if varformula is None else frame.terms
    weights = fit.frame.weights
    counts = None if weights is None or weights.all() else (weights > 0).astype(float)
    size = len(frame) if counts is None else counts.sum()
    squares = np.square(fit.residuals)
    design = frame.design(terms if terms.has_intercept else replace(terms, has_intercept=True))
    rows = frame.rows(design, Response(squares * (size / squares.sum()) - 1, counts))
    auxiliary = least_squares(rows.changed(lambda block: block._replace(offset=None)), _TOLERANCE)
    if not (df := auxiliary.rank - 1):
        raise RStyleError("The variance needs a term to depend on. Give one in varformula.")
    variance = np.float64(auxiliary.explained + auxiliary.rss) / size if studentize else 2
    statistic = float(auxiliary.explained / variance)
    method = f"{'studentized ' if studentize else ''}Breusch-Pagan test"
    return HypothesisTest(
        method, fit.name, "BP", statistic, float(chi_squared_p(statistic, df)), df
    )


@quiet_arithmetic
@checks_switches
def dwtest(
    formula: Any,
    order_by: Any = None,
    alternative: str = "greater",
    *,
    exact: bool | None = None,
    data: Any = None,
    env: Mapping[str, Any] | None = None,
) -> HypothesisTest:
    """The Durbin-Watson test of autocorrelation, like `dwtest` in R's lmtest package.

    Parameters
    ----------
    formula : fit or str
    order_by : numbers or str, optional
        What to sort the rows by first, as in `"~ year"`.
    alternative : {"greater", "two.sided", "less"}
        The autocorrelation, against zero.
    exact : bool, optional
        Whether the p-value is exact, as it is below 100 rows, or from a normal approximation.
    data, env
        For the formulas, as in `lm`.

    Examples
    --------
    >>> round(dwtest(lm("dist ~ speed", data("cars"))).p_value, 4)
    0.0952
    """
    alternative = one_of("alternative", alternative, ALTERNATIVES)
    fit = _linear_fit(formula, data, env, "dwtest")
    if fit.frame.weights is not None and (fit.frame.weights != 1).any():
        raise RStyleError("dwtest does not apply to a weighted fit.")
    size = len(fit.frame)
    if size - fit.solution.rank < 2:
        raise RStyleError("dwtest needs two or more residual degrees of freedom.")
    if exact and size > _MOST_FOR_EXACT:
        raise RStyleError(f"An exact p-value takes at most {_MOST_FOR_EXACT:,} rows, not {size:,}.")
    order = slice(None) if order_by is None else _order(fit, order_by, data, env)
    to_basis = fit.solution.whitener
    basis = fit.rows.collect(lambda block: block.x.times(to_basis))[order]
    steps = np.diff(fit.residuals[order])
    statistic = float(steps @ steps / (fit.residuals @ fit.residuals))
    # A small statistic speaks for a positive autocorrelation.
    if size <= _SMALL_SAMPLE if exact is None else exact:
        weights = _null_eigenvalues(basis) - statistic
        p_value = p_for(alternative, negative_form_chance(-weights), negative_form_chance(weights))
    else:
        mean, variance = _null_moments(basis)
        p_value = t_p((mean - statistic) / np.sqrt(variance), math.inf, alternative)
    claim = f"true autocorrelation is {_CLAIMS[alternative]}"
    return HypothesisTest("Durbin-Watson test", fit.name, "DW", statistic, p_value, None, claim)


def _order(fit: _LinearFit, by: Any, data: Any, env: Mapping[str, Any] | None) -> Indices:
    labels = fit.frame.labels
    if isinstance(by, str | Formula):
        frame = _beside(fit, by, data, env)
        if len(frame.terms.predictors) != 1:
            raise RStyleError('order_by must name one variable, as in "~ year".')
        by = frame.values[frame.terms.predictors[0]]
    keys = to_numbers(by, "order_by")
    if len(keys) != len(labels) and len(keys) == labels.n_input:
        keys = keys[labels.positions]
    if len(keys) != len(labels):
        raise RStyleError(f"order_by has {len(keys)} values, but the fit has {len(labels)} rows.")
    return np.argsort(keys, kind="stable")


def _null_eigenvalues(basis: Matrix) -> Vector:
    """Of the sum of squared steps, on the space that the orthonormal `basis` leaves over."""
    steps = np.diff(np.linalg.qr(basis, mode="complete")[0][:, basis.shape[1] :], axis=0)
    return np.linalg.eigvalsh(steps.T @ steps)


def _null_moments(basis: Matrix) -> tuple[float, float]:
    """The statistic's mean and variance (Durbin and Watson, 1950), from those eigenvalues' sums."""
    size, rank = basis.shape
    df, steps = size - rank, np.diff(basis, axis=0)
    products = steps.T @ steps
    # The squared length of the steps' own differences, with a step of zero beyond each end.
    bends = 2 * products.trace() - 2 * np.einsum("ij,ij->", steps[1:], steps[:-1])
    total = 2 * (size - 1) - products.trace()
    total_of_squares = 2 * (3 * size - 4) - 2 * bends + np.square(products).sum()
    return total / df, 2 * (total_of_squares - total**2 / df) / (df * (df + 2))
