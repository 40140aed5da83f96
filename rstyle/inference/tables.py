"""The table that `anova` and its relatives return."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arrays import AnySeries
from rstyle.base.indexes import index_of, named_matrix
from rstyle.display.blocks import Block
from rstyle.display.options import fewer_digits
from rstyle.display.printable import Printable
from rstyle.display.tables import Column, statistics_table
from rstyle.errors import RStyleError, listing
from rstyle.inference.tidy.vocabulary import tidy_columns, tidy_frame


class TableAccess:
    """Reads a result's numbers as those of the frame that its `to_frame` gives."""

    def to_frame(self) -> pd.DataFrame:
        raise NotImplementedError

    def __getitem__(self, column: str) -> AnySeries:
        frame = self.to_frame()
        if column not in list(frame.columns):
            raise RStyleError(f"There is no column {column!r}, only {listing(frame.columns, 12)}.")
        return frame[column]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return self.to_frame().to_numpy(dtype)

    @property
    def loc(self) -> Any:
        return self.to_frame().loc

    @property
    def iloc(self) -> Any:
        return self.to_frame().iloc

    @property
    def axes(self) -> list[pd.Index]:
        return self.to_frame().axes

    @property
    def shape(self) -> tuple[int, int]:
        return self.to_frame().shape


@dataclass(frozen=True, repr=False, eq=False)
class AnovaTable(TableAccess, Printable):
    """R's class `anova`. `table["Pr(>F)"]` is a column, and `to_frame()` all of them."""

    heading: Sequence[Block]
    row_labels: Sequence[str]
    body: Sequence[Column]
    models: Sequence[str] | None = None  # The formulas, where the rows are models.

    @property
    def index(self) -> pd.Index:
        return index_of(self.row_labels)

    @property
    def columns(self) -> pd.Index:
        return index_of([column.header for column in self.body])

    def to_frame(self) -> pd.DataFrame:
        values = np.array([column.values for column in self.body], dtype=float).T
        return named_matrix(values, self.row_labels, [column.header for column in self.body])

    def tidy(self) -> pd.DataFrame:
        """The table in broom's vocabulary. See `rstyle.tidy`."""
        return tidy_frame(tidy_columns(self.models or self.row_labels, self.body))

    def blocks(self) -> Iterator[Block]:
        yield from self.heading
        digits = fewer_digits(2)
        columns = [column.zapped(digits) for column in self.body]
        yield from statistics_table(self.row_labels, columns, digits, missing="")
