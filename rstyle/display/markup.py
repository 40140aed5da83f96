"""What HTML, Markdown and LaTeX share: blocks become paragraphs and grids of plain text."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

lazy from tabulate import tabulate

from rstyle.display.blocks import Block, Code, Heading, NamedValues, Note, Table
from rstyle.display.console import text_width
from rstyle.display.options import settings

type Alignment = Literal["left", "center", "right"]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_CONSOLE_RULE = re.compile(r"^-{3,}$", re.MULTILINE)


@dataclass(frozen=True)
class Grid:
    """A table by rows, in which any row labels are an ordinary first column."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    alignments: Sequence[Alignment]
    caption: str = ""
    footer_rows: int = 0  # How many of the last rows a rule sets apart.
    notes: Sequence[str] = ()


class Markup(ABC):
    """A format. Its methods get plain text, and escape it."""

    @abstractmethod
    def escape(self, text: str) -> str: ...
    @abstractmethod
    def heading(self, lines: Sequence[str]) -> str: ...
    @abstractmethod
    def paragraph(self, lines: Sequence[str]) -> str: ...
    @abstractmethod
    def note(self, lines: Sequence[str]) -> str: ...
    @abstractmethod
    def code(self, text: str) -> str: ...
    @abstractmethod
    def table(self, grid: Grid) -> str: ...
    @abstractmethod
    def join(self, parts: Iterable[str]) -> str: ...

    def render(self, blocks: Iterable[Block | Grid]) -> str:
        return self.join(part for block in blocks for part in self._parts(block))

    def pages(self, grid: Grid) -> Iterable[Grid]:
        """The pieces of a print-out's table, for a format that cannot scroll."""
        return [grid]

    def tabulated(self, grid: Grid, layout: str) -> str:
        # Without a row, tabulate knows of no columns.
        rows = [grid.headers, *(grid.rows or [[""] * len(grid.headers)])]
        headers, *body = ([self.escape(one_line(cell)) for cell in row] for row in rows)
        return tabulate(body, headers, layout, disable_numparse=True, colalign=grid.alignments)

    def _parts(self, block: Block | Grid) -> Iterator[str]:
        match block:
            case Grid():
                yield self.table(block)
            case Table() | NamedValues():
                grid = _table_grid(block) if isinstance(block, Table) else _vector_grid(block)
                yield from map(self.table, self.pages(grid) if grid.headers else [])
            case Code():
                if block.text.strip():
                    yield self.code(_CONTROL.sub(" ", block.text).strip("\n").expandtabs())
            case Heading():
                yield from map(self.heading, _paragraphs(block.text))
            case Note():
                yield from map(self.note, _paragraphs(block.text))
            case _:
                yield from map(self.paragraph, _paragraphs(block.text))


def one_line(text: str) -> str:
    return " ".join(_CONTROL.sub(" ", text).split())


def _paragraphs(text: str) -> Iterator[list[str]]:
    for paragraph in _CONSOLE_RULE.sub("", text).split("\n\n"):
        if lines := [line for line in map(one_line, paragraph.split("\n")) if line]:
            yield lines


def _table_grid(table: Table) -> Grid:
    headers, columns = list(table.headers), list(table.columns)
    alignments = [_alignment(column, table.right_aligned) for column in columns]
    corner = " \\ ".join(filter(None, (table.corner, table.spanner)))
    if corner or any(label.strip() for label in table.row_labels):
        headers.insert(0, corner)
        columns.insert(0, table.row_labels)
        alignments.insert(0, "left")
    return Grid(headers, list(zip(*columns, strict=True)), alignments)


def _alignment(cells: Sequence[str], right_aligned: bool) -> Alignment:
    """Cells that were padded on the right, as stars are, keep to the left."""
    is_padded = any(cell.endswith(" ") for cell in cells) and not any(
        re.match(r" +\S", cell) for cell in cells
    )
    return "right" if right_aligned and not is_padded else "left"


def _vector_grid(vector: NamedValues) -> Grid:
    """Across the page if it fits, and otherwise down."""
    pairs = list(zip(vector.names, vector.cells, strict=True))
    if sum(max(map(text_width, pair)) + 3 for pair in pairs) < settings().width:
        return Grid(vector.names, [vector.cells], ["right"] * len(pairs))
    return Grid(["", ""], pairs, ["left", "right"])
