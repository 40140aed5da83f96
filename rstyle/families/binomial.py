"""The binomial distribution, and the many ways of writing its response."""

import numpy as np
from scipy import special

from rstyle.arrays import EPSILON, Matrix, Vector, extremes
from rstyle.base.conversion import to_numbers
from rstyle.base.levels import as_factor
from rstyle.base.values import Factor, NumberMatrix, Text, Value
from rstyle.errors import RStyleError, listing, warn
from rstyle.families.distributions import Distribution, Response, y_log_ratio


class Binomial(Distribution):
    has_dispersion = False
    can_separate = True
    extreme_means = "Some fitted probabilities are numerically 0 or 1."

    def prepare(self, value: Value, weights: Vector | None, name: str) -> Response:
        if isinstance(value, Text | Factor):
            return Response(_is_success(value, name), weights)
        if isinstance(value, NumberMatrix) and value.values.shape[1] > 1:
            return _from_counts(value.values, weights, name)
        y = to_numbers(value, name)
        y = y if weights is None else np.where(weights > 0, y, 0)
        least, greatest = extremes(y)
        if not (least >= 0 and greatest <= 1):
            raise RStyleError(
                f"{name} has the value {y[(y < 0) | (y > 1)][0]:g}, but a binomial response lies "
                "between 0 and 1. Give a factor, or counts as cbind(successes, failures)."
            )
        return Response(y, weights)

    def check_likelihood(self, response: Response, name: str) -> None:
        sizes = response.weights if response.trials is None else response.trials
        counts = response.y if sizes is None else response.y * sizes
        if response.trials is not None:
            counts = np.append(counts, response.trials)
        if extremes(np.abs(counts - np.rint(counts)))[1] > 1e-3:
            warn(
                f"The numbers of successes in {name} are not all whole. "
                "For proportions, give the numbers of trials as weights, or use quasibinomial."
            )

    def start(self, y: Vector, weights: Vector | None, trials: Vector | None) -> Vector:
        sizes = weights if trials is None else trials
        return (y + 0.5) / 2 if sizes is None else (sizes * y + 0.5) / (sizes + 1)

    def allows(self, lowest_mean: float, highest_mean: float) -> bool:
        return lowest_mean > 0 and highest_mean < 1

    def is_extreme(self, lowest_mean: float, highest_mean: float) -> bool:
        return lowest_mean < 10 * EPSILON or highest_mean > 1 - 10 * EPSILON

    def variance(self, mu: Vector) -> Vector:
        return mu * (1.0 - mu)

    def unit_deviance(self, y: Vector, mu: Vector) -> Vector:
        failures = 1.0 - y
        if y.dot(failures) == 0:
            # With 0 and 1 alone, one logarithm does.
            return -2.0 * np.log(np.abs(failures - mu))
        return 2 * (y_log_ratio(y, mu) + y_log_ratio(failures, 1 - mu))

    def log_density(self, response: Response, mu: Vector, dispersion: float) -> Vector:
        if response.weights is None:
            return self.unit_deviance(np.rint(response.y), mu) / -2
        sizes = response.weights if response.trials is None else response.trials
        trials, successes = np.rint(sizes), np.rint(sizes * response.y)
        failures = trials - successes
        ways = -np.log1p(trials) - special.betaln(successes + 1, failures + 1)
        density = ways + successes * np.log(mu) + failures * np.log1p(-mu)
        return np.where(sizes > 0, response.weights / sizes * density, 0)


def _is_success(labels: Text | Factor, name: str) -> Vector:
    factor = as_factor(labels)
    if len(factor.levels) > 2:
        warn(
            f"{name} has {len(factor.levels)} levels, so {factor.levels[0]!r} counts as failure, "
            f"and {listing(factor.levels[1:])} all as success. See multinom and polr."
        )
    return (factor.codes > 0).astype(float)


def _from_counts(counts: Matrix, weights: Vector | None, name: str) -> Response:
    if counts.shape[1] != 2:
        raise RStyleError(f"{name} must have two columns: the successes and the failures.")
    if (counts < 0).any():
        raise RStyleError(f"{name} has a negative count. It must be cbind(successes, failures).")
    trials = counts.sum(axis=1)
    share = np.where(trials > 0, counts[:, 0] / trials, 0)
    return Response(share, trials if weights is None else trials * weights, trials)
