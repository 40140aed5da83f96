"""Tests of each term given the others: Type II, which respects marginality, and Type III."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rstyle.arguments import checks_switches, one_of
from rstyle.arrays import Vector
from rstyle.base.names import either
from rstyle.design.matrix import INTERCEPT, Design
from rstyle.design.syntax.terms import Term, Terms
from rstyle.display.blocks import Block, Heading, Text
from rstyle.display.tables import Column, Role
from rstyle.errors import RStyleError, listing, quiet_arithmetic, warn
from rstyle.inference.hypotheses.linear import require_unaliased, wald_columns, wald_statistic
from rstyle.inference.hypotheses.robust import Covariance, chosen_covariance, estimates_with
from rstyle.inference.tables import AnovaTable
from rstyle.inference.tails import chi_squared_p, f_p
from rstyle.protocols import Estimates, Measure, Nested, require

_TYPES = {"2": "II", "II": "II", "3": "III", "III": "III"}
# The first of each is the default.
_TESTS = {
    Measure.SUM_OF_SQUARES: ("F",),
    Measure.DEVIANCE: ("LR", "Wald", "F"),
    Measure.LIKELIHOOD: ("LR", "Wald"),
    None: ("Chisq", "F"),
}


@quiet_arithmetic
@checks_switches
def Anova(
    fit: Any,
    type: int | str = "II",
    test_statistic: str | None = None,
    *,
    test: str | None = None,
    error_estimate: str = "pearson",
    white_adjust: bool | str = False,
    vcov: Covariance | None = None,
    vcov_: Covariance | None = None,
    singular_ok: bool | None = None,
) -> AnovaTable:
    """Test each term given the others, like `Anova` in R's car package.

    Parameters
    ----------
    type : {"II", "III", 2, 3}
        Type II leaves out the interactions that contain the term. Type III keeps them, and so
        needs contrasts that sum to zero.
    test_statistic, test : {"LR", "Wald", "F"}, optional
        For a `glm`. An `lm` has F tests.
    error_estimate : {"pearson", "dispersion", "deviance"}
        What the F tests of a `glm` divide by.
    white_adjust, vcov, vcov_
        Another covariance, as in `linearHypothesis`. The tests are then Wald tests.
    singular_ok : bool, optional
        Whether aliased coefficients are allowed. By default they are for Type II only.

    Examples
    --------
    >>> Anova(lm("mpg ~ wt * hp", data("mtcars")))["Sum Sq"].round(1).to_dict()
    {'wt': 252.6, 'hp': 83.3, 'wt:hp': 65.3, 'Residuals': 129.8}
    """
    require(fit, "term_columns", "Anova")
    kind, measure = _chosen_type(fit, type), getattr(fit, "measure", None)
    covariance = chosen_covariance(vcov, vcov_, white_adjust)
    asked, tests = either(test_statistic=test_statistic, test=test), _TESTS[measure]
    test = tests[0] if asked is None else one_of("test_statistic", asked, tests)
    if covariance is not None and asked is not None and test == "LR":
        raise RStyleError('A likelihood ratio has no use for vcov. Give test_statistic="Wald".')
    if not (kind == "II" if singular_ok is None else singular_ok):
        require_unaliased(fit.estimates())
    if measure is Measure.SUM_OF_SQUARES and not (fit.df_residual and fit.deviance):
        raise RStyleError("The fit is perfect, so there is no error to test its terms against.")
    if kind == "III":
        _warn_of_contrasts(fit.design)

    title, notes = "Analysis of Deviance Table", ""
    if test == "Wald" or measure is None or covariance is not None:
        letter = "F" if test == "F" else "Chisq"
        labels, columns = _wald_tests(fit, estimates_with(fit, covariance), kind, letter)
    elif measure is Measure.SUM_OF_SQUARES:
        title, (labels, columns) = "Anova Table", _linear_tests(fit, kind)
    elif test == "F":
        source, error = _error_of(fit, error_estimate)
        notes = f"\nError estimate based on {source}\n"
        labels, columns = _f_tests(fit, fit.terms.labels, *_refit_gains(fit, kind), error, kind)
    else:
        labels, columns = _ratio_tests(fit, kind)
    heading: list[Block] = [
        Heading(f"{title} (Type {kind} tests)\n"),
        Text(f"Response: {fit.frame.response_name}{notes}"),
    ]
    return AnovaTable(heading, labels, columns)


def _chosen_type(fit: Nested, given: int | str) -> str:
    kind = _TYPES[one_of("type", str(given).removesuffix(".0"), _TYPES)]
    if not fit.terms.terms and not (
        fit.terms.has_intercept and fit.measure is Measure.SUM_OF_SQUARES
    ):
        raise RStyleError("The model has no terms to test.")
    if not fit.terms.terms and kind == "II":
        warn("The model has only an intercept, so the test is of Type III.")
        return "III"
    return kind


def _warn_of_contrasts(design: Design) -> None:
    """With such contrasts, a term's test is of its effect at one level of another factor."""
    affected = [
        (design.terms.label(rest), part.variable)
        for term, recipe in design.recipes.items()
        for part in recipe.parts
        if (rest := term - {part.variable}) in design.recipes
        and part.coding is not None
        and not np.allclose(part.coding.matrix.sum(axis=0), 0)
    ]
    if affected:
        terms, factors = (dict.fromkeys(own) for own in zip(*affected, strict=True))
        warn(
            f"The Type III tests of {listing(terms)} hold only at one level of {listing(factors)}, "
            'whose contrasts do not sum to zero. Refit with "contr.sum", or use Type II.'
        )


def _relatives(term: Term, terms: Terms, kind: str) -> list[Term]:
    """The terms that are left out of both models when this one is tested."""
    return [other for other in terms.terms if term < other] if kind == "II" else []


def _refit_gains(fit: Nested, kind: str) -> tuple[Vector, Vector]:
    """The degrees of freedom that each term adds, and the deviance that it removes."""
    submodels, terms = fit.submodels(fit.frame, fit.terms), fit.terms.terms
    relatives = [_relatives(term, fit.terms, kind) for term in terms]
    is_top = np.array([not own for own in relatives], dtype=bool)
    changes = np.empty((2, len(terms)))
    ranks, deviances = submodels.without_each(fit, [terms[j] for j in np.flatnonzero(is_top)])
    changes[:, is_top] = fit.rank - ranks, deviances - fit.deviance
    for j in np.flatnonzero(~is_top):
        larger = [other for other in terms if other not in relatives[j]]
        ranks, deviances = submodels.scores([larger, [own for own in larger if own != terms[j]]])
        changes[:, j] = ranks[0] - ranks[1], deviances[1] - deviances[0]
    df, gains = changes
    return df, np.where(df > 0, np.maximum(gains, 0), np.nan)


Tests = tuple[Sequence[str], list[Column]]


def _linear_tests(fit: Any, kind: str) -> Tests:
    labels, (df, gains) = fit.terms.labels, _refit_gains(fit, kind)
    is_singular = fit.rank < fit.design.width
    if kind == "III" and is_singular:
        gains = np.nan_to_num(gains)
    elif kind == "III" and fit.terms.has_intercept:
        own = fit.coefficient_values[0] ** 2 / fit.solution.unscaled_covariance[0, 0]
        labels, df, gains = (INTERCEPT, *labels), np.append(1, df), np.append(own, gains)
    return _f_tests(fit, labels, df, gains, fit.deviance, kind if is_singular else "II")


def _error_of(fit: Any, estimate: str) -> tuple[str, float]:
    """How car describes the error of a `glm`, and its sum of squares."""
    match one_of("error_estimate", estimate, ("pearson", "dispersion", "deviance")):
        case "pearson":
            return "Pearson residuals", float(np.square(fit.residual_values("pearson")).sum())
        case "dispersion":
            return "estimated dispersion", fit.dispersion_estimate()[0] * fit.df_residual
        case _:
            return "deviance", fit.deviance


def _f_tests(
    fit: Nested, labels: Sequence[str], df: Vector, gains: Vector, error: float, kind: str
) -> Tests:
    ratios = np.append(gains / df / error * fit.df_residual, np.nan)
    df = np.append(df, fit.df_residual)
    return [*labels, "Residuals"], [
        Column("Sum Sq", np.append(gains, error)),
        Column("Df", df, Role.DF),
        # car has the plural in the Type III tables for which it refits.
        Column("F values" if kind == "III" else "F value", ratios, Role.STATISTIC),
        Column("Pr(>F)", f_p(ratios, df, fit.df_residual), Role.P_VALUE),
    ]


def _ratio_tests(fit: Nested, kind: str) -> Tests:
    df, gains = _refit_gains(fit, kind)
    statistics = gains / fit.dispersion_estimate()[0]
    return fit.terms.labels, [
        Column("LR Chisq", statistics),
        Column("Df", df, Role.DF),
        Column("Pr(>Chisq)", chi_squared_p(statistics, df), Role.P_VALUE),
    ]


def _wald_tests(fit: Any, estimates: Estimates, kind: str, test: str) -> Tests:
    """A term's statistic is what it adds to the joint one of the terms that contain it."""
    is_known = ~np.isnan(fit.estimates().values)
    # Where each known estimate is among `estimates`, which may lack the aliased ones.
    places = (
        np.arange(len(is_known))
        if len(is_known) == len(estimates.names)
        else np.cumsum(is_known) - 1
    )
    spans = {
        label: [places[j] for j in own if is_known[j]] for label, own in fit.term_columns().items()
    }

    def joint(terms: Sequence[Term]) -> float:
        own = [j for term in terms for j in spans[fit.terms.label(term)]]
        return wald_statistic(estimates.values[own], estimates.covariance[np.ix_(own, own)])

    rows: dict[str, tuple[float, float]] = {}
    if kind == "III" and estimates.names[0] == INTERCEPT:
        rows[INTERCEPT] = (1, estimates.values[0] ** 2 / estimates.covariance[0, 0])
    for label, term in zip(fit.terms.labels, fit.terms.terms, strict=True):
        relatives, count = _relatives(term, fit.terms, kind), len(spans[label])
        rows[label] = (count, joint([*relatives, term]) - joint(relatives) if count else np.nan)
    df_residual = getattr(fit, "df_residual", math.inf)
    if test == "F":
        rows["Residuals"] = (df_residual, np.nan)
    df, statistics = np.array(list(rows.values()), dtype=float).T
    return list(rows), [Column("Df", df, Role.DF), *wald_columns(test, statistics, df, df_residual)]
