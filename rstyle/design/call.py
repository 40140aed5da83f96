"""The call that made a fit: kept to print it, and to make it again with changes."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from rstyle.base.conversion import label_of
from rstyle.caller import name_of
from rstyle.design.syntax import expressions
from rstyle.design.syntax.expressions import Argument, Expression, Literal, Name, quote
from rstyle.design.syntax.formula import Formula, as_formula
from rstyle.design.syntax.parser import parse
from rstyle.design.table import Table

# These have a value for each row, or are R expressions to evaluate among the columns.
ROW_ARGUMENTS = ("subset", "weights", "offset", "etastart", "mustart")
_MOST_SHOWN = 12


class Given(NamedTuple):
    """A copy of the user's data, and the variable that held it."""

    value: Any
    name: str


@dataclass(frozen=True, eq=False, repr=False)
class ModelCall:
    function: Callable[..., Any]
    arguments: dict[str, Any]

    @classmethod
    def record(
        cls, function: Callable[..., Any], caller: Mapping[str, Any], /, **arguments: Any
    ) -> ModelCall:
        """Keep the arguments that are not None, safe from the user's later changes."""
        kept = {
            key: _kept(key, value, caller) for key, value in arguments.items() if value is not None
        }
        return cls(function, kept)

    @property
    def data(self) -> Table | None:
        return self.arguments["data"].value if "data" in self.arguments else None

    def with_formula(self, formula: Formula) -> ModelCall:
        return ModelCall(self.function, self.arguments | {"formula": formula})

    def __repr__(self) -> str:
        arguments = (
            Argument(_as_code(value), _r_name(key)) for key, value in self.arguments.items()
        )
        return expressions.Call(_r_name(self.function.__name__), tuple(arguments)).wrapped()


def _kept(key: str, value: Any, caller: Mapping[str, Any]) -> Any:
    if key == "formula":
        return as_formula(value)
    if isinstance(value, Given | Expression):
        return value
    if key == "data":
        return Given(Table.of(value), name_of(value, key, caller))
    if key in ROW_ARGUMENTS:
        if isinstance(value, str):
            return parse(value)
        return Given(copy.copy(value), name_of(value, key, caller))
    is_container = isinstance(value, Mapping | list | np.ndarray) or hasattr(value, "iloc")
    return copy.deepcopy(value) if is_container else value


def _r_name(python_name: str) -> str:
    return python_name.rstrip("_").replace("_", ".")


def _as_code(value: Any) -> Expression:
    match value:
        case Expression():
            return value
        case Formula():
            return value.expression if value.response else Literal(None, str(value))
        case Given():
            return Name(value.name)
        case str():
            return Literal(value, quote(value))
        case Real() | np.generic():
            return Literal(None, label_of(value))
        case _ if hasattr(value, "_asdict") or isinstance(value, Mapping):
            items = (value if isinstance(value, Mapping) else value._asdict()).items()
            named = (Argument(_as_code(item), str(key)) for key, item in items)
            return expressions.Call("list", tuple(named))
        case _ if hasattr(value, "__len__") and np.ndim(value) == 1 and len(value) <= _MOST_SHOWN:
            return expressions.Call("c", tuple(Argument(_as_code(item)) for item in value))
        case _:
            name = _r_name(getattr(value, "__name__", ""))
            return Literal(None, getattr(value, "code", name or "..."))
