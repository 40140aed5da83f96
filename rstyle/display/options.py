"""The settings that R keeps in `options()`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from rstyle.arguments import flag, one_of, whole_number
from rstyle.errors import RStyleError

CONTRAST_NAMES = ("contr.treatment", "contr.sum", "contr.helmert", "contr.poly", "contr.SAS")


@dataclass(frozen=True)
class Settings:
    digits: int = 7
    width: int = 80
    scipen: int = 0
    show_signif_stars: bool = True
    contrasts: tuple[str, str] = ("contr.treatment", "contr.poly")


_current = Settings()


def settings() -> Settings:
    return _current


def fewer_digits(by: int) -> int:
    """The digits of a model's print-out, which R keeps a few below the `digits` option."""
    return max(3, _current.digits - by)


class options:
    """Change how results print and how factors are coded, like R's `options`.

    The change lasts for the rest of the process or, under `with`, until the block ends.

    Parameters
    ----------
    previous : options, optional
        What an earlier call returned, to restore the settings from before that call.
    digits : int
        Significant digits, 7 at first. Model summaries show two or three fewer.
    width : int
        The line width at which tables wrap, 80 at first.
    scipen : int
        A bias towards fixed (positive) or scientific (negative) notation.
    show_signif_stars : bool
        Whether p-values get stars.
    contrasts : pair of str
        The coding of unordered and of ordered factors.

    Examples
    --------
    >>> fit = lm("dist ~ speed", data("cars"))
    >>> with options(digits=3):
    ...     print(logLik(fit))
    'log Lik.' -207 (df=3)
    """

    def __init__(
        self,
        previous: options | None = None,
        /,
        *,
        digits: int | None = None,
        width: int | None = None,
        scipen: int | None = None,
        show_signif_stars: bool | None = None,
        contrasts: Sequence[str] | None = None,
    ) -> None:
        global _current
        if previous is not None and not isinstance(previous, options):
            raise RStyleError("options takes its settings by name, as in options(digits=4).")
        changes: dict[str, Any] = {}
        if digits is not None:
            changes["digits"] = whole_number("digits", digits, 1, 22)
        if width is not None:
            changes["width"] = whole_number("width", width, 10, 10_000)
        if scipen is not None:
            changes["scipen"] = whole_number("scipen", scipen, -9, 9_999)
        if show_signif_stars is not None:
            changes["show_signif_stars"] = flag("show_signif_stars", show_signif_stars)
        if contrasts is not None:
            changes["contrasts"] = _contrast_pair(contrasts)
        self._before: Settings = _current
        _current = replace(_current if previous is None else previous._before, **changes)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        global _current
        _current = self._before

    def __repr__(self) -> str:
        return f"options({', '.join(f'{k}={v!r}' for k, v in asdict(_current).items())})"


def _contrast_pair(names: Sequence[str]) -> tuple[str, ...]:
    if isinstance(names, str) or len(names) != 2:
        raise RStyleError(
            "contrasts must name two codings, for unordered and for ordered factors, "
            'as in ["contr.sum", "contr.poly"].'
        )
    return tuple(one_of("contrasts", name, CONTRAST_NAMES) for name in names)
