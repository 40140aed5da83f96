"""What the summaries of linear and generalized linear fits share."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.arrays import AnySeries
from rstyle.base.indexes import index_of, named_matrix
from rstyle.design.call import ModelCall
from rstyle.display.printable import Printable
from rstyle.inference.tidy.tidying import tidy_coefficients
from rstyle.inference.wald import coefficient_frame, correlation_frame
from rstyle.models.regression import Regression
from rstyle.protocols import Estimates


@dataclass(frozen=True, repr=False, eq=False)
class RegressionSummary(Printable):
    fit: Regression
    wald: Estimates
    shows_correlation: bool

    @property
    def call(self) -> ModelCall:
        return self.fit.call

    @property
    def coefficients(self) -> pd.DataFrame:
        return coefficient_frame(self.wald)

    coef = coefficients
    tidy = tidy_coefficients

    def get_coef(self) -> pd.DataFrame:
        return self.coefficients

    def estimates(self) -> Estimates:
        return self.wald

    @property
    def aliased(self) -> AnySeries:
        return pd.Series(np.isnan(self.wald.values), index_of(self.wald.names), dtype=bool)

    @property
    def df(self) -> np.ndarray:
        """The rank, the residual degrees of freedom, and the number of columns."""
        return np.array([self.fit.rank, self.fit.df_residual, len(self.wald.names)])

    @property
    def cov_unscaled(self) -> pd.DataFrame:
        kept = self.fit.solution.kept
        names = [self.wald.names[j] for j in kept]
        return named_matrix(self.fit.solution.unscaled_covariance[np.ix_(kept, kept)], names, names)

    @property
    def correlation(self) -> pd.DataFrame:
        return correlation_frame(self.wald)
