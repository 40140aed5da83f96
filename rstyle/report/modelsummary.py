"""Several fits side by side."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rstyle.arguments import confidence_level, flag, number, one_of, whole_number
from rstyle.display.markup import Grid
from rstyle.display.numbers import format_number
from rstyle.errors import RStyleError, did_you_mean
from rstyle.protocols import require
from rstyle.report.comparison import (
    FIT_STATISTICS,
    coefficient_rows,
    covariance_named,
    fit_statistics,
)
from rstyle.report.table import ReportTable, alignments, as_list, as_text, one_for_each

_OUTPUTS = ("default", "markdown", "html", "latex")
_STATISTICS = ("std.error", "statistic", "p.value", "conf.int")
_STARS = {"+": 0.1, "*": 0.05, "**": 0.01, "***": 0.001}


def modelsummary(
    models: Any,
    output: str = "default",
    fmt: int = 3,
    *,
    statistic: str | Sequence[str] | None = "std.error",
    vcov: Any = None,
    conf_level: float = 0.95,
    exponentiate: bool | Sequence[bool] = False,
    stars: bool | Mapping[str, float] = False,
    coef_map: Sequence[str] | Mapping[str, str] | None = None,
    coef_omit: str | None = None,
    coef_rename: Mapping[str, str] | None = None,
    gof_map: Sequence[str] | None = None,
    gof_omit: str | None = None,
    align: str | None = None,
    notes: str | Sequence[str] | None = None,
    title: str | None = None,
) -> ReportTable:
    """A table with a column for each fit, like R's `modelsummary`.

    Parameters
    ----------
    models : fit, list of fits, or dict of fits by column heading
    output : {"default", "markdown", "html", "latex"}
        What the console shows. A notebook and `rstyle knit` choose for themselves.
    fmt : int
        The number of decimals.
    statistic : {"std.error", "statistic", "p.value", "conf.int"}, a list of them, or None
        What stands under each estimate.
    vcov : str, matrix or function of a fit, or a list with one for each fit
        Another covariance: "classical", "robust" (HC3), "stata" (HC1), or "HC0" to "HC5".
    conf_level : float
    exponentiate : bool, or one for each fit
        Whether to show odds or rate ratios. Their standard errors are by the delta method.
    stars : bool, or dict of the p-value below which each mark is given
    coef_map : list of names, or dict of new labels by name
        The coefficients to show, in order.
    coef_omit, gof_omit : str
        A regular expression for the coefficients, or the fit statistics, to leave out.
    coef_rename : dict of new labels by name
    gof_map : list of str
        The fit statistics to show, of "nobs", "r.squared", "adj.r.squared", "aic", "bic",
        "logLik", "F" and "rmse".
    align : str
        "l", "c" or "r" for each column, that of the labels included.
    notes : str or list of str
    title : str

    Examples
    --------
    >>> mtcars = data("mtcars")
    >>> fits = {"Short": lm("mpg ~ wt", mtcars), "Long": lm("mpg ~ wt + hp", mtcars)}
    >>> modelsummary(fits, coef_omit="Intercept", gof_map=["nobs", "r.squared"])
               Short    Long
    --------  -------  -------
    wt        -5.344   -3.878
              (0.559)  (0.633)
    hp                 -0.032
                       (0.009)
    --------  -------  -------
    Num.Obs.    32       32
    R2         0.753    0.827
    """
    headings, fits = _headed(models)
    kinds = [] if statistic is None else as_list(statistic)
    style = _CellStyle(
        whole_number("fmt", fmt, 0, 22),
        [one_of("statistic", kind, _STATISTICS) for kind in kinds],
        _marks(stars),
    )
    level = confidence_level(conf_level) if "conf.int" in style.statistics else None
    covariances = list(map(covariance_named, one_for_each("vcov", vcov, len(fits), "fits")))
    ratios = one_for_each("exponentiate", exponentiate, len(fits), "fits")
    columns = [
        coefficient_rows(fit, covariance, level, flag("exponentiate", is_ratio))
        for fit, covariance, is_ratio in zip(fits, covariances, ratios, strict=True)
    ]
    names = list(dict.fromkeys(name for column in columns for name in column))
    labels = _labels(names, coef_map, coef_omit, coef_rename)
    body = _coefficient_cells(columns, labels, style)
    footer = _statistic_cells(
        list(map(fit_statistics, fits, covariances, strict=True)), gof_map, gof_omit
    )
    grid = Grid(
        ["", *headings],
        [*body, *footer],
        alignments("l" + "c" * len(fits) if align is None else align, 1 + len(fits)),
        as_text(title),
        footer_rows=len(footer) if body else 0,
        notes=list(filter(None, [style.legend(), *map(as_text, as_list(notes))])),
    )
    return ReportTable(grid, one_of("output", output, _OUTPUTS))


@dataclass(frozen=True)
class _CellStyle:
    decimals: int
    statistics: Sequence[str]
    marks: Mapping[str, float]  # From the largest p-value down.

    def cells(self, row: Mapping[str, float] | None) -> list[str]:
        """The estimate, and the statistics under it."""
        if row is None:
            return [""] * (1 + len(self.statistics))
        earned = ["", *(mark for mark, bound in self.marks.items() if row["p.value"] < bound)]
        estimate = _fixed(row["estimate"], self.decimals) + earned[-1]
        return [estimate, *(self._statistic(row, kind) for kind in self.statistics)]

    def legend(self) -> str:
        return ", ".join(f"{mark} p < {bound:g}" for mark, bound in self.marks.items())

    def _statistic(self, row: Mapping[str, float], kind: str) -> str:
        if kind == "conf.int":
            low, high = (_fixed(row[bound], self.decimals) for bound in ("conf.low", "conf.high"))
            return f"[{low}, {high}]"
        least = 10.0**-self.decimals
        if kind == "p.value" and row[kind] < least:
            return f"(<{_fixed(least, self.decimals)})"
        return f"({_fixed(row[kind], self.decimals)})"


def _fixed(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}" if math.isfinite(value) else format_number(value)


def _headed(models: Any) -> tuple[list[str], list[Any]]:
    fits = list(models.values()) if isinstance(models, Mapping) else as_list(models)
    if not fits:
        raise RStyleError("modelsummary needs at least one fit.")
    for fit in fits:
        require(fit, "estimates", "modelsummary")
    numbered = (f"({position})" for position in range(1, len(fits) + 1))
    return list(map(as_text, models) if isinstance(models, Mapping) else numbered), fits


def _marks(stars: bool | Mapping[str, float]) -> dict[str, float]:
    if not isinstance(stars, bool | Mapping):
        raise RStyleError('stars must be True, False, or a dict such as {"*": 0.05, "**": 0.01}.')
    given = stars if isinstance(stars, Mapping) else _STARS if stars else {}
    bounds = {as_text(mark): number("stars", bound, 0, 1) for mark, bound in given.items()}
    return dict(sorted(bounds.items(), key=lambda pair: -pair[1]))


def _labels(names: list[str], chosen: Any, omitted: str | None, renamed: Any) -> dict[str, str]:
    """The label of each coefficient to show, in the order of the table."""
    if renamed is not None and (chosen is not None or not isinstance(renamed, Mapping)):
        raise RStyleError("coef_rename must be a dict of labels by name, and not go with coef_map.")
    labels = {name: name for name in (names if chosen is None else map(str, as_list(chosen)))}
    if isinstance(chosen, Mapping):
        labels = dict(chosen)
    labels |= renamed or {}
    for name in labels:
        if name not in names:
            raise RStyleError(f"No fit has a coefficient {name!r}.{did_you_mean(str(name), names)}")
    return {name: as_text(labels[name]) for name in _without("coef_omit", omitted, labels)}


def _without(argument: str, pattern: str | None, names: Iterable[str]) -> list[str]:
    try:
        return [name for name in names if pattern is None or not re.search(pattern, name)]
    except (re.error, TypeError) as error:
        raise RStyleError(f"{argument} must be a regular expression: {error}.") from None


def _coefficient_cells(
    columns: Sequence[Mapping[str, Mapping[str, float]]], labels: dict[str, str], style: _CellStyle
) -> list[Sequence[str]]:
    """Coefficients of different fits that have one label share a row."""
    by_label = [{labels[name]: own[name] for name in labels if name in own} for own in columns]
    if sum(map(len, by_label)) < sum(len(labels.keys() & own.keys()) for own in columns):
        raise RStyleError("Two coefficients of one fit cannot have the same label.")
    rows: list[Sequence[str]] = []
    for label in dict.fromkeys(labels.values()):
        cells = [style.cells(own.get(label)) for own in by_label]
        rows += zip([label, *("" for _ in style.statistics)], *cells, strict=True)
    return rows


def _statistic_cells(
    columns: Sequence[Mapping[str, float]], chosen: Sequence[str] | None, omitted: str | None
) -> list[Sequence[str]]:
    keys = FIT_STATISTICS if chosen is None else as_list(chosen)
    rows = {}
    for key in (one_of("gof_map", key, FIT_STATISTICS) for key in keys):
        label, decimals = FIT_STATISTICS[key]
        rows[label] = [_fixed(own[key], decimals) if key in own else "" for own in columns]
    shown = _without("gof_omit", omitted, rows)
    return [[label, *rows[label]] for label in shown if any(rows[label])]
