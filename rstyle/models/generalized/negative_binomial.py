"""The negative binomial model: a generalized linear model whose theta is estimated too."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, one_of
from rstyle.arrays import Indices, NamedVector, Vector
from rstyle.design.frame import ModelFrame
from rstyle.design.syntax.terms import Terms
from rstyle.display.blocks import Block, Code
from rstyle.display.numbers import format_numbers, round_to, signif
from rstyle.errors import RStyleError, held_warnings, quiet_arithmetic, warn
from rstyle.families.family import Family
from rstyle.families.negative_binomial import negative_binomial
from rstyle.inference.profile import profile_intervals
from rstyle.inference.tables import AnovaTable
from rstyle.models.generalized.convergence import checked_irls
from rstyle.models.generalized.model import GeneralizedModel
from rstyle.models.generalized.refits import DevianceProfiler
from rstyle.models.generalized.summary import GeneralizedSummary
from rstyle.models.generalized.theta_ratios import theta_ratio_table
from rstyle.models.regression import Regression
from rstyle.protocols import Maximum, Measure, Submodels
from rstyle.solvers.irls import Outcome
from rstyle.solvers.likelihood.theta import Theta, ThetaLikelihood

_RUNAWAY, _UNSETTLED = "iteration limit reached", "alternation limit reached"
_WARNINGS = {
    _RUNAWAY: (
        "theta runs off to infinity, because the counts vary no more than Poisson counts do. "
        "Use glm with family=poisson."
    ),
    _UNSETTLED: "theta and the coefficients did not converge. Raise maxit.",
}


@dataclass(frozen=True, repr=False, eq=False)
class NegativeBinomialModel(GeneralizedModel):
    """What `glm_nb` returns: a `glm` that also has `theta`, `SE_theta` and `twologlik`."""

    theta: float
    SE_theta: float
    twologlik: float
    th_warn: str | None

    @classmethod
    def alternated(cls, first: GeneralizedModel, trace: bool = False) -> Self:
        """From a first fit, estimate theta and the coefficients in turn, with MASS's iterates."""
        turn = _last_turn(first, trace)
        trouble = None if turn.change <= first.control.epsilon else _UNSETTLED
        if trouble := trouble if turn.theta.is_finite else _RUNAWAY:
            warn(_WARNINGS[trouble])
        # As in MASS, the call remembers theta, from which `update` then starts.
        remembered = {"init_theta": signif(turn.theta.value, 10), "link": turn.family.link}
        call = replace(first.frame.call, arguments=first.frame.call.arguments | remembered)
        return cls(
            replace(first.frame, call=call),
            first.terms,
            first.response,
            turn.outcome.solution,
            turn.family,
            first.control,
            turn.outcome,
            turn.theta.value,
            turn.theta.standard_error,
            2 * turn.log_likelihood,
            trouble,
        )

    def refitted(self, frame: ModelFrame, terms: Terms) -> Self:
        return self.alternated(GeneralizedModel.of(frame, terms, self.family, self.control))

    def maximum(self) -> Maximum:
        return Maximum(self.twologlik / 2, self.rank + 1, len(self.frame))

    def criterion(self, k: float, scale: float) -> tuple[float, float]:
        """As in MASS, theta does not count here, though it does in `AIC`."""
        df = len(self.frame) - self.df_residual
        return df, k * df - self.twologlik

    @property
    def for_stepAIC(self) -> _ThetaFree:
        return _ThetaFree(**{field.name: getattr(self, field.name) for field in fields(self)})

    @quiet_arithmetic
    @checks_switches
    def summary(
        self, dispersion: float | None = None, correlation: bool = False
    ) -> NegativeBinomialSummary:
        """The summary of a `glm`, and then theta."""
        plain = super().summary(dispersion, correlation)
        return NegativeBinomialSummary(self, plain.wald, correlation, plain.dispersion)

    @quiet_arithmetic
    def confint(self, parm: Any = None, level: float = 0.95) -> NamedVector | pd.DataFrame:
        """Profile-likelihood intervals with theta held. R spaces this profile by t, not by z."""
        raw = self.frame.rows(self.design, self.response, np.zeros(self.design.width))
        estimates = self.estimates((1, self.df_residual))
        return profile_intervals(
            estimates, DevianceProfiler(self, raw.held_if_small()), parm, level
        )

    def anova(
        self, *others: Regression, dispersion: float | None = None, test: str | bool | None = None
    ) -> AnovaTable:
        """The terms in sequence with theta held, or likelihood-ratio tests against other fits."""
        if not others:
            warn("The tests hold theta fixed. To estimate it anew, compare several fits.")
            return super().anova(dispersion=dispersion, test=test)
        one_of("test", test or "Chisq", ("Chisq", "LRT"))
        if dispersion is not None:
            raise RStyleError("A comparison of negative binomial fits takes no dispersion.")
        return theta_ratio_table([self, *others])


class _Turn(NamedTuple):
    """The coefficients for the theta in `family`, the next theta, and how much has changed."""

    family: Family
    outcome: Outcome
    means: Vector
    theta: Theta
    log_likelihood: float
    change: float = math.inf


def _last_turn(first: GeneralizedModel, trace: bool) -> _Turn:
    rows, control, link = first.rows().held_if_small(), first.control, first.family.link_function
    likelihood, scale = ThetaLikelihood(first.response), math.sqrt(2 * max(1, first.df_residual))

    def turn_after(last: _Turn) -> _Turn:
        family = negative_binomial(last.theta.value, link)
        outcome = checked_irls(rows, family, control, last.outcome.coefficients)
        means = link.inverse(rows.collect(lambda block: block.predictor(outcome.coefficients)))
        # As in MASS, theta is for the means from before this turn.
        theta = likelihood.maximum(last.means, control.maxit)
        value = likelihood.value(theta.value, means)
        change = abs(value - last.log_likelihood) / scale + abs(theta.value - last.theta.value)
        return _Turn(family, outcome, means, theta, value, change)

    theta = likelihood.maximum(first.means, control.maxit)
    value = likelihood.value(theta.value, first.means)
    turn = _Turn(first.family, first.outcome, first.means, theta, value)
    for number in range(1, control.maxit + 1):
        with held_warnings() as latest_warnings:
            turn = turn_after(turn)
        if trace:
            saturated = likelihood.value(turn.theta.value, first.response.y)
            shown = signif(turn.theta.value, 6), signif(2 * (saturated - turn.log_likelihood), 6)
            print("Theta({}) = {:f}, 2(Ls - Lm) = {:f}".format(number, *shown))
        if turn.change <= control.epsilon:
            break
    for message in latest_warnings:
        warn(message)
    return turn


class _ThetaFree(NegativeBinomialModel):
    """The fit as `stepAIC` sees it: by its likelihood, among models with thetas of their own."""

    measure = Measure.LIKELIHOOD

    @property
    def deviance(self) -> float:
        return -self.twologlik

    def submodels(self, frame: ModelFrame, terms: Terms) -> Submodels[Self]:
        return _ThetaFreeSubmodels(self, frame, terms)  # type: ignore[return-value]


class _ThetaFreeSubmodels(Submodels[NegativeBinomialModel]):
    def fit(self, terms: Terms) -> NegativeBinomialModel:
        return self.model.refitted(self.frame, terms)

    def score(self, columns: Indices) -> tuple[float, float]:
        terms, chosen = self.design.terms, set(columns.tolist())
        kept = [own for own in terms.terms if chosen >= set(self.design.spans[terms.label(own)])]
        fit = self.fit(terms.changed(kept))
        return fit.rank, fit.deviance


@dataclass(frozen=True, repr=False, eq=False)
class NegativeBinomialSummary(GeneralizedSummary):
    """Has the fields of a `glm`'s summary, and `theta`, `SE_theta` and `twologlik`."""

    fit: NegativeBinomialModel

    @property
    def theta(self) -> float:
        return self.fit.theta

    @property
    def SE_theta(self) -> float:
        return self.fit.SE_theta

    @property
    def twologlik(self) -> float:
        return self.fit.twologlik

    def blocks(self) -> Iterator[Block]:
        yield from super().blocks()
        # Three digits of the standard error, and theta and the likelihood to the same decimals.
        has_error = 0 < self.SE_theta < math.inf
        decimals = max(2 - math.floor(math.log10(self.SE_theta)), 0) if has_error else 0
        theta, error = (_fixed(value, decimals) for value in (self.theta, self.SE_theta))
        lines = ["", f"              Theta:  {theta}", f"          Std. Err.:  {error}"]
        if self.fit.th_warn:
            lines.append(f"Warning while fitting theta: {self.fit.th_warn}")
        yield Code(
            "\n".join([*lines, "", f" 2 x log-likelihood:  {_fixed(self.twologlik, decimals, 3)}"])
        )


def _fixed(value: float, decimals: int, rounded_to: int | None = None) -> str:
    rounded = float(round_to(value, decimals if rounded_to is None else rounded_to))
    return format_numbers([rounded], nsmall=decimals, missing="NaN")[0]
