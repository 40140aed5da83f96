"""One pass over the partitions of a Dask frame, on whichever scheduler is active."""

import functools
from collections.abc import Callable, Collection, Sequence
from typing import Any

from dask.delayed import delayed

from rstyle.design.table import Table
from rstyle.errors import held_warnings, quiet_arithmetic
from rstyle.solvers.parallel import on_this_thread_alone

_FAN_IN = 8


def with_columns(frame: Any, names: Collection[str]) -> Any:
    return frame[[key for key in frame.columns if str(key) in names]]


def reduce_partitions[Summary](
    partitions: Sequence[Any],
    summarize: Callable[[Table], Summary],
    merge: Callable[[Summary, Summary], Summary],
) -> Summary:
    """Summaries merge in the partitions' order, so the result does not depend on the workers."""
    first = delayed(functools.partial(_of_partition, summarize), pure=False)
    second = delayed(functools.partial(_of_summaries, merge), pure=False)
    level = [first(partition) for partition in partitions]
    while len(level) > 1:
        level = [second(*level[start : start + _FAN_IN]) for start in range(0, len(level), _FAN_IN)]
    result: Summary = level[0].compute()
    return result


@quiet_arithmetic
def _of_partition[Summary](summarize: Callable[[Table], Summary], partition: Any) -> Summary:
    with on_this_thread_alone(), held_warnings():
        return summarize(Table.of(partition, snapshot=False))


@quiet_arithmetic
def _of_summaries[Summary](
    merge: Callable[[Summary, Summary], Summary], *summaries: Summary
) -> Summary:
    return functools.reduce(merge, summaries)
