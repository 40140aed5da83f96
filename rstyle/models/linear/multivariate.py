"""A linear model with several responses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, one_of
from rstyle.arrays import Matrix, NamedVector
from rstyle.base.indexes import index_of, named_vector
from rstyle.base.values import NumberMatrix
from rstyle.design.frame import ModelFrame
from rstyle.design.matrix import INTERCEPT
from rstyle.design.syntax.expressions import Literal
from rstyle.design.syntax.formula import Formula
from rstyle.display.blocks import BLANK_LINE, Block, Code, Heading, Table
from rstyle.display.numbers import format_numbers
from rstyle.display.options import fewer_digits
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.families.distributions import Response
from rstyle.inference.tables import AnovaTable
from rstyle.inference.tidy import tidying
from rstyle.inference.variance.manova import MULTIVARIATE_TESTS, multivariate_table
from rstyle.inference.wald import wald_intervals
from rstyle.models.extraction import model_frame
from rstyle.models.fit import Fit
from rstyle.models.linear.model import LinearModel
from rstyle.models.linear.summary import LinearSummary
from rstyle.protocols import Estimates
from rstyle.solvers.least_squares import least_squares


@dataclass(frozen=True, repr=False, eq=False)
class Summaries(Printable):
    """One summary for each response. `summaries["mpg"]` is that of one."""

    by_response: dict[str, LinearSummary]

    def __getitem__(self, response: str) -> LinearSummary:
        return self.by_response[response.removeprefix("Response ")]

    def get_coef(self) -> dict[str, pd.DataFrame]:
        return {name: summary.coefficients for name, summary in self.by_response.items()}

    def blocks(self) -> Iterator[Block]:
        for name, summary in self.by_response.items():
            yield from (Heading(f"Response {name} :"), *summary.blocks(), BLANK_LINE)


@dataclass(frozen=True, repr=False, eq=False)
class MultivariateModel(Fit):
    """What `lm` returns for `cbind(y1, y2) ~ ...`. Results have a column for each response."""

    response_names: tuple[str, ...]
    parts: tuple[LinearModel, ...]

    @classmethod
    def of(cls, frame: ModelFrame, responses: NumberMatrix, tolerance: float) -> Self:
        names = responses.names or ("",) * responses.values.shape[1]
        parts = []
        for position, y in enumerate(np.ascontiguousarray(responses.values.T)):
            label = Literal(None, names[position] or f"Y{position + 1}")
            terms = replace(frame.terms, formula=Formula(label, frame.terms.formula.predictors))
            response = Response(y, frame.weights)
            solution = least_squares(frame.rows(frame.design(), response), tolerance)
            parts.append(LinearModel(frame, terms, response, solution))
        return cls(frame, frame.terms, names, tuple(parts))

    def _side_by_side(self, columns: Sequence[NamedVector]) -> pd.DataFrame:
        values = np.array([column.to_numpy() for column in columns]).T
        return pd.DataFrame(values, columns[0].index, index_of(self.response_names))

    @property
    def coefficients(self) -> pd.DataFrame:
        return self._side_by_side([part.coefficients for part in self.parts])

    coef = coefficients

    @property
    def fitted_values(self) -> pd.DataFrame:
        return self._side_by_side([part.fitted_values for part in self.parts])

    fitted = fitted_values

    @property
    def residuals(self) -> pd.DataFrame:
        return self._side_by_side([part.residuals for part in self.parts])

    resid = residuals

    @property
    def model(self) -> pd.DataFrame:
        return model_frame(self)

    def get_coef(self) -> pd.DataFrame:
        return self.coefficients

    def get_fitted(self) -> pd.DataFrame:
        return self._side_by_side([part.get_fitted() for part in self.parts])

    def get_residuals(self, type: str = "working") -> pd.DataFrame:
        kind = one_of("type", type, ("working", "response", "deviance", "pearson"))
        return self._side_by_side([part.get_residuals(kind) for part in self.parts])

    def get_weights(self, type: str = "prior") -> NamedVector | None:
        return self.parts[0].get_weights(type)

    @property
    def deviance(self) -> NamedVector:
        return named_vector([part.deviance for part in self.parts], self.response_names)

    @property
    def sigma(self) -> NamedVector:
        return named_vector([part.sigma for part in self.parts], self.response_names)

    @property
    def rank(self) -> int:
        return self.parts[0].rank

    @property
    def nobs(self) -> int:
        return self.parts[0].nobs

    @property
    def df_residual(self) -> int:
        return self.parts[0].df_residual

    def _residual_products(self) -> Matrix:
        residuals = np.array([part.residual_values("pearson") for part in self.parts])
        return np.asarray(residuals @ residuals.T)

    @quiet_arithmetic
    def estimates(self) -> Estimates:
        unscaled = self.parts[0].solution.unscaled_covariance
        return Estimates(
            tuple(f"{own}:{name}" for own in self.response_names for name in self.design.names),
            np.concatenate([part.coefficient_values for part in self.parts]),
            np.kron(self._residual_products() / self.df_residual, unscaled).astype(np.float64),
            self.df_residual,
        )

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        return wald_intervals(self.estimates(), parm, level)

    def _by_response(self) -> dict[str, LinearModel]:
        return {next(iter(part.terms.both_sides)): part for part in self.parts}

    @checks_switches
    def summary(self, correlation: bool = False) -> Summaries:
        parts = self._by_response().items()
        return Summaries({name: part.summary(correlation) for name, part in parts})

    @checks_switches
    def tidy(self, conf_int: bool = False, conf_level: float = 0.95) -> pd.DataFrame:
        parts = self._by_response().items()
        return tidying.stacked(
            "response", {name: part.tidy(conf_int, conf_level) for name, part in parts}
        )

    def predict(self, newdata: Any = None) -> pd.DataFrame:
        return self._side_by_side([part.predict(newdata) for part in self.parts])

    @quiet_arithmetic
    def anova(self, *others: Fit, test: str = "Pillai") -> AnovaTable:
        """Sequential tests by "Pillai", "Wilks", "Hotelling-Lawley" or "Roy"."""
        if others:
            raise RStyleError("Models with several responses are tested one at a time.")
        effects = np.array([part.solution.effects for part in self.parts]).T
        owned = self.parts[0].effects_by_term()
        if self.terms.has_intercept:
            owned = {INTERCEPT: slice(0, 1)} | owned
        return multivariate_table(
            {label: effects[own] for label, own in owned.items()},
            self._residual_products(),
            self.df_residual,
            one_of("test", test, MULTIVARIATE_TESTS),
        )

    def blocks(self) -> Iterator[Block]:
        yield from (Heading("\nCall:"), Code(repr(self.call)), Heading("\nCoefficients:"))
        values = self.coefficients.to_numpy().T
        cells = np.reshape(format_numbers(values.ravel(), fewer_digits(3)), values.shape).tolist()
        names = self.response_names
        headers = names if any(names) else [f"[,{j + 1}]" for j in range(len(names))]
        yield Table(headers, cells, self.design.names, gap=2, right_aligned=False)
        yield BLANK_LINE
