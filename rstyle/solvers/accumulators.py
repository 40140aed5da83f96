"""Two mergeable summaries of `[X y]`, each of which leads to its triangular root."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rstyle.arrays import Matrix
from rstyle.solvers.roots import cholesky, merged_roots, triangular_root
from rstyle.solvers.rows import Block, Rows

# Past this, standard errors from a Gram matrix lose digits that refinement does not repair.
GRAM_CONDITION = 1e3
_FEW_ROWS = 500


class Accumulator(NamedTuple):
    of_block: Callable[[Block], Any]
    merge: Callable[[Any, Any], Any]
    # An upper triangular R, perhaps with fewer rows than columns, with R'R = [X y]'W[X y].
    # None where the summary has overflowed.
    root: Callable[[Any], Matrix | None]


def _qr_of_block(block: Block) -> Matrix:
    return triangular_root(block.x.stand_in(block.y, block.weights))


def _gram_of_block(block: Block) -> Any:
    return block.x.gram(block.y, block.weights)


def _root_of_gram(summary: Any) -> Matrix | None:
    gram = np.asarray(summary)
    return cholesky(gram, gram.diagonal()) if math.isfinite(gram.trace()) else None


QR = Accumulator(_qr_of_block, merged_roots, lambda root: root)
GRAM = Accumulator(_gram_of_block, operator.add, _root_of_gram)


def first_choice(rows: Rows) -> Accumulator:
    """The Gram matrix is several times faster on tall data, but squares the condition number."""
    width = len(rows.shift)
    return GRAM if width > 0 and rows.n_rows > max(_FEW_ROWS, width) else QR
