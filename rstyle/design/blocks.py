"""Replays a design's recipes on blocks of rows, for the solvers."""

import functools
import math
from collections.abc import Mapping, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np
from scipy import sparse

from rstyle.arrays import Matrix, Vector
from rstyle.base.values import Factor
from rstyle.design.matrix import Design, Recipe
from rstyle.design.subsetting import block_of
from rstyle.design.variables import Predictor
from rstyle.errors import RStyleError
from rstyle.solvers.columns import Columns, DenseColumns, FactoredColumns, Strip
from rstyle.solvers.rows import Block, HeldBlock, LocalBlocks, Rows

MAX_CELLS = 2**30  # Of a matrix that is held whole: 8 GiB.
MAX_SOLVED_CELLS = 2**28  # Of the triangular factor: 2 GiB, or 16,384 columns on tall data.

_BLOCK_CELLS = 2**18
# Below these, dummy columns cost less than sums by level.
_LEAST_STRIP_WIDTH, _LEAST_STRIP_ROWS = 12, 2_000
_SHIFT_SAMPLE = 9


def dense_matrix(design: Design, values: Mapping[str, Predictor], n_rows: int) -> Matrix:
    """The whole design matrix, in column order."""
    if n_rows * design.width > MAX_CELLS:
        raise RStyleError(
            f"A design matrix of {n_rows:,} rows and {design.width:,} columns is too large to "
            f"hold. It may have {MAX_CELLS:,} cells."
        )
    whole = block_of(values, design.types, slice(None))
    return Layout.of(design, with_strips=False).dense_columns(whole, n_rows, None)


class Layout(NamedTuple):
    """Which terms a block holds as columns, and which as the codes of their factors."""

    has_intercept: bool
    dense: Sequence[Recipe]
    factored: Sequence[Recipe]
    coding: sparse.csc_array | None
    dense_positions: slice | list[int]
    n_dense: int

    @classmethod
    def of(cls, design: Design, with_strips: bool) -> Layout:
        recipes, has_intercept = list(design.recipes.values()), design.terms.has_intercept
        factored = list(filter(_is_large_factor, recipes)) if with_strips else []
        if not factored:
            return cls(has_intercept, recipes, [], None, slice(None), design.width)
        dense = [recipe for recipe in recipes if not _is_large_factor(recipe)]
        order = [0] * has_intercept + [j for recipe in dense + factored for j in recipe.span]
        n_dense = design.width - sum(len(recipe.span) for recipe in factored)
        codings = [sparse.eye_array(n_dense), *map(_cell_coding, factored)]
        coding = sparse.csc_array(sparse.block_diag(codings))[:, np.argsort(order)]
        return cls(has_intercept, dense, factored, coding, order[:n_dense], n_dense)

    @property
    def block_length(self) -> int:
        """Rows that fit a cache, yet enough to outweigh the square matrix that each block gives."""
        n_dense = max(self.n_dense, 4)
        if self.coding is None:
            return max(_BLOCK_CELLS // n_dense, 4 * n_dense)
        return max(_BLOCK_CELLS // n_dense, min(self.coding.shape[0] ** 2, 2**22 // n_dense))

    def dense_columns(
        self, values: Mapping[str, Predictor], n_rows: int, shift: Vector | None
    ) -> Matrix:
        columns = np.empty((self.n_dense, n_rows))
        end = int(self.has_intercept)
        columns[:end] = 1
        for recipe in self.dense:
            start, end = end, end + len(recipe.span)
            own = recipe.columns(values)
            if shift is None:
                columns[start:end] = own
            else:
                np.subtract(own, shift[start:end, None], out=columns[start:end])
        return columns.T

    def columns(self, values: Mapping[str, Predictor], n_rows: int, shift: Vector) -> Columns:
        """The design, each column less its shift."""
        if self.coding is None:
            return DenseColumns(self.dense_columns(values, n_rows, shift))
        dense = DenseColumns(self.dense_columns(values, n_rows, shift[self.dense_positions]))
        strips = tuple(_strip(recipe, values) for recipe in self.factored)
        return FactoredColumns(dense, strips, self.coding)

    def typical_row(self, sample: Matrix, width: int) -> Vector:
        """Medians of a few rows. Being values of the data, they mostly subtract exactly."""
        shift = np.zeros(width)
        if self.has_intercept and len(sample):
            ordered = sample.T.copy()
            ordered.sort()
            shift[self.dense_positions] = ordered[:, len(sample) // 2]
            shift[0] = 0
            # On other rows, more of them, these may be held as codes, which take no shift.
            for recipe in filter(_is_large_factor, self.dense):
                shift[recipe.span] = 0
        return shift


def _is_large_factor(recipe: Recipe) -> bool:
    is_wide = len(recipe.span) >= _LEAST_STRIP_WIDTH
    return is_wide and all(part.coding or len(part.suffixes) == 1 for part in recipe.parts)


def _cell_coding(recipe: Recipe) -> sparse.csr_array:
    matrices = [part.coding.matrix for part in reversed(recipe.parts) if part.coding]
    return functools.reduce(lambda slow, fast: sparse.csr_array(sparse.kron(slow, fast)), matrices)


def _strip(recipe: Recipe, values: Mapping[str, Predictor]) -> Strip:
    parts = [values[part.variable] for part in reversed(recipe.parts)]
    strips = [Strip(v.codes, len(v.levels), None) for v in parts if isinstance(v, Factor)]
    scales = [value for value in parts if isinstance(value, np.ndarray)]
    scale = functools.reduce(np.multiply, scales) if scales else None
    return functools.reduce(Strip.crossed, strips)._replace(scale=scale)


def design_rows(
    design: Design,
    values: Mapping[str, Predictor],
    per_row: Sequence[Vector | None],
    shift: Vector | None = None,
) -> Rows:
    """`per_row` holds the fields of a `Block` that follow its columns, the response first."""
    assert per_row[0] is not None
    n_rows = len(per_row[0])
    if min(n_rows, design.width) * design.width > MAX_SOLVED_CELLS:
        raise RStyleError(
            f"{design.width:,} coefficients on {n_rows:,} rows are too many to solve for. "
            f"The limit is {math.isqrt(MAX_SOLVED_CELLS):,}."
        )
    layout = Layout.of(design, with_strips=n_rows >= _LEAST_STRIP_ROWS)
    has_intercept, stride = design.terms.has_intercept, n_rows // _SHIFT_SAMPLE + 1
    if shift is None and n_rows < _LEAST_STRIP_ROWS:
        x = layout.dense_columns(values, n_rows, None)
        shift = layout.typical_row(x[::stride], design.width)
        x -= shift
        return Rows(
            HeldBlock(Block._make([DenseColumns(x), *per_row])), n_rows, shift, has_intercept
        )

    origin = shift
    if origin is None:
        sample = block_of(values, design.types, slice(0, n_rows, stride))
        x = layout.dense_columns(sample, math.ceil(n_rows / stride), None)
        origin = layout.typical_row(x, design.width)
    n_blocks = max(1, round(n_rows / layout.block_length))
    ends = [n_rows * number // n_blocks for number in range(n_blocks + 1)]

    def block(rows: slice) -> Block:
        x = layout.columns(block_of(values, design.types, rows), rows.stop - rows.start, origin)
        return Block._make([x, *(None if vector is None else vector[rows] for vector in per_row)])

    source = LocalBlocks(block, list(starmap(slice, pairwise(ends))))
    return Rows(source, n_rows, origin, has_intercept)
