"""The result of a classical test: R's class `htest`."""

import math
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rstyle.arrays import NamedVector, Vector
from rstyle.base.indexes import named_vector
from rstyle.display.blocks import BLANK_LINE, Block, Heading, NamedValues, Text
from rstyle.display.numbers import format_number, format_numbers, format_p_values
from rstyle.display.options import settings
from rstyle.display.printable import Printable
from rstyle.inference.tails import critical_value
from rstyle.inference.tidy.vocabulary import tidy_frame

_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}
ALTERNATIVES = tuple(_RELATIONS)


def p_for(alternative: str, below: float, above: float) -> float:
    """The p-value, from the chances of a statistic this small and of one this large."""
    if alternative == "two.sided":
        return float(min(2 * below, 2 * above, 1))
    return float(below if alternative == "less" else above)


def t_p(statistic: float, df: float, alternative: str) -> float:
    return p_for(alternative, *special.stdtr(df, [statistic, -statistic]))


def confidence_bounds(
    centre: float, error: float, df: float, level: float, alternative: str
) -> tuple[float, float]:
    reach = error * critical_value(level if alternative == "two.sided" else 2 * level - 1, df)
    return (
        -math.inf if alternative == "less" else centre - reach,
        math.inf if alternative == "greater" else centre + reach,
    )


@dataclass(frozen=True, repr=False, eq=False)
class HypothesisTest(Printable):
    """Has R's fields, such as `statistic`, `parameter`, `p_value`, `conf_int` and `estimate`.

    One that the test lacks is None.
    """

    method: str
    data_name: str
    statistic_name: str
    statistic: float
    p_value: float
    parameter: float | None = None
    alternative: str | None = None
    null_name: str | None = None
    null_value: float | None = None
    named_estimates: Mapping[str, float] = field(default_factory=dict)
    bounds: tuple[float, float] | None = None
    conf_level: float | None = None
    stderr: float | None = None

    @property
    def conf_int(self) -> Vector | None:
        return None if self.bounds is None else np.array(self.bounds)

    @property
    def estimate(self) -> float | NamedVector | None:
        """A number, or a series of the two groups' means."""
        values = list(self.named_estimates.values())
        if len(values) > 1:
            return named_vector(values, list(self.named_estimates))
        return values[0] if values else None

    def tidy(self) -> pd.DataFrame:
        """The test as one row. See `rstyle.tidy`."""
        values = list(self.named_estimates.values())
        if len(values) == 2:
            values.insert(0, values[0] - values[1])
        columns: dict[str, Any] = {
            **dict(zip(("estimate", "estimate1", "estimate2"), values, strict=False)),
            "statistic": self.statistic,
            "p.value": self.p_value,
            "parameter": self.parameter,
            **dict(zip(("conf.low", "conf.high"), self.bounds or (), strict=False)),
            "method": self.method,
            "alternative": self.alternative,
        }
        return tidy_frame({name: value for name, value in columns.items() if value is not None})

    glance = tidy

    def blocks(self) -> Iterator[Block]:
        yield Heading(f"\n\t{self.method}\n")
        yield Text("\n".join(self._lines()))
        if self.named_estimates:
            yield Text("sample estimates:")
            cells = format_numbers(self.named_estimates.values())
            yield NamedValues(list(self.named_estimates), cells)
        yield BLANK_LINE

    def _lines(self) -> Iterator[str]:
        yield f"data:  {self.data_name}"
        yield from textwrap.wrap(
            self._outcome(), int(0.9 * settings().width) - 1, break_on_hyphens=False
        )
        if self.null_value is not None and self.alternative is not None:
            claim = f"{_RELATIONS[self.alternative]} {format_number(self.null_value)}"
            yield f"alternative hypothesis: true {self.null_name} is {claim}"
        elif self.alternative is not None:
            yield f"alternative hypothesis: {self.alternative}"
        if self.bounds is not None and self.conf_level is not None:
            yield f"{format_number(100 * self.conf_level)} percent confidence interval:"
            yield " " + " ".join(format_numbers(self.bounds))

    def _outcome(self) -> str:
        digits = settings().digits
        figures = {self.statistic_name: self.statistic, "df": self.parameter}
        parts = [
            f"{name} = {format_number(value, max(1, digits - 2))}"
            for name, value in figures.items()
            if value is not None
        ]
        p_value = format_p_values([self.p_value], max(1, digits - 3))[0]
        return ", ".join([*parts, f"p-value {'' if p_value.startswith('<') else '= '}{p_value}"])
