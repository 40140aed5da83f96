"""The rows of a regression as blocks, over which results are accumulated and merged."""

import functools
import operator
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple, Protocol

import numpy as np

from rstyle.arrays import Indices, Vector
from rstyle.errors import rows_elsewhere
from rstyle.solvers.columns import Columns
from rstyle.solvers.parallel import in_threads, keep_freed_memory, single_threaded_blas


class Block(NamedTuple):
    x: Columns
    y: Vector
    weights: Vector | None = None
    offset: Vector | None = None
    # A binomial response's numbers of trials, and a linear predictor to start iterating from.
    trials: Vector | None = None
    initial_predictor: Vector | None = None

    def predictor(self, coefficients: Vector) -> Vector:
        product = self.x.times(coefficients)
        return product if self.offset is None else product + self.offset

    def weighted(self, values: Vector) -> Vector:
        return values if self.weights is None else values * self.weights


class BlockSource(Protocol):
    """Where the blocks are: in this process's memory, or in the partitions of a cluster."""

    @property
    def is_local(self) -> bool: ...

    def reduce[Summary](
        self, summarize: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary: ...


class LocalBlocks(NamedTuple):
    """Blocks that are made from their keys when they are needed, and then let go."""

    make: Callable[[Any], Block]
    keys: Sequence[Any]

    @property
    def is_local(self) -> bool:
        return True

    def reduce[Summary](
        self, summarize: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        if len(self.keys) == 1:
            return summarize(self.make(self.keys[0]))
        keep_freed_memory()
        summaries = in_threads(lambda key: summarize(self.make(key)), self.keys)
        return functools.reduce(merge, summaries)


class HeldBlock(NamedTuple):
    block: Block

    @property
    def is_local(self) -> bool:
        return True

    def reduce[Summary](
        self, summarize: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        return summarize(self.block)


class _Changed(NamedTuple):
    source: BlockSource
    change: Callable[[Block], Block]

    @property
    def is_local(self) -> bool:
        return self.source.is_local

    def reduce[Summary](
        self, summarize: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        change = self.change
        return self.source.reduce(lambda block: summarize(change(block)), merge)


class Rows(NamedTuple):
    """With an intercept, which is column 0, each column comes less its `shift`.

    That changes no fit, and keeps the digits of a column that lies far from zero.
    """

    source: BlockSource
    n_rows: int
    shift: Vector
    has_intercept: bool

    def total(self, summarize: Callable[[Block], Any]) -> Any:
        return self.source.reduce(summarize, operator.add)

    def collect(self, per_row: Callable[[Block], np.ndarray]) -> np.ndarray:
        if not self.source.is_local:
            raise rows_elsewhere()
        parts = self.total(lambda block: [per_row(block)])
        return np.asarray(parts[0]) if len(parts) == 1 else np.concatenate(parts)

    def changed(self, change: Callable[[Block], Block]) -> Rows:
        return Rows(_Changed(self.source, change), self.n_rows, self.shift, self.has_intercept)

    def select(self, columns: Indices) -> Rows:
        """Some of the columns. Without the intercept, they stay shifted and count as raw."""
        has_intercept = self.has_intercept and len(columns) > 0 and int(columns[0]) == 0
        source = _Changed(self.source, lambda block: block._replace(x=block.x.select(columns)))
        return Rows(source, self.n_rows, self.shift[columns] * has_intercept, has_intercept)

    def held_if_small(self) -> Rows:
        """The same rows, made once, for a solver that will go over them many times."""
        if isinstance(self.source, HeldBlock) or not (self.source.is_local and self.fits_in_cache):
            return self
        blocks = self.total(lambda block: [block])
        held = LocalBlocks(blocks.__getitem__, range(len(blocks)))
        return self._replace(source=HeldBlock(blocks[0]) if len(blocks) == 1 else held)

    def blas_threads(self) -> AbstractContextManager[None]:
        """BLAS's threads pay only for a wide matrix, and it starts none for a tiny one."""
        width = len(self.shift)
        is_between = self.n_rows * width > 4_000 and width < 500
        return single_threaded_blas() if is_between else nullcontext()

    @property
    def fits_in_cache(self) -> bool:
        return self.n_rows * len(self.shift) <= 2**19
