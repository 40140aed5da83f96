"""R's `summary.nls`, and the account of the iteration that ends each of a curve's print-outs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.arrays import NamedVector
from rstyle.base.indexes import named_matrix
from rstyle.design.syntax.formula import Formula
from rstyle.display.blocks import BLANK_LINE, Block, Code, Heading, Text
from rstyle.display.numbers import format_number, signif
from rstyle.display.options import fewer_digits
from rstyle.display.printable import Printable
from rstyle.display.tables import statistics_table
from rstyle.inference.wald import (
    coefficient_columns,
    coefficient_frame,
    correlation_blocks,
    correlation_frame,
)
from rstyle.protocols import Estimates
lazy from rstyle.models.nonlinear.model import NonlinearModel


@dataclass(frozen=True, repr=False)
class Convergence(Printable):
    """R's `convInfo`."""

    algorithm: str
    finIter: int
    finTol: float
    failure: str
    # Why Gauss-Newton gave up, where the trust-region method finished the fit.
    handover: str

    @property
    def isConv(self) -> bool:
        return not self.failure

    @property
    def stopMessage(self) -> str:
        return self.failure or ("relative convergence (4)" if self._is_port else "converged")

    @property
    def _is_port(self) -> bool:
        return self.algorithm == "port"

    def blocks(self) -> Iterator[Block]:
        if self._is_port:
            yield Text(f'\nAlgorithm "port", convergence message: {self.stopMessage}')
            return
        end = "to convergence" if self.isConv else "till stop"
        yield Text(f"\nNumber of iterations {end}: {self.finIter}")
        if self.handover:
            yield Text(f"Finished by the trust-region method, after: {self.handover}")
            return
        yield Text(f"Achieved convergence tolerance: {format_number(self.finTol, fewer_digits(3))}")
        if self.failure:
            yield Text(f"Reason stopped: {self.failure}")


@dataclass(frozen=True, repr=False, eq=False)
class NonlinearSummary(Printable):
    """Has R's fields, such as `coefficients`, `sigma`, `df` and `cov_unscaled`."""

    fit: NonlinearModel
    wald: Estimates
    shows_correlation: bool

    @property
    def formula(self) -> Formula:
        return self.fit.formula

    @property
    def coefficients(self) -> pd.DataFrame:
        return coefficient_frame(self.wald)

    coef = parameters = coefficients

    def get_coef(self) -> pd.DataFrame:
        return self.coefficients

    def estimates(self) -> Estimates:
        return self.wald

    @property
    def residuals(self) -> NamedVector:
        """As in R, these are weighted."""
        return self.fit.frame.labels.series(self.fit.point.residuals, with_gaps=False)

    @property
    def sigma(self) -> float:
        return self.fit.sigma

    @property
    def df(self) -> np.ndarray:
        """The number of parameters, and the residual degrees of freedom."""
        return np.array([self.fit.rank, self.fit.df_residual])

    @property
    def cov_unscaled(self) -> pd.DataFrame:
        return named_matrix(self.fit.unscaled_covariance, self.wald.names, self.wald.names)

    @property
    def correlation(self) -> pd.DataFrame:
        return correlation_frame(self.wald)

    @property
    def convInfo(self) -> Convergence:
        return self.fit.convInfo

    def blocks(self) -> Iterator[Block]:
        digits = fewer_digits(3)
        yield Code(f"\nFormula: {self.formula.wrapped()}")
        yield Heading("\nParameters:")
        yield from statistics_table(self.wald.names, coefficient_columns(self.wald), digits)
        sigma = format_number(signif(self.sigma, digits), missing="NaN")
        yield Text(f"\nResidual standard error: {sigma} on {self.df[1]} degrees of freedom")
        if self.shows_correlation:
            for block in correlation_blocks(self.wald):
                is_title = isinstance(block, Heading)
                yield Heading("\nCorrelation of Parameter Estimates:") if is_title else block
        yield from self.convInfo.blocks()
        if note := self.fit.frame.labels.omission_note():
            yield Text(f"  ({note})")
        yield BLANK_LINE
