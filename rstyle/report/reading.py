"""Reads Markdown, a percent-format script or a notebook as a `Document`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import yaml
from markdown_it import MarkdownIt

from rstyle.errors import RStyleError, listing
from rstyle.report.chunks import (
    OPTION_NAMES,
    Chunk,
    ChunkOptions,
    Document,
    Place,
    header_settings,
    read_yaml,
)

_FRONT_MATTER = re.compile(r"---[ \t]*\n(\S.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_PYTHON_HEADER = re.compile(r"\{?\s*(?:python3?|py)(?=$|[\s,{}])", re.IGNORECASE)
_R_HEADER = re.compile(r"\{\s*r[\s,}]", re.IGNORECASE)
_CELL_MARKER = re.compile(r"\s*#\s*%%")
_PERCENT_FORMAT = {"extension": ".py", "format_name": "percent", "comment_magics": False}


def read_document(path: Path) -> Document:
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise RStyleError(f"{path}: the name must end in one of {listing(_READERS)}.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise RStyleError(f"{path}: the file is not UTF-8. Save it in that encoding.") from None
    if not text.strip():
        raise RStyleError(f"{path}: the file is empty.")
    return reader(text, str(path))


def _front_matter(text: str, name: str) -> tuple[Mapping[str, Any], ChunkOptions, int]:
    """The YAML at the top, the options that it sets for all chunks, and its number of lines."""
    found = _FRONT_MATTER.match(text)
    fields = read_yaml(found[1], f"{name}:1") if found else None
    if not found or not isinstance(fields, Mapping):
        return {}, ChunkOptions(), 0
    defaults = ChunkOptions().updated(fields.get("execute", {}), f"{name}:1")
    return fields, defaults, found[0].rstrip().count("\n") + 1


def _read_markdown(text: str, name: str) -> Document:
    """jupytext is no use here: it would run the blocks of other languages too."""
    front_matter, defaults, done = _front_matter(text, name)
    lines = text.split("\n")
    parts: list[str | Chunk] = []
    for token in MarkdownIt().parse("\n" * done + "\n".join(lines[done:])):
        if token.type != "fence" or token.map is None:
            continue
        (start, end), header = token.map, token.info.strip()
        place = Place(f"{name}:", start + 1)
        if _R_HEADER.match(header):
            raise RStyleError(f"{place}: this chunk is R. Port it, and head it ```{{python}}.")
        if not _PYTHON_HEADER.match(header):
            continue
        if end - start != len(token.content.removesuffix("\n").split("\n")) + 2 and token.content:
            raise RStyleError(f"{place}: this chunk has no closing {token.markup}.")
        options = defaults.updated(header_settings(header.strip("{}")), str(place))
        margin = lines[start].partition(token.markup)[0]
        chunk = Chunk.of(token.content, place.down(1), options, margin)
        parts += ["\n".join(lines[done:start]), chunk]
        done = end
    return Document([*parts, "\n".join(lines[done:])], front_matter)


def _read_script(text: str, name: str) -> Document:
    try:
        cells = jupytext.reads(text, dict(_PERCENT_FORMAT)).cells
    except yaml.YAMLError:
        raise RStyleError(f"{name}:1: the lines between `# ---` are not valid YAML.") from None
    front_matter, defaults, body = _split_cells(cells, name)
    return Document(list(_script_parts(body, text, name, defaults)), front_matter)


def _script_parts(
    cells: list[Any], text: str, name: str, defaults: ChunkOptions
) -> Iterator[str | Chunk]:
    """jupytext keeps no line numbers, so each cell's code is looked up in the text."""
    text, searched = "\n" + text, 0
    for cell in cells:
        if cell.cell_type != "code":
            yield cell.source
        elif cell.source.strip():
            start = max(searched, text.find("\n" + cell.source, searched))
            searched = start + len(cell.source)
            place = Place(f"{name}:", text.count("\n", 0, start + 1))
            above = text[text.rfind("\n", 0, start) + 1 : start]
            settings = header_settings(above) if _CELL_MARKER.match(above) else {}
            yield Chunk.of(cell.source, place, defaults.updated(settings, str(place.down(-1))))


def _read_notebook(text: str, name: str) -> Document:
    try:
        notebook = nbformat.reads(text, as_version=4)
    except ValueError, AttributeError, nbformat.ValidationError:
        raise RStyleError(f"{name}: the file is not a Jupyter notebook.") from None
    front_matter, defaults, body = _split_cells(notebook.cells, name)
    parts: list[str | Chunk] = []
    for count, cell in enumerate(body, start=1 + len(notebook.cells) - len(body)):
        place = Place(f"{name}: cell {count}, line ", 1)
        if cell.cell_type == "code":
            settings = {key: own for key, own in cell.metadata.items() if key in OPTION_NAMES}
            parts.append(Chunk.of(cell.source, place, defaults.updated(settings, str(place))))
        else:
            parts.append(_with_attachments(cell))
    return Document(parts, front_matter)


def _split_cells(cells: list[Any], name: str) -> tuple[Mapping[str, Any], ChunkOptions, list[Any]]:
    """A first cell that is raw may hold the front matter."""
    top = cells[0].source if cells and cells[0].cell_type == "raw" else ""
    front_matter, defaults, n_lines = _front_matter(top, name)
    return front_matter, defaults, cells[1:] if n_lines else cells


def _with_attachments(cell: Any) -> str:
    """The text of a cell, with the pictures that were pasted into it."""
    text: str = cell.source
    for file, bundle in cell.get("attachments", {}).items():
        for kind, encoded in bundle.items():
            text = text.replace(f"attachment:{file}", f"data:{kind};base64,{encoded.strip()}")
    return text


_READERS = {
    ".md": _read_markdown,
    ".markdown": _read_markdown,
    ".rmd": _read_markdown,
    ".qmd": _read_markdown,
    ".py": _read_script,
    ".ipynb": _read_notebook,
}
