"""The user's code that called into the package: its line and its variables."""

import sys
from collections import ChainMap
from collections.abc import Mapping
from functools import cache
from types import FrameType
from typing import Any

# Decorators from numpy, functools and contextlib put their frames between ours.
_OUR_PACKAGES = frozenset({"rstyle", "numpy", "functools", "contextlib"})
_INLINE_SCOPES = frozenset({"<genexpr>", "<lambda>"})


def calling_frame() -> tuple[FrameType, int]:
    """The innermost frame outside the package, and its stack level as seen by our caller."""
    frame, level = sys._getframe(1), 1
    while frame.f_back is not None and _is_ours(frame.f_globals.get("__name__", "")):
        frame, level = frame.f_back, level + 1
    return frame, level


@cache
def _is_ours(module: str) -> bool:
    return module.partition(".")[0] in _OUR_PACKAGES


def caller_variables() -> ChainMap[str, Any]:
    """The variables that the calling line can see, innermost first."""
    frame, _ = calling_frame()
    scopes = [frame.f_locals]
    # Such a frame lacks the enclosing variables that only a formula's text mentions.
    while frame.f_code.co_name in _INLINE_SCOPES and frame.f_back is not None:
        if frame.f_back.f_globals is not frame.f_globals:
            break
        frame = frame.f_back
        scopes.append(frame.f_locals)
    return ChainMap(*scopes, frame.f_globals)


def name_of(value: object, default: str, variables: Mapping[str, Any] | None = None) -> str:
    """The name of the caller's variable that holds `value`, where there is one."""
    variables = caller_variables() if variables is None else variables
    for scope in variables.maps if isinstance(variables, ChainMap) else [variables]:
        # A copy, since another thread may add a global meanwhile.
        for name, held in dict(scope).items():
            if held is value and not name.startswith(("_", "@", ".")):
                return str(name)
    return default
