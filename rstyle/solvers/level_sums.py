"""The Gram matrix of a design with large factors, as sums by level."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from scipy import sparse

from rstyle.arrays import Matrix


@dataclass(frozen=True)
class LevelSums:
    """Of `[dense | y | strips]`, before `coding` makes the design's columns of them."""

    # The lower triangle of blocks. That of a strip with itself is diagonal, and held as a vector.
    parts: list[list[np.ndarray]]
    # Which strips are dummies, without a scale.
    is_plain: tuple[bool, ...]
    coding: sparse.csc_array

    __array_ufunc__ = None  # So that numpy leaves `matrix + sums` to us.

    def __add__(self, other: LevelSums | Matrix) -> LevelSums | Matrix:
        if not isinstance(other, LevelSums):
            return np.asarray(self) + other
        pairs = zip(self.parts, other.parts, strict=True)
        return replace(self, parts=[list(map(np.add, *pair, strict=True)) for pair in pairs])

    __radd__ = __add__

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Matrix:
        """`[X y]'W[X y]`."""
        to_design = self.coding_with_y.T
        return np.asarray(to_design @ (to_design @ np.block(self._grid(np.diag))).T)

    def uncoded(self) -> sparse.csr_array:
        return sparse.csr_array(sparse.block_array(self._grid(sparse.diags_array)))

    def _grid(self, diagonal: Callable[[np.ndarray], Any]) -> list[list[Any]]:
        grid = [[diagonal(own) if own.ndim == 1 else own for own in row] for row in self.parts]
        return [row + [below[i].T for below in self.parts[i + 1 :]] for i, row in enumerate(grid)]

    @property
    def coding_with_y(self) -> sparse.csc_array:
        x, y_position = self.coding, len(self.parts[0][0]) - 1
        rows = np.append(x.indices + (x.indices >= y_position), y_position)
        entries = np.append(x.data, 1), rows, np.append(x.indptr, x.nnz + 1)
        return sparse.csc_array(entries, shape=(x.shape[0] + 1, x.shape[1] + 1))

    def largest_plain_strip(self) -> slice:
        """Where its levels are. It is empty if there is none."""
        ends = np.cumsum([len(row[-1]) for row in self.parts]).tolist()
        strips = zip(starmap(slice, pairwise(ends)), self.is_plain, strict=True)
        plain = (levels for levels, is_plain in strips if is_plain)
        return max(plain, key=lambda levels: levels.stop - levels.start, default=slice(0, 0))
