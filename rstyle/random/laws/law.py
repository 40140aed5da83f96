"""What a distribution must state, and how R's d, p and q functions follow from that."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from rstyle.arguments import flag
from rstyle.arrays import Mask, Vector, extremes
from rstyle.errors import quiet_arithmetic, warn
from rstyle.random.laws.tail import Tail
from rstyle.random.recycling import (
    NOWHERE,
    amended,
    anywhere,
    flattened,
    part,
    recycled,
    shaped_like,
)


@dataclass
class Law(ABC):
    """A distribution. Each field is a parameter, with one value or one for each point.

    The formulas need hold only for valid parameters, inside the support, and where the mass is
    not all in one place. Their other results are overwritten.
    """

    rule: ClassVar[str]
    is_discrete: ClassVar[bool] = False

    def __getitem__(self, where: Mask) -> Self:
        chosen = copy(self)
        vars(chosen).update({name: part(own, where) for name, own in vars(self).items()})
        return chosen

    @abstractmethod
    def is_valid(self) -> Mask: ...

    @abstractmethod
    def log_density(self, x: Vector) -> Vector: ...

    @abstractmethod
    def probability(self, x: Vector, tail: Tail) -> Vector: ...

    @abstractmethod
    def quantile(self, p: Vector, tail: Tail) -> Vector: ...

    def density(self, x: Vector) -> Vector:
        return np.exp(self.log_density(x))

    def support(self) -> tuple[Vector | float, Vector | float]:
        """The least and the greatest value."""
        return -math.inf, math.inf

    def point_mass(self) -> tuple[Mask, Vector | float]:
        """Where the parameters put all the mass at one value, and that value."""
        return NOWHERE, 0.0

    @classmethod
    def d(cls, log: bool, **arguments: Any) -> Any:
        """R's density function. The arguments are x and then the parameters, by R's names."""
        is_log = flag("log", log)
        return cls._elementwise(lambda law, x: _density(law, x, is_log), arguments, cls.rule)

    @classmethod
    def p(cls, lower_tail: bool, log_p: bool, **arguments: Any) -> Any:
        tail = Tail(flag("lower_tail", lower_tail), flag("log_p", log_p))
        return cls._elementwise(lambda law, x: _probability(law, x, tail), arguments, cls.rule)

    @classmethod
    def q(cls, lower_tail: bool, log_p: bool, **arguments: Any) -> Any:
        tail = Tail(flag("lower_tail", lower_tail), flag("log_p", log_p))
        rule = f"p must {'not be positive' if log_p else 'lie between 0 and 1'}, and {cls.rule}"
        return cls._elementwise(lambda law, p: _quantile(law, p, tail), arguments, rule)

    @classmethod
    @quiet_arithmetic
    def _elementwise(
        cls, function: Callable[[Law, Vector], Vector], arguments: dict[str, Any], rule: str
    ) -> Any:
        """The result takes its shape from the first of the longest arguments."""
        vectors = [flattened(given, name) for name, given in arguments.items()]
        sizes = [own.size for own in vectors]
        count = max(sizes) if all(sizes) else 0
        x, *parameters = vectors = [recycled(own, count) for own in vectors]
        law = cls(*parameters)
        values = amended(function(law, x), ~law.is_valid(), math.nan)
        is_missing = np.isnan(x)
        for parameter in parameters:
            if parameter.ndim or math.isnan(parameter):
                is_missing = is_missing | np.isnan(parameter)
        if anywhere(np.isnan(values) > is_missing):
            warn(f"Some results are NaN: {rule}.")
        model = [*arguments.values()][sizes.index(count)]
        return shaped_like(model, amended(values, is_missing, math.nan))


def _is_ordinary(x: Vector, start: Vector | float, end: Vector | float, is_point: Mask) -> bool:
    """Whether the formulas hold as they are, with every x inside bounds that are single numbers."""
    low, high = extremes(x) if x.ndim else (float(x), float(x))
    are_single = not (getattr(start, "ndim", 0) or getattr(end, "ndim", 0))
    return bool(are_single and start < low and high < end and not anywhere(is_point))


def _density(law: Law, x: Vector, is_log: bool) -> Vector:
    least, greatest = law.support()
    peak = 1.0 if law.is_discrete else math.inf
    nothing, everything = (-math.inf, math.log(peak)) if is_log else (0.0, peak)
    values = law.log_density(x) if is_log else law.density(x)
    is_point, place = law.point_mass()
    if _is_ordinary(x, least, greatest, is_point):
        return values
    values = amended(values, (x < least) | (x > greatest) | np.isinf(x), nothing)
    return amended(amended(values, is_point, nothing), is_point & (x == place), everything)


def _probability(law: Law, x: Vector, tail: Tail) -> Vector:
    least, greatest = law.support()
    is_point, place = law.point_mass()
    values = law.probability(x, tail)
    if _is_ordinary(x, least, greatest, is_point):
        return values
    values = amended(values, is_point & (x >= place), tail.at_end)
    is_before = x < least if law.is_discrete else x <= least
    values = amended(values, is_before | is_point & (x < place), tail.at_start)
    return amended(values, x >= greatest, tail.at_end)


def _quantile(law: Law, p: Vector, tail: Tail) -> Vector:
    least, greatest = law.support()
    is_point, place = law.point_mass()
    values = law.quantile(p, tail)
    if _is_ordinary(p, tail.nothing, tail.everything, is_point):
        return values
    values = amended(values, is_point, place)
    values = amended(amended(values, p == tail.at_start, least), p == tail.at_end, greatest)
    return amended(values, ~tail.admits(p), math.nan)
