"""R's stream of uniform numbers: the Mersenne Twister, seeded as `set.seed` seeds it."""

import threading
from collections.abc import Callable

import numpy as np

from rstyle.arguments import one_of
from rstyle.arrays import Vector
from rstyle.errors import warn
from rstyle.random.recycling import single

LARGEST_INTEGER = 2**31 - 1
BLOCK = 2**14  # Numbers handled at a time. They stay in the processor's cache.
_LEAST_MADE = 2**12
_STATE_WORDS = 624
_DISCARDED_STEPS = 51
_UNIT = 2.0**-32
_INSTEAD_OF_ZERO = 0.5 / (2**32 - 1)

# The state is filled by s → 69069 s + 1 (mod 2³²). After k steps that is a[k] s + b[k].
_MULTIPLIERS = np.cumprod(np.full(_DISCARDED_STEPS + _STATE_WORDS, 69069), dtype=np.uint32)
_INCREMENTS = np.cumsum(np.append(1, _MULTIPLIERS[:-1]), dtype=np.uint32)


class Stream:
    """Uniform numbers that can be looked at before they are used up.

    Hold `lock` around `peek` and `take`, and for a whole call, so that its draws are consecutive.
    """

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.samples_by_rounding = False
        self._generator = np.random.MT19937()
        self._ahead: Vector = np.empty(0)

    def seed(self, seed: int | None) -> None:
        word = np.random.SeedSequence().generate_state(1)[0] if seed is None else seed % 2**32
        key = (_MULTIPLIERS * np.uint32(word) + _INCREMENTS)[_DISCARDED_STEPS:]
        with self.lock:
            self._generator.state = {
                "bit_generator": "MT19937",
                "state": {"key": key.tolist(), "pos": _STATE_WORDS},
            }
            self._ahead = np.empty(0)

    def peek(self, count: int) -> Vector:
        """The next `count` numbers, left in the stream."""
        if (lacking := count - len(self._ahead)) > 0:
            words = self._generator.random_raw(max(lacking, _LEAST_MADE)).view(np.int64)
            ahead = np.empty(len(self._ahead) + len(words))
            ahead[: len(self._ahead)] = self._ahead
            fresh = np.multiply(words, _UNIT, out=ahead[len(self._ahead) :])
            if fresh[fresh.argmin()] == 0:
                fresh[words == 0] = _INSTEAD_OF_ZERO
            self._ahead = ahead
        return self._ahead[:count]

    def take(self, count: int) -> Vector:
        """The next `count` numbers, used up."""
        numbers = self.peek(count)
        self._ahead = self._ahead[count:]
        return numbers

    def draw(
        self, count: int, transform: Callable[[Vector], Vector] = np.array, n_each: int = 1
    ) -> Vector:
        """`count` draws. `transform` makes a new array, with one from each `n_each` numbers."""
        with self.lock:
            if count <= BLOCK:
                return transform(self.take(n_each * count))
            draws = np.empty(count)
            for start in range(0, count, BLOCK):
                numbers = self.take(n_each * min(BLOCK, count - start))
                draws[start : start + BLOCK] = transform(numbers)
            return draws


STREAM = Stream()


def set_seed(
    seed: float | None,
    kind: str | None = None,
    normal_kind: str | None = None,
    sample_kind: str | None = None,
) -> None:
    """Start the random stream where R's `set.seed` starts it. numpy's own is left alone.

    Parameters
    ----------
    seed : int or None
        None starts the stream at an unpredictable place.
    kind, normal_kind : str, optional
        Only R's defaults are available: "Mersenne-Twister" and "Inversion".
    sample_kind : {"Rejection", "Rounding"}, optional
        "Rounding" is how `sample` drew before R 3.6. The choice lasts until another is made.

    Examples
    --------
    >>> set_seed(1)
    >>> runif(3)
    array([0.26550866, 0.3721239 , 0.57285336])
    """
    if kind is not None:
        one_of("kind", kind, ["Mersenne-Twister", "default"])
    if normal_kind is not None:
        one_of("normal_kind", normal_kind, ["Inversion", "default"])
    start = None if seed is None else single("seed", seed, -LARGEST_INTEGER, LARGEST_INTEGER)
    if sample_kind is not None:
        chosen = one_of("sample_kind", sample_kind, ["Rejection", "Rounding", "default"])
        STREAM.samples_by_rounding = chosen == "Rounding"
        if STREAM.samples_by_rounding:
            warn('sample_kind="Rounding" is not quite uniform. Use it only to repeat old results.')
    STREAM.seed(start)
