"""What is plotted: the variables of a formula, the columns of a frame, or plain vectors."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
lazy import matplotlib.dates
lazy from matplotlib.axis import Axis

from rstyle.arrays import Indices, Vector
from rstyle.base.conversion import SECONDS_PER_DAY, Times, to_numbers, to_value_or_times
from rstyle.base.indexes import numbered_rows
from rstyle.base.levels import as_factor
from rstyle.base.positions import resolve_positions
from rstyle.base.values import Coded, Factor, NumberMatrix, Value
from rstyle.caller import caller_variables, name_of
from rstyle.design.evaluation import Evaluator
from rstyle.design.scope import Scope
from rstyle.design.syntax.expressions import Expression, Name
from rstyle.design.syntax.formula import Formula, as_formula
from rstyle.design.syntax.parser import parse
from rstyle.design.syntax.terms import expand
from rstyle.design.table import Table
from rstyle.errors import RStyleError, rows_elsewhere
from rstyle.plots.canvas import plain
from rstyle.plots.style import BY_POINT
from rstyle.plots.symbols import codes_or_numbers


class Variable(NamedTuple):
    """Text is a factor. Dates and times are counted in R's unit, which has `seconds_per_unit`."""

    name: str
    value: Vector | Factor
    seconds_per_unit: int | None = None

    @classmethod
    def of(cls, name: str, given: Any) -> Variable:
        match value := to_value_or_times(given, name):
            case Times():
                unit = value.natural_unit()
                is_duration = getattr(getattr(given, "dtype", None), "kind", "") == "m"
                return cls(name, value.seconds / unit, None if is_duration else unit)
            case Coded():
                return cls(name, as_factor(value))
            case _:
                return cls(name, to_numbers(value, name))

    @property
    def numbers(self) -> Vector:
        return codes_or_numbers(self.value, self.name)

    def mark_dates(self, axis: Axis) -> None:
        """Label the axis with dates. Its numbers stay the model's, so that `abline` still fits."""
        if self.seconds_per_unit is None:
            return
        dates: Any = matplotlib.dates  # The module has no annotations.
        per_day, epoch = (
            SECONDS_PER_DAY / self.seconds_per_unit,
            dates.date2num(np.datetime64(0, "D")),
        )
        low, high = np.sort(axis.get_view_interval()) / per_day + epoch
        locator = dates.AutoDateLocator(minticks=2, maxticks=8)
        ticks = np.array(locator.tick_values(dates.num2date(low), dates.num2date(high)))
        ticks = ticks[(ticks >= low) & (ticks <= high)]
        labels = dates.ConciseDateFormatter(locator).format_ticks(list(ticks))
        axis.set_ticks((ticks - epoch) * per_day, map(plain, labels))


def vector_variable(given: Any, default_name: str) -> Variable:
    """Named as the series is, or else as the caller's variable that holds it."""
    own_name = getattr(given, "name", None)
    return Variable.of(str(own_name or name_of(given, default_name)), given)


def is_table(given: Any) -> bool:
    is_frame = hasattr(given, "columns") or isinstance(given, Mapping)
    return is_frame or getattr(given, "ndim", 1) == 2


def table_variables(given: Any) -> list[Variable]:
    if isinstance(given, np.ndarray):
        matrix = to_value_or_times(given, "x")
        assert isinstance(matrix, NumberMatrix)
        return [Variable(f"var {j}", own) for j, own in enumerate(matrix.values.T, start=1)]
    table = _table(given)
    return [Variable.of(name, _column(table, name)) for name in table.names]


def formula_variables(
    formula: str | Formula,
    data: Any,
    subset: Any,
    env: Mapping[str, Any] | None,
    graphical: dict[str, Any],
) -> tuple[list[Variable], dict[str, Any]]:
    """The variables, any response first, and the graphical parameters for the chosen rows.

    Missing values stay, since a row that one panel lacks may still show in another.
    """
    table = None if data is None else _table(data)
    evaluator = Evaluator(table, Scope(caller_variables() if env is None else env))
    terms = expand(as_formula(formula), None if table is None else table.names)
    shown = [own for own in [terms.formula.response] if own is not None]
    shown += [terms.variables[text] for text in terms.predictors]
    variables = [evaluated(evaluator, own) for own in shown]
    n_rows = common_length(variables)
    by_point: dict[str, Any] = {name: graphical[name] for name in BY_POINT if name in graphical}
    for name, own in by_point.items():
        if table is not None and isinstance(own, str) and own in table:
            by_point[name] = Variable.of(own, table.column(own)).value
    if subset is None:
        return variables, graphical | by_point
    chosen = evaluator.variable(parse(subset)) if isinstance(subset, str) else subset
    labels = numbered_rows(n_rows) if table is None or table.index is None else table.index
    rows = resolve_positions(chosen, n_rows, labels, "subset")
    by_point = {name: _on_rows(own, rows, n_rows, name) for name, own in by_point.items()}
    return [own._replace(value=own.value[rows]) for own in variables], graphical | by_point


def evaluated(evaluator: Evaluator, expression: Expression) -> Variable:
    """A bare name is read afresh, since the evaluator's value would not say that it is a date."""
    value = evaluator.variable(expression)
    if not isinstance(expression, Name):
        return Variable.of(expression.text, value)
    name, table = expression.name, evaluator.data
    if name not in evaluator.memory.time_units:
        return Variable.of(name, value)
    is_column = table is not None and name in table
    return Variable.of(
        name, _column(table, name) if table and is_column else evaluator.scope.peek(name)
    )


def common_length(variables: list[Variable]) -> int:
    if not variables:
        raise RStyleError("There are no variables to plot.")
    first = variables[0]
    for own in variables:
        if len(own.value) != len(first.value):
            raise RStyleError(
                f"{own.name} has {len(own.value)} values, but {first.name} has {len(first.value)}."
            )
    return len(first.value)


def _table(data: Any) -> Table:
    table = Table.of(data, snapshot=False)
    if table.is_partitioned:
        raise rows_elsewhere()
    return table


def _column(table: Table, name: str) -> Any:
    """A pandas column as it is, so that a duration is not taken for a date."""
    value = table.column(name)
    is_pandas = isinstance(table.source, pd.DataFrame) and name in table.source
    return table.source[name] if is_pandas and isinstance(value, Times) else value


def _on_rows(given: Any, rows: Indices, n_rows: int, name: str) -> Value | Times:
    value = to_value_or_times(given, name)
    return value[rows] if len(value) == n_rows else value
