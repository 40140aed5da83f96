"""The table of R's functions, and R's way of matching a call's arguments to parameters.

A function states what it takes in its annotations, and each argument is converted to suit.
One with a parameter named `state` gets a dict that is empty in training, and that comes back
as it was left when new data is evaluated.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rstyle.arrays import Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.levels import as_labels
from rstyle.base.values import Factor, Logical, NumberMatrix, Text, Value
from rstyle.design.syntax.expressions import Argument, Call, Expression, Name
from rstyle.errors import RStyleError, listing

DATA_TYPES = (np.ndarray, Logical, Text, Factor, NumberMatrix)


class Labelled(NamedTuple):
    """An argument with the name that `cbind` would give its column."""

    value: Value
    label: str


def single_number(value: Value, name: str) -> float:
    numbers = to_numbers(value, name)
    if len(numbers) != 1 or np.isnan(numbers[0]):
        raise RStyleError(f"{name} must be a single value.")
    return float(numbers[0])


def _single_integer(value: Value, name: str) -> int:
    number = single_number(value, name)
    if not abs(number) < 2**31:
        raise RStyleError(f"{name} is too large.")
    return int(number)


def _single_text(value: Value, name: str) -> str:
    if not isinstance(value, Text) or len(as_labels(value)) != 1:
        raise RStyleError(f"{name} must be one piece of text.")
    return as_labels(value)[0]


_CONVERSIONS: dict[Any, Callable[[Value, str], Any]] = {
    Vector: to_numbers,
    float: single_number,
    int: _single_integer,
    bool: lambda value, name: bool(single_number(value, name)),
    str: _single_text,
    list[str]: lambda value, _: as_labels(value),
}
_OPTIONAL_CONVERSIONS = {kind | None: convert for kind, convert in _CONVERSIONS.items()}


@dataclass(frozen=True)
class Function:
    run: Callable[..., Any]
    # Whether each row of the result depends on that row of the arguments alone.
    is_row_by_row: bool = False
    takes_tables: bool = False
    # Names that stand for themselves in this parameter, as `sum` does in `C(f, sum)`.
    bare_names: tuple[str, tuple[str, ...]] = ("", ())

    @cached_property
    def _parameters(self) -> dict[str, inspect.Parameter]:
        return dict(inspect.signature(self.run).parameters)

    @cached_property
    def _rest(self) -> str | None:
        """The parameter that takes any number of arguments."""
        return next((n for n, p in self._parameters.items() if p.kind is p.VAR_POSITIONAL), None)

    @property
    def learns(self) -> bool:
        return "state" in self._parameters

    def takes_bare_name(self, parameter: str, given: Expression) -> bool:
        own, names = self.bare_names
        return parameter == own and isinstance(given, Name) and given.name in names

    def match(self, call: Call) -> tuple[list[tuple[str, Argument]], dict[str, Argument]]:
        """Named arguments go first, by a unique prefix, and the others fill what is left."""
        named: dict[str, Argument] = {}
        unnamed = []
        for argument in call.arguments:
            parameter = self._parameter_named(argument.keyword, call)
            if parameter is None:
                unnamed.append(argument)
            elif named.setdefault(parameter, argument) is not argument:
                raise call.error(f"{call.function} gets its argument {argument.keyword} twice.")
        for name, own in self._parameters.items():
            if own.kind is own.POSITIONAL_OR_KEYWORD and name not in named and unnamed:
                named[name] = unnamed.pop(0)
            if own.default is own.empty and name not in (*named, self._rest, "state"):
                raise call.error(f"{call.function} needs its argument {name}.")
        if self._rest is None:
            if unnamed:
                raise call.error(f"{call.function} has too many arguments.")
            return [], named
        names = list(self._parameters)
        leading = [(name, named.pop(name)) for name in names[: names.index(self._rest)]]
        return leading + [(self._rest, argument) for argument in unnamed], named

    def _parameter_named(self, keyword: str | None, call: Call) -> str | None:
        if keyword is None:
            return None
        wanted = keyword.replace(".", "_")
        known = [name for name in self._parameters if name not in (self._rest, "state")]
        matches = [name for name in known if name.rstrip("_") == wanted]
        matches = matches or [name for name in known if name.startswith(wanted)]
        if len(matches) == 1:
            return matches[0]
        if self._rest is not None and self._parameters[self._rest].annotation is Labelled:
            return None
        spelled = [name.rstrip("_").replace("_", ".") for name in known]
        takes = f" It takes {listing(spelled, 10)}." if spelled else ""
        raise call.error(f"{call.function} has no argument {keyword!r}.{takes}")

    def convert(self, parameter: str, value: Any, argument: Argument) -> Any:
        assert argument.value is not None
        own, expression = self._parameters[parameter], argument.value
        if value is None:
            if own.default is not None:
                raise expression.error("NULL is not a value that this argument takes.")
            return None
        if own.annotation is Labelled:
            label = expression.name if isinstance(expression, Name) else ""
            return Labelled(value, argument.keyword or label)
        convert = _CONVERSIONS.get(own.annotation) or _OPTIONAL_CONVERSIONS.get(own.annotation)
        try:
            return value if convert is None else convert(value, argument.keyword or expression.text)
        except RStyleError as error:
            raise expression.error(str(error)) from None


FUNCTIONS: dict[str, Function] = {}


def r_function[Implementation: Callable[..., Any]](
    *names: str, **traits: Any
) -> Callable[[Implementation], Implementation]:
    """Enter a function in the table under R's names for it."""

    def enter(run: Implementation) -> Implementation:
        FUNCTIONS.update(dict.fromkeys(names, Function(run, **traits)))
        return run

    return enter


def row_function[Implementation: Callable[..., Any]](
    *names: str, **traits: Any
) -> Callable[[Implementation], Implementation]:
    """Enter a function that can be applied to each part of the rows apart."""
    return r_function(*names, is_row_by_row=True, **traits)
