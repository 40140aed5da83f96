"""A generalized linear model fitted again: on fewer columns, or with one coefficient held."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from rstyle.arrays import Indices
from rstyle.design.syntax.terms import Term, Terms
from rstyle.errors import RStyleError
from rstyle.models.generalized.convergence import checked_irls
from rstyle.protocols import Submodels
from rstyle.solvers.irls import Outcome, residual_block
from rstyle.solvers.least_squares import least_squares
from rstyle.solvers.rows import Block as RowBlock
from rstyle.solvers.rows import Rows
lazy from rstyle.models.generalized.model import GeneralizedModel


class DevianceProfiler:
    """Refits with one coefficient held at given values, each fit starting from the last."""

    def __init__(self, fit: GeneralizedModel, raw_rows: Rows) -> None:
        self.fit, self.rows = fit, raw_rows
        self.dispersion = fit.dispersion_estimate()[0]

    def __call__(self, position: int) -> Callable[[float], float]:
        fit, kept = self.fit, self.fit.solution.kept
        free = kept[kept != position]
        latest = np.nan_to_num(fit.coefficient_values)

        def shortfall(value: float) -> float:
            held = np.where(np.arange(len(latest)) == position, value, 0)
            rows = self.rows.changed(
                lambda block: block._replace(
                    offset=block.predictor(held), initial_predictor=block.predictor(latest)
                )
            )
            outcome = checked_irls(rows.select(free), fit.family, fit.control)
            latest[free], latest[position] = outcome.coefficients, value
            excess = (outcome.deviance - fit.deviance) / self.dispersion
            if excess < -1e-3:
                raise RStyleError("Profiling found a better fit, so this one had not converged.")
            return excess

        return shortfall


class GeneralizedSubmodels(Submodels["GeneralizedModel"]):
    """Each submodel is fitted from the family's own start, as in R."""

    @cached_property
    def _rows(self) -> Rows:
        response = self.frame.response_for(self.model.family.distribution)
        # R's refits see only proportions and weights, and take their start from those.
        rows = self.frame.rows(self.design, response)
        return rows.changed(lambda block: block._replace(trials=None)).held_if_small()

    def _outcome(self, columns: Indices) -> Outcome:
        return checked_irls(self._rows.select(columns), self.model.family, self.model.control)

    def fit(self, terms: Terms) -> GeneralizedModel:
        return self.model.refitted(self.frame, terms)

    def score(self, columns: Indices) -> tuple[float, float]:
        outcome = self._outcome(columns)
        return outcome.solution.rank, outcome.deviance

    def score_statistic(self, smaller: Sequence[Term], larger: Sequence[Term]) -> float:
        """What the larger model explains of the smaller one's working residuals."""
        few, many = self.design.columns_of(smaller), self.design.columns_of(larger)
        outcome, family = self._outcome(few), self.model.family

        def residuals_on_many(block: RowBlock) -> RowBlock:
            residuals = residual_block(block._replace(x=block.x.select(few)), family, outcome)
            return residuals._replace(x=block.x)

        rows = self._rows.changed(residuals_on_many).select(many)
        return least_squares(rows, self.model.solution.tolerance).explained
