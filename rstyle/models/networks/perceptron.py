"""The function `perceptron`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rstyle.arguments import checks_switches, number, one_of, whole_number
from rstyle.arrays import EPSILON, Matrix, Vector
from rstyle.base.levels import as_factor
from rstyle.base.values import Logical
from rstyle.design.assembly import frame_for
from rstyle.design.frame import ModelFrame
from rstyle.design.syntax.formula import Formula
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.models.iteration import as_stopping, beyond_defaults, check_weight_count
from rstyle.models.networks.inputs import FormulaNetwork, formula_inputs
from rstyle.models.networks.model import Targets, Training
from rstyle.random.variates import runif
from rstyle.solvers.networks.training import Criterion, Examples
from rstyle.solvers.networks.wiring import Activation, Output, Wiring


@quiet_arithmetic
@checks_switches
def perceptron(
    formula: str | Formula,
    data: Any = None,
    hidden: int | Sequence[int] = (),
    link: str = "logit",
    output: str | None = None,
    *,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = None,
    contrasts: Mapping[str, Any] | None = None,
    decay: float = 0,
    rang: float = 0.7,
    maxit: int = 1000,
    reltol: float = 1e-13,
    trace: bool = False,
    env: Mapping[str, Any] | None = None,
) -> FormulaNetwork:
    """Train a perceptron with any number of hidden layers: R's `nnet`, made general.

    It trains on standardized variables, so their units do not matter, and reports the weights of
    the variables as given. The arguments that are not described here are those of `nnet`.

    Parameters
    ----------
    hidden : int or list of int
        The number of units in each hidden layer. With none, this is a regression.
    link : {"logit", "probit", "cloglog"}
        The link that each hidden unit, and a logistic output, inverts.
    output : {"linear", "logistic", "threshold"}, optional
        By default "logistic" for classes, or for 0 and 1, and otherwise "linear". A threshold unit
        is trained as a logit unit, and then gives 1 where its weighted sum is positive.
    decay : float
        The penalty on the square of each weight of the standardized variables.

    Examples
    --------
    >>> coef(perceptron("am ~ wt", data("mtcars"))).round(3).to_dict()
    {'b->o': 12.04, 'i1->o': -4.024}
    >>> set_seed(1)
    >>> perceptron("Species ~ .", data("iris"), hidden=[4, 2], decay=0.01).n.tolist()
    [4, 4, 2, 3]
    """
    rows = {"weights": weights, "subset": subset, "na_action": na_action, "contrasts": contrasts}
    search = {"decay": decay, "rang": rang, "maxit": maxit, "reltol": reltol, "trace": trace}
    options = beyond_defaults(perceptron, hidden=hidden, link=link, output=output, **search)
    frame = frame_for(perceptron, env, formula=formula, data=data, **rows, **options)
    frame.require_fittable()
    inputs, (targets, output) = formula_inputs(frame), _targets(frame, output)
    wiring = _wiring(inputs.shape[1], hidden, link, output, targets)
    stopping, count = as_stopping(maxit, EPSILON, reltol), wiring.n_weights
    decays, reach = np.full(count, number("decay", decay, 0, 1e300)), number("rang", rang, 0, 1e300)
    start = runif(count, -reach, reach) if len(wiring.sizes) > 2 else np.zeros(count)

    case_weights = np.ones(len(frame)) if frame.weights is None else frame.weights
    of_inputs = _Scale.of(inputs, case_weights)
    of_targets = _Scale.of(targets.values, case_weights) if output == "linear" else _Scale(0, 1)
    examples = Examples(of_inputs.applied(inputs), of_targets.applied(targets.values), case_weights)
    criterion = Criterion(wiring, examples, start, decays)
    minimum = criterion.minimum(stopping)
    if trace:
        print(criterion.heading(), *minimum.trace(), sep="\n")
    minimum = minimum._replace(point=_unscaled(minimum.point, wiring, of_inputs, of_targets))
    training = Training(
        wiring, inputs, targets, case_weights, decays, minimum, output == "threshold"
    )
    return FormulaNetwork(frame, frame.terms, training)


def _targets(frame: ModelFrame, output: str | None) -> tuple[Targets, str]:
    """The targets, and the kind of output that is to reach them."""
    response, name = frame.response, frame.response_name
    is_binary = isinstance(response, np.ndarray) and np.array_equal(np.unique(response), (0, 1))
    targets = Targets.of(
        as_factor(response) if is_binary or isinstance(response, Logical) else response, name
    )
    if output is None:
        return targets, "linear" if targets.levels is None else "logistic"
    output = one_of("output", output, ("linear", "logistic", "threshold"))
    if output != "linear" and not targets.are_probabilities:
        raise RStyleError(
            f"A {output} output lies between 0 and 1, and {name} does not. "
            'Give output="linear", or make the response a factor.'
        )
    return targets, output


def _wiring(n_inputs: int, hidden: Any, link: str, output: str, targets: Targets) -> Wiring:
    layers = list(hidden) if np.iterable(hidden) else [hidden] if hidden else []
    sizes = (n_inputs, *(whole_number("Each of hidden", own, 1) for own in layers))
    activation = Activation[one_of("link", link, ("logit", "probit", "cloglog")).upper()]
    has_many_classes = len(targets.levels or ()) > 2
    kind = (
        Output.LINEAR
        if output == "linear"
        else Output.SOFTMAX
        if has_many_classes
        else Output.ENTROPY
    )
    last = activation if output == "logistic" and kind is Output.ENTROPY else Activation.LOGIT
    if not layers and last is not activation:
        raise RStyleError(f"No unit of this network has a link, so link={link!r} would do nothing.")
    wiring = Wiring((*sizes, targets.values.shape[1]), kind, False, activation, last)
    check_weight_count(wiring.n_weights)
    return wiring


class _Scale(NamedTuple):
    centres: Vector | float
    spreads: Vector | float

    @classmethod
    def of(cls, columns: Matrix, weights: Vector) -> _Scale:
        shares = weights / weights.sum()
        centres = shares @ columns
        spreads = np.sqrt(shares @ np.square(columns - centres))
        return cls(centres, np.where(spreads > 1e3 * EPSILON * np.abs(centres), spreads, 1))

    def applied(self, columns: Matrix) -> Matrix:
        return (columns - self.centres) / self.spreads


def _unscaled(weights: Vector, wiring: Wiring, of_inputs: _Scale, of_targets: _Scale) -> Vector:
    """The weights that do for the variables as given what these do for the standardized ones."""
    weights, sizes = weights.copy(), wiring.sizes
    # Views, with a row for each unit of a layer, whose bias comes first.
    first = weights[: wiring.bounds[sizes[1]]].reshape(sizes[1], -1)
    last = weights[wiring.bounds[-1 - sizes[-1]] :].reshape(sizes[-1], -1)
    first[:, 1:] /= of_inputs.spreads
    first[:, 0] -= first[:, 1:] @ np.asarray(of_inputs.centres)
    last *= np.reshape(of_targets.spreads, (-1, 1))
    last[:, 0] += of_targets.centres
    return weights
