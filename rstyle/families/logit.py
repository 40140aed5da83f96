"""The logit and its inverse, as functions of data."""

from typing import Any

import numpy as np
from scipy import special

from rstyle.arguments import checks_switches, number
from rstyle.arrays import Vector
from rstyle.errors import RStyleError, warn
from rstyle.families.family import like

_USUAL_ADJUSTMENT = 0.025


@checks_switches
def logit(p: Any, percents: bool | None = None, adjust: float | None = None) -> Any:
    """The log odds of proportions, like `logit` in R's car package.

    Parameters
    ----------
    p : number, array or series
    percents : bool, optional
        Whether `p` is in percent. It is taken to be if any value is above 1.
    adjust : float, optional
        Maps proportions to the range from `adjust` to `1 - adjust` first. It is 0.025, with a
        warning, if any proportion is 0 or 1, and otherwise 0.

    Examples
    --------
    >>> logit([0.5, 0.8]).round(3)
    array([0.   , 1.386])
    """

    def log_odds(values: Vector) -> Vector:
        is_percent = (values > 1).any() if percents is None else percents
        shares = values / 100 if is_percent else values
        if ((shares < 0) | (shares > 1)).any():
            raise RStyleError("p must lie between 0 and 1, or 0 and 100 for percentages.")
        margin = 0.0 if adjust is None else number("adjust", adjust, 0, 0.5)
        if adjust is None and np.isin(shares, (0, 1)).any():
            margin = _USUAL_ADJUSTMENT
            warn(f"0 and 1 have no logit, so p was mapped to ({margin}, {1 - margin}).")
        return special.logit(0.5 + (1 - 2 * margin) * (shares - 0.5) if margin else shares)

    return like(p, log_odds, "p")


def inv_logit(x: Any) -> Any:
    """The probability with these log odds, like `inv.logit` in R's boot package.

    Examples
    --------
    >>> inv_logit(0)
    0.5
    """
    return like(x, special.expit, "x")
