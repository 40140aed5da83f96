"""What `regsubsets` returns, and its summary."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, one_of
from rstyle.arrays import Indices, Mask, NamedVector, Vector
from rstyle.base.conversion import label_of
from rstyle.base.indexes import index_of, named_matrix, named_vector, numbered_vector
from rstyle.base.positions import resolve_positions
from rstyle.display.blocks import Block, Code, Heading, Table, Text
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.plots.canvas import Axes
from rstyle.plots.selection import subset_chart
from rstyle.solvers.solution import Solution

METHODS = {
    "exhaustive": "exhaustive",
    "backward": "backward",
    "forward": "forward",
    "seqrep": "'sequential replacement'",
}


@dataclass(frozen=True, repr=False, eq=False)
class SubsetSearch(Printable):
    """The columns run: the intercept, those forced in, the `candidates`, those forced out."""

    call: str | None
    method: str
    nbest: int
    nvmax: int
    xnames: tuple[str, ...]
    candidates: range
    n_rows: int
    solution: Solution
    # A row for each model that was kept, by size and then by fit.
    members: Mask
    sums_of_squares: Vector

    @property
    def has_intercept(self) -> bool:
        return self.solution.has_intercept

    @property
    def nullrss(self) -> float:
        return self.solution.explained + self.solution.rss

    @checks_switches
    def summary(
        self, all_best: bool = True, matrix: bool = True, matrix_logical: bool = False
    ) -> SubsetSummary:
        """The models with their criteria. Without `all_best`, only the best of each size."""
        sizes = self.members.sum(axis=1)
        ranks = np.arange(len(sizes)) - np.searchsorted(sizes, sizes)
        shown = np.flatnonzero((ranks == 0) | bool(all_best))
        return SubsetSummary(self, shown, ranks[shown] + 1, bool(matrix), bool(matrix_logical))

    def get_coef(self, id: Any = None) -> Any:
        """The coefficients of the summary's model number `id`, or a list for several numbers."""
        return _one_or_all(
            [
                named_vector(fit.unshifted(fit.shifted_coefficients), names)
                for fit, names in self._fits(id)
            ]
        )

    @quiet_arithmetic
    def vcov(self, id: Any = None) -> Any:
        """The covariance of those coefficients, as though the model had been chosen in advance."""
        return _one_or_all(
            [
                named_matrix(fit.unscaled_covariance * fit.rss / (self.n_rows - fit.rank), own, own)
                for fit, own in self._fits(id)
            ]
        )

    def _fits(self, numbers: Any) -> Iterator[tuple[Solution, list[str]]]:
        if numbers is None:
            raise RStyleError("Say which model by its row in the summary, as in coef(search, 3).")
        for position in resolve_positions(numbers, len(self.members), None, "id"):
            columns = np.flatnonzero(self.members[position])
            yield self.solution.on_columns(columns), [self.xnames[j] for j in columns]

    def plot(
        self,
        labels: Sequence[str] | None = None,
        main: str | None = None,
        scale: str = "bic",
        *,
        ax: Axes | None = None,
    ) -> Axes:
        """Which columns each model has, with the best by "bic", "Cp", "adjr2" or "r2" on top."""
        own, names = self.summary(), self.xnames if labels is None else list(labels)
        if len(names) != len(self.xnames):
            raise RStyleError(f"There are {len(names)} labels for {len(self.xnames)} columns.")
        scores = {"bic": own.bic, "Cp": own.cp, "adjr2": own.adjr2, "r2": own.rsq}
        scale = one_of("scale", scale, scores)
        values, is_cost = np.asarray(scores[scale]), scale in ("bic", "Cp")
        return subset_chart(self.members, names, values, is_cost, ax, main=main, ylab=scale)

    def blocks(self) -> Iterator[Block]:
        positions = range(self.has_intercept, len(self.xnames))
        yield Heading("Subset selection object")
        if self.call is not None:
            yield Code(f"Call: {self.call}")
        yield Text(f"{len(positions)} Variables" + "  (and intercept)" * self.has_intercept)
        forced_in = [label_of(j < self.candidates.start) for j in positions]
        forced_out = [label_of(j >= self.candidates.stop) for j in positions]
        yield Table(
            ("Forced in", "Forced out"), (forced_in, forced_out), self.xnames[self.has_intercept :]
        )
        yield Text(f"{self.nbest} subsets of each size up to {self.nvmax}")
        yield Text(f"Selection Algorithm: {METHODS[self.method]}")


@dataclass(frozen=True, repr=False, eq=False)
class SubsetSummary(Printable):
    """Has R's `which`, `rsq`, `rss`, `adjr2`, `cp`, `bic`, `outmat` and `obj`."""

    obj: SubsetSearch
    shown: Indices
    ranks: Indices
    shows_matrix: bool
    is_logical: bool

    @property
    def _n_coefficients(self) -> Indices:
        return np.asarray(self.obj.members[self.shown].sum(axis=1))

    @property
    def which(self) -> pd.DataFrame:
        sizes = self._n_coefficients - self.obj.has_intercept
        return pd.DataFrame(self.obj.members[self.shown], sizes, index_of(self.obj.xnames))

    @property
    def rss(self) -> NamedVector:
        return numbered_vector(self._rss)

    @property
    def _rss(self) -> Vector:
        return self.obj.sums_of_squares[self.shown]

    @property
    @quiet_arithmetic
    def rsq(self) -> NamedVector:
        return numbered_vector(1 - self._rss / self.obj.nullrss)

    @property
    @quiet_arithmetic
    def adjr2(self) -> NamedVector:
        search, df = self.obj, self.obj.n_rows - self._n_coefficients
        ratio = self._rss / search.nullrss * (search.n_rows - search.has_intercept) / df
        return numbered_vector(np.where(df > 0, 1 - ratio, np.nan))

    @property
    @quiet_arithmetic
    def cp(self) -> NamedVector:
        n_rows, full = self.obj.n_rows, self.obj.solution
        variance = full.rss / (n_rows - full.rank) if n_rows > full.rank else math.nan
        return numbered_vector(self._rss / variance - n_rows + 2 * self._n_coefficients)

    @property
    @quiet_arithmetic
    def bic(self) -> NamedVector:
        n_rows = self.obj.n_rows
        misfits = n_rows * np.log(self._rss / self.obj.nullrss)
        return numbered_vector(misfits + math.log(n_rows) * self._n_coefficients)

    @property
    def outmat(self) -> pd.DataFrame:
        labels, members = self._outline()
        cells = members if self.is_logical else np.where(members, "*", " ")
        return pd.DataFrame(cells, labels, index_of(self.obj.xnames[self.obj.has_intercept :]))

    def _outline(self) -> tuple[list[str], Mask]:
        members = self.obj.members[self.shown, self.obj.has_intercept :]
        places = zip(members.sum(axis=1), self.ranks, strict=True)
        return [f"{size}  ( {rank} )" for size, rank in places], members

    def blocks(self) -> Iterator[Block]:
        yield from self.obj.blocks()
        if self.shows_matrix:
            labels, members = self._outline()
            marks = ("TRUE", "FALSE") if self.is_logical else ('"*"', '" "')
            columns, names = np.where(members.T, *marks).tolist(), self.obj.xnames
            yield Table(
                names[self.obj.has_intercept :], columns, labels, right_aligned=self.is_logical
            )


def _one_or_all(results: list[Any]) -> Any:
    return results[0] if len(results) == 1 else results
