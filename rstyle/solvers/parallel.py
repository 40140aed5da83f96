"""Runs independent pieces of work on threads."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
lazy from threadpoolctl import ThreadpoolController

from rstyle.errors import quiet_arithmetic

_MOST_THREADS = 8  # Memory bandwidth, not arithmetic, limits the work beyond this.
_worker = threading.local()
_limit_lock = threading.Lock()
_limits: list[Any] = []


def thread_count() -> int:
    if getattr(_worker, "is_busy", False):
        return 1
    return min(_MOST_THREADS, os.process_cpu_count() or 1)


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """BLAS's own threads would compete with ours, and they spin while they wait.

    The limit is process-wide, so only the last of several concurrent users lifts it.
    """
    with _limit_lock:
        _limits.append(None if _limits else _blas().limit(limits=1))
    try:
        yield
    finally:
        with _limit_lock:
            if (limit := _limits.pop()) is not None:
                limit.restore_original_limits()


@cache
def keep_freed_memory() -> None:
    """Spare each block the page faults of fresh memory, which can cost more than its arithmetic.

    glibc hands freed memory back to the system unless it has seen a larger allocation freed.
    """
    np.empty(30 * 2**20, dtype=np.uint8)


def _mark_busy() -> None:
    _worker.is_busy = True


@contextmanager
def on_this_thread_alone() -> Iterator[None]:
    """For work that another scheduler has already spread over the cores."""
    was_busy, _worker.is_busy = getattr(_worker, "is_busy", False), True
    try:
        with single_threaded_blas():
            yield
    finally:
        _worker.is_busy = was_busy


def in_threads[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[Result]:
    """The results in the order of the items, so that nothing depends on the number of threads."""
    n_threads = 1 if len(items) < 2 else min(thread_count(), len(items))
    if n_threads == 1:
        yield from map(work, items)
        return
    quiet_work = quiet_arithmetic(work)
    with single_threaded_blas():
        pool = ThreadPoolExecutor(n_threads, initializer=_mark_busy)
        try:
            running: deque[Future[Result]] = deque()
            for item in items:
                running.append(pool.submit(quiet_work, item))
                if len(running) > 4 * n_threads:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
