"""The parts of a document, and the options of its code."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import yaml

from rstyle.errors import RStyleError, did_you_mean, listing

_SETTING = re.compile(r"""([\w.-]+)\s*=\s*("[^"]*"|'[^']*'|\[[^\]]*\]|[^\s,]*)""")
_OPTION_COMMENT = re.compile(r"# ?\| ?")
_TRUTH = {"true": True, "t": True, "false": False, "f": False}
# These name a chunk for other tools, and have no effect on it.
_NAMES = ("label", "name", "id", "tags")


@dataclass(frozen=True)
class ChunkOptions:
    """knitr's options, with `_` for `.`."""

    echo: bool = True
    eval: bool = True
    include: bool = True
    warning: bool = True
    message: bool = True
    error: bool = False
    fig_cap: str = ""

    def updated(self, settings: object, place: str) -> Self:
        if not isinstance(settings, Mapping):
            raise RStyleError(f"{place}: options are written as in `echo: false`.")
        changes: dict[str, Any] = {}
        for written, value in settings.items():
            name = re.sub(r"[.-]", "_", str(written))
            if name not in (*OPTION_NAMES, *_NAMES):
                hint = did_you_mean(name, OPTION_NAMES) or f" Use {listing(OPTION_NAMES, 10)}."
                raise RStyleError(f"{place}: there is no chunk option {written!r}.{hint}")
            if name == "fig_cap":
                changes[name] = str(value)
            elif name in OPTION_NAMES:
                changes[name] = _TRUTH.get(str(value).lower())
                if changes[name] is None:
                    raise RStyleError(f"{place}: {name} must be true or false, not {value!r}.")
        return replace(self, **changes)


OPTION_NAMES = tuple(own.name for own in fields(ChunkOptions))


@dataclass(frozen=True)
class Place:
    """Where a chunk's code starts: on a line of the file, or of a notebook's cell."""

    prefix: str
    line: int

    def down(self, lines: int) -> Place:
        return Place(self.prefix, self.line + lines)

    def __str__(self) -> str:
        return f"{self.prefix}{self.line}"


@dataclass(frozen=True, eq=False)
class Chunk:
    code: str
    place: Place
    options: ChunkOptions
    margin: str = ""  # What starts each line of a chunk in a list or a quotation.

    @classmethod
    def of(cls, source: str, place: Place, options: ChunkOptions, margin: str = "") -> Self:
        """Comments such as `#| echo: false` at the top of the source are further options."""
        lines = source.rstrip().split("\n")
        is_code = [bool(line.strip()) and not _OPTION_COMMENT.match(line) for line in lines]
        start = [*is_code, True].index(True)
        comments = "\n".join(_OPTION_COMMENT.sub("", line, count=1) for line in lines[:start])
        options = options.updated(read_yaml(comments, str(place)), str(place))
        return cls("\n".join(lines[start:]), place.down(start), options, margin)


@dataclass(frozen=True)
class Document:
    """Markdown, with chunks between its pieces."""

    parts: list[str | Chunk]
    front_matter: Mapping[str, Any] = field(default_factory=dict)

    def chunks(self) -> Iterator[Chunk]:
        return (part for part in self.parts if isinstance(part, Chunk))


def header_settings(header: str) -> dict[str, str]:
    """The options in a header such as `{python label, echo=FALSE}` or `# %% echo=false`."""
    return {name: value.strip("\"'") for name, value in _SETTING.findall(header)}


def read_yaml(text: str, place: str) -> Any:
    try:
        return yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError) as error:
        problem = getattr(error, "problem", error)
        raise RStyleError(f"{place}: these lines are not valid YAML ({problem}).") from None
