"""The table that `kable` and `modelsummary` return."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from rstyle.arguments import one_of
from rstyle.base.conversion import label_of
from rstyle.display import console
from rstyle.display.blocks import Block, Heading, Note, Table
from rstyle.display.latex import Latex
from rstyle.display.markup import Alignment, Grid, Markup, one_line
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError

_ALIGNMENTS: dict[str, Alignment] = {"l": "left", "c": "center", "r": "right"}


@dataclass(frozen=True, repr=False, eq=False)
class ReportTable(Printable):
    """`format` is what the console shows. A notebook or a report picks its own."""

    grid: Grid
    format: str
    latex: Latex = field(default_factory=Latex)

    def __repr__(self) -> str:
        match self.format:
            case "pipe" | "markdown":
                return self.to_markdown()
            case "html":
                return self.to_html()
            case "latex":
                return self.to_latex()
            case _:
                return super().__repr__()

    def to_frame(self) -> pd.DataFrame:
        """The cells, as text."""
        return pd.DataFrame(list(self.grid.rows), columns=list(self.grid.headers))

    def to_latex(self) -> str:
        return self._marked_up(self.latex)

    def _marked_up(self, markup: Markup) -> str:
        return markup.render([self.grid])

    def blocks(self) -> Iterator[Block]:
        grid = self.grid
        if grid.caption:
            yield Heading(f"{grid.caption}\n")
        columns = zip(grid.headers, *grid.rows, strict=True)
        first, *others = map(self._ruled_column, columns, grid.alignments, strict=True)
        headers, cells = [own[0] for own in others], [own[1:] for own in others]
        yield Table(headers, cells, first[1:], corner=first[0], gap=2)
        yield from map(Note, grid.notes)

    def _ruled_column(self, column: Sequence[str], alignment: Alignment) -> list[str]:
        texts = [one_line(cell) for cell in column]
        width = max(map(console.text_width, texts))
        if alignment == "center":
            texts = [" " * ((width - console.text_width(text)) // 2) + text for text in texts]
        cells = console.align(texts, right=alignment == "right")
        if self.grid.footer_rows:
            cells.insert(-self.grid.footer_rows, "-" * width)
        cells.insert(1, "-" * width)
        return cells


def alignments(align: str | Sequence[str], count: int) -> list[Alignment]:
    """From R's letters, as in "lcr" or ["l", "c", "r"]. One letter serves all the columns."""
    letters = [one_of("align", letter, _ALIGNMENTS) for letter in "".join(map(str, as_list(align)))]
    return [_ALIGNMENTS[letter] for letter in one_for_each("align", letters, count)]


def one_for_each(name: str, given: Any, count: int, of: str = "columns") -> list[Any]:
    values = as_list(given)
    if len(values) not in (1, count):
        raise RStyleError(f"{name} has {len(values)} values for {count} {of}.")
    return values * count if len(values) == 1 else values


def as_list(given: Any) -> list[Any]:
    is_vector = isinstance(given, Sequence) or getattr(given, "ndim", 0) == 1
    return list(given) if is_vector and not isinstance(given, str) else [given]


def as_text(given: object) -> str:
    """A caption or a label, on one line."""
    return "" if given is None else one_line(label_of(given))
