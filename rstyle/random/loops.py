"""Runs algorithms that go one draw at a time: as Python at first, compiled once that pays.

Loading numba takes as long as some tens of thousands of interpreted draws, so a short script
is better off without it. Both ways run the same functions and give the same numbers.
"""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
lazy from numba.extending import register_jitable

from rstyle.arrays import Indices, Vector
from rstyle.random.stream import BLOCK, STREAM
lazy from rstyle.compiled import allocating

_steps_before_compiling = 50_000
_undeclared: list[Callable[..., Any]] = []


def compilable[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a function that compiled loops may call."""
    _undeclared.append(function)
    return function


def fastest[Function: Callable[..., Any]](loop: Function, steps: int) -> Function:
    """The loop, compiled if the steps so far and to come justify that. Hold the stream's lock."""
    global _steps_before_compiling
    _steps_before_compiling -= steps
    return loop if _steps_before_compiling >= 0 else cast(Function, _with_helpers_compiled(loop))


@cache
def _with_helpers_compiled(loop: Callable[..., Any]) -> Callable[..., Any]:
    while _undeclared:
        # These allocate nothing, and counting references would cost more than their work.
        register_jitable(_nrt=False, forceinline=True, error_model="numpy")(_undeclared.pop())
    # numba files its cache by this name, and would not notice a change in a function called.
    last_change = max(path.stat().st_mtime_ns for path in Path(__file__).parent.glob("*.py"))
    loop.__qualname__ += f"_{last_change}"
    return allocating(loop)


class Source(NamedTuple):
    """Some of the stream's next uniforms, and how many of them have been read."""

    uniforms: Vector
    n_read: Indices


@compilable
def uniform(source: Source) -> float:
    """The next uniform. `draw_each` discards a draw that reads past the end."""
    position = source.n_read[0]
    source.n_read[0] = position + 1
    if position >= len(source.uniforms):
        # Any irregular numbers will let it finish. Repeating ones might be rejected for ever.
        return math.sin(position) * 1e6 % 1
    return float(source.uniforms[position])


@compilable
def _as_given(first: float, second: float) -> tuple[float, float]:
    return first, second


def draw_each(
    draw: Callable[[Source, Any], float],
    count: int,
    first: Vector | float = 0.0,
    second: Vector | float = 0.0,
    prepare: Callable[[float, float], Any] = _as_given,
) -> Vector:
    """`count` results of `draw(source, prepare(first, second))`.

    Each parameter has one value or `count`. `prepare` is run again only when they change.
    """
    draws = np.empty(count)
    parameters = np.array(first, float, ndmin=1), np.array(second, float, ndmin=1)
    with STREAM.lock:
        fill = fastest(_filler(draw, prepare), count)
        n_done, margin = 0, 64
        while n_done < count:
            uniforms = STREAM.peek(min(4 * (count - n_done), BLOCK) + margin)
            n_done, n_used = fill(uniforms, np.zeros(1, np.intp), draws, n_done, *parameters)
            STREAM.take(n_used)
            margin *= 1 if n_used else 2
    return draws


@cache
def _filler(
    draw: Callable[[Source, Any], float], prepare: Callable[[float, float], Any]
) -> Callable[..., tuple[int, int]]:
    def fill(
        uniforms: Vector, n_read: Indices, draws: Vector, start: int, first: Vector, second: Vector
    ) -> tuple[int, int]:
        """Draw from `start` on while the uniforms last. Say how far it got, and on how many."""
        source = Source(uniforms, n_read)
        current = first[0], second[0]
        setup = prepare(*current)
        for i in range(start, len(draws)):
            wanted = first[min(i, len(first) - 1)], second[min(i, len(second) - 1)]
            if wanted != current:
                current, setup = wanted, prepare(*wanted)
            n_used = n_read[0]
            draws[i] = draw(source, setup)
            if n_read[0] > len(uniforms):
                return i, n_used
        return len(draws), n_read[0]

    fill.__qualname__ = f"fill_with_{draw.__name__}"  # Each gets a cache file of its own.
    return fill
