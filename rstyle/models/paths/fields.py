"""A fitted path under the names that R's `glmnet` object gives its parts, and its print-out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arrays import Indices, Matrix, NamedIntegers, NamedVector
from rstyle.base.indexes import index_of, named_matrix, named_vector, numbered_rows, numbered_vector
from rstyle.design.call import ModelCall
from rstyle.display.blocks import Block, Code
from rstyle.display.numbers import round_to, signif
from rstyle.display.options import settings as display_settings
from rstyle.display.printable import Printable
from rstyle.display.tables import Column, statistics_table
from rstyle.models.paths.request import Request
from rstyle.solvers.coordinate.problem import Path


@dataclass(frozen=True, repr=False, eq=False)
class PathFields(Printable):
    request: Request
    path: Path

    @property
    def call(self) -> ModelCall:
        return self.request.call

    @property
    def lambda_(self) -> NamedVector:
        return numbered_vector(self.path.lambdas)

    @property
    def dev_ratio(self) -> NamedVector:
        return numbered_vector(self.path.deviance_ratios)

    @property
    def nulldev(self) -> float:
        return self.path.null_deviance

    @property
    def deviance(self) -> NamedVector:
        return (1 - self.dev_ratio) * self.nulldev

    @property
    def df(self) -> NamedIntegers:
        return pd.Series(self._counts, numbered_rows(len(self._counts)))

    @property
    def _counts(self) -> Indices:
        return np.asarray(self.path.slopes.any(axis=1).sum(axis=1))

    @property
    def dfmat(self) -> pd.DataFrame:
        counts = np.count_nonzero(self.path.slopes, axis=2)
        return named_matrix(counts.T, self._class_labels, self.step_names)

    @property
    def dim(self) -> tuple[int, int]:
        return self.request.x.values.shape[1], len(self.path.lambdas)

    @property
    def nobs(self) -> int:
        return len(self.request.outcome.y)

    @property
    def npasses(self) -> int:
        return self.path.n_passes

    @property
    def offset(self) -> bool:
        return self.request.offset is not None

    @property
    def classnames(self) -> list[str]:
        return list(self.request.outcome.classes)

    @property
    def a0(self) -> NamedVector | pd.DataFrame:
        if self._is_by_class:
            return named_matrix(self.path.intercepts.T, self.classnames, self.step_names)
        return named_vector(self.path.intercepts[:, 0], self.step_names)

    @property
    def beta(self) -> Any:
        slopes = self._all_slopes(self.path.slopes)
        return self._by_class([by_lambda(own, self.names, self.step_names) for own in slopes])

    @property
    def names(self) -> Sequence[str]:
        return self.request.x.names or [f"V{j + 1}" for j in range(self.dim[0])]

    @property
    def step_names(self) -> list[str]:
        return [f"s{step}" for step in range(len(self.path.lambdas))]

    @property
    def _is_by_class(self) -> bool:
        return len(self.path.intercepts.T) > 1

    @property
    def _class_labels(self) -> list[str]:
        return self.classnames if self._is_by_class else self.classnames[1:] or [""]

    def _by_class(self, results: Sequence[Any]) -> Any:
        return dict(zip(self.classnames, results, strict=True)) if self._is_by_class else results[0]

    def _all_slopes(self, slopes: Matrix) -> Matrix:
        """By class, column and lambda."""
        full = np.zeros((slopes.shape[1], self.dim[0], len(slopes)))
        full[:, self.path.columns] = slopes.transpose(1, 2, 0)
        return full

    def blocks(self) -> Iterator[Block]:
        yield Code(f"\nCall:  {self.call!r}\n")
        digits = max(3, display_settings().digits - 3)
        columns = [
            Column("Df", self._counts.astype(float)),
            Column("%Dev", round_to(100 * self.path.deviance_ratios, 2)),
            Column("Lambda", np.array([signif(own, digits) for own in self.path.lambdas.tolist()])),
        ]
        numbers = [str(step + 1) for step in range(self.dim[1])]
        yield from statistics_table(
            numbers, [own.zapped(digits + 1) for own in columns], digits + 1
        )


def by_lambda(values: Matrix, rows: Sequence[str], columns: Sequence[str]) -> Any:
    """A frame with a column for each lambda, or a series for just one."""
    if len(columns) == 1:
        return pd.Series(values[:, 0], index_of(rows), name=columns[0])
    return named_matrix(values, rows, columns)
