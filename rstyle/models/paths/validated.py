"""The curve that `cv_glmnet` returns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import one_of
from rstyle.arrays import Indices, NamedIntegers, NamedVector, Vector
from rstyle.base.indexes import numbered_vector
from rstyle.design.call import ModelCall
from rstyle.display.blocks import Block, Code, Text
from rstyle.display.numbers import number_label
from rstyle.display.options import settings
from rstyle.display.printable import Printable
from rstyle.display.tables import Column, statistics_table
from rstyle.inference.tidy import path_tables
from rstyle.models.paths.fit import GlmnetFit
from rstyle.plots import paths
from rstyle.plots.canvas import Axes


@dataclass(frozen=True, repr=False, eq=False)
class CvGlmnetFit(Printable):
    """R's `cv.glmnet` object. After a search over several alphas, it is that of the best."""

    glmnet_fit: GlmnetFit
    type_measure: str
    lambdas: Vector
    means: Vector
    errors: Vector
    nzero: NamedIntegers
    foldid: Indices
    fit_preval: pd.DataFrame | None
    by_alpha: dict[float, CvGlmnetFit] = field(default_factory=dict)

    tidy = path_tables.tidy_validation
    glance = path_tables.glance_validation

    @property
    def call(self) -> ModelCall:
        return self.glmnet_fit.call

    @property
    def alpha(self) -> float:
        return self.glmnet_fit.request.settings.alpha

    @property
    def name(self) -> str:
        return self.glmnet_fit.request.family.measures[self.type_measure]

    @property
    def lambda_(self) -> NamedVector:
        return numbered_vector(self.lambdas)

    @property
    def cvm(self) -> NamedVector:
        return numbered_vector(self.means)

    @property
    def cvsd(self) -> NamedVector:
        return numbered_vector(self.errors)

    @property
    def cvup(self) -> NamedVector:
        return numbered_vector(self.means + self.errors)

    @property
    def cvlo(self) -> NamedVector:
        return numbered_vector(self.means - self.errors)

    @property
    def losses(self) -> Vector:
        """The curve, turned so that less is better."""
        return -self.means if self.type_measure == "auc" else self.means

    @property
    def _chosen(self) -> list[int]:
        losses = self.losses
        best = int(losses.argmin())
        return [best, int((losses <= losses[best] + self.errors[best]).argmax())]

    @property
    def index(self) -> NamedIntegers:
        """The positions of the two chosen lambdas, counted from 1."""
        return pd.Series([step + 1 for step in self._chosen], ["min", "1se"], name="Lambda")

    @property
    def lambda_min(self) -> float:
        return float(self.lambdas[self._chosen[0]])

    @property
    def lambda_1se(self) -> float:
        return float(self.lambdas[self._chosen[1]])

    def _lambdas(self, s: Any) -> Any:
        if not isinstance(s, str):
            return s
        name = one_of("s", s.replace("_", "."), ("lambda.1se", "lambda.min"))
        return {name: self.lambda_min if name == "lambda.min" else self.lambda_1se}

    def get_coef(self, s: Any = "lambda.1se", **options: Any) -> Any:
        """The coefficients at "lambda.1se", at "lambda.min", or at given lambdas."""
        return self.glmnet_fit.get_coef(self._lambdas(s), **options)

    def predict(self, newx: Any = None, s: Any = "lambda.1se", *more: Any, **options: Any) -> Any:
        """Predict at "lambda.1se", at "lambda.min", or at given lambdas, as the path does."""
        return self.glmnet_fit.predict(newx, self._lambdas(s), *more, **options)

    def plot(self, sign_lambda: int = -1, ax: Axes | None = None) -> Axes:
        """Draw the curve with its standard errors, like R's `plot.cv.glmnet`."""
        curve = paths.Curve(self.lambdas, self.means, self.errors, self.nzero.tolist(), self.name)
        return paths.plot_curve(curve, self._chosen, sign_lambda, ax)

    def _row(self, step: int) -> list[float]:
        return [
            self.lambdas[step],
            step + 1,
            self.means[step],
            self.errors[step],
            self.nzero.iloc[step],
        ]

    def blocks(self) -> Iterator[Block]:
        yield Code(f"\nCall:  {self.call!r}\n")
        yield Text(f"Measure: {self.name}\n")
        if self.by_alpha:
            rows = [own._row(own._chosen[0]) for own in self.by_alpha.values()]
            yield from _table([f"alpha={number_label(own)}" for own in self.by_alpha], rows)
            yield Text(f"\nAt the best alpha, {number_label(self.alpha)}:\n")
        yield from _table(["min", "1se"], [self._row(step) for step in self._chosen])


def _table(labels: list[str], rows: list[list[float]]) -> Iterator[Block]:
    digits = max(3, settings().digits - 3)
    headers = ["Lambda", "Index", "Measure", "SE", "Nonzero"]
    columns = [own.zapped(digits) for own in map(Column, headers, np.array(rows).T, strict=True)]
    return statistics_table(labels, columns, digits)
