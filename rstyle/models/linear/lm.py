"""The function `lm`."""

from collections.abc import Mapping
from typing import Any

from rstyle.arguments import checks_switches, number
from rstyle.base.values import NumberMatrix
from rstyle.design.assembly import frame_for
from rstyle.design.syntax.formula import Formula
from rstyle.errors import RStyleError, listing, quiet_arithmetic
from rstyle.models.linear.model import LinearModel
from rstyle.models.linear.multivariate import MultivariateModel
from rstyle.models.regression import Regression

TOLERANCE = 1e-7


@quiet_arithmetic
@checks_switches
def lm(
    formula: str | Formula,
    data: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: Any = None,
    *,
    x: bool = False,
    y: bool = False,
    singular_ok: bool | None = None,
    contrasts: Mapping[str, Any] | None = None,
    offset: Any = None,
    tol: float | None = None,
    env: Mapping[str, Any] | None = None,
) -> LinearModel | Any:
    """Fit a linear model by least squares, like R's `lm`.

    Parameters
    ----------
    formula : str
        In R's syntax, such as `"y ~ log(x) * group"`. `cbind(y1, y2) ~ ...` fits each response.
    data : frame or dict, optional
        A pandas or polars frame, an Arrow table, or a dict of columns. A name that is not among
        them is looked up among the caller's variables.
    subset, weights, offset : array or str, optional
        A string is an R expression, evaluated among the columns. Positions count from 1.
    na_action : {na_omit, na_exclude, na_fail}, optional
    x, y : bool
        Accepted for R's sake. Every fit has the fields `x` and `y`.
    singular_ok : bool, optional
        False refuses aliased columns, whose coefficients are otherwise NaN.
    contrasts : dict, optional
        For some factors, a coding such as `"contr.sum"`, or a matrix.
    tol : float, optional
        The share of a centred column, 1e-7 by default, below which it counts as aliased.
    env : dict, optional
        Where to find variables that are not in the data, in place of the caller's scope.

    Examples
    --------
    >>> cars = data("cars")
    >>> lm("dist ~ speed", cars)
    <BLANKLINE>
    Call:
    lm(formula = dist ~ speed, data = cars)
    <BLANKLINE>
    Coefficients:
    (Intercept)        speed
        -17.579        3.932
    """
    frame = frame_for(
        lm,
        env,
        formula=formula,
        data=data,
        subset=subset,
        weights=weights,
        na_action=na_action,
        singular_ok=singular_ok,
        contrasts=contrasts,
        offset=offset,
        tol=tol,
    )
    tolerance = TOLERANCE if tol is None else number("tol", tol, 0, 1)
    frame.require_fittable()
    response = None if frame.is_partitioned else frame.response
    if isinstance(response, NumberMatrix) and response.values.shape[1] > 1:
        fits = MultivariateModel.of(frame, response, tolerance)
        check_singularity(fits.parts[0], singular_ok)
        return fits
    fit = LinearModel.of(frame, tolerance)
    check_singularity(fit, singular_ok)
    return fit


def check_singularity(fit: Regression, singular_ok: bool | None) -> None:
    if singular_ok is not None and not singular_ok and len(aliased := fit.solution.aliased):
        names = listing(fit.design.names[j] for j in aliased)
        raise RStyleError(f"The columns {names} depend on earlier ones, and singular_ok is false.")
