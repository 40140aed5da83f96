"""A network's fitting criterion, its training and its outputs."""

from functools import partial
from typing import NamedTuple

import numpy as np

from rstyle.arrays import Mask, Matrix, Vector
from rstyle.solvers.likelihood.variable_metric import Minimum, Stopping, minimize
from rstyle.solvers.networks.wiring import Wiring
lazy from rstyle.solvers.networks import network_loops


class Examples(NamedTuple):
    inputs: Matrix
    targets: Matrix
    case_weights: Vector


class Criterion:
    """The error plus the weight decay, as a function of the weights that are `free`."""

    def __init__(
        self,
        wiring: Wiring,
        examples: Examples,
        weights: Vector,
        decay: Vector | float = 0,
        free: Mask | None = None,
    ) -> None:
        self.weights = np.array(weights, dtype=float)
        self.free = slice(None) if free is None else np.flatnonzero(free)
        n_cases, n_inputs = examples.inputs.shape
        n_hidden, n_outputs = sum(wiring.sizes[1:-1]), wiring.sizes[-1]
        values = np.empty((1 + sum(wiring.sizes), n_cases))
        values[0], values[1 : 1 + n_inputs] = 1, examples.inputs.T
        self.outputs = values[-n_outputs:]
        slopes = np.empty((n_hidden + n_outputs, n_cases))
        state = (values, slopes, self.weights, wiring.sources, wiring.bounds, n_hidden)
        costs = (np.array(examples.case_weights, float), np.full(len(weights), decay, float))
        targets = np.array(examples.targets.T, dtype=float, order="C")
        kinds = (int(wiring.hidden_activation), int(wiring.output), int(wiring.output_activation))
        self._evaluate = partial(network_loops.evaluate, *state, *costs, targets, kinds)
        self._back_propagate = partial(network_loops.back_propagate, *state, *costs)

    def value_at(self, point: Vector) -> float:
        self.weights[self.free] = point
        return self._evaluate()

    def gradient(self) -> Vector:
        gradient = np.empty(len(self.weights))
        self._back_propagate(gradient)
        return gradient[self.free]

    def minimum(self, stopping: Stopping) -> Minimum:
        """From the present weights. Its point has them all, and not only the free ones."""
        minimum = minimize(self, self.weights[self.free], stopping)
        self.weights[self.free] = minimum.point
        return minimum._replace(point=self.weights.copy())

    def heading(self) -> str:
        """The line that opens R's trace."""
        n_weights, n_free = len(self.weights), len(self.weights[self.free])
        return f"# weights:  {n_weights}" + f" ({n_free} variable)" * (n_free < n_weights)


def network_outputs(wiring: Wiring, weights: Vector, inputs: Matrix) -> Matrix:
    """A row for each row of the inputs, and a column for each output unit."""
    no_targets = np.broadcast_to(0.0, (len(inputs), wiring.sizes[-1]))
    criterion = Criterion(wiring, Examples(inputs, no_targets, np.zeros(len(inputs))), weights)
    criterion.value_at(weights)
    return criterion.outputs.T.copy()
