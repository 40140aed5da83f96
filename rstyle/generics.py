"""R's generic functions. Each forwards to the method of the same job on what it is given."""

from typing import Any, Protocol, overload

from rstyle.design.syntax.formula import Formula, as_formula
from rstyle.design.syntax.terms import expand
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError
from rstyle.models.fit import Fit
from rstyle.protocols import require
lazy from rstyle.base.description import describe


# These let a type checker see the method's own parameters and result through the function.
class _HasSummary[**Options, Result](Protocol):
    def summary(self, *args: Options.args, **kwargs: Options.kwargs) -> Result: ...


class _HasAnova[**Options, Result](Protocol):
    def anova(self, *args: Options.args, **kwargs: Options.kwargs) -> Result: ...


class _HasPredict[**Options, Result](Protocol):
    def predict(self, *args: Options.args, **kwargs: Options.kwargs) -> Result: ...


class _HasConfint[**Options, Result](Protocol):
    def confint(self, *args: Options.args, **kwargs: Options.kwargs) -> Result: ...


class _HasCoef[**Options, Result](Protocol):
    def get_coef(self, *args: Options.args, **kwargs: Options.kwargs) -> Result: ...


def _member(fit: object, name: str, function: str) -> Any:
    require(fit, name, function)
    return getattr(fit, name)


@overload
def summary[**Options, Result](
    x: _HasSummary[Options, Result], /, *args: Options.args, **kwargs: Options.kwargs
) -> Result: ...
@overload
def summary(x: Any, /, **options: Any) -> Any: ...
def summary(x: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Summarize a fit, a vector, a factor or a frame, like R's `summary`.

    The result prints as in R, and has R's fields. Further arguments go to `fit.summary`.

    Examples
    --------
    >>> round(summary(lm("dist ~ speed", data("cars"))).r_squared, 4)
    0.6511
    """
    if not isinstance(x, Printable):
        return describe(x, *args, **kwargs)
    return _member(x, "summary", "summary")(*args, **kwargs)


def anova[**Options, Result](
    fit: _HasAnova[Options, Result], /, *args: Options.args, **kwargs: Options.kwargs
) -> Result:
    """Test a fit's terms in sequence, or several fits against each other, like R's `anova`.

    Further arguments go to `fit.anova`.

    Examples
    --------
    >>> anova(lm("dist ~ speed", data("cars")))["F value"].round(2).tolist()
    [89.57, nan]
    """
    require(fit, "anova", "anova")
    return fit.anova(*args, **kwargs)


def predict[**Options, Result](
    fit: _HasPredict[Options, Result], /, *args: Options.args, **kwargs: Options.kwargs
) -> Result:
    """Predict from a fit, like R's `predict`. Further arguments go to `fit.predict`.

    Examples
    --------
    >>> predict(lm("dist ~ speed", data("cars")), {"speed": 10}, interval="prediction").round(1)
        fit  lwr   upr
    1  21.7 -9.8  53.3
    """
    require(fit, "predict", "predict")
    return fit.predict(*args, **kwargs)


def confint[**Options, Result](
    fit: _HasConfint[Options, Result], /, *args: Options.args, **kwargs: Options.kwargs
) -> Result:
    """Confidence intervals, like R's `confint`: from t for an `lm`, and otherwise by profiling.

    Parameters
    ----------
    parm : names or positions, optional
        The coefficients, all by default. Positions count from 1.
    level : float

    Examples
    --------
    >>> confint(lm("dist ~ speed", data("cars")), "speed", level=0.9).round(2)
            5 %  95 %
    speed  3.24  4.63
    """
    require(fit, "confint", "confint")
    return fit.confint(*args, **kwargs)


def coef[**Options, Result](
    fit: _HasCoef[Options, Result], /, *args: Options.args, **kwargs: Options.kwargs
) -> Result:
    """The coefficients of a fit, or the table of a summary, like R's `coef`.

    A penalized path takes `s=`, the lambda. `complete=False` leaves out aliased coefficients.

    Examples
    --------
    >>> coef(lm("dist ~ speed", data("cars"))).round(2).to_dict()
    {'(Intercept)': -17.58, 'speed': 3.93}
    """
    require(fit, "get_coef", "coef")
    return fit.get_coef(*args, **kwargs)


@overload
def update[SomeFit: Fit](
    x: SomeFit, /, formula: Formula | str | None = None, **changes: Any
) -> SomeFit: ...
@overload
def update(x: Formula | str, /, formula: Formula | str) -> Formula: ...
def update(x: Any, /, formula: Formula | str | None = None, **changes: Any) -> Any:
    """Fit a model again with other terms or arguments, or change a formula, like R's `update`.

    The data is the fit's own copy, unless `data=` is given. `None` removes an argument.

    Parameters
    ----------
    formula : str, optional
        `.` stands for what the old formula has on that side, as in `". ~ . + x"`.

    Examples
    --------
    >>> formula(update(lm("mpg ~ wt + hp", data("mtcars")), ". ~ . - hp + qsec"))
    mpg ~ wt + qsec
    """
    if isinstance(x, Formula | str):
        return expand(as_formula(x)).updated(as_formula(formula)).formula
    if not isinstance(x, Printable):
        raise RStyleError(f"update needs a fit or a formula, not {type(x).__name__}.")
    return _member(x, "update", "update")(formula, **changes)


def fitted(fit: Any) -> Any:
    """The fitted means, like R's `fitted`.

    Examples
    --------
    >>> fitted(lm("dist ~ speed", data("cars"))).head(2).round(2).to_dict()
    {1: -1.85, 2: -1.85}
    """
    return _member(fit, "get_fitted", "fitted")()


def residuals(fit: Any, type: str | None = None) -> Any:
    """The residuals, like R's `residuals` and `resid`.

    Parameters
    ----------
    type : {"deviance", "pearson", "working", "response", "partial"}, optional
        "deviance" by default for a `glm`, and "response" for an `lm`.

    Examples
    --------
    >>> residuals(lm("dist ~ speed", data("cars"))).head(2).round(2).to_dict()
    {1: 3.85, 2: 11.85}
    """
    method = _member(fit, "get_residuals", "residuals")
    return method() if type is None else method(type)


resid = residuals


def weighted_residuals(fit: Any, drop0: bool = True) -> Any:
    """R's `weighted.residuals`. With `drop0`, rows of zero weight are left out.

    Examples
    --------
    >>> fit = lm("dist ~ speed", data("cars"), weights="1 / speed")
    >>> weighted_residuals(fit).head(1).round(2).to_dict()
    {1: 0.22}
    """
    return _member(fit, "get_weighted_residuals", "weighted_residuals")(drop0)


def weights(fit: Any, type: str | None = None) -> Any:
    """The weights of a fit, or None, like R's `weights`. A `glm` also has `type="working"`.

    Examples
    --------
    >>> weights(lm("dist ~ speed", data("cars"), weights="1 / speed")).head(1).to_dict()
    {1: 0.25}
    """
    method = _member(fit, "get_weights", "weights")
    return method() if type is None else method(type)


def deviance(fit: Any) -> Any:
    """The deviance, which for an `lm` is the residual sum of squares, like R's `deviance`.

    Examples
    --------
    >>> round(deviance(lm("dist ~ speed", data("cars"))), 1)
    11353.5
    """
    return _member(fit, "deviance", "deviance")


def nobs(fit: Any) -> Any:
    """The number of rows that count in a fit, like R's `nobs`.

    Examples
    --------
    >>> nobs(lm("Ozone ~ Wind", data("airquality")))
    116
    """
    return _member(fit, "nobs", "nobs")


def df_residual(fit: Any) -> Any:
    """The residual degrees of freedom, like R's `df.residual`.

    Examples
    --------
    >>> df_residual(lm("dist ~ speed", data("cars")))
    48
    """
    return _member(fit, "df_residual", "df_residual")


def sigma(fit: Any) -> Any:
    """The residual standard deviation, or the root of a `glm`'s dispersion, like R's `sigma`.

    Examples
    --------
    >>> round(sigma(lm("dist ~ speed", data("cars"))), 2)
    15.38
    """
    return _member(fit, "sigma", "sigma")
