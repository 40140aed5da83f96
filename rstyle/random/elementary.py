"""Single normal and exponential draws, on which the rejection methods build."""

import itertools
import math

import numpy as np

from rstyle.arrays import Vector
from rstyle.random.loops import Source, compilable, uniform

_LEADING_BITS = 2.0**27
_LOG_2 = math.log(2)
_POWER_SUMS = tuple(itertools.accumulate(_LOG_2**k / math.factorial(k) for k in range(1, 17)))

# Numerators and denominators of Wichura's (1988) algorithm AS 241, highest power first.
# fmt: off
_CENTRE = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608),
    (5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0),
)
_NEAR_TAIL = (
    (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177,
     1.27045825245236838258, 3.64784832476320460504, 5.7694972214606914055, 4.6303378461565452959,
     1.42343711074968357734),
    (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966,
     0.14810397642748007459, 0.68976733498510000455, 1.6763848301838038494, 2.05319162663775882187,
     1.0),
)
_FAR_TAIL = (
    (2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386,
     0.026532189526576123093, 0.29656057182850489123, 1.7848265399172913358, 5.4637849111641143699,
     6.6579046435011037772),
    (2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5,
     7.868691311456132591e-4, 0.0148753612908506148525, 0.13692988092273580531,
     0.59983220655588793769, 1.0),
)
# fmt: on


@compilable
def polynomial[Numbers: (float, Vector)](coefficients: tuple[float, ...], x: Numbers) -> Numbers:
    """Horner's rule. The highest power comes first."""
    total = coefficients[0] * x + coefficients[1]
    for coefficient in coefficients[2:]:
        total = total * x + coefficient
    return total


@compilable
def finer_uniform[Numbers: (float, Vector)](leading: Numbers, trailing: Numbers) -> Numbers:
    """One uniform from two, since 32 bits would not reach far into the normal's tails."""
    joined: Numbers = (np.floor(leading * _LEADING_BITS) + trailing) / _LEADING_BITS
    return joined


@compilable
def normal(source: Source) -> float:
    """By inversion. Compiled code cannot call scipy's quantile function."""
    p = finer_uniform(uniform(source), uniform(source))
    centred = p - 0.5
    if abs(centred) <= 0.425:
        x = 0.180625 - centred * centred
        return centred * polynomial(_CENTRE[0], x) / polynomial(_CENTRE[1], x)
    depth = math.sqrt(-math.log(min(p, 1 - p)))
    (above, below), x = (_NEAR_TAIL, depth - 1.6) if depth <= 5 else (_FAR_TAIL, depth - 5)
    return math.copysign(polynomial(above, x) / polynomial(below, x), centred)


@compilable
def exponential(source: Source, _: object = None) -> float:
    """Algorithm SA of Ahrens and Dieter (1972)."""
    whole, rest = 0.0, 2 * uniform(source)
    while rest <= 1:
        whole, rest = whole + _LOG_2, 2 * rest
    rest -= 1
    if rest <= _LOG_2:
        return whole + rest
    least = uniform(source)
    for power_sum in _POWER_SUMS[1:]:
        least = min(least, uniform(source))
        if rest <= power_sum:
            break
    return whole + least * _LOG_2
