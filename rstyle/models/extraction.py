"""The design matrix and the model frame, of a fit or of a bare formula."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches
from rstyle.base.indexes import frame_of, index_of
from rstyle.base.names import either
from rstyle.base.values import NumberMatrix, to_python
from rstyle.design.assembly import frame_for
from rstyle.design.frame import ModelFrame
from rstyle.design.syntax.expressions import Name
from rstyle.design.syntax.formula import Formula, as_formula
from rstyle.design.syntax.terms import Terms
from rstyle.errors import RStyleError, quiet_arithmetic
from rstyle.models.fit import Fit


def formula(x: Fit | Formula | str) -> Formula:
    """A fit's formula with any `.` written out, or text as a formula, like R's `formula`.

    Examples
    --------
    >>> formula(lm("Volume ~ .", data("trees")))
    Volume ~ Girth + Height
    """
    own = getattr(x, "formula", None)
    return own if isinstance(own, Formula) else as_formula(x)


@quiet_arithmetic
def model_matrix(
    x: Fit | Formula | str,
    /,
    data: Any = None,
    contrasts_arg: Mapping[str, Any] | None = None,
    *,
    contrasts: Mapping[str, Any] | None = None,
    env: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """The design matrix of a formula or of a fit, like R's `model.matrix`.

    Rows with a missing value are left out. `attrs["assign"]` numbers each column's term.

    Parameters
    ----------
    data : frame or dict, optional
        With a fit, other rows, coded as the fit's own were.
    contrasts_arg, contrasts : dict, optional
        The coding of some factors, as in `lm`'s `contrasts`.
    env : dict, optional
        Where to find variables that are not in the data, in place of the caller's scope.

    Examples
    --------
    >>> model_matrix("~ tension", data("warpbreaks")).columns.tolist()
    ['(Intercept)', 'tensionM', 'tensionH']
    """
    contrasts = either(contrasts_arg=contrasts_arg, contrasts=contrasts)
    if isinstance(x, Fit):
        if contrasts is not None:
            raise RStyleError("A fit has its contrasts already. Give a formula to choose others.")
        frame, design = x.frame if data is None else x.frame.for_new_data(data, x.terms), x.design
    else:
        arguments = {"formula": x, "data": data, "contrasts": contrasts}
        frame = frame_for(model_matrix, env, drop_unused=False, **arguments)
        design = frame.design()
    matrix = pd.DataFrame(
        frame.matrix(design), frame.labels.index(), index_of(design.names), copy=False
    )
    widths = [int(design.terms.has_intercept), *map(len, design.spans.values())]
    matrix.attrs["assign"] = tuple(np.repeat(np.arange(len(widths)), widths).tolist())
    return matrix


@quiet_arithmetic
@checks_switches
def model_frame(
    x: Fit | Formula | str,
    /,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    drop_unused_levels: bool = False,
    *,
    env: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """The variables of a formula or of a fit on the rows in use, like R's `model.frame`.

    A variable that is a matrix, such as `poly(x, 2)`, gets a column for each of its own.

    Examples
    --------
    >>> model_frame("Ozone ~ log(Wind)", data("airquality")).shape
    (116, 2)
    """
    if isinstance(x, Fit) and data is None and subset is None:
        return _as_data_frame(x.frame, x.terms)
    arguments = {"formula": formula(x), "data": data, "subset": subset, "na_action": na_action}
    frame = frame_for(model_frame, env, drop_unused=drop_unused_levels, **arguments)
    return _as_data_frame(frame, frame.terms)


def _as_data_frame(frame: ModelFrame, terms: Terms) -> pd.DataFrame:
    variables = terms.both_sides
    names = {text: own.name if isinstance(own, Name) else text for text, own in variables.items()}
    names |= {text: text for text in ("(weights)", "(offset)") if text in frame.values}
    columns: dict[str, Any] = {}
    for text, name in names.items():
        value = frame.values[text]
        if isinstance(value, NumberMatrix):
            labels = [own or str(j + 1) for j, own in enumerate(value.column_labels())]
            columns |= {f"{name}.{own}": value.values[:, j].copy() for j, own in enumerate(labels)}
        else:
            columns[name] = to_python(value)
    return frame_of(list(columns.values()), list(columns), frame.labels.index())
