"""R's generators. Each gives R's draws, and leaves the stream where R leaves it.

`n` is the number of draws, or a vector of that length. Parameters are recycled to it.
"""

from functools import partial
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from rstyle.arrays import Mask, Vector
from rstyle.errors import quiet_arithmetic
from rstyle.random.binomial import binomials
from rstyle.random.drawing import Request, as_counts
from rstyle.random.elementary import exponential, finer_uniform
from rstyle.random.gamma import gamma, noncentral_chi_squared, student, variance_ratio
from rstyle.random.loops import draw_each
from rstyle.random.poisson import poisson, poisson_setup
from rstyle.random.recycling import flattened, gamma_scale, recycled
from rstyle.random.stream import STREAM


@quiet_arithmetic
def runif(n: ArrayLike, min: ArrayLike = 0, max: ArrayLike = 1) -> Vector:
    """Uniform draws between `min` and `max`, as R's `runif` gives.

    Examples
    --------
    >>> set_seed(1)
    >>> runif(3, 0, 10).round(3)
    array([2.655, 3.721, 5.729])
    """
    request = Request(n, min=min, max=max)
    low, high = request.parameters
    return request.answer(
        lambda count, low, high: _stretched(STREAM.draw(count), low, high - low),
        valid=(low > -inf) & (low <= high) & (high < inf),
        rule="min and max must be finite, and in that order",
        certain=low == high,
        outcome=low,
    )


@quiet_arithmetic
def rnorm(n: ArrayLike, mean: ArrayLike = 0, sd: ArrayLike = 1) -> Vector:
    """Normal draws, as R's `rnorm` gives.

    Examples
    --------
    >>> set_seed(1)
    >>> rnorm(3, mean=[0, 10, 20]).round(3)
    array([-0.626, 10.184, 19.164])
    """
    request = Request(n, mean=mean, sd=sd)
    centre, spread = request.parameters
    return request.answer(
        lambda count, mean, sd: _stretched(STREAM.draw(count, _normal_quantile, 2), mean, sd),
        valid=_is_number(centre) & _is_size(spread),
        rule="the mean must be a number, and the standard deviation finite and not negative",
        certain=(spread == 0) | (abs(centre) == inf),
        outcome=centre,
    )


def _normal_quantile(pairs: Vector) -> Vector:
    return special.ndtri(finer_uniform(pairs[::2], pairs[1::2]))


@quiet_arithmetic
def rlnorm(n: ArrayLike, meanlog: ArrayLike = 0, sdlog: ArrayLike = 1) -> Vector:
    """Draws whose logarithm is normal, as R's `rlnorm` gives.

    Examples
    --------
    >>> set_seed(1)
    >>> rlnorm(3).round(3)
    array([0.534, 1.202, 0.434])
    """
    return np.exp(rnorm(n, flattened(meanlog, "meanlog"), flattened(sdlog, "sdlog")))


@quiet_arithmetic
def rlogis(n: ArrayLike, location: ArrayLike = 0, scale: ArrayLike = 1) -> Vector:
    """Logistic draws, as R's `rlogis` gives.

    Examples
    --------
    >>> set_seed(1)
    >>> rlogis(3).round(3)
    array([-1.018, -0.523,  0.294])
    """
    request = Request(n, location=location, scale=scale)
    centre, spread = request.parameters
    return request.answer(
        lambda count, location, scale: _stretched(STREAM.draw(count, _log_odds), location, scale),
        valid=_is_number(centre) & _is_size(abs(spread)),
        rule="location must be a number, and scale finite",
        certain=(spread == 0) | (abs(centre) == inf),
        outcome=centre,
    )


def _log_odds(uniforms: Vector) -> Vector:
    return np.log(uniforms / (1 - uniforms))


@quiet_arithmetic
def rexp(n: ArrayLike, rate: ArrayLike = 1) -> Vector:
    """Exponential draws with mean 1 / `rate`, as R's `rexp` gives.

    Examples
    --------
    >>> set_seed(1)
    >>> rexp(3).round(3)
    array([0.755, 1.182, 0.146])
    """
    request = Request(n, scale=gamma_scale(rate, None))
    (scale,) = request.parameters
    return request.answer(
        lambda count, scale: _stretched(draw_each(exponential, count), 0.0, scale),
        valid=_is_size(scale),
        rule="rate must be positive",
        certain=scale == 0,
    )


@quiet_arithmetic
def rgamma(
    n: ArrayLike, shape: ArrayLike, rate: ArrayLike | None = None, scale: ArrayLike | None = None
) -> Vector:
    """Gamma draws, as R's `rgamma` gives. Give `rate`, which is 1 by default, or its inverse.

    Examples
    --------
    >>> set_seed(1)
    >>> rgamma(3, shape=2, rate=4).round(3)
    array([0.208, 0.893, 0.866])
    """
    request = Request(n, shape=shape, scale=gamma_scale(rate, scale))
    shapes, scales = request.parameters
    is_zero = (shapes == 0) | (scales == 0)
    return request.answer(
        partial(draw_each, gamma),
        valid=(shapes > 0) & (scales > 0) | is_zero & _is_number(shapes) & _is_number(scales),
        rule="shape, rate and scale must not be negative or missing",
        certain=is_zero | (shapes == inf) | (scales == inf),
        outcome=np.where(is_zero, 0, inf),
    )


@quiet_arithmetic
def rchisq(n: ArrayLike, df: ArrayLike, ncp: ArrayLike = 0) -> Vector:
    """Chi-squared draws, as R's `rchisq` gives. `ncp` is the non-centrality.

    Examples
    --------
    >>> set_seed(1)
    >>> rchisq(3, df=4).round(3)
    array([1.662, 7.142, 6.926])
    """
    request = Request(n, df=df, ncp=ncp)
    freedom, shift = request.parameters
    return request.answer(
        partial(draw_each, noncentral_chi_squared),
        valid=_is_size(freedom) & _is_size(shift),
        rule="the degrees of freedom and ncp must be finite and not negative",
    )


@quiet_arithmetic
def rt(n: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None) -> Vector:
    """Draws of Student's t, as R's `rt` gives. `ncp` is the non-centrality.

    Examples
    --------
    >>> set_seed(1)
    >>> rt(3, df=5).round(3)
    array([-0.658, -0.597,  0.519])
    """
    if ncp is not None:
        with STREAM.lock:
            return rnorm(n, flattened(ncp, "ncp")) / np.sqrt(_mean_squares(n, df))
    request = Request(n, df=df)
    (freedom,) = request.parameters
    return request.answer(
        partial(draw_each, student), valid=freedom > 0, rule="df must be positive"
    )


@quiet_arithmetic
def rf(n: ArrayLike, df1: ArrayLike, df2: ArrayLike, ncp: ArrayLike | None = None) -> Vector:
    """Draws of the F ratio, as R's `rf` gives. `ncp` is the non-centrality.

    Examples
    --------
    >>> set_seed(1)
    >>> rf(3, 4, 20).round(3)
    array([0.296, 1.6  , 1.631])
    """
    if ncp is not None:
        with STREAM.lock:
            return _mean_squares(n, df1, ncp) / _mean_squares(n, df2)
    request = Request(n, df1=df1, df2=df2)
    above, below = request.parameters
    return request.answer(
        partial(draw_each, variance_ratio),
        valid=(above > 0) & (below > 0),
        rule="df1 and df2 must be positive",
    )


def _mean_squares(n: ArrayLike, df: ArrayLike, ncp: ArrayLike = 0) -> Vector:
    squares = rchisq(n, df, ncp)
    return squares / recycled(flattened(df, "df"), len(squares))


@quiet_arithmetic
def rbinom(n: ArrayLike, size: ArrayLike, prob: ArrayLike) -> NDArray[Any]:
    """Numbers of successes in `size` trials, as R's `rbinom` gives.

    Examples
    --------
    >>> set_seed(1)
    >>> rbinom(4, 1, [0.1, 0.4, 0.6, 0.9])
    array([0, 0, 1, 0])
    """
    request = Request(n, size=size, prob=prob)
    trials, chance = request.parameters
    draws = request.answer(
        binomials,
        valid=_is_size(trials) & (trials % 1 == 0) & (chance >= 0) & (chance <= 1),
        rule="size must be a count, and prob lie between 0 and 1",
        certain=(trials == 0) | (chance == 0) | (chance == 1),
        outcome=trials * chance,
    )
    return as_counts(draws)


@quiet_arithmetic
def rpois(n: ArrayLike, lambda_: ArrayLike) -> NDArray[Any]:
    """Poisson counts with mean `lambda_`, as R's `rpois` gives.

    Examples
    --------
    >>> set_seed(1)
    >>> rpois(4, 3)
    array([2, 2, 3, 5])
    """
    request = Request(n, lambda_=lambda_)
    (mean,) = request.parameters
    draws = request.answer(
        partial(draw_each, poisson, prepare=poisson_setup),
        valid=_is_size(mean),
        rule="lambda_ must be finite and not negative",
        certain=mean == 0,
    )
    return as_counts(draws)


def _is_size(parameter: Vector) -> Mask:
    return (parameter >= 0) & (parameter < inf)


def _is_number(parameter: Vector) -> Mask:
    return parameter <= inf


def _stretched(draws: Vector, location: Vector | float, scale: Vector | float) -> Vector:
    """`location + scale * draws`, in place."""
    if not isinstance(scale, float) or scale != 1:
        draws *= scale
    if not isinstance(location, float) or location:
        draws += location
    return draws
