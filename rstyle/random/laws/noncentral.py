"""The chi-squared, t and F distributions with a non-centrality, as power calculations need."""

import math
import warnings
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, ClassVar

import numpy as np
lazy from scipy import stats

from rstyle.arrays import EPSILON, Mask, Vector
from rstyle.errors import RStyleError
from rstyle.random.laws.continuous import Student
from rstyle.random.laws.inversion import from_nearer_end
from rstyle.random.laws.law import Law
from rstyle.random.laws.tail import Tail
from rstyle.random.recycling import amended

# scipy's series fail, or take too long, beyond these.
_LEAST_DF = 0.01
_MOST_DF = 1e9
_MOST_NCP = 1e5
_MOST_DF_TO_DIFFERENCE = 1e7


def is_central(ncp: Any) -> bool:
    return ncp is None or (isinstance(ncp, Real) and ncp == 0)


class Noncentral(Law):
    """One of the laws of `scipy.stats`, whose parameters are degrees of freedom and then `ncp`."""

    name_in_scipy: ClassVar[str]
    rule = f"degrees of freedom must be at least {_LEAST_DF}, and ncp from 0 to {_MOST_NCP:g}"

    def is_valid(self) -> Mask:
        *freedoms, ncp = vars(self).values()
        is_allowed: Mask = (np.abs(ncp) <= _MOST_NCP) & (ncp >= self.support()[0])
        for df in freedoms:
            is_allowed = is_allowed & (df >= _LEAST_DF)
        return is_allowed

    def support(self) -> tuple[float, float]:
        return 0, math.inf

    def log_density(self, x: Vector) -> Vector:
        return np.log(_scipy("pdf", self, x))

    def probability(self, x: Vector, tail: Tail) -> Vector:
        return tail.from_areas(partial(_scipy, "cdf"), partial(_scipy, "sf"), self, x)

    def quantile(self, p: Vector, tail: Tail) -> Vector:
        p, *_ = np.broadcast_arrays(p, *vars(self).values())
        return from_nearer_end(partial(_scipy, "ppf"), partial(_scipy, "isf"), p, tail, self)


def _scipy(function: str, law: Noncentral, x: Vector) -> Vector:
    *freedoms, ncp = vars(law).values()
    method = getattr(getattr(stats, law.name_in_scipy), function)
    capped = [np.minimum(df, _MOST_DF) for df in freedoms]
    try:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            return np.asarray(method(x, *capped, np.where(law.is_valid(), ncp, np.nan)))
    except OverflowError:
        raise RStyleError("With ncp, a value this far into the tail cannot be computed.") from None


@dataclass
class NoncentralChiSquared(Noncentral):
    df: Vector
    ncp: Vector
    name_in_scipy = "ncx2"


@dataclass
class NoncentralFisher(Noncentral):
    df1: Vector
    df2: Vector
    ncp: Vector
    name_in_scipy = "ncf"


@dataclass
class NoncentralStudent(Noncentral):
    df: Vector
    ncp: Vector
    name_in_scipy = "nct"
    rule = f"df must be at least {_LEAST_DF}, and ncp no larger than {_MOST_NCP:g}"

    def support(self) -> tuple[float, float]:
        return -math.inf, math.inf

    def log_density(self, x: Vector) -> Vector:
        """From two areas, since scipy's own density overflows."""
        df = np.minimum(self.df, _MOST_DF_TO_DIFFERENCE)
        side = np.where(x < self.ncp, 1, -1)  # Mirror the right side, to keep the areas small.
        narrow, wide = (NoncentralStudent(own, side * self.ncp) for own in (df, df + 2))
        gap = _scipy("cdf", wide, side * x * np.sqrt(1 + 2 / df)) - _scipy("cdf", narrow, side * x)
        at_zero = Student(df).log_density(x) - self.ncp**2 / 2
        is_near_zero = np.square(x) < df * EPSILON
        return amended(np.log(np.abs(df * gap / x)), is_near_zero, at_zero)
