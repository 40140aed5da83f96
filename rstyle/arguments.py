"""Checks of the arguments that many functions share."""

import functools
import inspect
import math
import sys
from annotationlib import Format
from collections.abc import Callable, Collection
from numbers import Real
from typing import Any

import numpy as np

from rstyle.errors import RStyleError, listing

_SCALARS = (int, float, np.generic)
_REALS = (int, float, Real)  # Asking the abstract class is slow.


def one_of(name: str, given: object, choices: Collection[str]) -> str:
    """The choice that `given` names in full or by a unique prefix, as R's `match.arg` finds it."""
    if isinstance(given, str):
        if given in choices:
            return given
        matches = [choice for choice in choices if given and choice.startswith(given)]
        if len(matches) == 1:
            return matches[0]
    raise RStyleError(f"{name} must be one of {listing(choices, most=20)}, not {given!r}.")


def flag(name: str, given: object) -> bool:
    if not isinstance(given, _SCALARS) or given not in (0, 1):
        raise RStyleError(f"{name} must be True or False, not {given!r}.")
    return bool(given)


def checks_switches[**Options, Result](
    function: Callable[Options, Result],
) -> Callable[Options, Result]:
    """Refuses text and vectors for the parameters annotated `bool`, where "FALSE" would be true.

    None and whole numbers pass, since R scripts have `trace = 2`.
    """
    signature = inspect.signature(function, annotation_format=Format.FORWARDREF)
    switches = [
        (own.name, sys.maxsize if own.kind is own.KEYWORD_ONLY else position)
        for position, own in enumerate(signature.parameters.values())
        if own.annotation in (bool, bool | None)
    ]

    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Result:
        for name, position in switches:
            given = args[position] if position < len(args) else kwargs.get(name)
            if given is not None and not isinstance(given, int):
                flag(name, given)
        return function(*args, **kwargs)

    return checked


def number(name: str, given: object, least: float = -math.inf, most: float = math.inf) -> float:
    """A single number within closed bounds."""
    if not isinstance(given, _REALS) or not least <= float(given) <= most:
        raise RStyleError(f"{name} must be a number{_bounds(least, most)}, not {given!r}.")
    return float(given)


def whole_number(name: str, given: object, least: float = 0, most: float = math.inf) -> int:
    """A single whole number within closed bounds. As in R, 3.0 will do."""
    value = float(given) if isinstance(given, _REALS) else math.nan
    if not (value.is_integer() and least <= value <= most):
        raise RStyleError(f"{name} must be a whole number{_bounds(least, most)}, not {given!r}.")
    return int(value)


def confidence_level(level: object) -> float:
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise RStyleError(f"level must lie between 0 and 1, as 0.95 does, not {level!r}.")
    return float(level)


def _bounds(least: float, most: float) -> str:
    if math.isfinite(least) and math.isfinite(most):
        return f" from {least:g} to {most:g}"
    if math.isfinite(least):
        return f" of at least {least:g}"
    return f" of at most {most:g}" if math.isfinite(most) else ""
