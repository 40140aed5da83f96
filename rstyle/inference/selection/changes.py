"""The statistics of the models that are one term away from a fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rstyle.arguments import one_of
from rstyle.arrays import Vector
from rstyle.display.tables import Column, Role
from rstyle.errors import warn
from rstyle.inference.tails import chi_squared_p, f_p
from rstyle.protocols import Measure, Nested, Scores

_NO_SCORES = Scores(np.empty(0), np.empty(0))
_TESTS = {
    Measure.SUM_OF_SQUARES: ("none", "Chisq", "F"),
    Measure.DEVIANCE: ("none", "Rao", "LRT", "Chisq", "F"),
    Measure.LIKELIHOOD: ("none", "Chisq"),
}


@dataclass(frozen=True)
class Changes:
    """A fit and its neighbours. Each vector starts with the fit's own value, for `<none>`."""

    fit: Nested
    ranks: Vector
    deviances: Vector
    n_dropped: int

    @classmethod
    def of(cls, fit: Nested, dropped: Scores | None, added: Scores | None) -> Changes:
        below, above = dropped or _NO_SCORES, added or _NO_SCORES
        ranks = np.concatenate([[float(fit.rank)], below.ranks, above.ranks])
        deviances = np.concatenate([[fit.deviance], below.deviances, above.deviances])
        return cls(fit, ranks, deviances, len(below.ranks))

    @property
    def directions(self) -> Vector:
        """-1 for a term dropped, and 1 for a term added."""
        return np.repeat([np.nan, -1, 1], [1, self.n_dropped, len(self.ranks) - 1 - self.n_dropped])

    @property
    def df(self) -> Vector:
        return (self.ranks - self.fit.rank) * self.directions

    @property
    def gains(self) -> Vector:
        """How much less deviance the larger of the two models has."""
        return (self.fit.deviance - self.deviances) * self.directions

    def criteria(self, k: float, scale: float) -> Vector:
        criteria = self.fit.misfits(self.deviances, scale) + k * self.ranks
        if self.fit.measure is Measure.SUM_OF_SQUARES:
            return criteria
        return criteria - float(criteria[0]) + self.fit.criterion(k, scale)[1]

    def columns(self, k: float, scale: float, test: str = "none") -> list[Column]:
        measure, criteria = self.fit.measure, self.criteria(k, scale)
        columns = [Column("Df", self.df, Role.DF)]
        if measure is Measure.SUM_OF_SQUARES:
            columns += [Column("Sum of Sq", self.gains)]
            columns += [Column("RSS", self.deviances)]
        elif measure is Measure.DEVIANCE:
            columns += [Column("Deviance", self.deviances)]
        if measure is Measure.SUM_OF_SQUARES and scale > 0:
            columns += [Column("Cp", criteria, Role.STATISTIC)]
        elif not np.isnan(criteria).all():
            columns += [Column("AIC", criteria)]
        if test == "F":
            return columns + self._f_test()
        return columns + self._ratio_test(scale) if test in ("Chisq", "LRT") else columns

    def _f_test(self) -> list[Column]:
        is_added = self.directions > 0
        larger_df = self.fit.df_residual - np.where(is_added, self.df, 0)
        larger_deviance = np.where(is_added, self.deviances, self.fit.deviance)
        ratios = np.maximum(self.gains, 0) / self.df / (larger_deviance / larger_df)
        absent = ~(self.df > 0)
        ratios[absent] = np.nan
        return [
            Column("F value", ratios, Role.STATISTIC, absent),
            Column("Pr(>F)", f_p(ratios, self.df, larger_df), Role.P_VALUE, absent),
        ]

    def _ratio_test(self, scale: float) -> list[Column]:
        misfits = self.fit.misfits(self.deviances, scale)
        statistics = np.maximum((misfits[0] - misfits) * self.directions, 0)
        p_values = Column("Pr(>Chi)", chi_squared_p(statistics, self.df), Role.P_VALUE)
        if self.fit.measure is Measure.SUM_OF_SQUARES:
            return [p_values]
        header = "LRT" if _dispersion(self.fit, scale) == 1 else "scaled dev."
        return [Column(header, statistics), p_values]

    def score_test(self, scores: Sequence[float], scale: float) -> list[Column]:
        dispersion = _dispersion(self.fit, scale)
        statistics = np.maximum([np.nan, *scores], 0) / dispersion
        return [
            Column("Rao score" if dispersion == 1 else "scaled Rao sc.", statistics),
            Column("Pr(>Chi)", chi_squared_p(statistics, self.df), Role.P_VALUE),
        ]


def _dispersion(fit: Nested, scale: float) -> float:
    return scale or fit.dispersion_estimate()[0]


def chosen_test(fit: Nested, test: str) -> str:
    test = one_of("test", test, _TESTS[fit.measure])
    if test == "F" and math.isinf(fit.dispersion_estimate()[1]):
        warn("The F test assumes the quasi version of this family, with a dispersion to estimate.")
    return test
