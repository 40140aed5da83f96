"""Penalized paths and their cross-validation curves, in broom's vocabulary."""

from typing import Any, Protocol

import numpy as np
import pandas as pd

from rstyle.arguments import flag
from rstyle.arrays import NamedIntegers, NamedVector
from rstyle.inference.tidy.tidying import stacked
from rstyle.inference.tidy.vocabulary import tidy_frame


class PenalizedPath(Protocol):
    @property
    def lambda_(self) -> NamedVector: ...
    @property
    def dev_ratio(self) -> NamedVector: ...
    @property
    def nulldev(self) -> float: ...
    @property
    def npasses(self) -> int: ...
    @property
    def nobs(self) -> int: ...

    def get_coef(self) -> Any:
        """A column for each lambda, or a dict of such tables by class."""


class ValidatedPath(Protocol):
    @property
    def glmnet_fit(self) -> PenalizedPath: ...
    @property
    def lambda_(self) -> NamedVector: ...
    @property
    def cvm(self) -> NamedVector: ...
    @property
    def cvsd(self) -> NamedVector: ...
    @property
    def nzero(self) -> NamedIntegers: ...
    @property
    def lambda_min(self) -> float: ...
    @property
    def lambda_1se(self) -> float: ...


def tidy_path(fit: PenalizedPath, return_zeros: bool = False) -> pd.DataFrame:
    """A row for each coefficient at each lambda, unless it is zero there. See `rstyle.tidy`."""

    def lengthened(table: pd.DataFrame | NamedVector) -> pd.DataFrame:
        values = table.to_numpy().reshape(len(table), -1)
        terms, steps = np.nonzero((values != 0) | flag("return_zeros", return_zeros))
        return tidy_frame(
            {
                "term": table.index[terms].array,
                "step": steps + 1,
                "estimate": values[terms, steps],
                "lambda": fit.lambda_.to_numpy()[steps],
                "dev.ratio": fit.dev_ratio.to_numpy()[steps],
            }
        )

    if isinstance(tables := fit.get_coef(), dict):
        return stacked("class", {name: lengthened(table) for name, table in tables.items()})
    return lengthened(tables)


def glance_path(fit: PenalizedPath) -> pd.DataFrame:
    """One row that sums up the path. See `rstyle.glance`."""
    return tidy_frame({"nulldev": fit.nulldev, "npasses": fit.npasses, "nobs": fit.nobs})


def tidy_validation(fit: ValidatedPath) -> pd.DataFrame:
    """A row for each lambda, with bounds one standard error away. See `rstyle.tidy`."""
    return tidy_frame(
        {
            "lambda": fit.lambda_,
            "estimate": fit.cvm,
            "std.error": fit.cvsd,
            "conf.low": fit.cvm - fit.cvsd,
            "conf.high": fit.cvm + fit.cvsd,
            "nzero": fit.nzero.to_numpy(),
        }
    )


def glance_validation(fit: ValidatedPath) -> pd.DataFrame:
    """The two chosen lambdas. See `rstyle.glance`."""
    chosen = {"lambda.min": fit.lambda_min, "lambda.1se": fit.lambda_1se}
    return tidy_frame(chosen | {"nobs": fit.glmnet_fit.nobs})
