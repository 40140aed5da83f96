"""The function `nls`."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rstyle.arguments import checks_switches, number, one_of, whole_number
from rstyle.arrays import Matrix, Vector
from rstyle.base.values import NumberMatrix
from rstyle.caller import caller_variables
from rstyle.design.blocks import MAX_CELLS
from rstyle.design.call import ModelCall
from rstyle.design.curve import Curve, Parameters
from rstyle.design.frame import ModelFrame
from rstyle.design.scope import Scope
from rstyle.design.syntax.expressions import Chain, Expression, Name, parenthesize
from rstyle.design.syntax.formula import Formula, as_formula
from rstyle.errors import RStyleError, listing, quiet_arithmetic, warn
from rstyle.models.nonlinear.model import NonlinearModel, problem_of
from rstyle.models.nonlinear.start import (
    Start,
    bounds_of,
    element_labels,
    is_self_starting,
    start_of,
)
from rstyle.models.nonlinear.summary import Convergence
from rstyle.solvers.curves.gauss_newton import Control, Descent, GaussNewton, print_iterate
from rstyle.solvers.curves.problem import CurveProblem, Point, tangent_of
from rstyle.solvers.curves.separable import linear_parameters, projected_descent
from rstyle.solvers.curves.trust_region import carried_on

_LINEAR = ".lin"


@checks_switches
def nls_control(
    maxiter: int = 50,
    tol: float = 1e-5,
    minFactor: float = 1 / 1024,
    printEval: bool = False,
    warnOnly: bool = False,
    scaleOffset: float = 0,
    nDcentral: bool = False,
) -> Control:
    """When the Gauss-Newton iteration of `nls` stops, like R's `nls.control`.

    Parameters
    ----------
    maxiter : int
    tol : float
        The relative offset below which the fit has converged.
    minFactor : float
        The shortest share of a step that halving may try.
    printEval : bool
        Whether to print each trial step.
    warnOnly : bool
        Whether to return the last iterate with a warning, in place of carrying on from it.
    scaleOffset : float
        A residual standard deviation that is added in the criterion, for nearly exact data.
    nDcentral : bool
        Whether derivatives are central differences, in place of forward ones.

    Examples
    --------
    >>> start, cars = {"a": 1, "b": 1}, data("cars")
    >>> nls("dist ~ a * speed^b", cars, start, nls_control(tol=0.01)).convInfo.finIter
    4
    """
    return Control(
        whole_number("maxiter", maxiter),
        number("tol", tol, 0),
        number("minFactor", minFactor, 1e-300, 1),
        bool(printEval),
        bool(warnOnly),
        number("scaleOffset", scaleOffset, 0, 1e150),
        bool(nDcentral),
    )


def _as_control(control: Control | Mapping[str, Any] | None) -> Control:
    if control is None or isinstance(control, Control):
        return control or Control()
    if not isinstance(control, Mapping):
        raise RStyleError("control must be a dict, or what nls_control returns.")
    if unknown := [name for name in control if name not in Control._fields]:
        raise RStyleError(f"control has no {listing(unknown)}, only {listing(Control._fields, 9)}.")
    return nls_control(**control)


@quiet_arithmetic
@checks_switches
def nls(
    formula: str | Formula,
    data: Any = None,
    start: Any = None,
    control: Control | Mapping[str, Any] | None = None,
    algorithm: str | None = None,
    trace: bool | None = None,
    subset: Any = None,
    weights: Any = None,
    na_action: Any = None,
    model: bool = False,
    lower: Any = None,
    upper: Any = None,
    *,
    env: Mapping[str, Any] | None = None,
) -> NonlinearModel:
    """Fit a curve by least squares, like R's `nls`.

    Where R's Gauss-Newton iteration converges, the result is R's. Where it gives up, as on exact
    data or from a poor start, a trust-region method carries on. The arguments that are not
    described here are those of `lm`.

    Parameters
    ----------
    formula : str
        The right side is arithmetic in variables and parameters. It may call your own functions,
        index a parameter by a factor, as in `a[group]`, or be `SSlogis`, `SSmicmen` or `SSasymp`.
    start : dict or series, optional
        A number for each parameter, or a list for an indexed one. The `SS` curves need none.
        Otherwise, without it, each name that is not a variable starts at 1, with a warning.
    control : dict, optional
        The arguments of `nls_control`.
    algorithm : {"default", "port", "plinear"}, optional
        "port" takes bounds. With "plinear" the right side gives columns, whose coefficients
        `.lin` need no start.
    trace : bool, optional
        Whether to print each iteration.
    lower, upper : number, list or dict, optional
        Bounds for "port": one for all parameters, one for each, or by name.

    Examples
    --------
    >>> fit = nls("rate ~ Vm * conc / (K + conc)", data("Puromycin"), {"Vm": 200, "K": 0.05})
    >>> coef(fit).round(3).to_dict()
    {'Vm': 190.806, 'K': 0.06}
    """
    method = one_of(
        "algorithm", "default" if algorithm is None else algorithm, ("default", "plinear", "port")
    )
    own_control, caller = _as_control(control), caller_variables()
    if env is not None and not isinstance(env, Mapping):
        raise RStyleError(f"env must be a dict of variables, not {type(env).__name__}.")
    call = ModelCall.record(
        nls,
        caller,
        formula=as_formula(formula),
        data=data,
        start=start,
        control=control,
        algorithm=algorithm,
        trace=trace,
        subset=subset,
        weights=weights,
        na_action=na_action,
        lower=lower,
        upper=upper,
    )
    first = start_of(call, Scope(caller if env is None else env))
    is_bounded = lower is not None or upper is not None
    if is_bounded and method != "port":
        warn('lower and upper are ignored. They apply only with algorithm="port".')
    bounds = bounds_of(first, lower, upper) if is_bounded and method == "port" else None
    return _fitted(first, method, own_control, bounds, bool(trace))


def _fitted(
    start: Start, method: str, control: Control, bounds: tuple[Vector, Vector] | None, trace: bool
) -> NonlinearModel:
    frame, expression, values = start.frame, start.frame.terms.formula.predictors, start.values
    curve = written = Curve(expression, start.parameters, values, frame)
    if method == "plinear":
        linear = linear_parameters(problem_of(frame, written), written.columns(values))
        values = np.append(values, np.nan_to_num(linear, nan=1))
        curve = Curve(*_with_linear_parameters(written), values, frame)
    problem = problem_of(frame, curve, bounds)
    origin = _checked_origin(problem, curve, values, frame)

    used = _adapted(control, method, expression)
    if method == "plinear":
        reached = projected_descent(problem, written.columns, start.values, used, trace)
    else:
        reached = GaussNewton(problem, used, print_iterate if trace else None).run(origin)
    gave_up = ""
    if reached.failure and control.warnOnly and reached.iterations and reached.tangent.is_regular:
        warn(f"The fit did not converge: {reached.failure}.")
    elif reached.failure:
        gave_up, reached = reached.failure, carried_on(problem, origin, reached)
        if trace:
            print(f"Gauss-Newton stopped: {gave_up}. The trust-region method reached")
            print_iterate(reached.point, reached.offset)
        _require_minimum(reached, curve.parameters)

    memory, pooled_parts = curve.learnt()
    frame = replace(frame, memory=memory)
    convergence = Convergence(method, reached.iterations, reached.offset, reached.failure, gave_up)
    return NonlinearModel(
        frame,
        frame.terms,
        curve.expression,
        curve.parameters,
        reached.point,
        _full_triangle(problem, reached, curve.parameters),
        convergence,
        control,
        bounds,
        pooled_parts,
    )


def _adapted(control: Control, method: str, expression: Expression) -> Control:
    if method == "port":
        # R's port algorithm ends nearer to the minimum than its Gauss-Newton does.
        control = control._replace(tol=min(control.tol, 1e-7))
    # R differentiates the self-starting curves exactly, and central differences come nearest.
    return control._replace(nDcentral=True) if is_self_starting(expression) else control


def _with_linear_parameters(basis: Curve) -> tuple[Expression, Parameters]:
    """The whole curve of a "plinear" formula: its columns times their coefficients."""
    value, sign, labels = basis.first_value, "*", element_labels(_LINEAR, 1)
    if isinstance(value, NumberMatrix):
        sign, labels = "%*%", element_labels(_LINEAR, value.values.shape[1])
        names = zip(value.names or [""] * len(labels), labels, strict=True)
        labels = tuple(f"{_LINEAR}.{name}" if name else numbered for name, numbered in names)
    product = Chain((parenthesize(basis.expression), Name(_LINEAR)), (sign,))
    return product, Parameters({**basis.parameters.labels, _LINEAR: labels})


def _checked_origin(
    problem: CurveProblem, curve: Curve, values: Vector, frame: ModelFrame
) -> Point:
    n_rows, count = len(problem.y), len(values)
    if n_rows < count:
        raise RStyleError(f"{count} parameters need as many rows, not {n_rows}.")
    if n_rows * count > MAX_CELLS // 4:
        raise RStyleError(
            f"{count:,} parameters on {n_rows:,} rows have too many derivatives to hold. "
            f"There may be {MAX_CELLS // 4:,}."
        )
    origin = problem.at(values)
    if not math.isfinite(origin.rss):
        rows = frame.labels.index()[~np.isfinite(np.square(origin.residuals))]
        raise RStyleError(
            f"At the starting values, {curve.expression.text} is undefined or overflows in the "
            f"rows {listing(rows)}. Give another start."
        )
    return origin


def _require_minimum(reached: Descent, parameters: Parameters) -> None:
    if not reached.tangent.is_regular:
        names = [parameters.names[j] for j in reached.tangent.dependent()]
        how = "the curve does not change with it" if len(names) == 1 else "they offset each other"
        raise RStyleError(
            f"The data cannot determine {listing(names, 12)}: at the best fit that was found, "
            f"{how} (a singular gradient). Simplify the model, or give another start."
        )
    if reached.failure:
        found = ", ".join(
            map("{} = {:.4g}".format, parameters.names[:12], reached.point.parameters, strict=False)
        )
        raise RStyleError(
            f"The fit did not converge. The search ended at {found}, which is not a minimum. "
            "Give another start, or check that the curve has the shape of the data."
        )


def _full_triangle(problem: CurveProblem, reached: Descent, parameters: Parameters) -> Matrix:
    """As in R, a parameter on its bound has a standard error like any other."""
    point, everything = reached.point, np.arange(len(parameters.names))
    if len(reached.tangent.free) < len(everything):
        slopes = problem.central_slopes(point, everything)
        reached = reached._replace(tangent=tangent_of(slopes, point.residuals, everything))
        _require_minimum(reached._replace(failure=""), parameters)
    return reached.tangent.triangle
