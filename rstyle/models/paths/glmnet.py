"""The function `glmnet`."""

import inspect
import math
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from rstyle.arguments import checks_switches
from rstyle.errors import quiet_arithmetic
from rstyle.models.paths.fit import GlmnetFit, solve
from rstyle.models.paths.request import read_request


@quiet_arithmetic
@checks_switches
def glmnet(
    x: Any,
    y: Any = None,
    family: Any = "gaussian",
    weights: Any = None,
    offset: Any = None,
    alpha: float = 1,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
    lambda_: Any = None,
    standardize: bool = True,
    intercept: bool = True,
    thresh: float | None = None,
    dfmax: int | None = None,
    pmax: int | None = None,
    exclude: Any = None,
    penalty_factor: Any = 1,
    lower_limits: Any = -math.inf,
    upper_limits: Any = math.inf,
    maxit: int | None = None,
    type_gaussian: str | None = None,
    *,
    control: Mapping[str, float] | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    contrasts: Mapping[str, Any] | None = None,
    env: Mapping[str, Any] | None = None,
) -> GlmnetFit:
    """Fit a lasso, ridge or elastic net along a path of penalties, like R's `glmnet`.

    It minimizes deviance / 2n + λ (α ‖β‖₁ + (1 − α) ‖β‖² / 2), on standardized columns.

    Parameters
    ----------
    x, y : matrix and response, or formula and data
        x is an array, a frame of numbers or a scipy sparse matrix, with no column of ones.
        Classes are labels, or a column of counts for each.
    family : {"gaussian", "binomial", "poisson", "multinomial"} or a family such as `Gamma("log")`
    weights, offset : array, optional
        With a formula, also R expressions. A multinomial offset has a column for each class.
    alpha : float
        From 0, for ridge, to 1, for the lasso.
    nlambda, lambda_min_ratio : optional
        The length of the automatic path, and its last lambda over its first: 1e-4 by default, or
        0.01 with more columns than rows. The path ends early once the fit stops improving.
    lambda_ : numbers, optional
        A path of your own.
    standardize, intercept : bool
        Coefficients are reported on the scale of x in any case.
    thresh, maxit : optional
        The threshold of convergence, 1e-7 by default, and the most passes, 100,000 by default.
    dfmax, pmax : int, optional
        The path ends once more columns than these are, or have ever been, in the model.
    exclude : positions or names, optional
        Columns to leave out. Positions count from 1.
    penalty_factor, lower_limits, upper_limits : one number, or one for each column
        The factors are rescaled to a mean of 1, and 0 leaves a column unpenalized.
    type_gaussian : {"covariance", "naive"}, optional
        Which of R's two orders of updates to follow.
    control : dict, optional
        Any of thresh, maxit, dfmax, pmax, fdev, devmax, mnlam, eps, epsnr and mxitnr.
    data, subset, na_action, contrasts, env : optional
        For a formula, as in `lm`.

    Examples
    --------
    >>> fit = glmnet("mpg ~ wt + hp + qsec", data("mtcars"))
    >>> coef(fit, s=2).round(2).to_dict()
    {'(Intercept)': 30.58, 'wt': -2.63, 'hp': -0.01, 'qsec': 0.0}
    """
    options = locals()
    request = read_request(glmnet, options, unlike_defaults(glmnet, options))
    request.check_classes()
    return GlmnetFit.of(request, solve(request))


@cache
def defaults_of(function: Callable[..., Any]) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters.values()
    return {own.name: own.default for own in parameters if own.kind is not own.VAR_KEYWORD}


def unlike_defaults(function: Callable[..., Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that the caller must have given."""
    defaults = defaults_of(function)
    return {
        name: arguments[name]
        for name, own in defaults.items()
        if arguments.get(name, own) is not own
    }
