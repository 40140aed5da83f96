"""The compiled steps of the multinomial likelihood. Arrays have a row for each class."""

import math

import numpy as np

from rstyle.arrays import Indices, Matrix, Vector
from rstyle.compiled import allocating, compiled
from rstyle.solvers.coordinate.logits import LEAST_PROBABILITY

LARGEST_EXPONENT = 250.0


@compiled
def advance_class(eta: Matrix, odds: Matrix, k: int, change: Vector) -> None:
    for i in range(len(change)):
        eta[k, i] += change[i]
        odds[k, i] = math.exp(min(max(eta[k, i], -LARGEST_EXPONENT), LARGEST_EXPONENT))


@compiled
def class_terms(
    odds: Matrix, k: int, y: Matrix, shares: Vector, scores: Vector, weights: Vector
) -> None:
    for i in range(len(shares)):
        total = 0.0
        for other in range(len(odds)):
            total += odds[other, i]
        p = odds[k, i] / total
        p = 0.0 if p < LEAST_PROBABILITY else 1.0 if p > 1 - LEAST_PROBABILITY else p
        scores[i], weights[i] = shares[i] * (y[k, i] - p), shares[i] * p * (1 - p)


@allocating
def shift_classes(
    beta: Matrix, columns: Indices, l1: Vector, l2: Vector, lower: Vector, upper: Vector
) -> None:
    """A shift that all classes share leaves the probabilities. Take the one of least penalty."""
    n_classes = len(beta)
    ordered = np.empty(n_classes)
    for j in columns:
        mean = 0.0
        for k in range(n_classes):
            mean += beta[k, j] / n_classes
            place = k
            while place and ordered[place - 1] > beta[k, j]:
                ordered[place] = ordered[place - 1]
                place -= 1
            ordered[place] = beta[k, j]
        if l1[j] == 0 or n_classes == 2:
            shift = mean
        elif l2[j] == 0:
            shift = (ordered[(n_classes - 1) // 2] + ordered[n_classes // 2]) / 2
        else:
            # The penalty is convex, so this ends at its minimum: a slope, or a stationary point.
            shift = -math.inf
            for k in range(n_classes):
                stationary = mean + (1 - 2 * k / n_classes) * l1[j] / l2[j]
                shift = max(shift, min(stationary, ordered[k]))
        shift = max(min(shift, ordered[0] - lower[j]), ordered[-1] - upper[j])
        for k in range(n_classes):
            beta[k, j] -= shift
