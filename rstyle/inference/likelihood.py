"""The log-likelihood and the information criteria."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Self, overload

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, number
from rstyle.arrays import Vector
from rstyle.base.indexes import named_matrix
from rstyle.caller import name_of
from rstyle.display.blocks import Block, Text
from rstyle.display.numbers import format_number
from rstyle.display.printable import Printable
from rstyle.errors import quiet_arithmetic, warn
from rstyle.protocols import Likelihood, Maximum, Nested, require


class LogLik(Printable, float):
    """A number that also knows its `df` and `nobs`."""

    df: float
    nobs: float

    @classmethod
    def of(cls, maximum: Maximum) -> Self:
        value = cls(maximum.log_likelihood)
        value.df, value.nobs = maximum.n_parameters, maximum.n_observations
        return value

    def maximum(self) -> Maximum:
        return Maximum(float(self), self.df, self.nobs)

    def blocks(self) -> Iterator[Block]:
        yield Text(f"'log Lik.' {format_number(self)} (df={format_number(self.df)})")


@quiet_arithmetic
@checks_switches
def logLik(fit: Likelihood, REML: bool = False) -> LogLik:
    """The maximized log-likelihood, like R's `logLik`. `REML` applies to an `lm`.

    Examples
    --------
    >>> logLik(lm("dist ~ speed", data("cars")))
    'log Lik.' -206.5784 (df=3)
    """
    fact = "restricted_maximum" if REML else "maximum"
    require(fit, fact, "logLik with REML" if REML else "logLik")
    return LogLik.of(getattr(fit, fact)())


@overload
def AIC(fit: Likelihood, /, *, k: float = 2) -> float: ...
@overload
def AIC(fit: Likelihood, other: Likelihood, /, *more: Likelihood, k: float = 2) -> pd.DataFrame: ...
def AIC(fit: Likelihood, /, *others: Likelihood, k: float = 2) -> float | pd.DataFrame:
    """Akaike's criterion, like R's `AIC`. Several fits give a frame, named by their variables.

    Examples
    --------
    >>> round(AIC(lm("dist ~ speed", data("cars"))), 2)
    419.16
    """
    penalty = number("k", k, 0)
    return _criteria("AIC", [fit, *others], lambda _: penalty)


@overload
def BIC(fit: Likelihood, /) -> float: ...
@overload
def BIC(fit: Likelihood, other: Likelihood, /, *more: Likelihood) -> pd.DataFrame: ...
def BIC(fit: Likelihood, /, *others: Likelihood) -> float | pd.DataFrame:
    """Schwarz's criterion, like R's `BIC`. Several fits give a frame, named by their variables.

    Examples
    --------
    >>> round(BIC(lm("dist ~ speed", data("cars"))), 2)
    424.89
    """
    return _criteria("BIC", [fit, *others], math.log)


@quiet_arithmetic
def _criteria(
    name: str, fits: Sequence[Likelihood], penalty: Callable[[float], float]
) -> float | pd.DataFrame:
    for fit in fits:
        require(fit, "maximum", name)
    maxima = [fit.maximum() for fit in fits]
    values = [float(-2 * value + penalty(n) * df) for value, df, n in maxima]
    if len(fits) == 1:
        return values[0]
    if len({maximum.n_observations for maximum in maxima}) > 1:
        warn(f"The models have different numbers of rows, so their {name}s cannot be compared.")
    labels = [name_of(fit, f"Model {position}") for position, fit in enumerate(fits, start=1)]
    table = np.column_stack([[maximum.n_parameters for maximum in maxima], values])
    return named_matrix(table, labels, ["df", name])


@quiet_arithmetic
def extractAIC(fit: Nested, scale: float = 0, k: float = 2) -> Vector:
    """The degrees of freedom and the criterion that `step` uses, like R's `extractAIC`.

    For an `lm` it differs from `AIC` by a constant, and with a `scale` it is Mallows's Cp.

    Examples
    --------
    >>> extractAIC(lm("dist ~ speed", data("cars"))).round(2)
    array([  2.  , 275.26])
    """
    require(fit, "criterion", "extractAIC")
    return np.array(fit.criterion(number("k", k, 0), number("scale", scale, 0)), dtype=float)
