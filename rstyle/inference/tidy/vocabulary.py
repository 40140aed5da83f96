"""The names that broom gives to the columns of R's tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from rstyle.base.indexes import index_of
from rstyle.base.names import syntactic_names
from rstyle.display.tables import Column, Role

_HEADERS = {
    "estimate": ("Estimate",),
    "std.error": ("Std. Error",),
    "statistic": (
        "t value",
        "z value",
        "F",
        "F value",
        "F values",
        "approx F",
        "Chisq",
        "LR Chisq",
        "LR stat.",
    ),
    "df": ("Df",),
    "num.df": ("num Df",),
    "den.df": ("den Df",),
    "df.residual": ("Res.Df", "Resid. Df", "Resid. df"),
    "sumsq": ("Sum Sq", "Sum of Sq"),
    "meansq": ("Mean Sq",),
    "rss": ("RSS",),
    "deviance": ("Deviance",),
    "residual.deviance": ("Resid. Dev",),
}
_TIDY_NAMES = {header: name for name, headers in _HEADERS.items() for header in headers}


def tidy_frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    """A frame with the rows 1..n. A single value fills its column."""
    lengths = [len(own) for own in columns.values() if pd.api.types.is_list_like(own)]
    frame = pd.DataFrame(
        dict(enumerate(columns.values())), pd.RangeIndex(1, max(lengths, default=1) + 1)
    )
    frame.columns = index_of(list(columns))
    return frame


def tidy_columns(terms: Sequence[str], body: Sequence[Column]) -> dict[str, Any]:
    """The columns of a printed table, after one of its row labels."""
    return {"term": list(terms)} | {_tidy_name(column): column.values for column in body}


def _tidy_name(column: Column) -> str:
    if column.role is Role.P_VALUE:
        return "p.value"
    header = column.header.strip()
    return _TIDY_NAMES.get(header) or syntactic_names([header])[0]
