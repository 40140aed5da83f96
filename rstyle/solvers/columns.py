"""Some rows of a design matrix, stored densely or as the codes of large factors."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from rstyle.arrays import Indices, Matrix, Vector
from rstyle.solvers.level_sums import LevelSums
from rstyle.solvers.roots import merged_roots, triangular_root

_PIECE_CELLS = 2**20


@dataclass(frozen=True)
class DenseColumns:
    """Products use `dot`, since `@` holds the interpreter's lock where its result is small."""

    array: Matrix

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        return np.asarray(self.array.dot(coefficients))

    def cross(self, vector: Vector) -> Vector:
        return np.asarray(vector.dot(self.array))

    def gram(self, y: Vector, weights: Vector | None) -> Matrix:
        """`[X y]'W[X y]`."""
        x = self.array
        if weights is not None:
            roots = np.sqrt(weights)
            x, y = x * roots[:, None], y * roots
        gram = np.empty((x.shape[1] + 1, x.shape[1] + 1))
        gram[:-1, :-1] = x.T.dot(x)
        gram[-1, :-1] = gram[:-1, -1] = y.dot(x)
        gram[-1, -1] = y.dot(y)
        return gram

    def stand_in(self, y: Vector, weights: Vector | None) -> Matrix:
        """A new matrix, in column order, whose columns have the products of `gram`."""
        scale = 1.0 if weights is None else np.sqrt(weights)
        joined = np.empty((self.array.shape[1] + 1, len(y)))
        np.multiply(self.array.T, scale, joined[:-1])
        np.multiply(y, scale, joined[-1])
        return joined.T

    def select(self, columns: Indices) -> Self:
        return type(self)(self.array.T[columns].T)

    def to_array(self) -> Matrix:
        return self.array

    def pieces(self) -> Iterator[tuple[slice, Self]]:
        yield slice(None), self


class Strip(NamedTuple):
    """The dummy columns of one factor, each row times its `scale`, which are never formed."""

    codes: Indices
    n_levels: int
    scale: Vector | None

    def sums(self, vector: Vector | None) -> Vector:
        weights = _product(self.scale, vector)
        return np.bincount(self.codes, weights, self.n_levels).astype(float, copy=False)

    def times(self, by_level: np.ndarray) -> np.ndarray:
        by_row = by_level.take(self.codes, axis=0)
        return by_row if self.scale is None else (by_row.T * self.scale).T

    def crossed(self, other: Strip) -> Strip:
        codes = self.codes * other.n_levels + other.codes
        return Strip(codes, self.n_levels * other.n_levels, _product(self.scale, other.scale))

    def unit_dummies(self, row_scale: Vector) -> tuple[sparse.csr_array, Vector]:
        """The columns with their rows scaled, each over its length, and those lengths."""
        entries = row_scale if self.scale is None else row_scale * self.scale
        lengths = np.sqrt(np.bincount(self.codes, entries * entries, self.n_levels))
        entries = entries / np.where(lengths > 0, lengths, 1).take(self.codes)
        shape = len(entries), self.n_levels
        return sparse.csr_array((entries, self.codes, np.arange(len(entries) + 1)), shape), lengths

    def rows(self, rows: slice) -> Strip:
        scale = None if self.scale is None else self.scale[rows]
        return Strip(self.codes[rows], self.n_levels, scale)


def _product(left: Vector | None, right: Vector | None) -> Vector | None:
    return right if left is None else left if right is None else left * right


@dataclass(frozen=True)
class FactoredColumns:
    """The matrix `[dense | strips] @ coding`. Sums by level stand in for products with dummies."""

    dense: DenseColumns
    strips: tuple[Strip, ...]
    coding: sparse.csc_array

    def _spans(self) -> list[slice]:
        ends = np.cumsum([self.dense.array.shape[1], *(strip.n_levels for strip in self.strips)])
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        uncoded = self.coding @ coefficients
        own, *spans = self._spans()
        result = self.dense.times(uncoded[own])
        for strip, span in zip(self.strips, spans, strict=True):
            result += strip.times(uncoded[span])
        return result

    def cross(self, vector: Vector) -> Vector:
        doubles = vector.astype(float, copy=False)  # Sums by level have no extended precision.
        sums = [self.dense.cross(vector), *(strip.sums(doubles) for strip in self.strips)]
        return np.asarray(np.concatenate(sums) @ self.coding)

    def gram(self, y: Vector, weights: Vector | None) -> LevelSums:
        columns = [*self.dense.array.T, y]
        weighted = columns if weights is None else [column * weights for column in columns]
        parts = [[self.dense.gram(y, weights)]]
        for position, strip in enumerate(self.strips):
            with_dense = np.array([strip.sums(column) for column in weighted]).T
            with_earlier = [
                strip.crossed(other).sums(weights).reshape(strip.n_levels, -1)
                for other in self.strips[:position]
            ]
            parts.append([with_dense, *with_earlier, strip.sums(_product(weights, strip.scale))])
        return LevelSums(parts, tuple(strip.scale is None for strip in self.strips), self.coding)

    def stand_in(self, y: Vector, weights: Vector | None) -> Matrix:
        """A row for each level of the largest strip, and the root of what those leave."""
        position = int(np.argmax([strip.n_levels for strip in self.strips]))
        strip, span = self.strips[position], self._spans()[position + 1]
        others = np.delete(np.arange(self.coding.shape[0]), span)
        strips = self.strips[:position] + self.strips[position + 1 :]
        rest = FactoredColumns(self.dense, strips, sparse.eye_array(len(others), format="csc"))
        roots = np.ones(len(y)) if weights is None else np.sqrt(weights)
        dummies, lengths = strip.unit_dummies(roots)
        along = np.zeros((strip.n_levels, len(others) + 1))

        def remainders() -> Iterator[tuple[slice, Matrix]]:
            for rows, piece in rest.pieces():
                joined = np.column_stack([piece.to_array(), y[rows]]) * roots[rows, None]
                yield rows, joined - dummies[rows] @ along

        for _ in range(2):  # The second round takes out the round-off of the first.
            along += sum(dummies[rows].T @ left for rows, left in remainders())
        within = functools.reduce(merged_roots, (triangular_root(own) for _, own in remainders()))
        stacked = np.vstack([along, within])
        x = stacked[:, :-1] @ self.coding[others]
        x[: len(lengths)] += self.coding[span].toarray() * lengths[:, None]
        return np.vstack([x.T, stacked[:, -1]]).T

    def select(self, columns: Indices) -> Self:
        return replace(self, coding=self.coding[:, columns])

    def to_array(self) -> Matrix:
        return self.times(np.eye(self.coding.shape[1]))

    def pieces(self) -> Iterator[tuple[slice, Self]]:
        """Runs of rows that are few enough to be made dense."""
        width = self.coding.shape[1]
        step = max(_PIECE_CELLS // max(width, 1), 4 * width)
        for start in range(0, max(len(self.dense.array), 1), step):
            rows = slice(start, start + step)
            strips = tuple(strip.rows(rows) for strip in self.strips)
            yield rows, replace(self, dense=DenseColumns(self.dense.array[rows]), strips=strips)


type Columns = DenseColumns | FactoredColumns


def squared_lengths(x: Columns, transform: Matrix, centre: Vector | None = None) -> Vector:
    """The squared length of each row of `(x - centre) @ transform`, which is never held whole."""
    images = (piece.times(transform) for _, piece in x.pieces())
    if centre is not None:
        images = (image - centre @ transform for image in images)
    return np.concatenate([np.einsum("ij,ij->i", image, image) for image in images])
