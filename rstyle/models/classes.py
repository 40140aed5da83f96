"""A response that names classes: its levels, its indicator columns, and predictions of it."""

import numpy as np
import pandas as pd

from rstyle.arrays import AnySeries, Matrix, NamedVector
from rstyle.base.indexes import index_of
from rstyle.base.levels import as_factor
from rstyle.base.values import MISSING_CODE, Factor, Value
from rstyle.design.blocks import MAX_CELLS
from rstyle.design.labels import RowLabels
from rstyle.design.variables import check_level_count
from rstyle.errors import RStyleError, listing, warn


def as_classes(response: Value, name: str) -> Factor:
    """A factor of two or more levels, all of which occur."""
    given = as_factor(response)
    classes = given.without_unused_levels()
    check_level_count(len(classes.levels), name)
    if len(classes.levels) < 2:
        raise RStyleError(
            f"{name} needs two or more classes, but has only {listing(classes.levels)}."
        )
    if len(classes.levels) < len(given.levels):
        used = set(classes.levels)
        empty = [level for level in given.levels if level not in used]
        warn(f"No row of {name} has the level {listing(empty)}, so that is left out.")
    return classes


def indicators(classes: Factor) -> Matrix:
    """A column for each class, with a 1 in the rows that have it."""
    if len(classes) * len(classes.levels) > MAX_CELLS:
        raise RStyleError(
            f"{len(classes.levels):,} classes on {len(classes):,} rows are too many to hold."
        )
    return np.equal.outer(np.arange(len(classes.levels)), classes.codes).astype(float).T


def likeliest(scores: Matrix, levels: tuple[str, ...], labels: RowLabels) -> AnySeries:
    """The class that scores highest, or the first of those. A lone column scores the second."""
    winners = scores[:, 0] > 0.5 if scores.shape[1] == 1 else scores.argmax(axis=1)
    codes = np.where(np.isnan(scores).any(axis=1), MISSING_CODE, winners)
    rows = labels.series(codes, gap=MISSING_CODE)
    return pd.Series(
        pd.Categorical.from_codes(np.asarray(rows, dtype=np.intp), index_of(levels)), rows.index
    )


def by_row(
    values: Matrix, names: tuple[str, ...], labels: RowLabels, with_gaps: bool = True
) -> NamedVector | pd.DataFrame:
    if values.shape[1] == 1:
        return labels.series(values[:, 0], with_gaps)
    return labels.table(values, names, with_gaps)
