"""Likelihood-ratio tests between any fits that have a likelihood."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rstyle.base.indexes import index_of
from rstyle.base.positions import resolve_positions
from rstyle.design.syntax.formula import Formula
from rstyle.display.blocks import Block, Code, Heading
from rstyle.display.tables import Column, Role
from rstyle.errors import RStyleError, listing, quiet_arithmetic, warn
from rstyle.inference.tables import AnovaTable
from rstyle.inference.tails import chi_squared_p
from rstyle.protocols import Likelihood, require


@quiet_arithmetic
def lrtest(
    fit: Likelihood, /, *others: Likelihood | Formula | str | int | Sequence[Any]
) -> AnovaTable:
    """Likelihood-ratio tests of each model against the last, like `lrtest` in R's lmtest package.

    Parameters
    ----------
    *others : fits, formulas, labels or positions
        A formula updates the model before it, and terms' labels or positions drop those terms
        from it, on the same rows. With none, the fit is tested against its intercept alone.

    Examples
    --------
    >>> lrtest(glm("am ~ wt + hp", binomial, data("mtcars")), "hp")["Chisq"].round(3).tolist()
    [nan, 9.117]
    """
    require(fit, "maximum", "lrtest")
    require(fit, "formula", "lrtest")
    fits: list[Any] = [fit]
    for other in others or [". ~ 1"]:
        fits.append(other if hasattr(other, "formula") else _changed(fits[-1], other))
        require(fits[-1], "maximum", "lrtest")
    log_likelihoods, n_parameters, sizes = np.array([own.maximum() for own in fits], dtype=float).T
    if np.ptp(sizes):
        raise RStyleError(
            f"The models were fitted to different numbers of rows: {listing(map(int, sizes))}. "
            "Fit them all to the rows that are complete, as na_omit gives them."
        )
    if len(responses := dict.fromkeys(own.formula.response.text for own in fits)) > 1:
        warn(f"The test holds only if the responses {listing(responses)} are the same data.")
    df = np.diff(n_parameters, prepend=np.nan)
    statistics = 2 * np.abs(np.diff(log_likelihoods, prepend=np.nan))
    # With no degrees of freedom, chi-squared is 0 for certain.
    p_values = np.where(df == 0, statistics == 0, chi_squared_p(statistics, np.abs(df)))
    columns = [
        Column("#Df", n_parameters, Role.DF),
        Column("LogLik", log_likelihoods),
        Column("Df", df, Role.DF),
        Column("Chisq", statistics, Role.STATISTIC),
        Column("Pr(>Chisq)", p_values, Role.P_VALUE),
    ]
    numbers = [str(position + 1) for position in range(len(fits))]
    lines = [
        f"Model {label:>{len(numbers[-1])}}: {own.formula.wrapped()}"
        for label, own in zip(numbers, fits, strict=True)
    ]
    heading: list[Block] = [Heading("Likelihood ratio test\n"), Code("\n".join(lines))]
    return AnovaTable(heading, numbers, columns, [str(own.formula) for own in fits])


def _changed(fit: Any, change: Any) -> Any:
    require(fit, "term_columns", "lrtest without a second fit")
    if not (isinstance(change, Formula) or (isinstance(change, str) and "~" in change)):
        labels = fit.terms.labels
        dropped = resolve_positions(change, len(labels), index_of(labels), "The list of terms")
        change = " - ".join([". ~ .", *(labels[j] for j in dropped)])
    changed = fit.update(change)
    if len(changed.frame) <= len(fit.frame):
        return changed
    return fit.update(change, subset=fit.frame.labels.positions + 1)
