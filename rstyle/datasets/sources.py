"""Opens a path, a URL or an open file."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import IO, Any

from pandas.io.common import get_handle  # type: ignore[import-not-found]

from rstyle.errors import RStyleError

type Source = str | PathLike[str] | IO[str] | IO[bytes]


@contextmanager
def opened(file: Source, mode: str, **options: Any) -> Iterator[IO[Any]]:
    if not isinstance(file, str | PathLike) and not hasattr(file, "read"):
        raise RStyleError(f"file must be a path or an open file, not {type(file).__name__}.")
    try:
        with get_handle(file, mode, is_text="b" not in mode, **options) as handles:
            yield handles.handle
    except RStyleError:
        raise
    except UnicodeError:
        raise RStyleError(
            f"{file} is not text in the encoding {options['encoding']}. Name its encoding, as in "
            'fileEncoding="windows-1252" or fileEncoding="UTF-16".'
        ) from None
    except (OSError, EOFError, LookupError, ValueError, ImportError) as error:
        cause = getattr(error, "strerror", None) or error
        raise RStyleError(f"Cannot read {str(file)[:200]!r}: {cause}.") from None


def read_text(file: Source | None, text: str | None, encoding: str) -> str:
    """The file's text, or the given one, with plain line ends and no byte-order mark."""
    if not isinstance(encoding, str):
        raise RStyleError(f'An encoding is a name such as "UTF-8", not {encoding!r}.')
    if file is not None:
        with opened(
            file, "r", encoding=encoding.removesuffix("-BOM"), compression="infer"
        ) as handle:
            text = handle.read()
            if "\0" in text:
                raise UnicodeError
    if not isinstance(text, str) or "\0" in text:
        raise RStyleError("text must be a string that holds the table.")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    # macOS writes an accent as a character of its own, which would make a level of its own.
    return unicodedata.normalize("NFC", text)
