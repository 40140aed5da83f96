"""Binomial draws, by the methods of Kachitvichyanukul and Schmeiser (1988)."""

import math
from typing import NamedTuple

import numpy as np

from rstyle.arrays import Vector
from rstyle.random.elementary import polynomial
from rstyle.random.laws.counts import Binomial
from rstyle.random.laws.tail import Tail
from rstyle.random.loops import Source, compilable, draw_each, uniform
from rstyle.random.recycling import amended
from rstyle.random.stream import LARGEST_INTEGER

_LEAST_MEAN_FOR_REJECTION = 30
_LONGEST_SEARCH = 111
_STIRLING_SERIES = (140.0, -99.0, 132.0, -462.0, 13860.0)


class _Trials(NamedTuple):
    """Trials in which the rarer outcome is counted."""

    size: int
    chance: float
    odds: float
    chance_of_none: float
    counts_failures: bool


class _Hat(NamedTuple):
    """A triangle over the mode, parallelograms above it, and an exponential tail on each side."""

    middle: float
    half_width: float
    height: float
    left_rate: float
    right_rate: float
    area_of_body: float
    area_with_left: float
    area: float


def binomials(count: int, size: Vector, prob: Vector) -> Vector:
    """R draws by inversion where the size is beyond its integers."""
    draws = draw_each(_binomial, count, size, prob, prepare=_setup)
    return amended(draws, np.asarray(size >= LARGEST_INTEGER), _by_quantile, draws, size, prob)


def _by_quantile(uniforms: Vector, size: Vector, prob: Vector) -> Vector:
    return Binomial(size, np.asarray(prob)).quantile(uniforms, Tail(is_lower=False))


@compilable
def _setup(size: float, prob: float) -> tuple[_Trials, _Hat]:
    size, chance = min(size, LARGEST_INTEGER), min(prob, 1 - prob)
    trials = _Trials(
        int(size), chance, chance / (1 - chance), (1 - chance) ** int(size), prob > 0.5
    )
    if size * chance < _LEAST_MEAN_FOR_REJECTION:
        return trials, _Hat(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    return trials, _hat(size, chance)


@compilable
def _hat(size: float, chance: float) -> _Hat:
    peak = size * chance + chance
    middle = int(peak) + 0.5
    half_width = int(2.195 * math.sqrt(size * chance * (1 - chance)) - 4.6 * (1 - chance)) + 0.5
    left, right = middle - half_width, middle + half_width
    height = 0.134 + 20.5 / (15.3 + int(peak))
    left_slope = (peak - left) / (peak - left * chance)
    right_slope = (right - peak) / (right * (1 - chance))
    left_rate, right_rate = left_slope * (1 + left_slope / 2), right_slope * (1 + right_slope / 2)
    body = half_width * (1 + 2 * height)
    with_left = body + height / left_rate
    area = with_left + height / right_rate
    return _Hat(middle, half_width, height, left_rate, right_rate, body, with_left, area)


@compilable
def _binomial(source: Source, setup: tuple[_Trials, _Hat]) -> float:
    trials, hat = setup
    if trials.size == LARGEST_INTEGER:
        return uniform(source)  # To be inverted by the quantile function.
    count = _by_rejection(source, trials, hat) if hat.area else _by_inversion(source, trials)
    return float(trials.size - count if trials.counts_failures else count)


@compilable
def _by_inversion(source: Source, trials: _Trials) -> int:
    while True:
        rest, chance = uniform(source), trials.chance_of_none
        for count in range(_LONGEST_SEARCH + 1):
            if rest < chance:
                return count
            rest -= chance
            chance *= _step_up(count + 1, trials)


@compilable
def _step_up(count: int, trials: _Trials) -> float:
    """The chance of `count` over that of `count - 1`."""
    return trials.odds * (trials.size + 1) / count - trials.odds


@compilable
def _by_rejection(source: Source, trials: _Trials, hat: _Hat) -> int:
    """Algorithm BTPE."""
    left, right = hat.middle - hat.half_width, hat.middle + hat.half_width
    while True:
        spot, level = uniform(source) * hat.area, uniform(source)
        if spot <= hat.half_width:
            return int(hat.middle - hat.half_width * level + spot)
        if spot <= hat.area_of_body:
            x = left + (spot - hat.half_width) / hat.height
            level = level * hat.height + 1 - abs(hat.middle - x) / hat.half_width
        elif spot <= hat.area_with_left:
            x = left + math.log(level) / hat.left_rate
            level *= (spot - hat.area_of_body) * hat.left_rate
        else:
            x = right - math.log(level) / hat.right_rate
            level *= (spot - hat.area_with_left) * hat.right_rate
        is_possible = 0 < level <= 1 and 0 <= int(x) <= trials.size
        if is_possible and _is_under_density(level, int(x), int(hat.middle), trials):
            return int(x)


@compilable
def _is_under_density(level: float, count: int, mode: int, trials: _Trials) -> bool:
    """Whether `level` is at most the chance of `count` over that of the mode."""
    gap, variance = abs(count - mode), trials.size * trials.chance * (1 - trials.chance)
    if gap <= 20 or gap >= variance / 2 - 1:
        ratio = 1.0
        for between in range(min(count, mode), max(count, mode)):
            ratio *= _step_up(between + 1, trials)
        return level <= ratio if count > mode else level * ratio <= 1
    as_if_normal = -gap * gap / (2 * variance)
    error = gap / variance * ((gap * (gap / 3 + 0.625) + 1 / 6) / variance + 0.5)
    if abs(math.log(level) - as_if_normal) > error:
        return math.log(level) < as_if_normal
    return math.log(level) <= _log_ratio_by_stirling(count, mode, trials)


@compilable
def _log_ratio_by_stirling(count: int, mode: int, trials: _Trials) -> float:
    hits, misses = count + 1.0, trials.size - count + 1.0
    modal_hits, modal_misses = mode + 1.0, trials.size - mode + 1.0
    total = (
        (modal_hits - 0.5) * math.log(modal_hits / hits)
        + (modal_misses - 0.5) * math.log(modal_misses / misses)
        + (count - mode) * math.log(misses * trials.odds / hits)
    )
    # The published algorithm adds all four corrections, though two belong to the denominator.
    for own in (modal_hits, modal_misses, hits, misses):
        total += polynomial(_STIRLING_SERIES, 1 / (own * own)) / own / 166320
    return total
