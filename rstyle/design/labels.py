"""Which rows of the input a model uses, and the labels that its results carry."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rstyle.arrays import Indices, Mask, Matrix, NamedVector, Vector
from rstyle.base.frame_access import series_of
from rstyle.base.indexes import index_of, numbered_rows


@dataclass(frozen=True, eq=False)
class RowLabels:
    """None stands for the labels 1..n, for all rows selected, and for all rows complete."""

    n_input: int
    input_index: pd.Index | None
    selected: Indices | None = None
    complete: Mask | None = None  # Among the selected rows.
    keeps_gaps: bool = False

    @property
    def positions(self) -> Indices | None:
        """The rows in use, among those of the input."""
        return self.selected if self.complete is None else self._complete_positions

    @cached_property
    def _complete_positions(self) -> Indices:
        assert self.complete is not None
        return (
            np.flatnonzero(self.complete) if self.selected is None else self.selected[self.complete]
        )

    def __len__(self) -> int:
        return self.n_input if self.positions is None else len(self.positions)

    @property
    def n_omitted(self) -> int:
        return 0 if self.complete is None else len(self.complete) - len(self)

    def omission_note(self) -> str:
        noun = "observation" if self.n_omitted == 1 else "observations"
        return f"{self.n_omitted} {noun} deleted due to missingness" if self.n_omitted else ""

    def index(self, with_gaps: bool = False) -> pd.Index:
        labels = numbered_rows(self.n_input) if self.input_index is None else self.input_index
        positions = self.selected if with_gaps and self.keeps_gaps else self.positions
        return labels.view() if positions is None else labels.take(positions)

    def _padded(self, values: np.ndarray, gap: float) -> np.ndarray:
        if self.complete is None or not self.keeps_gaps:
            return np.array(values)
        padded = np.full((len(self.complete), *values.shape[1:]), gap, dtype=values.dtype)
        padded[self.complete] = values
        return padded

    def series(
        self,
        values: Vector,
        with_gaps: bool = True,
        *,
        gap: float = np.nan,
        weights: Vector | None = None,
    ) -> NamedVector:
        """One value for each row in use and, under `na_exclude`, a gap for each omitted.

        With `weights`, the rows of zero weight are left out.
        """
        filled = self._padded(values, gap) if with_gaps else np.array(values)
        series = series_of(filled, self.index(with_gaps))
        if weights is None or weights.all():
            return series
        return series.iloc[np.flatnonzero(self._padded(weights, 1) if with_gaps else weights)]

    def table(self, values: Matrix, columns: Sequence[str], with_gaps: bool = True) -> pd.DataFrame:
        filled = self._padded(values, np.nan) if with_gaps else np.array(values)
        return pd.DataFrame(filled, self.index(with_gaps), index_of(columns), copy=False)
