"""A trained network, as `nnet` and `perceptron` return it."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstyle.arguments import one_of
from rstyle.arrays import AnySeries, Matrix, NamedVector, Vector
from rstyle.base.indexes import named_matrix, named_vector
from rstyle.base.values import Coded, Logical, NumberMatrix, Value
from rstyle.design.labels import RowLabels
from rstyle.display.blocks import Block, Code, NamedValues, Text
from rstyle.display.numbers import format_number, format_numbers, round_to
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.models.classes import as_classes, by_row, indicators, likeliest
from rstyle.plots.canvas import Axes
from rstyle.plots.network import draw_network
from rstyle.solvers.likelihood.variable_metric import Minimum, difference_hessian
from rstyle.solvers.networks.training import Criterion, Examples, network_outputs
from rstyle.solvers.networks.wiring import Activation, Output, Wiring

_OUTPUT_NOTES = {
    Output.LINEAR: "linear output units",
    Output.ENTROPY: "entropy fitting",
    Output.SOFTMAX: "softmax modelling",
    Output.CENSORED: "softmax modelling",
}


class Targets(NamedTuple):
    """What the output units aim at. Two classes have one unit, for the second."""

    values: Matrix
    names: tuple[str, ...]
    levels: tuple[str, ...] | None = None

    @classmethod
    def of(cls, response: Value, name: str) -> Targets:
        if isinstance(response, NumberMatrix):
            return cls(np.array(response.values), response.column_labels())
        if not isinstance(response, Coded):
            numbers = response.values if isinstance(response, Logical) else response
            return cls(np.array(numbers)[:, None], (name,))
        classes = as_classes(response, name)
        if len(classes.levels) == 2:
            return cls(indicators(classes)[:, 1:], (name,), classes.levels)
        return cls(indicators(classes), classes.levels, classes.levels)

    @property
    def are_probabilities(self) -> bool:
        return bool(self.values.min() >= 0 and self.values.max() <= 1)


class Training(NamedTuple):
    wiring: Wiring
    inputs: Matrix
    targets: Targets
    case_weights: Vector
    decay: Vector
    minimum: Minimum
    is_thresholded: bool = False


class Network(Printable):
    """What `nnet` and `perceptron` return.

    It has R's fields `wts`, `value`, `convergence`, `n`, `decay`, `lev`, `coefnames`,
    `fitted_values`, `residuals` and `Hessian`.
    """

    training: Training

    @property
    @abstractmethod
    def row_labels(self) -> RowLabels: ...

    @property
    @abstractmethod
    def coefnames(self) -> Sequence[str]:
        """The names of the inputs."""

    @abstractmethod
    def _new_inputs(self, newdata: Any) -> tuple[Matrix, RowLabels]: ...

    @property
    def n(self) -> np.ndarray:
        sizes = self.training.wiring.sizes
        return np.array([sizes[0], *(sizes[1:-1] or [0]), sizes[-1]])

    @property
    def wts(self) -> Vector:
        return self.training.minimum.point.copy()

    @property
    def value(self) -> float:
        return self.training.minimum.value

    @property
    def convergence(self) -> int:
        return int(not self.training.minimum.converged)

    @property
    def decay(self) -> float | Vector:
        decay = self.training.decay
        return float(decay[0]) if (decay == decay[0]).all() else decay.copy()

    @property
    def lev(self) -> list[str] | None:
        levels = self.training.targets.levels
        return None if levels is None else list(levels)

    @cached_property
    def _weight_names(self) -> list[str]:
        n_inputs, *hidden, n_outputs = self.training.wiring.sizes
        outputs = ["o"] if n_outputs == 1 else numbered("o", n_outputs)
        units = ["b", *numbered("i", n_inputs), *numbered("h", sum(hidden)), *outputs]
        feeders = self.training.wiring.feeders
        return [f"{units[source]}->{units[unit]}" for unit in feeders for source in feeders[unit]]

    def get_coef(self) -> NamedVector:
        return named_vector(self.wts, self._weight_names)

    @property
    @quiet_arithmetic
    def Hessian(self) -> pd.DataFrame:
        """The second derivatives of the criterion by the weights."""
        wiring, inputs, targets, case_weights, decay, *_ = self.training
        if wiring.hidden_activation is not Activation.CLIPPED_LOGIT:
            raise AttributeError("A perceptron has no Hessian: its criterion is on another scale.")
        examples = Examples(inputs, targets.values, case_weights)
        sizes = np.ones(1 + sum(wiring.sizes))
        sizes[wiring.layers[0]] = np.abs(inputs).max(axis=0).clip(min=1)
        criterion = Criterion(wiring, examples, self.wts, decay)
        hessian = difference_hessian(criterion, self.wts, 1e-5 / sizes[wiring.sources])
        return named_matrix(hessian, self._weight_names, self._weight_names)

    def _outputs(self, inputs: Matrix) -> Matrix:
        outputs = network_outputs(self.training.wiring, self.wts, inputs)
        if self.training.is_thresholded:
            is_single = outputs.shape[1] == 1 or self.training.wiring.output is Output.ENTROPY
            is_on = outputs > 0.5 if is_single else outputs == outputs.max(axis=1, keepdims=True)
            outputs = is_on.astype(float)
        outputs[np.isnan(inputs).any(axis=1)] = np.nan
        return outputs

    @cached_property
    def fitted_outputs(self) -> Matrix:
        return self._outputs(self.training.inputs)

    def _by_row(self, values: Matrix, with_gaps: bool) -> NamedVector | pd.DataFrame:
        return by_row(values, self.training.targets.names, self.row_labels, with_gaps)

    @property
    def fitted_values(self) -> NamedVector | pd.DataFrame:
        return self._by_row(self.fitted_outputs, with_gaps=False)

    fitted = fitted_values

    @property
    def residuals(self) -> NamedVector | pd.DataFrame:
        return self._by_row(self.training.targets.values - self.fitted_outputs, with_gaps=False)

    def get_fitted(self) -> NamedVector | pd.DataFrame:
        return self._by_row(self.fitted_outputs, with_gaps=True)

    def get_residuals(self, type: str = "response") -> NamedVector | pd.DataFrame:
        one_of("type", type, ("response",))
        return self._by_row(self.training.targets.values - self.fitted_outputs, with_gaps=True)

    @quiet_arithmetic
    def predict(self, newdata: Any = None, type: str = "raw") -> AnySeries | pd.DataFrame:
        """R's `predict.nnet`: the outputs, or with `type="class"` the likeliest class."""
        kind, targets = one_of("type", type, ("raw", "class")), self.training.targets
        if newdata is None:
            outputs, labels = self.fitted_outputs, self.row_labels
        else:
            inputs, labels = self._new_inputs(newdata)
            outputs = self._outputs(inputs)
        if kind == "raw":
            return by_row(outputs, targets.names, labels)
        if targets.levels is None:
            raise RStyleError('type="class" needs a network whose response is a factor.')
        return likeliest(outputs, targets.levels, labels)

    def summary(self) -> NetworkSummary:
        """R's `summary.nnet`: the weights into each unit."""
        return NetworkSummary(self)

    def plot(self, main: str | None = None, *, ax: Axes | None = None) -> Axes:
        """Draw the units, and the weights as lines: blue if positive, and wider if larger."""
        wiring, names = self.training.wiring, self.training.targets.names
        return draw_network(wiring, self.wts, self.coefnames, names, main, ax)

    def shape_line(self) -> Block:
        return Text(f"a {'-'.join(map(str, self.n))} network with {len(self.wts)} weights")

    def options_line(self) -> Block:
        wiring, decay = self.training.wiring, self.training.decay[0]
        notes = ["skip-layer connections"] * wiring.skip
        if wiring.hidden_activation is not Activation.CLIPPED_LOGIT:
            notes += [f"{wiring.hidden_activation.name.lower()} link"]
        notes += ["threshold output units"] * self.training.is_thresholded
        notes += [_OUTPUT_NOTES[wiring.output]] if wiring.output in _OUTPUT_NOTES else []
        notes += [f"decay={format_number(decay)}"] if decay > 0 else []
        return Code("options were - " + "  ".join(notes))


def numbered(letter: str, count: int) -> list[str]:
    return [f"{letter}{number}" for number in range(1, count + 1)]


@dataclass(frozen=True, repr=False, eq=False)
class NetworkSummary(Printable):
    fit: Network

    @property
    def wts(self) -> Vector:
        return self.fit.wts

    def get_coef(self) -> NamedVector:
        return self.fit.get_coef()

    def blocks(self) -> Iterator[Block]:
        yield from (self.fit.shape_line(), self.fit.options_line())
        names, bounds = list(self.get_coef().index), self.fit.training.wiring.bounds
        cells = format_numbers(round_to(self.wts, 2))
        for own in starmap(slice, pairwise(bounds)):
            yield NamedValues(names[own], cells[own])
