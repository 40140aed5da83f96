"""The function `nnet`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rstyle.arguments import checks_switches, number, whole_number
from rstyle.arrays import Mask, Matrix, Vector
from rstyle.base.conversion import to_numbers, to_value
from rstyle.base.values import is_missing
from rstyle.design.assembly import frame_for
from rstyle.design.syntax.formula import Formula
from rstyle.errors import RStyleError, listing, quiet_arithmetic, warn
from rstyle.models.iteration import as_stopping, check_weight_count
from rstyle.models.networks.inputs import (
    FormulaNetwork,
    MatrixNetwork,
    formula_inputs,
    matrix_inputs,
)
from rstyle.models.networks.model import Network, Targets, Training
from rstyle.random.variates import runif
from rstyle.solvers.networks.training import Criterion, Examples
from rstyle.solvers.networks.wiring import Output, Wiring

_SWITCHES = {
    "linout": Output.LINEAR,
    "entropy": Output.ENTROPY,
    "softmax": Output.SOFTMAX,
    "censored": Output.CENSORED,
}


class _Settings(NamedTuple):
    size: Any
    Wts: Any
    mask: Any
    linout: bool
    entropy: bool
    softmax: bool
    censored: bool
    skip: bool
    rang: float
    decay: Any
    maxit: int
    trace: bool
    MaxNWts: int
    abstol: float
    reltol: float


@quiet_arithmetic
@checks_switches
def nnet(
    x: Any = None,
    y: Any = None,
    weights: Any = None,
    size: int | None = None,
    Wts: Any = None,
    mask: Any = None,
    linout: bool = False,
    entropy: bool = False,
    softmax: bool = False,
    censored: bool = False,
    skip: bool = False,
    rang: float = 0.7,
    decay: Any = 0,
    maxit: int = 100,
    Hess: bool = False,
    trace: bool = True,
    MaxNWts: int = 1000,
    abstol: float = 1e-4,
    reltol: float = 1e-8,
    *,
    formula: str | Formula | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    contrasts: Mapping[str, Any] | None = None,
    env: Mapping[str, Any] | None = None,
) -> Network:
    """Train a network with one hidden layer of logistic units, like `nnet` in R's nnet package.

    A factor response gets one entropy output for two levels, and softmax outputs for more.
    The arguments that are not described here are those of `lm`.

    Parameters
    ----------
    x, y
        A formula and its data, or a matrix of inputs and a vector or matrix of targets.
    size : int
        The number of hidden units, which may be 0 with `skip`.
    Wts : array, optional
        The starting weights. By default they are drawn from `-rang` to `rang`.
    mask : array of bool, optional
        Which weights may change.
    linout, entropy, softmax, censored : bool
        Linear outputs; logistic outputs fitted by likelihood; probabilities of classes; and those
        where `y` marks each row's possible classes. By default, logistic outputs by least squares.
    skip : bool
        Whether the inputs also feed the outputs directly.
    decay : float or array
        The penalty on the square of each weight.
    maxit, abstol, reltol
        Training stops after `maxit` iterations, when the criterion falls below `abstol`, or when
        it no longer falls by the share `reltol`.
    Hess : bool
        Accepted as in R. The field `Hessian` is computed when it is asked for.
    trace : bool
        Whether to print the criterion of every tenth iteration.
    MaxNWts : int
        The most weights to allow.

    Examples
    --------
    >>> set_seed(1)
    >>> nnet("Species ~ .", data("iris"), size=2, decay=0.1, trace=False)
    a 4-2-3 network with 19 weights
    inputs: Sepal.Length Sepal.Width Petal.Length Petal.Width
    output(s): Species
    options were - softmax modelling  decay=0.1
    """
    kind = (linout, entropy, softmax, censored, skip)
    settings = _Settings(size, Wts, mask, *kind, rang, decay, maxit, trace, MaxNWts, abstol, reltol)
    rows = {"data": data, "subset": subset, "na_action": na_action, "contrasts": contrasts}
    if formula is None and not isinstance(x, str | Formula):
        if given := [name for name, value in (rows | {"env": env}).items() if value is not None]:
            raise RStyleError(f"{listing(given)} needs a formula, and does not go with x and y.")
        return _of_matrices(x, y, weights, settings)
    if (x is not None and formula is not None) or (y is not None and data is not None):
        raise RStyleError("Give a formula and its data once, and the other arguments by name.")
    rows |= {"formula": formula or x, "data": data if y is None else y, "weights": weights}
    frame = frame_for(nnet, env, drop_unused=False, **rows, **settings._asdict())
    frame.require_fittable()
    targets = Targets.of(frame.response, frame.response_name)
    training = _trained(formula_inputs(frame), targets, frame.weights, settings)
    return FormulaNetwork(frame, frame.terms, training)


def _of_matrices(x: Any, y: Any, weights: Any, settings: _Settings) -> Network:
    if x is None or y is None:
        raise RStyleError("nnet needs a formula, or the inputs x and the targets y.")
    (inputs, labels), response = matrix_inputs(x, "x"), to_value(y, "y")
    if len(response) != len(inputs) or not len(inputs):
        raise RStyleError(f"x has {len(inputs)} rows, and y has {len(response)}.")
    if not np.isfinite(inputs.values).all() or is_missing(response).any():
        raise RStyleError("x must be finite, and y complete. A formula leaves out incomplete rows.")
    if weights is not None:
        weights = _amounts("weights", weights, len(inputs))
    training = _trained(inputs.values, Targets.of(response, "y"), weights, settings)
    return MatrixNetwork(training, inputs.names, labels)


def _trained(
    inputs: Matrix, targets: Targets, weights: Vector | None, settings: _Settings
) -> Training:
    wiring = _wiring(inputs.shape[1], targets, settings)
    stopping = as_stopping(settings.maxit, settings.abstol, settings.reltol)
    decay = _amounts("decay", settings.decay, wiring.n_weights)
    case_weights = np.ones(len(inputs)) if weights is None else weights
    free = _free_weights(settings.mask, wiring.n_weights)
    examples = Examples(inputs, targets.values, case_weights)
    criterion = Criterion(wiring, examples, _start(settings, wiring.n_weights), decay, free)
    minimum = criterion.minimum(stopping)
    if settings.trace:
        print(criterion.heading(), *minimum.trace(), sep="\n")
    is_constant = np.ptp(criterion.outputs, axis=1) < 1e-6 * np.ptp(targets.values, axis=0)
    if minimum.history and is_constant.all() and np.ptp(inputs, axis=0).any():
        warn(
            "The network gives every row the same output, since its units are saturated or idle. "
            "Scale the inputs, try another decay, or use perceptron, which scales them itself."
        )
    return Training(wiring, inputs, targets, case_weights, decay, minimum)


def _wiring(n_inputs: int, targets: Targets, settings: _Settings) -> Wiring:
    size = whole_number("size, the number of hidden units,", settings.size)
    if not size and not settings.skip:
        raise RStyleError("With size=0 no input reaches an output. Add skip=True.")
    n_outputs, output = targets.values.shape[1], _output(targets, settings)
    sizes = (n_inputs, size, n_outputs) if size else (n_inputs, n_outputs)
    wiring = Wiring(sizes, output, bool(settings.skip))
    check_weight_count(wiring.n_weights, whole_number("MaxNWts", settings.MaxNWts))
    return wiring


def _output(targets: Targets, settings: _Settings) -> Output:
    chosen = [name for name in _SWITCHES if getattr(settings, name)]
    is_single = targets.values.shape[1] == 1
    if targets.levels is not None:
        if "linout" in chosen and is_single:
            raise RStyleError(
                "A response with two classes has a logistic output. Leave out linout."
            )
        return Output.ENTROPY if is_single else Output.SOFTMAX
    # A softmax takes linear sums, so R lets the others stand beside it.
    output = _SWITCHES[chosen[-1]] if chosen else Output.SQUARED_ERROR
    if chosen == ["linout", "entropy"]:
        raise RStyleError("entropy needs logistic outputs, so it does not go with linout.")
    if output in (Output.SOFTMAX, Output.CENSORED) and (is_single or targets.values.min() < 0):
        raise RStyleError(f"{chosen[-1]} needs a column of counts for each of two or more classes.")
    if output is Output.CENSORED and not np.isin(targets.values, (0, 1)).all():
        raise RStyleError("censored needs targets of 1 for a possible class, and 0 for another.")
    if output in (Output.SQUARED_ERROR, Output.ENTROPY) and not targets.are_probabilities:
        raise RStyleError(
            f"A logistic output lies between 0 and 1, but the targets run from "
            f"{targets.values.min():g} to {targets.values.max():g}. "
            "Give linout=True for regression, or make the response a factor."
        )
    return output


def _start(settings: _Settings, count: int) -> Vector:
    if settings.Wts is None:
        reach = number("rang", settings.rang, 0, 1e300)
        return runif(count, -reach, reach) if reach else np.zeros(count)
    start = to_numbers(settings.Wts, "Wts")
    if len(start) != count or not np.isfinite(start).all():
        raise RStyleError(f"Wts needs a finite number for each of the {count} weights.")
    return start


def _free_weights(mask: Any, count: int) -> Mask | None:
    if mask is None:
        return None
    free = to_numbers(mask, "mask")
    if len(free) != count or not np.isin(free, (0, 1)).all():
        raise RStyleError(f"mask needs True or False for each of the {count} weights.")
    return free.astype(bool)


def _amounts(name: str, given: Any, count: int) -> Vector:
    amounts = to_numbers(given, name)
    if len(amounts) not in (1, count) or not (np.isfinite(amounts) & (amounts >= 0)).all():
        raise RStyleError(f"{name} must be one number or {count}, and none negative or missing.")
    return np.full(count, amounts)
