"""Tests of the association between paired samples."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from rstyle.arguments import checks_switches, confidence_level, one_of
from rstyle.arrays import Vector
from rstyle.base.covariance import cor
from rstyle.errors import RStyleError, quiet_arithmetic, warn
from rstyle.inference.classical.htest import (
    ALTERNATIVES,
    HypothesisTest,
    confidence_bounds,
    p_for,
    t_p,
)
from rstyle.inference.classical.rank_tails import concordant_at_most, rank_distance_at_least
from rstyle.inference.classical.samples import complete_pairs, frame_if_formula, pair_name

# The title of each method's test, and the name of its estimate.
_RANK_METHODS = {
    "kendall": ("Kendall's rank correlation tau", "tau"),
    "spearman": ("Spearman's rank correlation rho", "rho"),
}
# The largest samples that get an exact p-value by default, as in R.
_SMALL_FOR_KENDALL, _SMALL_FOR_SPEARMAN = 49, 1290
_MOST_FOR_EXACT_KENDALL = 300

# A statistic's name, its value and its p-value.
Outcome = tuple[str, float, float]


@quiet_arithmetic
@checks_switches
def cor_test(
    x: Any,
    y: Any = None,
    alternative: str = "two.sided",
    method: str = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    continuity: bool = False,
    *,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    env: Mapping[str, Any] | None = None,
) -> HypothesisTest:
    """Test a correlation, like R's `cor.test`. Incomplete pairs are left out.

    Parameters
    ----------
    x, y : numbers, or a formula such as `"~ u + v"` and its data
    alternative : {"two.sided", "less", "greater"}
    method : {"pearson", "kendall", "spearman"}
    exact : bool, optional
        Whether ranks get an exact p-value, as small samples without ties do by default.
    continuity : bool
        Whether the approximate p-value of ranks is corrected for continuity.
    data, subset, na_action, env
        With a formula, as in `lm`.

    Examples
    --------
    >>> cor_test("~ speed + dist", data("cars")).conf_int.round(3)
    array([0.682, 0.886])
    """
    alternative = one_of("alternative", alternative, ALTERNATIVES)
    method = one_of("method", method, ("pearson", *_RANK_METHODS))
    level = confidence_level(conf_level)
    name, first, second = _named_pairs(x, y, data, subset, na_action, env)
    if (size := len(first)) < (least := 3 if method == "pearson" else 2):
        raise RStyleError(f"The test needs {least} or more complete pairs, not {size}.")
    estimate = cor(first, second, method=method)
    if method == "pearson":
        return _pearson(name, estimate, size, alternative, level)
    title, symbol = _RANK_METHODS[method]
    if math.isnan(estimate):
        outcome = "T" if method == "kendall" else "S", math.nan, math.nan
    else:
        ties = [np.unique(own, return_counts=True)[1].astype(float) for own in (first, second)]
        of_ranks = _kendall if method == "kendall" else _spearman
        outcome = of_ranks(estimate, size, ties, alternative, exact, continuity)
    return HypothesisTest(title, name, *outcome, None, alternative, symbol, 0, {symbol: estimate})


def _pearson(name: str, r: float, size: int, alternative: str, level: float) -> HypothesisTest:
    statistic, bounds = _t_statistic(r, size), None
    if size > 3:
        # Fisher's transformation makes the correlation nearly normal.
        ends = confidence_bounds(np.arctanh(r), (size - 3) ** -0.5, math.inf, level, alternative)
        bounds = math.tanh(ends[0]), math.tanh(ends[1])
    return HypothesisTest(
        "Pearson's product-moment correlation",
        name,
        "t",
        statistic,
        t_p(statistic, size - 2, alternative),
        parameter=size - 2,
        alternative=alternative,
        null_name="correlation",
        null_value=0,
        named_estimates={"cor": r},
        bounds=bounds,
        conf_level=None if bounds is None else level,
    )


def _named_pairs(x: Any, y: Any, *arguments: Any) -> tuple[str, Vector, Vector]:
    frame = frame_if_formula(x, y, *arguments)
    if frame is None and y is not None:
        return pair_name(x, y), *complete_pairs(x, y)
    if frame is None or frame.terms.formula.response or len(frame.terms.predictors) != 2:
        raise RStyleError('cor_test takes two vectors, or a formula such as "~ u + v".')
    names = frame.terms.predictors
    return " and ".join(names), *complete_pairs(*(frame.values[name] for name in names))


def _t_statistic(correlation: float, size: int) -> float:
    return float(correlation * np.sqrt((size - 2) / np.float64(1 - correlation**2)))


def _can_be_exact(size: int, ties: list[Vector]) -> bool:
    has_ties = any(len(counts) < size for counts in ties)
    if has_ties:
        warn("With ties the p-value cannot be exact. Give exact=False to accept the approximation.")
    return not has_ties


def _kendall(
    tau: float,
    size: int,
    ties: list[Vector],
    alternative: str,
    exact: bool | None,
    continuity: bool,
) -> Outcome:
    n_pairs = math.comb(size, 2)
    if (size <= _SMALL_FOR_KENDALL if exact is None else exact) and _can_be_exact(size, ties):
        if size > _MOST_FOR_EXACT_KENDALL:
            raise RStyleError(f"An exact p-value takes at most {_MOST_FOR_EXACT_KENDALL} pairs.")
        concordant = round((tau + 1) * n_pairs / 2)
        tails = (concordant_at_most(count, size) for count in (concordant, n_pairs - concordant))
        return "T", concordant, p_for(alternative, *tails)
    tied_pairs = np.array([np.sum(t * (t - 1)) / 2 for t in ties])
    tied_triples = np.array([np.sum(t * (t - 1) * (t - 2)) / 6 for t in ties])
    score = float(np.rint(tau * np.sqrt((n_pairs - tied_pairs).prod())))
    # Kendall's variance under ties, in terms of the pairs and triples that are not wholly tied.
    n_triples = math.comb(size, 3)
    variance = (n_pairs - tied_pairs).prod() / n_pairs
    variance += 2 / 3 * (n_triples - tied_triples).prod() / max(n_triples, 1)
    z = float((score - continuity * np.sign(score)) / np.sqrt(variance))
    return "z", z, t_p(z, math.inf, alternative)


def _spearman(
    rho: float,
    size: int,
    ties: list[Vector],
    alternative: str,
    exact: bool | None,
    continuity: bool,
) -> Outcome:
    middle = (size**3 - size) // 6
    distance = middle * (1 - rho)
    if (exact is None or exact) and _can_be_exact(size, ties) and size <= _SMALL_FOR_SPEARMAN:
        whole = round(distance)
        tails = (rank_distance_at_least(own, size) for own in (whole, 2 * middle - whole))
        return "S", distance, p_for(alternative, *tails)
    statistic = _t_statistic(1 - distance / (middle + continuity), size)
    return "S", distance, t_p(statistic, size - 2, alternative)
