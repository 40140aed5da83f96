"""Propagation through a network, forwards and back. Sums run in order, so round-off is R's.

`values` has a row for each unit and a column for each case. `slopes` has a row for each hidden
unit, holding its S-curve's slope, and for each output, holding the error's slope by its input.
"""

import math

import numpy as np

from rstyle.arrays import Indices, Matrix, Vector
from rstyle.compiled import allocating, compiled
from rstyle.solvers.networks.wiring import CLIP, Activation, Output

_CASES_IN_CACHE = 256
# What R takes for a probability of zero: in a logarithm, and as minus the logarithm of a softmax.
_LEAST_PROBABILITY, _IMPOSSIBLE = 1e-80, 1000.0


@compiled
def _clipped_odds_against(z: float) -> float:
    return math.inf if z < -CLIP else 0.0 if z > CLIP else math.exp(-z)


@compiled
def _from_odds_against(odds: float) -> tuple[float, float, float]:
    value = 1 / (1 + odds)
    return value, 1 - value, value * (1 - value)


@compiled
def _s_curve(activation: int, z: float) -> tuple[float, float, float]:
    """The value, one less the value, and the slope."""
    if activation == Activation.CLIPPED_LOGIT:
        return _from_odds_against(_clipped_odds_against(z))
    if activation == Activation.LOGIT:
        odds = math.exp(min(z, 700.0))
        rest = 1 / (1 + odds)
        return odds * rest, rest, odds * rest * rest
    if activation == Activation.PROBIT:
        density = math.exp(-z * z / 2) / math.sqrt(2 * math.pi)
        return math.erfc(-z / math.sqrt(2)) / 2, math.erfc(z / math.sqrt(2)) / 2, density
    hazard = math.exp(min(z, 700.0))
    return -math.expm1(-hazard), math.exp(-hazard), hazard * math.exp(-hazard)


@compiled
def _activate(sums: Vector, slopes: Vector, activation: int) -> None:
    if activation != Activation.CLIPPED_LOGIT:
        for case in range(len(sums)):
            sums[case], _, slopes[case] = _s_curve(activation, sums[case])
        return
    # Apart from the exponentials, the divisions go several at a time.
    for case in range(len(sums)):
        sums[case] = _clipped_odds_against(sums[case])
    for case in range(len(sums)):
        sums[case], _, slopes[case] = _from_odds_against(sums[case])


@compiled
def _feed_forward(
    values: Matrix,
    slopes: Matrix,
    weights: Vector,
    sources: Indices,
    bounds: Indices,
    n_hidden: int,
    activation: int,
) -> None:
    """Give the hidden units their values, and the outputs their weighted sums."""
    first = len(values) - len(slopes)
    for begin in range(0, values.shape[1], _CASES_IN_CACHE):
        end = begin + _CASES_IN_CACHE
        for unit in range(len(slopes)):
            sums, own_slopes = values[first + unit, begin:end], slopes[unit, begin:end]
            for case in range(len(sums)):
                sums[case] = weights[bounds[unit]]
            for link in range(bounds[unit] + 1, bounds[unit + 1]):
                feeder, weight = values[sources[link], begin:end], weights[link]
                for case in range(len(sums)):
                    sums[case] += weight * feeder[case]
            if unit < n_hidden:
                _activate(sums, own_slopes, activation)


@compiled
def _surprise(share: float, probability: float) -> float:
    if share <= 0:
        return 0.0
    is_possible = probability > _LEAST_PROBABILITY
    return -share * math.log(probability / share if is_possible else _LEAST_PROBABILITY)


@compiled
def _unit_error(
    output: int, activation: int, z: float, target: float
) -> tuple[float, float, float]:
    """An output's value, its error, and the error's slope by the weighted sum."""
    if output == Output.LINEAR:
        return z, (z - target) * (z - target), 2 * (z - target)
    value, rest, slope = _s_curve(activation, z)
    miss = value - target
    if output == Output.SQUARED_ERROR:
        return value, miss * miss, 2 * miss * slope
    if activation in (Activation.PROBIT.value, Activation.CLOGLOG.value) and value * rest > 0:
        miss = slope * ((1 - target) / rest - target / value)
    return value, _surprise(target, value) + _surprise(1 - target, rest), miss


@compiled
def _score_units(
    outputs: Matrix,
    slopes: Matrix,
    targets: Matrix,
    case_weights: Vector,
    output: int,
    activation: int,
) -> float:
    """Turn the outputs' sums into their values, each by itself, and give the total error."""
    total = 0.0
    for case in range(len(case_weights)):
        for unit in range(len(outputs)):
            outputs[unit, case], error, slopes[unit, case] = _unit_error(
                output, activation, outputs[unit, case], targets[unit, case]
            )
            total += case_weights[case] * error
    return total


@compiled
def _score_softmax(
    outputs: Matrix, slopes: Matrix, targets: Matrix, case_weights: Vector, is_censored: bool
) -> float:
    """Turn the outputs' sums into probabilities, and give minus the log-likelihood."""
    total, units = 0.0, range(len(outputs))
    for case, weight in enumerate(case_weights):
        largest, norm, count, possible = -math.inf, 0.0, 0.0, 0.0
        for unit in units:
            largest = max(largest, outputs[unit, case])
        for unit in units:
            outputs[unit, case] = math.exp(outputs[unit, case] - largest)
            norm += outputs[unit, case]
        for unit in units:
            outputs[unit, case] /= norm
            count += targets[unit, case]
            possible += targets[unit, case] * outputs[unit, case]
        if is_censored:
            total -= weight * math.log(possible)
        for unit in units:
            share, target = outputs[unit, case], targets[unit, case]
            if is_censored:
                slopes[unit, case] = share - target * share / possible
                continue
            slopes[unit, case] = count * share - target
            if target > 0:
                total += weight * _IMPOSSIBLE if share == 0 else -weight * target * math.log(share)
    return total


@compiled
def evaluate(
    values: Matrix,
    slopes: Matrix,
    weights: Vector,
    sources: Indices,
    bounds: Indices,
    n_hidden: int,
    case_weights: Vector,
    decay: Vector,
    targets: Matrix,
    kinds: tuple[int, int, int],
) -> float:
    """Set every unit's value and slope, and give the error plus the penalty."""
    hidden_activation, output, output_activation = kinds
    _feed_forward(values, slopes, weights, sources, bounds, n_hidden, hidden_activation)
    last = (values[-len(targets) :], slopes[n_hidden:], targets, case_weights)
    if output in (Output.SOFTMAX.value, Output.CENSORED.value):
        error = _score_softmax(*last, output == Output.CENSORED)
    else:
        error = _score_units(*last, output, output_activation)
    penalty = 0.0
    for link in range(len(weights)):
        penalty += decay[link] * weights[link] * weights[link]
    return error + penalty


@allocating
def back_propagate(
    values: Matrix,
    slopes: Matrix,
    weights: Vector,
    sources: Indices,
    bounds: Indices,
    n_hidden: int,
    case_weights: Vector,
    decay: Vector,
    gradient: Vector,
) -> None:
    """Set the gradient by the weights, of the error and the penalty together."""
    first = len(values) - len(slopes)
    for link in range(len(weights)):
        gradient[link] = 2 * decay[link] * weights[link]
    # The error's slope by each unit's value, and then by its weighted sum.
    blame = np.empty((len(slopes), min(_CASES_IN_CACHE, len(case_weights))))
    for begin in range(0, len(case_weights), _CASES_IN_CACHE):
        end = min(begin + _CASES_IN_CACHE, len(case_weights))
        blame[:n_hidden], blame[n_hidden:] = 0.0, 1.0
        for unit in range(len(slopes) - 1, -1, -1):
            own, own_slopes = blame[unit, : end - begin], slopes[unit, begin:end]
            for case in range(len(own)):
                own[case] *= own_slopes[case]
            for link in range(bounds[unit], bounds[unit + 1]):
                if sources[link] >= first:
                    theirs, weight = blame[sources[link] - first], weights[link]
                    for case in range(len(own)):
                        theirs[case] += own[case] * weight
            links = slice(bounds[unit], bounds[unit + 1])
            _add_products(
                gradient[links], own, case_weights[begin:end], values, sources[links], begin
            )


@compiled
def _add_products(
    totals: Vector,
    blame: Vector,
    case_weights: Vector,
    values: Matrix,
    feeders: Indices,
    begin: int,
) -> None:
    """Each sum must wait for its last term, so four run side by side. The last may run twice."""
    last = len(totals) - 1
    for a in range(0, len(totals), 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        of_a, of_b = values[feeders[a], begin:], values[feeders[b], begin:]
        of_c, of_d = values[feeders[c], begin:], values[feeders[d], begin:]
        sum_a, sum_b, sum_c, sum_d = totals[a], totals[b], totals[c], totals[d]
        for case in range(len(blame)):
            weighted = case_weights[case] * blame[case]
            sum_a += weighted * of_a[case]
            sum_b += weighted * of_b[case]
            sum_c += weighted * of_c[case]
            sum_d += weighted * of_d[case]
        totals[a], totals[b], totals[c], totals[d] = sum_a, sum_b, sum_c, sum_d
