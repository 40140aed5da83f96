"""R's kinds of vector. Numbers are plain arrays of doubles, with NaN for a missing value."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from rstyle.arrays import Indices, Mask, Matrix, Vector
from rstyle.base.indexes import categorical

MISSING_CODE = -1
type Selection = Indices | Mask | slice


@dataclass(frozen=True, eq=False)
class Logical:
    """Three-valued truth: 1, 0 or NaN."""

    values: Vector

    @classmethod
    def of(cls, truth: Mask, unknown: Mask | None = None) -> Self:
        values = truth.astype(float)
        return cls(values if unknown is None else np.where(unknown, np.nan, values))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Selection) -> Self:
        return type(self)(self.values[rows])


@dataclass(frozen=True, eq=False)
class Coded:
    """Labels, stored as positions among the distinct ones."""

    codes: Indices
    levels: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Selection) -> Self:
        return replace(self, codes=self.codes[rows])

    def labels(self) -> list[str | None]:
        return [None if code == MISSING_CODE else self.levels[code] for code in self.codes.tolist()]

    def spread(self, per_level: Iterable[Any], missing: Any) -> np.ndarray:
        """One value for each row, from one for each level."""
        return np.array([*per_level, missing]).take(self.codes)

    def with_levels(self, levels: Sequence[str]) -> Self:
        """The same labels under other levels. A label that is not among them becomes missing."""
        if tuple(levels) == self.levels:
            return self
        position = {level: code for code, level in enumerate(levels)}
        codes = self.spread((position.get(old, MISSING_CODE) for old in self.levels), MISSING_CODE)
        return replace(self, codes=codes, levels=tuple(levels))

    def used_levels(self) -> list[str]:
        used = np.zeros(len(self.levels) + 1, dtype=bool)
        used[self.codes] = True
        return [
            level for level, is_used in zip(self.levels, used.tolist(), strict=False) if is_used
        ]

    def without_unused_levels(self) -> Self:
        return self.with_levels(self.used_levels())


@dataclass(frozen=True, eq=False)
class Text(Coded):
    """A character vector. Its levels are in no particular order."""

    @classmethod
    def of(cls, labels: Iterable[str | None]) -> Self:
        position: dict[str, int] = {}
        codes = [
            MISSING_CODE if label is None else position.setdefault(label, len(position))
            for label in labels
        ]
        return cls(np.array(codes, dtype=np.intp), tuple(position))


@dataclass(frozen=True, eq=False)
class Factor(Coded):
    ordered: bool = False
    # The coding that `C()` attached in a formula. The design layer knows what to do with it.
    contrast: Any = None


@dataclass(frozen=True, eq=False)
class NumberMatrix:
    """A numeric matrix. A column without a name has the name ""."""

    values: Matrix
    names: tuple[str, ...] | None = None

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Selection) -> Self:
        return replace(self, values=self.values[rows])

    def column_labels(self) -> tuple[str, ...]:
        return self.names or tuple(str(j + 1) for j in range(self.values.shape[1]))


type Value = Vector | Logical | Text | Factor | NumberMatrix


def is_missing(value: Value) -> Mask:
    """Which rows have a missing value."""
    match value:
        case Coded():
            return np.equal(value.codes, MISSING_CODE)
        case NumberMatrix():
            return np.logical_or.reduce(np.isnan(value.values), axis=1)  # type: ignore[no-any-return]
        case Logical():
            return np.isnan(value.values)
        case _:
            return np.isnan(value)


def to_python(value: Value) -> Any:
    """A copy as an array or a `Categorical`, for users and their functions."""
    match value:
        case Factor():
            return categorical(value.codes, value.levels, value.ordered)
        case Text():
            return np.array(value.labels(), dtype=object)
        case Logical() if not is_missing(value).any():
            return value.values.astype(bool)
        case Logical() | NumberMatrix():
            return value.values.copy()
        case _:
            return value.copy()
