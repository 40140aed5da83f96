"""What all of R's generators share: the count, recycling, and parameters that need no draw."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rstyle.arrays import Mask, Vector, extremes
from rstyle.base.sequences import MAX_LENGTH
from rstyle.errors import warn
from rstyle.random.recycling import PLAIN, flattened, length_of, part, recycled, single


class Request:
    """A call for `n` draws with the given parameters.

    A single number stays a `float`, whose comparisons take a fraction of the time of numpy's.
    """

    def __init__(self, n: Any, **parameters: Any) -> None:
        self.count = _count(n)
        self.parameters: list[Any] = [
            float(own) if isinstance(own, PLAIN) else recycled(flattened(own, name), self.count)
            for name, own in parameters.items()
        ]

    def answer(
        self,
        draw: Callable[..., Vector],
        *,
        valid: Mask | bool,
        rule: str,
        certain: Mask | bool = False,
        outcome: Vector | float = 0.0,
    ) -> Vector:
        """The results of `draw(count, *parameters)`.

        Where the `outcome` is `certain` or the parameters are not `valid`, the stream stands still.
        """
        is_random: Any = valid > certain
        if is_random is True or np.all(is_random):
            return draw(self.count, *self.parameters)
        if self.count and not np.all(valid):
            warn(f"Some draws are NaN: {rule}.")
        is_random = np.broadcast_to(is_random, self.count)
        draws = np.full(self.count, np.where(valid, outcome, np.nan))
        if n_random := np.count_nonzero(is_random):
            draws[is_random] = draw(n_random, *(part(own, is_random) for own in self.parameters))
        return draws


def _count(n: Any) -> int:
    """As in R, a vector stands for its length."""
    if type(n) is int and 0 <= n <= MAX_LENGTH:
        return n
    length = length_of(n)
    return single("n", n, 0, MAX_LENGTH) if length == 1 else length


def as_counts(draws: Vector) -> NDArray[Any]:
    """Integers, unless one is missing or too large."""
    return draws.astype(np.int64) if extremes(draws)[1] < 2.0**63 else draws
