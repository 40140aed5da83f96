"""Results as plain frames, in the vocabulary of R's broom package."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, confidence_level
from rstyle.arrays import Matrix
from rstyle.errors import quiet_arithmetic
from rstyle.inference.likelihood import AIC, BIC
from rstyle.inference.tails import f_p
from rstyle.inference.tidy.vocabulary import tidy_columns, tidy_frame
from rstyle.inference.wald import coefficient_columns, wald_intervals
from rstyle.protocols import Estimates, Measure, require


# These let a type checker see the method's own parameters through the function.
class _HasTidy[**Options](Protocol):
    def tidy(self, *args: Options.args, **kwargs: Options.kwargs) -> pd.DataFrame: ...


class _HasAugment[**Options](Protocol):
    def augment(self, *args: Options.args, **kwargs: Options.kwargs) -> pd.DataFrame: ...


class _HasGlance(Protocol):
    def glance(self) -> pd.DataFrame: ...


class Estimated(Protocol):
    def estimates(self) -> Estimates: ...


def tidy[**Options](
    x: _HasTidy[Options], /, *args: Options.args, **kwargs: Options.kwargs
) -> pd.DataFrame:
    """A row for each coefficient, term or comparison of a result, like `tidy` in R's broom.

    Parameters
    ----------
    x : fit, table or test
    conf_int : bool
        For coefficients, whether to add `confint`'s bounds as `conf.low` and `conf.high`.
    conf_level : float
    exponentiate : bool
        Whether the estimates and their bounds become odds or rate ratios.

    Examples
    --------
    >>> tidy(lm("dist ~ speed", data("cars"))).round(3)
              term  estimate  std.error  statistic  p.value
    1  (Intercept)   -17.579      6.758     -2.601    0.012
    2        speed     3.932      0.416      9.464    0.000
    """
    require(x, "tidy", "tidy")
    return x.tidy(*args, **kwargs)


def glance(x: _HasGlance, /) -> pd.DataFrame:
    """One row that sums up a fit or a test, like `glance` in R's broom.

    Examples
    --------
    >>> glance(lm("dist ~ speed", data("cars")))[["r.squared", "AIC", "nobs"]].round(3)
       r.squared      AIC  nobs
    1      0.651  419.157    50
    """
    require(x, "glance", "glance")
    return x.glance()


def augment[**Options](
    x: _HasAugment[Options], /, *args: Options.args, **kwargs: Options.kwargs
) -> pd.DataFrame:
    """The data with what a fit says of each row, like `augment` in R's broom.

    Parameters
    ----------
    data : frame or dict, optional
        What the fit was made from, to have all its columns and not only the model's variables.
    newdata : frame or dict, optional
        Other rows, which get predictions and no measures of influence.
    se_fit : bool
        Whether to add the standard errors of `.fitted`.
    interval : {"none", "confidence", "prediction"}
    conf_level : float
    type_predict, type_residuals : str, optional
        The `type` of `predict` and of `residuals`.

    Examples
    --------
    >>> augment(lm("dist ~ speed", data("cars"))).head(1).round(2)
       dist  speed  .fitted  .resid  .hat  .sigma  .cooksd  .std.resid
    1   2.0    4.0    -1.85    3.85  0.11   15.53      0.0        0.27
    """
    require(x, "augment", "augment")
    return x.augment(*args, **kwargs)


@quiet_arithmetic
@checks_switches
def tidy_coefficients(
    fit: Estimated, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> pd.DataFrame:
    """A row for each coefficient. See `rstyle.tidy`."""
    estimates, level = fit.estimates(), confidence_level(conf_level)
    columns = tidy_columns(estimates.names, coefficient_columns(estimates))
    if conf_int:
        columns["conf.low"], columns["conf.high"] = _bounds(fit, estimates, level).T
    if exponentiate:
        scaled = columns.keys() & {"estimate", "conf.low", "conf.high"}
        columns |= {name: np.exp(columns[name]) for name in scaled}
    return tidy_frame(columns)


def stacked(name: str, parts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Tidy frames one below another, with their keys in a first column of this name."""
    frame = pd.concat(parts, names=[name]).reset_index(name)
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


def _bounds(fit: Estimated, estimates: Estimates, level: float) -> Matrix:
    """The fit's own intervals, which may stop short of its last estimates, or else Wald's."""
    if not hasattr(fit, "confint"):
        return wald_intervals(estimates, None, level).to_numpy()
    known = np.reshape(fit.confint(level=level).to_numpy(), (-1, 2))
    return np.vstack([known, np.full((len(estimates.names) - len(known), 2), np.nan)])


@quiet_arithmetic
def glance_fit(fit: Any) -> pd.DataFrame:
    """One row that sums up the fit. See `rstyle.glance`."""
    maximum = fit.maximum()
    shared = {
        "logLik": maximum.log_likelihood,
        "AIC": AIC(fit),
        "BIC": BIC(fit),
        "deviance": fit.deviance,
        "df.residual": fit.df_residual,
        "nobs": fit.nobs,
    }
    return tidy_frame(_own_statistics(fit) | shared)


def _own_statistics(fit: Any) -> dict[str, Any]:
    match fit.measure:
        case Measure.SUM_OF_SQUARES:
            return explained_variance(fit.summary())
        case Measure.DEVIANCE:
            return {"null.deviance": fit.null_deviance, "df.null": fit.df_null}
        case _:
            return {"edf": fit.maximum().n_parameters}


def explained_variance(summary: Any) -> dict[str, float]:
    statistic, df, df_residual = [np.nan] * 3 if (own := summary.fstatistic) is None else own
    return {
        "r.squared": summary.r_squared,
        "adj.r.squared": summary.adj_r_squared,
        "sigma": summary.sigma,
        "statistic": statistic,
        "p.value": float(f_p(statistic, df, df_residual)),
        "df": df,
    }
