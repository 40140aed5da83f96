"""What goes into a penalized fit, and what comes out."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from scipy import sparse

from rstyle.arrays import Indices, Matrix, Vector

type Predictors = Matrix | sparse.csc_array


@dataclass(frozen=True, eq=False)
class Sample:
    """Some rows of x, which is never copied, with the other values of just those rows.

    With several classes, `y` and `offset` have a column for each.
    """

    x: Predictors
    rows: Indices
    y: Vector
    weights: Vector
    offset: Vector

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: Indices) -> Sample:
        y, weights, offset = (own[chosen] for own in (self.y, self.weights, self.offset))
        return Sample(self.x, self.rows[chosen], y, weights, offset)

    def weighty(self) -> Sample:
        """Without the rows of zero weight."""
        return self if self.weights.all() else self.take(np.flatnonzero(self.weights))

    def own_x(self) -> Predictors:
        return self.x if len(self) == self.x.shape[0] else self.x[self.rows]


class Control(NamedTuple):
    """When to stop, under the names of R's `glmnet.control`."""

    dfmax: int
    pmax: int
    thresh: float = 1e-7
    maxit: int = 100_000
    fdev: float = 1e-5
    devmax: float = 0.999
    mnlam: int = 5
    eps: float = 1e-6
    epsnr: float = 1e-6
    mxitnr: int = 25


@dataclass(frozen=True, eq=False)
class Settings:
    alpha: float
    # Descending, or None for an automatic path.
    lambdas: Vector | None
    n_lambdas: int
    least_ratio: float | None
    standardize: bool
    has_intercept: bool
    # Infinite for a column that is excluded.
    penalty_factors: Vector
    lower: Vector
    upper: Vector
    # Whether least squares sweeps only the strong set. The other losses always do.
    screens: bool
    control: Control


class Ending(Enum):
    """Why a path has no further lambda."""

    COMPLETE = auto()
    LEVELLED = auto()
    SATURATED = auto()
    DFMAX = auto()
    PMAX = auto()
    MAXIT = auto()


@dataclass(frozen=True, eq=False)
class Path:
    lambdas: Vector
    # By lambda and class.
    intercepts: Matrix
    # The columns that were ever in the model, and their slopes by lambda, class and column.
    columns: Indices
    slopes: Matrix
    deviance_ratios: Vector
    null_deviance: float
    n_passes: int
    ending: Ending
    has_converged: bool

    def at(self, lambdas: Vector) -> tuple[Matrix, Matrix]:
        """The intercepts and slopes, linear between the path's lambdas and constant beyond."""
        places = np.interp(-lambdas, -self.lambdas, np.arange(len(self.lambdas)))
        before, after = np.floor(places).astype(np.intp), np.ceil(places).astype(np.intp)
        share = (places - before)[:, None]
        intercepts = (1 - share) * self.intercepts[before] + share * self.intercepts[after]
        share = share[:, None]
        return intercepts, (1 - share) * self.slopes[before] + share * self.slopes[after]

    def predict(self, x: Predictors, lambdas: Vector, offset: Vector) -> Matrix:
        """The linear predictors by row, lambda and class."""
        intercepts, slopes = self.at(lambdas)
        used = x if len(self.columns) == x.shape[1] else x[:, self.columns]
        products: Matrix = used @ slopes.reshape(intercepts.size, len(self.columns)).T
        eta = products.reshape(x.shape[0], *intercepts.shape)
        eta += intercepts
        if offset.any():
            eta += offset.reshape(len(offset), 1, -1)
        return eta


class Point(NamedTuple):
    """The optimum at one pair of penalties."""

    # In the solver's own terms, to start other fits from.
    beta: Vector
    # On every row, also those held out.
    eta: Vector
    has_converged: bool
