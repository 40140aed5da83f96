"""glmnet's families: how each reads a response, and scores predictions of it.

Linear predictors and means are arrays by row, lambda and class.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy import special

from rstyle.arguments import one_of
from rstyle.arrays import Matrix, Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.levels import as_factor
from rstyle.base.values import NumberMatrix, Value
from rstyle.errors import RStyleError, listing
from rstyle.families import distributions
from rstyle.families.catalogue import as_family
from rstyle.families.family import Family
from rstyle.solvers.coordinate.problem import Sample, Settings
lazy from rstyle.solvers.coordinate import likelihoods
lazy from rstyle.solvers.coordinate.columns import columns_of
lazy from rstyle.solvers.coordinate.general import FamilyLoss
lazy from rstyle.solvers.coordinate.losses import Loss, least_squares

_LEAST_SCORED_PROBABILITY = 1e-5
_DISTANCES = {"mse": "Mean-Squared Error", "mae": "Mean Absolute Error"}
_MISCLASSIFICATION = {"class": "Misclassification Error"}


class Outcome(NamedTuple):
    y: Vector
    weights: Vector
    classes: tuple[str, ...] = ()
    # Whether the rows were given as labels, and so can be counted by class.
    is_labelled: bool = False


class NetFamily(ABC):
    # The title of each `type_measure`, the default first.
    measures: ClassVar[dict[str, str]]

    @abstractmethod
    def read(self, value: Value, weights: Vector, name: str) -> Outcome: ...

    @abstractmethod
    def loss(self, sample: Sample, settings: Settings) -> Loss: ...

    @abstractmethod
    def mean(self, eta: Matrix) -> Matrix: ...

    @abstractmethod
    def deviances(self, y: Matrix, eta: Matrix) -> Matrix: ...

    def errors(self, measure: str, y: Vector, eta: Matrix) -> Matrix:
        """The error of each row at each lambda."""
        y = y.reshape(len(y), 1, -1)
        if measure == "deviance":
            by_class = self.deviances(y, eta)
        else:
            by_class = np.abs(y - self.mean(eta)) ** (2 if measure == "mse" else 1)
        errors: Matrix = by_class.sum(axis=2)
        return errors


class Gaussian(NetFamily):
    measures: ClassVar = _DISTANCES | {"deviance": "Mean-squared Error"}

    def read(self, value: Value, weights: Vector, name: str) -> Outcome:
        return Outcome(to_numbers(value, name), weights)

    def loss(self, sample: Sample, settings: Settings) -> Loss:
        return least_squares(sample, settings)

    def mean(self, eta: Matrix) -> Matrix:
        return eta

    def deviances(self, y: Matrix, eta: Matrix) -> Matrix:
        return (y - eta) ** 2


class Poisson(NetFamily):
    measures: ClassVar = {"deviance": "Poisson Deviance"} | _DISTANCES

    def read(self, value: Value, weights: Vector, name: str) -> Outcome:
        return Outcome(distributions.Poisson().prepare(value, weights, name).y, weights)

    def loss(self, sample: Sample, settings: Settings) -> Loss:
        return likelihoods.Poisson(sample, settings)

    def mean(self, eta: Matrix) -> Matrix:
        return np.exp(eta)

    def deviances(self, y: Matrix, eta: Matrix) -> Matrix:
        return np.asarray(2 * (np.exp(eta) - y * eta - special.entr(y) - y))


class Multinomial(NetFamily):
    measures: ClassVar = {"deviance": "Multinomial Deviance"} | _MISCLASSIFICATION | _DISTANCES

    def read(self, value: Value, weights: Vector, name: str) -> Outcome:
        if isinstance(value, NumberMatrix) and value.values.shape[1] > 1:
            if (value.values < 0).any():
                raise RStyleError(f"{name} has a negative count.")
            totals = value.values.sum(axis=1)
            shares = value.values / np.where(totals > 0, totals, 1)[:, None]
            return Outcome(shares, weights * totals, value.column_labels())
        factor = as_factor(value)
        self._check_classes(factor.levels, len(factor), name)
        return Outcome(np.eye(len(factor.levels))[factor.codes], weights, factor.levels, True)

    def _check_classes(self, levels: tuple[str, ...], n_rows: int, name: str) -> None:
        if len(levels) < 2:
            raise RStyleError(f"{name} is constant: its only class is {listing(levels)}.")
        if 2 * len(levels) > n_rows:
            raise RStyleError(
                f"{name} has {len(levels)} classes in {n_rows} rows, but each needs two or more."
            )

    def loss(self, sample: Sample, settings: Settings) -> Loss:
        return likelihoods.Multinomial(sample, settings)

    def mean(self, eta: Matrix) -> Matrix:
        return special.softmax(eta, axis=2)

    def deviances(self, y: Matrix, eta: Matrix) -> Matrix:
        p = self.mean(eta).clip(_LEAST_SCORED_PROBABILITY, 1 - _LEAST_SCORED_PROBABILITY)
        return np.asarray(-2 * (y * np.log(p) + special.entr(y)))

    def errors(self, measure: str, y: Vector, eta: Matrix) -> Matrix:
        if measure == "class":
            return 1 - np.take_along_axis(y, eta.argmax(axis=2), axis=1)
        return super().errors(measure, y, eta)


class Binomial(Multinomial):
    """Only the second class has a linear predictor, but both count in the errors."""

    measures: ClassVar = Multinomial.measures | {"deviance": "Binomial Deviance", "auc": "AUC"}

    def read(self, value: Value, weights: Vector, name: str) -> Outcome:
        outcome = super().read(value, weights, name)
        self._check_classes(outcome.classes, 4, name)
        return outcome._replace(y=outcome.y[:, 1].copy())

    def _check_classes(self, levels: tuple[str, ...], n_rows: int, name: str) -> None:
        if len(levels) > 2:
            raise RStyleError(
                f"{name} has the {len(levels)} classes {listing(levels)}, but a binomial response "
                'has two. Use family="multinomial", or give proportions as two columns.'
            )
        super()._check_classes(levels, n_rows, name)

    def loss(self, sample: Sample, settings: Settings) -> Loss:
        return likelihoods.Logistic(sample, settings)

    def mean(self, eta: Matrix) -> Matrix:
        return np.asarray(1 / (1 + np.exp(-eta)))

    def errors(self, measure: str, y: Vector, eta: Matrix) -> Matrix:
        if measure == "class":
            return np.where(eta[:, :, 0] > 0, 1 - y[:, None], y[:, None])
        return super().errors(measure, y, eta) + super().errors(measure, 1 - y, -eta)


@dataclass(frozen=True)
class General(NetFamily):
    """Any family of `glm`'s."""

    family: Family
    measures: ClassVar = {"deviance": "GLM Deviance"} | _DISTANCES

    def read(self, value: Value, weights: Vector, name: str) -> Outcome:
        response = self.family.distribution.prepare(value, weights, name)
        return Outcome(response.y, distributions.weights_or_ones(response))

    def loss(self, sample: Sample, settings: Settings) -> Loss:
        columns = columns_of(sample, sample.weights / sample.weights.sum(), settings.has_intercept)
        return FamilyLoss(self.family, sample, columns, settings.has_intercept)

    def mean(self, eta: Matrix) -> Matrix:
        return self.family.link_function.inverse(eta.ravel()).reshape(eta.shape)

    def deviances(self, y: Matrix, eta: Matrix) -> Matrix:
        y, mu = np.broadcast_arrays(y, self.mean(eta))
        return self.family.distribution.unit_deviance(y.ravel(), mu.ravel()).reshape(eta.shape)


_BY_NAME = {
    "gaussian": Gaussian(),
    "binomial": Binomial(),
    "poisson": Poisson(),
    "multinomial": Multinomial(),
}


def net_family(given: Any) -> NetFamily:
    if isinstance(given, str):
        return _BY_NAME[one_of("family", given, _BY_NAME)]
    return General(as_family(given))
