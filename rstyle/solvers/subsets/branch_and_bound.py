"""The best subsets of each size, by the dropping-columns tree of Gatu and Kontoghiorghes (2006).

A node is a list of columns with the triangular root of them and y, from which the residual sum of
squares of every leading run of the list can be read. Its child at a position drops the column
there and holds those before it fixed. No model under a node fits better than the node's whole
list, which is the bound.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rstyle.arrays import Indices, Matrix, Vector
from rstyle.compiled import vectorized
from rstyle.solvers.subsets.greedy import DEPENDENT, Subset

# With fewer places to fill, putting the most useful columns first costs more than it prunes.
_LEAST_REORDERED = 4
# The kernel returns this often, so that the user can interrupt a search.
_STEPS_PER_CALL = 100_000


class Path(NamedTuple):
    """The nodes from the top of the tree down. Each has one column fewer than the one above."""

    roots: Matrix
    columns: Indices
    n_fixed: Indices
    next_dropped: Indices
    scratch: Matrix  # Two rows, for putting a node's columns in order.


class Best(NamedTuple):
    """By size less one, and then by rank."""

    rss: Matrix
    columns: Indices


def exhaustive(vectors: Matrix, largest: int, n_best: int) -> Iterator[Subset]:
    """The `n_best` subsets of each size up to `largest`. See `subsets` for `vectors`."""
    width = len(vectors) - 1
    path = Path(
        np.zeros((width + 1, width + 1, width + 1)),
        np.tile(np.arange(width), (width + 1, 1)),
        np.zeros(width + 1, dtype=np.intp),
        np.zeros(width + 1, dtype=np.intp),
        np.empty((2, width + 1)),
    )
    root = np.linalg.qr(vectors.T, mode="r")
    path.roots[0, : len(root)] = root
    best = Best(np.full((largest, n_best), np.inf), np.zeros((largest, n_best, largest), np.intp))
    path.next_dropped[0] = _enter(path, 0, largest, best)
    depth = 0
    while depth >= 0:
        depth = _walk(path, depth, best)
    for last, rank in np.argwhere(best.rss < np.inf).tolist():
        yield Subset(best.rss[last, rank], tuple(best.columns[last, rank, : last + 1].tolist()))


@vectorized
def _walk(path: Path, depth: int, best: Best) -> int:
    """Go on depth first, and return the depth reached, which is negative at the end."""
    roots, columns, n_fixed, next_dropped, _ = path
    records = best.rss
    for _ in range(_STEPS_PER_CALL):
        dropped, width = next_dropped[depth], len(roots) - 1 - depth
        next_dropped[depth] -= 1
        if dropped < n_fixed[depth]:
            depth -= 1
            if depth < 0:
                break
            continue
        _drop(roots, columns, depth, dropped)
        largest = _largest_improvable(
            records, roots[depth + 1, width - 1, width - 1] ** 2, width - 1
        )
        if largest > dropped:
            depth += 1
            n_fixed[depth] = dropped
            next_dropped[depth] = _enter(path, depth, largest, best)
    return depth


@vectorized
def _largest_improvable(records: Matrix, bound: float, width: int) -> int:
    """The largest size at which a model as good as the bound would be among the best."""
    size = min(width, len(records))
    while size > 0 and records[size - 1, -1] <= bound:
        size -= 1
    return size


@vectorized
def _drop(roots: Matrix, columns: Indices, depth: int, dropped: int) -> None:
    """Make a child. Its rows and columns before `dropped` are never read."""
    width, child = len(roots) - 2 - depth, depth + 1
    for j in range(width):
        columns[child, j] = columns[depth, j + (j >= dropped)]
    for j in range(dropped, width + 1):
        roots[child, dropped, j] = roots[depth, dropped, j + 1]
    for i in range(dropped, width + 1):
        cosine, sine = _rotation(roots[child, i, i], roots[depth, i + 1, i + 1])
        for j in range(i, width + 1):
            upper, lower = roots[child, i, j], roots[depth, i + 1, j + 1]
            roots[child, i, j] = cosine * upper + sine * lower
            roots[child, i + 1, j] = cosine * lower - sine * upper


@vectorized
def _enter(path: Path, depth: int, largest: int, best: Best) -> int:
    """Record a node's leading runs, and return the last position that needs a child."""
    root, columns, n_fixed = path.roots[depth], path.columns[depth], path.n_fixed[depth]
    (records, members), width = best, len(root) - 1 - depth
    if largest - n_fixed >= _LEAST_REORDERED:
        _measure_losses(root, n_fixed, width, path.scratch[0], path.scratch[1])
        _reorder(root, columns, path.scratch[0], n_fixed, largest, width)
    for position in range(n_fixed, largest):
        rss = root[position, width] ** 2
        for i in range(position + 1, width + 1):
            rss += root[i, width] ** 2
        # In the last place each column is tried, which spares it a child of its own.
        for j in range(position, width if position == largest - 1 else position + 1):
            length = product = 0.0
            for i in range(position, j + 1):
                length += root[i, j] ** 2
                product += root[i, j] * root[i, width]
            if length > DEPENDENT and rss - product**2 / length < records[position, -1]:
                own = max(rss - product**2 / length, 0.0)
                _record(records[position], members[position], own, columns[:position], columns[j])
        if root[position, position] ** 2 <= DEPENDENT:
            return min(position, largest - 2)
    return largest - 2


@vectorized
def _reorder(
    root: Matrix, columns: Indices, losses: Vector, first: int, end: int, width: int
) -> None:
    """Put first the columns that cost most to drop, since theirs are the largest subtrees."""
    for target in range(first, end):
        origin = target
        for j in range(target, width):
            origin = j if losses[j] > losses[origin] else origin
        for j in range(origin - 1, target - 1, -1):
            columns[j], columns[j + 1] = columns[j + 1], columns[j]
            losses[j], losses[j + 1] = losses[j + 1], losses[j]
            root[j + 1, j] = 0
            for i in range(first, j + 2):
                root[i, j], root[i, j + 1] = root[i, j + 1], root[i, j]
            cosine, sine = _rotation(root[j, j], root[j + 1, j])
            for k in range(j, width + 1):
                upper, lower = root[j, k], root[j + 1, k]
                root[j, k] = cosine * upper + sine * lower
                root[j + 1, k] = cosine * lower - sine * upper


@vectorized
def _measure_losses(root: Matrix, first: int, width: int, losses: Vector, row: Vector) -> None:
    """What dropping each column would add to the bound, from its row of the root's inverse."""
    for j in range(first, width):
        row[j:] = 0
        row[j], length = 1, 0.0
        for i in range(j, width):
            entry = row[i] / (root[i, i] if root[i, i] ** 2 > DEPENDENT else DEPENDENT**0.5)
            length += entry**2
            for k in range(i + 1, width + 1):
                row[k] -= entry * root[i, k]
        losses[j] = row[width] ** 2 / length


@vectorized
def _rotation(upper: float, lower: float) -> tuple[float, float]:
    """The cosine and sine of the Givens rotation that clears `lower`."""
    length = np.sqrt(upper**2 + lower**2)
    return (upper / length, lower / length) if length else (1.0, 0.0)


@vectorized
def _record(sums: Vector, members: Indices, rss: float, leading: Indices, last: int) -> None:
    """Insert a model among the best of its size, of which the worst makes way."""
    rank = len(sums) - 1
    while rank > 0 and rss < sums[rank - 1]:
        sums[rank] = sums[rank - 1]
        for j in range(len(leading) + 1):
            members[rank, j] = members[rank - 1, j]
        rank -= 1
    for j, column in enumerate(leading):
        members[rank, j] = column
    sums[rank], members[rank, len(leading)] = rss, last
