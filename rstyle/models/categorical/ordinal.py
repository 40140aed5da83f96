"""The cumulative link model of an ordered response."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, whole_number
from rstyle.arrays import Indices, Matrix, NamedVector, Vector
from rstyle.base.indexes import named_vector
from rstyle.base.values import Coded, Factor
from rstyle.design.frame import ModelFrame
from rstyle.design.matrix import Design
from rstyle.design.syntax.terms import Terms
from rstyle.display.blocks import Block, Heading, Text
from rstyle.display.options import fewer_digits
from rstyle.errors import RStyleError, held_warnings, listing, quiet_arithmetic
from rstyle.families.catalogue import binomial
from rstyle.families.distributions import Response
from rstyle.families.latent import LATENTS
from rstyle.inference.profile import profile_intervals
from rstyle.inference.tidy.tidying import tidy_coefficients
from rstyle.inference.variance.likelihood_ratio import RatioTable, ratio_table
from rstyle.models.categorical.model import CategoricalModel, predictors_of
from rstyle.models.categorical.ordinal_summary import OrdinalSummary
from rstyle.models.classes import as_classes
from rstyle.models.iteration import check_weight_count
from rstyle.models.prediction import value_block
from rstyle.protocols import Estimates
from rstyle.solvers.irls import Control, irls
from rstyle.solvers.likelihood.ordinal import Ordinal, level_probabilities
from rstyle.solvers.likelihood.variable_metric import Stopping

_STARTING_LINKS = {"logistic": "logit", "cauchit": "cauchit"}
_LOGITS_A_PROBIT = 1.7


class Options(NamedTuple):
    method: str
    stopping: Stopping


def _classes(frame: ModelFrame) -> Factor:
    name = frame.response_name
    if not isinstance(frame.response, Coded):
        raise RStyleError(f"The response must be a factor. Write factor({name}).")
    classes = as_classes(frame.response, name)
    if len(classes.levels) < 3:
        raise RStyleError(
            f"{name} has two levels, and polr needs three or more. Use a binomial glm."
        )
    if not isinstance(frame.response, Factor):
        raise RStyleError(
            f"{name} is text, whose order would be the alphabet's: {listing(classes.levels)}. "
            "Make it a factor, and give its levels in order."
        )
    totals = np.bincount(classes.codes, frame.weights)
    if weightless := list(itertools.compress(classes.levels, totals == 0)):
        raise RStyleError(
            f"The level {listing(weightless)} of {name} has only rows of zero weight. "
            "Leave them out with subset=."
        )
    return classes


def _likelihood(
    frame: ModelFrame, design: Design, method: str, columns: Indices | None = None
) -> tuple[Ordinal, tuple[str, ...]]:
    classes = _classes(frame)
    n_cuts = len(classes.levels) - 1
    check_weight_count(design.width - 1 + n_cuts)
    predictors = predictors_of(frame, design, frame.weights, columns)
    return Ordinal(predictors, classes.codes, n_cuts, frame.offset, LATENTS[method]), classes.levels


def _start(
    frame: ModelFrame, design: Design, columns: Indices, likelihood: Ordinal, method: str
) -> Vector:
    """R's: the slopes of a binary regression at the middle cut, and evenly spaced cut points."""
    middle = (likelihood.n_cuts + 1) // 2
    is_high = Response((likelihood.codes >= middle).astype(float), frame.weights)
    rows = frame.rows(design, is_high).select(columns[likelihood.predictors.solution.kept])
    outcome = irls(rows, binomial(_STARTING_LINKS.get(method, "probit")), Control())
    coefficients = outcome.solution.unshifted(outcome.coefficients)
    counts = np.arange(1, likelihood.n_cuts + 1)
    spacing = np.log(counts / counts[::-1]) / (1 if method == "logistic" else _LOGITS_A_PROBIT)
    start = np.append(coefficients[1:], spacing - spacing[middle - 1] - coefficients[0])
    if outcome.converged and math.isfinite(likelihood.intervals(start).value):
        return start
    # R gives up where the middle cut separates the rows, though the whole model may be sound.
    return np.append(np.zeros(len(coefficients) - 1), spacing)


@dataclass(frozen=True, repr=False, eq=False)
class OrdinalModel(CategoricalModel):
    """What `polr` returns.

    It has R's fields `coefficients`, `zeta`, `deviance`, `edf`, `df_residual`, `n`, `lev`, `lp`,
    `method`, `convergence`, `niter` and `fitted_values`.
    """

    options: Options

    @classmethod
    def of(cls, frame: ModelFrame, terms: Terms, options: Options, start: Any = None) -> Self:
        design = frame.design(terms)
        likelihood, levels = _likelihood(frame, design, options.method)
        if start is None:
            start = _start(frame, design, np.arange(design.width), likelihood, options.method)
        elif (
            len(start) != len(likelihood.basis)
            or not (np.diff(start[-likelihood.n_cuts :]) > 0).all()
        ):
            raise RStyleError(
                f"start needs {likelihood.x.shape[1]} coefficients, "
                f"and then {likelihood.n_cuts} cut points in rising order."
            )
        total, solution = likelihood.predictors.total_weight, likelihood.predictors.solution
        optimum = likelihood.optimum(start, options.stopping)
        fit = cls(frame, terms, levels, total, solution, optimum, options)
        fit.warn_of_doubts()
        return fit

    def refitted(self, frame: ModelFrame, terms: Terms) -> Self:
        return self.of(frame, terms, self.options)

    def score_on(self, frame: ModelFrame, design: Design, columns: Indices) -> tuple[float, float]:
        likelihood, _ = _likelihood(frame, design, self.method, columns)
        start = _start(frame, design, columns, likelihood, self.method)
        return len(start), 2 * likelihood.optimum(start, self.options.stopping).value

    def _own_likelihood(self) -> Ordinal:
        with held_warnings():
            return _likelihood(self.frame, self.design, self.method)[0]

    @property
    def method(self) -> str:
        return self.options.method

    @property
    def rank(self) -> int:
        return len(self.optimum.parameters)

    @property
    def n(self) -> float:
        return self.nobs

    @property
    def df_residual(self) -> float:
        return self.nobs - self.rank

    @property
    def niter(self) -> NamedVector:
        counts = [self.optimum.search.evaluations, self.optimum.search.iterations]
        return named_vector(counts, ["f.evals.function", "g.evals.gradient"])

    # By coefficient.

    @property
    def n_slopes(self) -> int:
        return self.solution.rank - 1

    @cached_property
    def parameter_names(self) -> tuple[str, ...]:
        slopes = [self.design.names[j] for j in self.solution.kept[1:]]
        return (*slopes, *map("|".join, itertools.pairwise(self.levels)))

    def _part(self, own: slice) -> NamedVector:
        return named_vector(self.optimum.parameters[own], self.parameter_names[own])

    @property
    def coefficients(self) -> NamedVector:
        return self._part(slice(self.n_slopes))

    coef = coefficients

    def get_coef(self) -> NamedVector:
        return self.coefficients

    @property
    def zeta(self) -> NamedVector:
        return self._part(slice(self.n_slopes, None))

    @cached_property
    @quiet_arithmetic
    def _covariance(self) -> Matrix:
        return self._own_likelihood().covariance(self.optimum)

    def estimates(self) -> Estimates:
        return Estimates(
            self.parameter_names, self.optimum.parameters, self._covariance, self.df_residual
        )

    def term_columns(self) -> dict[str, Sequence[int]]:
        kept = self.solution.kept[1:]
        spans = self.design.spans.items()
        return {label: np.flatnonzero(np.isin(kept, span)).tolist() for label, span in spans}

    @quiet_arithmetic
    def confint(self, parm: Any = None, level: float = 0.95) -> NamedVector | pd.DataFrame:
        """Profile-likelihood intervals, for the coefficients named or numbered in `parm`."""
        names, values, covariance = self.parameter_names, self.optimum.parameters, self._covariance
        own = slice(self.n_slopes)
        # An estimate that runs off to infinity has no profile to walk along, and gets NaN.
        variances = np.where(self.optimum.diverging, np.nan, covariance.diagonal())
        slopes = Estimates(names[own], values[own], np.diag(variances[own]), math.inf)
        profiler = partial(self._own_likelihood().profile, self.optimum, covariance)
        return profile_intervals(slopes, profiler, parm, level)

    @checks_switches
    def tidy(
        self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
    ) -> pd.DataFrame:
        """A row for each coefficient and cut point. See `rstyle.tidy`."""
        table = tidy_coefficients(self, conf_int, conf_level, exponentiate).drop(columns="p.value")
        table["coef.type"] = np.where(np.arange(self.rank) < self.n_slopes, "coefficient", "scale")
        return table

    # By row.

    def _linear_predictor(self, frame: ModelFrame) -> Vector:
        x = frame.matrix(self.design)[:, self.solution.kept[1:]]
        eta = x @ self.optimum.parameters[: self.n_slopes]
        return eta if frame.offset is None else eta + frame.offset

    @property
    def lp(self) -> NamedVector:
        return self.frame.labels.series(self._linear_predictor(self.frame), with_gaps=False)

    def probabilities(self, frame: ModelFrame) -> Matrix:
        cuts = self.optimum.parameters[self.n_slopes :]
        return level_probabilities(LATENTS[self.method], self._linear_predictor(frame), cuts)

    # R's methods.

    def anova(self, *others: Self, test: str = "Chisq") -> RatioTable:
        """Likelihood-ratio tests between this fit and others. `test` is "Chisq" or "none"."""
        return ratio_table([self, *others], "ordinal regression models", self.nobs, test)

    @checks_switches
    def summary(self, digits: int | None = None, correlation: bool = False) -> OrdinalSummary:
        """R's `summary.polr`, with the estimates' `correlation` if asked."""
        shown = fewer_digits(3) if digits is None else whole_number("digits", digits, 1, 22)
        return OrdinalSummary(self, shown, bool(correlation))

    def framed(self, slopes: Block, cuts: Block) -> Iterator[Block]:
        """The print-out of the fit or of its summary, around their two tables."""
        yield from self.call_blocks()
        yield Heading("\nCoefficients:" if self.n_slopes else "\nNo coefficients")
        yield from [slopes] if self.n_slopes else []
        yield from (Heading("\nIntercepts:"), cuts, self.deviance_block(nsmall=2))
        if note := self.frame.labels.omission_note():
            yield Text(f"({note})")

    def blocks(self) -> Iterator[Block]:
        yield from self.framed(value_block(self.coefficients), value_block(self.zeta))
        if self.convergence:
            yield Text("Warning: did not converge as iteration limit reached")
