"""Student's tests of means."""

import math
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from rstyle.arguments import checks_switches, confidence_level, number, one_of
from rstyle.arrays import EPSILON, Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.levels import as_factor
from rstyle.design.frame import ModelFrame
from rstyle.errors import RStyleError, listing, quiet_arithmetic
from rstyle.inference.classical.htest import ALTERNATIVES, HypothesisTest, confidence_bounds, t_p
from rstyle.inference.classical.samples import (
    complete_pairs,
    data_name,
    frame_if_formula,
    pair_name,
)


@quiet_arithmetic
@checks_switches
def t_test(
    x: Any,
    y: Any = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    env: Mapping[str, Any] | None = None,
) -> HypothesisTest:
    """Test a mean, or the difference of two, like R's `t.test`. Missing values are left out.

    Parameters
    ----------
    x, y : numbers, or a formula and its data
        The formula is `"response ~ group"` with two groups, or `"response ~ 1"`.
    alternative : {"two.sided", "less", "greater"}
    mu : float
        The mean, or the difference, under the null hypothesis.
    paired : bool
        Whether to test the differences between `x` and `y`, row by row.
    var_equal : bool
        Whether to pool the variances. Otherwise the degrees of freedom are Welch's.
    data, subset, na_action, env
        With a formula, as in `lm`.

    Examples
    --------
    >>> round(t_test("len ~ supp", data("ToothGrowth")).p_value, 4)
    0.0606
    """
    alternative, level = (
        one_of("alternative", alternative, ALTERNATIVES),
        confidence_level(conf_level),
    )
    mu = number("mu", mu, -sys.float_info.max, sys.float_info.max)
    frame = frame_if_formula(x, y, data, subset, na_action, env)
    if paired and (frame is not None or y is None):
        raise RStyleError("A paired test takes two vectors, x and y, whose rows are the pairs.")
    if frame is not None:
        name, subject, samples = _samples_by_group(frame)
    elif paired:
        name, subject = pair_name(x, y), "mean difference"
        samples = {subject: np.subtract(*complete_pairs(x, y))}
    elif y is None:
        name, subject, samples = data_name(x, "x"), "mean", {"mean of x": to_numbers(x, "x")}
    else:
        name, subject = pair_name(x, y), "difference in means"
        samples = {"mean of x": to_numbers(x, "x"), "mean of y": to_numbers(y, "y")}

    means, error, df = _means_and_error(
        [own[~np.isnan(own)] for own in samples.values()], var_equal
    )
    centre = means[0] - sum(means[1:])
    statistic = (centre - mu) / error
    designs = (
        "Paired" if paired else "One Sample",
        "Two Sample" if var_equal else "Welch Two Sample",
    )
    return HypothesisTest(
        f"{designs[len(means) - 1]} t-test",
        name,
        "t",
        statistic,
        t_p(statistic, df, alternative),
        parameter=df,
        alternative=alternative,
        null_name=subject,
        null_value=mu,
        named_estimates=dict(zip(samples, means, strict=True)),
        bounds=confidence_bounds(centre, error, df, level, alternative),
        conf_level=level,
        stderr=error,
    )


def _samples_by_group(frame: ModelFrame) -> tuple[str, str, dict[str, Vector]]:
    """What the data is called, what is tested, and each sample under the name of its mean."""
    response, predictors = to_numbers(frame.response, frame.response_name), frame.terms.predictors
    if not predictors:
        return frame.response_name, "mean", {"mean of x": response}
    if len(predictors) > 1:
        raise RStyleError(f"t_test takes one grouping variable, not {listing(predictors)}.")
    groups = as_factor(frame.values[predictors[0]]).without_unused_levels()
    if len(groups.levels) != 2 or len(groups) != len(response):
        raise RStyleError(
            f"{predictors[0]} must have two levels, not {listing(groups.levels) or 'none'}."
        )
    return (
        f"{frame.response_name} by {predictors[0]}",
        "difference in means between group {} and group {}".format(*groups.levels),
        {
            f"mean in group {own}": response[groups.codes == j]
            for j, own in enumerate(groups.levels)
        },
    )


def _means_and_error(samples: list[Vector], is_pooled: bool) -> tuple[list[float], float, float]:
    """With the standard error of the one mean or of the difference, and its degrees of freedom."""
    sizes = [len(sample) for sample in samples]
    df = float(sum(sizes) - len(sizes))
    if min(sizes) < (1 if is_pooled else 2) or df < 1:
        raise RStyleError("There are too few values to estimate a variance. A sample needs two.")
    means, squares = zip(*map(_mean_and_squares, samples), strict=True)
    variances = [
        (sum(squares) / df if is_pooled else own / (size - 1)) / size
        for own, size in zip(squares, sizes, strict=True)
    ]
    if not math.isfinite(total := sum(variances)):
        raise RStyleError("The data has infinite values, or values whose squares overflow.")
    if math.sqrt(total) <= 10 * EPSILON * max(map(abs, means)):
        raise RStyleError("The data is essentially constant, so it has no t statistic.")
    if len(samples) > 1 and not is_pooled:
        df = 1 / sum((own / total) ** 2 / (n - 1) for own, n in zip(variances, sizes, strict=True))
    return list(means), math.sqrt(total), df


def _mean_and_squares(sample: Vector) -> tuple[float, float]:
    mean = float(sample.sum()) / len(sample)
    deviations = sample - mean
    return mean, float(deviations @ deviations)
