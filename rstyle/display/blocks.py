"""The parts that a print-out is made of, with their numbers already written as text.

Blank lines around a block's text are console spacing, which the markup formats ignore.
"""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Heading:
    """A title, or the label of what follows."""

    text: str


@dataclass(frozen=True)
class Code:
    """A call, a formula or anything else whose spacing matters."""

    text: str


@dataclass(frozen=True)
class Note:
    """Small print under a table."""

    text: str


@dataclass(frozen=True)
class Table:
    """A matrix, stored by column."""

    headers: Sequence[str]
    columns: Sequence[Sequence[str]]
    row_labels: Sequence[str]
    corner: str = ""
    gap: int = 1
    right_aligned: bool = True
    # The name of the variable whose levels are the headers, as in a contingency table.
    spanner: str | None = None


@dataclass(frozen=True)
class NamedValues:
    """A vector with a name above each value."""

    names: Sequence[str]
    cells: Sequence[str]
    gap: int = 1


type Block = Text | Heading | Code | Note | Table | NamedValues

BLANK_LINE = Text("")
