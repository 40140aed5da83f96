"""Checks glmnet's options, and turns them into the solver's settings."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import flag, number, one_of, whole_number
from rstyle.arrays import Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.positions import resolve_positions
from rstyle.errors import RStyleError, listing
from rstyle.models.paths.predictors import LabelledMatrix, per_column
from rstyle.solvers.coordinate.problem import Control, Settings

MOST_LAMBDAS = 100_000
_LEAST_SCREENED_WIDTH = 500
_COUNTS = ("dfmax", "pmax", "maxit", "mnlam", "mxitnr")


def settings_of(options: Mapping[str, Any], x: LabelledMatrix, has_intercept: bool) -> Settings:
    width = x.values.shape[1]
    lower = per_column("lower_limits", options["lower_limits"], width, -math.inf, 0)
    upper = per_column("upper_limits", options["upper_limits"], width, 0, math.inf)
    control = _control(options, width)
    if isinstance(options["family"], str) and not (lower.all() and upper.all()):
        # A coefficient that is held at zero can make a path look level before it is.
        control = control._replace(fdev=-math.inf)
    ratio, method = options["lambda_min_ratio"], options["type_gaussian"]
    if ratio is not None and number("lambda_min_ratio", ratio, 0, 1) == 1:
        raise RStyleError("lambda_min_ratio must be less than 1.")
    if method is not None:
        method = one_of("type_gaussian", method, ("covariance", "naive"))
    return Settings(
        number("alpha", options["alpha"], 0, 1),
        None if options["lambda_"] is None else _descending(options["lambda_"]),
        whole_number("nlambda", options["nlambda"], 1, MOST_LAMBDAS),
        ratio,
        flag("standardize", options["standardize"]),
        has_intercept,
        _penalty_factors(options, x),
        lower,
        upper,
        width >= _LEAST_SCREENED_WIDTH if method is None else method == "naive",
        control,
    )


def read_lambdas(given: Any, name: str) -> Vector:
    lambdas = to_numbers(given, name)
    if not 0 < len(lambdas) <= MOST_LAMBDAS or not (np.isfinite(lambdas) & (lambdas >= 0)).all():
        raise RStyleError(f"{name} must be 1 to {MOST_LAMBDAS:,} finite numbers, none negative.")
    return lambdas


def _descending(given: Any) -> Vector:
    return np.sort(read_lambdas(given, "lambda_"))[::-1].copy()


def _penalty_factors(options: Mapping[str, Any], x: LabelledMatrix) -> Vector:
    width = x.values.shape[1]
    factors = per_column("penalty_factor", options["penalty_factor"], width, 0, math.inf)
    if options["exclude"] is not None and np.size(options["exclude"]):
        names = None if x.names is None else pd.Index(x.names)
        factors[resolve_positions(options["exclude"], width, names, "exclude")] = math.inf
    if not factors.any():
        raise RStyleError("Every penalty_factor is zero. For no penalty at all, use lambda_=0.")
    return factors


def _control(options: Mapping[str, Any], width: int) -> Control:
    given = {} if options["control"] is None else options["control"]
    if not isinstance(given, Mapping):
        raise RStyleError('control must be a dict, such as {"thresh": 1e-12}.')
    if unknown := [name for name in given if name not in Control._fields]:
        raise RStyleError(
            f"control has no {listing(unknown)}. It takes {listing(Control._fields, 20)}."
        )
    direct = {name: options[name] for name in ("thresh", "dfmax", "pmax", "maxit")}
    checked: dict[str, Any] = {
        name: whole_number(name, value, 0, 2**53) if name in _COUNTS else number(name, value, 0)
        for name, value in (direct | dict(given)).items()
        if value is not None
    }
    if checked.get("thresh") == 0:
        raise RStyleError("thresh must be positive.")
    dfmax = checked.setdefault("dfmax", width + 1)
    checked.setdefault("pmax", 2 * dfmax + 20)
    return Control(**checked)
