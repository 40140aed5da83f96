"""Quantiles by search, for counts and for tails too far out for scipy's inverses."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rstyle.arrays import EPSILON, Mask, Vector
from rstyle.random.laws.law import Law
from rstyle.random.laws.tail import Tail
from rstyle.random.recycling import amended, anywhere, part

_FAR_OUT = 1e-50
_LARGEST = np.finfo(float).max


def from_nearer_end(
    lower: Callable[..., Vector],
    upper: Callable[..., Vector],
    p: Vector,
    tail: Tail,
    *given: Any,
) -> Vector:
    """`lower(*given, area below)` or `upper(*given, area above)`, whichever area is smaller."""
    below, above, *_ = np.broadcast_arrays(tail.lower(p), tail.upper(p), *given)
    values = amended(np.full(below.shape, np.nan), below <= above, lower, *given, below)
    return amended(values, below > above, upper, *given, above)


def searched_far_out(
    values: Vector, law: Law, p: Vector, tail: Tail, also: Mask | bool = False
) -> Vector:
    """A continuous law's quantiles, with those that cannot be trusted found again."""
    is_doubtful = (np.minimum(tail.lower(p), tail.upper(p)) < _FAR_OUT) | np.isnan(values) | also
    if not anywhere(is_doubtful):
        return values
    return amended(values, is_doubtful & _has_answer(law, p, tail), partial(_bisect, tail), law, p)


def _has_answer(law: Law, p: Vector, tail: Tail) -> Mask:
    is_inside = tail.admits(p) & (p != tail.at_start) & (p != tail.at_end)
    is_point, _ = law.point_mass()
    has_answer: Mask = is_inside & law.is_valid() & ~is_point
    return has_answer


def _bisect(tail: Tail, law: Law, p: Vector) -> Vector:
    """A positive quantile. Positive doubles are ordered as their bits are, so try each bit."""
    bits = np.array(0, dtype=np.int64)
    for bit in reversed(range(63)):
        trial = bits | 1 << bit
        bits = np.where(_falls_short(law, trial.view(float), p, tail), trial, bits)
    short = bits.view(float)
    return np.where(short > 0, np.nextafter(short, np.inf), 0)


def _falls_short(law: Law, x: Vector, p: Vector, tail: Tail) -> Mask:
    reached = law.probability(x, tail)
    return reached < p if tail.is_lower else reached > p


def least_count_reaching(law: Law, p: Vector, tail: Tail, guess: Vector) -> Vector:
    # A probability that a count reaches exactly must not be missed through round-off.
    eased = p - tail.sign * 8 * EPSILON * np.abs(p)
    eased = np.where(eased < tail.everything, eased, p)
    start = np.clip(np.round(np.nan_to_num(guess)), 0, law.support()[1] - 1)
    return amended(start, _has_answer(law, p, tail), partial(_gallop, tail), law, eased, start)


def _gallop(tail: Tail, law: Law, p: Vector, start: Vector) -> Vector:
    """Take doubling strides from the start until the answer is bracketed, then halve."""
    greatest = np.minimum(law.support()[1], _LARGEST)
    short, enough = np.full(start.shape, -1.0), np.full(start.shape, greatest)
    trial, stride = start, 1.0
    while (is_open := (short < trial) & (trial < enough)).any():
        falls_short = np.zeros_like(is_open)
        falls_short[is_open] = _falls_short(law[is_open], trial[is_open], part(p, is_open), tail)
        short = np.where(falls_short, trial, short)
        enough = np.where(is_open & ~falls_short, trial, enough)
        middle = np.floor(short / 2 + enough / 2)
        step = stride * np.maximum(np.spacing(trial), 1)
        trial = np.clip(middle, trial - step, trial + step)
        stride *= 2
    return enough
