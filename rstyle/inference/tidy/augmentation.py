"""A fit's data, with columns for what the fit says of each row."""

from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, one_of
from rstyle.base.conversion import to_numbers, to_value
from rstyle.base.values import to_python
from rstyle.design.labels import RowLabels
from rstyle.design.table import Table
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.inference.diagnostics.influence import (
    Influence,
    cooks_distances,
    deleted_sigmas,
    standardized_residuals,
)
from rstyle.protocols import Measure


@quiet_arithmetic
@checks_switches
def augment_fit(
    fit: Any,
    data: Any = None,
    newdata: Any = None,
    se_fit: bool = False,
    interval: str = "none",
    conf_level: float = 0.95,
    *,
    type_predict: str | None = None,
    type_residuals: str | None = None,
) -> pd.DataFrame:
    """The data with what the fit says of each row. See `rstyle.augment`."""
    options: dict[str, Any] = {} if type_predict is None else {"type": type_predict}
    if one_of("interval", interval, ("none", "confidence", "prediction")) != "none":
        options |= {"interval": interval, "level": conf_level}
    if se_fit:
        options["se_fit"] = True
    if fit.measure is Measure.LIKELIHOOD and options.keys() - {"type"}:
        raise RStyleError("Predicted classes have no standard errors or intervals.")
    rows = _training_rows(fit, data) if newdata is None else _as_frame(newdata, "newdata")
    added = _predictions(fit.predict(newdata, **options), se_fit)
    if newdata is None:
        return _joined(rows, added | _diagnostics(fit, type_residuals))
    response = fit.formula.response
    if fit.measure is Measure.SUM_OF_SQUARES and set(response.names()) <= set(rows.columns):
        observed = to_numbers(fit.frame.evaluate_on(newdata, response), response.text)
        added[".resid"] = observed - added[".fitted"]
    return _joined(rows, added)


def _predictions(predicted: Any, has_errors: bool) -> dict[str, Any]:
    values = predicted.fit if has_errors else predicted
    if not isinstance(values, pd.DataFrame):
        columns = {".fitted": getattr(values, "array", values)}
    elif list(values.columns) == ["fit", "lwr", "upr"]:
        columns = dict(zip((".fitted", ".lower", ".upper"), values.to_numpy().T, strict=True))
    else:
        raise RStyleError("augment needs one prediction for each row. Choose another type_predict.")
    return columns | {".se.fit": predicted.se_fit.array} if has_errors else columns


def _diagnostics(fit: Any, kind: str | None) -> dict[str, Any]:
    if hasattr(type(fit), "leverages"):
        return _influence(fit, kind)
    if fit.measure is Measure.LIKELIHOOD:
        return {}
    return {".resid": fit.get_residuals(kind or "response").array}


def _influence(fit: Influence, kind: str | None) -> dict[str, Any]:
    scaled = "deviance" if kind is None else one_of("type_residuals", kind, ("deviance", "pearson"))
    is_raw = kind is None and fit.measure is Measure.SUM_OF_SQUARES
    counts = True if fit.row_weights is None else fit.row_weights > 0
    measures = {
        ".resid": fit.residual_values("response" if is_raw else scaled),
        ".hat": fit.leverages,
        ".sigma": np.where(counts, deleted_sigmas(fit), 0),
        ".cooksd": cooks_distances(fit),
        ".std.resid": np.where(counts, standardized_residuals(fit, scaled), np.nan),
    }
    # Leaving out a row that `na_exclude` has left out already changes nothing.
    gaps = {".hat": 0, ".sigma": np.sqrt(np.divide(fit.deviance, fit.df_residual))}
    return {
        name: fit.frame.labels.series(values, gap=gaps.get(name, np.nan)).array
        for name, values in measures.items()
    }


def _training_rows(fit: Any, data: Any) -> pd.DataFrame:
    """The rows that the fit's results have, which under `na_exclude` include the incomplete."""
    labels: RowLabels = fit.frame.labels
    has_gaps = labels.keeps_gaps and labels.complete is not None
    rows: pd.DataFrame = fit.model if data is None else _as_frame(data, "data")
    if data is not None and len(rows) == labels.n_input:
        positions = labels.selected if has_gaps else labels.positions
        return rows if positions is None else rows.iloc[positions]
    if len(rows) != len(labels):
        raise RStyleError(
            f"data has {len(rows)} rows, but the fit was made from {labels.n_input}. "
            "Give other rows as newdata=."
        )
    if not has_gaps:
        return rows
    sources = labels.series(np.arange(len(rows), dtype=float), gap=-1)
    return rows.reset_index(drop=True).reindex(sources.to_numpy(int)).set_axis(sources.index)


def _as_frame(data: Any, name: str) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    table = Table.of(data, name, snapshot=False)
    columns = {key: to_python(to_value(table.column(key), key)) for key in table.names}
    return pd.DataFrame(columns, RowLabels(len(table), table.index).index())


def _joined(rows: pd.DataFrame, added: dict[str, Any]) -> pd.DataFrame:
    """Labels that are more than a count also become the column `.rownames`, as in broom."""
    index, count = rows.index, len(rows)
    is_count = any(index.equals(pd.RangeIndex(first, first + count)) for first in (0, 1))
    parts = [rows.drop(columns=[*added, ".rownames"], errors="ignore"), pd.DataFrame(added, index)]
    if not is_count:
        parts.insert(0, pd.DataFrame({".rownames": list(map(str, index.tolist()))}, index))
    return pd.concat(parts, axis=1)
