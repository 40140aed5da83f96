"""The function `cv_glmnet`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches, number, one_of, whole_number
from rstyle.arrays import Indices, Vector
from rstyle.base.conversion import to_numbers
from rstyle.errors import RStyleError, listing, quiet_arithmetic, warn
from rstyle.models.paths.fit import GlmnetFit
from rstyle.models.paths.folds import Folds, mean_and_error, rows_by_fold
from rstyle.models.paths.glmnet import defaults_of, glmnet, unlike_defaults
from rstyle.models.paths.request import Request, read_request
from rstyle.models.paths.validated import CvGlmnetFit
from rstyle.random.sampling import sample
from rstyle.solvers.coordinate.problem import Ending, Path
from rstyle.solvers.parallel import single_threaded_blas

_MEASURES = ("default", "mse", "deviance", "class", "auc", "mae")
_LEAST_FOLDS, _LEAST_GROUPED_ROWS, _LEAST_AUC_ROWS = 3, 3, 10


@quiet_arithmetic
@checks_switches
def cv_glmnet(
    x: Any,
    y: Any = None,
    weights: Any = None,
    offset: Any = None,
    lambda_: Any = None,
    type_measure: str = "default",
    nfolds: int = 10,
    foldid: Any = None,
    alignment: str = "lambda",
    grouped: bool = True,
    keep: bool = False,
    parallel: bool = False,
    *,
    trace_it: bool = False,
    **options: Any,
) -> CvGlmnetFit:
    """Choose glmnet's lambda by cross-validation, like R's `cv.glmnet`.

    After the same `set_seed`, the folds are R's.

    Parameters
    ----------
    x, y, weights, offset, lambda_, **options
        As in `glmnet`. A list for `alpha` tries each on the same folds, and gives the result of
        the best, with all of them in `by_alpha`.
    type_measure : {"default", "mse", "deviance", "class", "auc", "mae"}
    nfolds : int
    foldid : array, optional
        The fold of each row, from 1.
    alignment : {"lambda", "fraction"}
        Whether the folds' paths are matched by their lambdas or by their steps.
    grouped : bool
        Whether the standard error is taken over folds, and not over rows.
    keep : bool
        Whether to keep each row's held-out linear predictors, as `fit_preval`.
    parallel : bool
        Accepted for R's sake. Large folds always run on threads, with the same result.
    trace_it : bool
        Whether to show the progress bar at once, and not only on a long run in a terminal.

    Examples
    --------
    >>> set_seed(1)
    >>> cv = cv_glmnet("mpg ~ disp + hp + wt", data("mtcars"))
    >>> round(cv.lambda_min, 4), round(cv.lambda_1se, 4)
    (0.0339, 1.1617)
    """
    shown = unlike_defaults(cv_glmnet, locals()) | options
    if unknown := [name for name in options if name not in defaults_of(glmnet)]:
        raise TypeError(f"cv_glmnet() got an unexpected keyword argument {unknown[0]!r}")
    alphas = _alphas(options.get("alpha", 1))
    request = read_request(cv_glmnet, defaults_of(glmnet) | shown | {"alpha": alphas[0]}, shown)
    by_steps = one_of("alignment", alignment, ("lambda", "fraction")) == "fraction"
    measure = _measure(type_measure, request)
    numbers = _drawn_folds(nfolds, request) if foldid is None else _given_folds(foldid, request)
    held_out = rows_by_fold(numbers)
    if len(np.unique(numbers[request.outcome.weights > 0])) < 2:
        raise RStyleError("All the weight lies in one fold. Choose other folds.")
    request.check_classes(held_out)
    measure, grouped = _fit_for_fold_size(measure, bool(grouped), len(numbers) / len(held_out))

    folds, results = Folds(request, held_out), {}
    for alpha, (path, *others) in zip(alphas, folds.paths(alphas, bool(trace_it)), strict=True):
        fit = GlmnetFit.of(replace(request, settings=replace(request.settings, alpha=alpha)), path)
        _check_endings(others)
        aligned = [(own, _aligned(own, path.lambdas, by_steps)) for own in others]
        results[alpha] = _validate(fit, folds, aligned, measure, grouped, numbers, keep)
    best = min(results.values(), key=lambda own: own.losses.min())
    return replace(best, by_alpha=results) if len(alphas) > 1 else best


def _alphas(given: Any) -> list[float]:
    alphas = [number("alpha", own, 0, 1) for own in to_numbers(given, "alpha").tolist()]
    if not alphas:
        raise RStyleError("alpha must have at least one value.")
    return list(dict.fromkeys(alphas))


def _measure(given: str, request: Request) -> str:
    measure, available = one_of("type_measure", given, _MEASURES), list(request.family.measures)
    if measure not in (*available, "default"):
        warn(f"This family has only the measures {listing(available)}, so the first is used.")
    return measure if measure in available else available[0]


def _fit_for_fold_size(measure: str, grouped: bool, rows_per_fold: float) -> tuple[str, bool]:
    if measure == "auc" and rows_per_fold < _LEAST_AUC_ROWS:
        warn(f"The AUC needs {_LEAST_AUC_ROWS} rows in a fold, so the deviance is used instead.")
        measure = "deviance"
    if grouped and rows_per_fold < _LEAST_GROUPED_ROWS:
        warn(f"With fewer than {_LEAST_GROUPED_ROWS} rows in a fold, grouped=False is used.")
        grouped = False
    return measure, grouped or measure == "auc"


def _drawn_folds(nfolds: int, request: Request) -> Indices:
    n_rows = len(request.outcome.y)
    n_folds = whole_number("nfolds", nfolds, _LEAST_FOLDS)
    if n_rows < _LEAST_FOLDS:
        raise RStyleError(f"Cross-validation needs {_LEAST_FOLDS} or more rows.")
    return np.asarray(sample(np.arange(n_rows) % n_folds + 1), dtype=np.intp)


def _given_folds(foldid: Any, request: Request) -> Indices:
    numbers, rows = to_numbers(foldid, "foldid"), request.x.rows
    if len(numbers) == rows.n_input != len(rows):
        numbers = numbers[rows.positions]
    if len(numbers) != len(rows):
        raise RStyleError(f"foldid has {len(numbers)} values for {len(rows)} rows.")
    distinct = np.unique(numbers)
    if len(distinct) < _LEAST_FOLDS or (distinct != np.arange(1, len(distinct) + 1)).any():
        raise RStyleError(
            f"foldid must number {_LEAST_FOLDS} or more folds from 1, as in R, and skip none."
        )
    return numbers.astype(np.intp)


def _check_endings(paths: list[Path]) -> None:
    cut = [k + 1 for k, own in enumerate(paths) if own.ending in (Ending.PMAX, Ending.MAXIT)]
    message = f"The paths without the folds {listing(cut)} were cut short by maxit or pmax."
    if not all(len(own.lambdas) for own in paths):
        raise RStyleError(message)
    if cut:
        warn(message)


def _aligned(path: Path, lambdas: Vector, by_steps: bool) -> Vector:
    """The lambdas on a fold's path that stand for those of the main one."""
    return path.lambdas.take(np.arange(len(lambdas)), mode="clip") if by_steps else lambdas


@single_threaded_blas()  # These products are small, and idle BLAS threads spin.
def _validate(
    fit: GlmnetFit,
    folds: Folds,
    aligned: list[tuple[Path, Vector]],
    measure: str,
    grouped: bool,
    foldid: Indices,
    keep: bool,
) -> CvGlmnetFit:
    rows = np.concatenate(folds.held_out)
    if grouped:
        scores = np.array([folds.score(k, *own, measure) for k, own in enumerate(aligned)])
        means, errors = mean_and_error(scores, folds.weights(measure))
    else:
        scores = np.vstack([folds.row_errors(k, *own, measure) for k, own in enumerate(aligned)])
        means, errors = mean_and_error(scores, fit.request.outcome.weights[rows])
    is_known = ~np.isnan(errors)
    if not is_known.any():
        raise RStyleError(f"Fewer than two folds have a finite {measure}. Try fewer folds.")
    held_out = None
    if keep:
        eta = np.vstack([folds.predictors(k, *own) for k, own in enumerate(aligned)])
        held_out = fit.labelled_predictions(
            eta[np.argsort(rows)], fit.request.x.rows, fit.step_names, "link"
        )
    counts = np.ceil(np.median(np.count_nonzero(fit.path.slopes, axis=2), axis=1)).astype(int)
    nzero = pd.Series(counts, fit.step_names)[is_known]
    curve = (fit.path.lambdas[is_known], means[is_known], errors[is_known])
    return CvGlmnetFit(fit, measure, *curve, nzero, foldid, held_out)
