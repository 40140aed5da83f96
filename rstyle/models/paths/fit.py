"""The path that `glmnet` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from rstyle.arguments import checks_switches, one_of
from rstyle.arrays import Matrix, Vector
from rstyle.design.labels import RowLabels
from rstyle.design.matrix import INTERCEPT
from rstyle.display.numbers import format_numbers
from rstyle.errors import RStyleError, quiet_arithmetic, warn
from rstyle.inference.tidy import path_tables
from rstyle.models.paths.fields import PathFields, by_lambda
from rstyle.models.paths.options import read_lambdas
from rstyle.models.paths.predictors import matrix_of_frame, read_matrix, read_new_matrix
from rstyle.models.paths.request import Request, read_offset
from rstyle.plots import paths
from rstyle.plots.canvas import Axes
from rstyle.solvers.coordinate.problem import Ending, Path, Predictors
lazy from rstyle.solvers.coordinate.path import fit_path

_TYPES = ("link", "response", "coefficients", "nonzero", "class")
_MOST_KEPT_CELLS = 1_000_000
_PERFECT = 1 - 1e-6
_NEAR_ENOUGH = 1e-3  # So that a lambda copied from the print-out counts as on the path.


def solve(request: Request) -> Path:
    sample, settings = request.sample, request.settings
    loss = request.family.loss(sample.weighty(), settings)
    return fit_path(loss, len(sample), settings, lambda: None)


def report_ending(path: Path, request: Request) -> None:
    control = request.settings.control
    causes = {
        Ending.PMAX: f"more than pmax = {control.pmax} columns have entered the model",
        Ending.MAXIT: f"the fit has not converged within maxit = {control.maxit} passes",
    }
    if cause := causes.get(path.ending):
        if not len(path.lambdas):
            raise RStyleError(f"At the first lambda, {cause}. Raise that limit, or lambda_.")
        warn(f"At lambda number {len(path.lambdas) + 1}, {cause}, so the path ends before it.")
    if not path.has_converged:
        warn("At some lambdas, the fit has not converged. Raise maxit or mxitnr in control.")
    is_perfect = path.deviance_ratios[-1] > _PERFECT
    if path.lambdas[-1] == 0 and request.outcome.is_labelled and is_perfect:
        warn("The classes are separated, so at lambda = 0 the coefficients have no finite value.")


@dataclass(frozen=True, repr=False, eq=False)
class GlmnetFit(PathFields):
    """R's `glmnet` object. A result that has one column in R is a `Series`."""

    # Whether the request still has the values of x, which an exact refit needs.
    keeps_x: bool

    tidy = path_tables.tidy_path
    glance = path_tables.glance_path

    @classmethod
    def of(cls, request: Request, path: Path) -> Self:
        report_ending(path, request)
        x = request.x.values
        keeps_x = x.size <= _MOST_KEPT_CELLS
        kept = request.x._replace(values=x.copy() if keeps_x else sparse.csc_array(x.shape))
        return cls(replace(request, x=kept), path, keeps_x)

    @checks_switches
    def get_coef(self, s: Any = None, exact: bool = False, **data: Any) -> Any:
        """The coefficients at the lambdas `s`, or along the path. See `predict`."""
        return self.predict(None, s, "coefficients", exact, **data)

    @quiet_arithmetic
    @checks_switches
    def predict(
        self,
        newx: Any = None,
        s: Any = None,
        type: str = "link",
        exact: bool = False,
        newoffset: Any = None,
        *,
        newdata: Any = None,
        x: Any = None,
        **remembered: Any,
    ) -> Any:
        """Predict at some lambdas, like R's `predict.glmnet`.

        Parameters
        ----------
        newx, newdata : matrix or frame
            The new rows, under either name. For a fit of a formula, they have its variables.
        s : number, numbers or dict, optional
            The lambdas, by default those of the path. A dict also names the results.
        type : {"link", "response", "coefficients", "nonzero", "class"}
            "nonzero" gives positions that count from 1, in a dict by lambda.
        exact : bool
            Whether to fit again at `s`, and not to interpolate along the path.
        x : matrix, optional
            For `exact`, the fit's own x again, if that had more than a million cells.
        """
        self.request.require_unchanged(remembered)
        kind = one_of("type", type, _TYPES)
        lambdas, labels = (self.path.lambdas, self.step_names) if s is None else _read_s(s)
        if exact:
            path = self._refitted(lambdas, x)
        elif x is not None or remembered:
            raise RStyleError("The fit's data is only needed with exact=True. New rows are newx.")
        else:
            path = self.path
        fit = replace(self, path=path)
        fit._require_on_path(lambdas)
        if kind in ("coefficients", "nonzero"):
            return fit._coefficients(lambdas, labels, kind)
        new, rows, offset = self._new_rows(newx if newdata is None else newdata, newoffset)
        return fit.labelled_predictions(path.predict(new, lambdas, offset), rows, labels, kind)

    def _refitted(self, lambdas: Vector, x: Any) -> Path:
        if np.isin(lambdas, self.path.lambdas).all():
            return self.path
        request = self.request
        if x is not None:
            again = read_matrix(x, "x")
        elif self.keeps_x:
            again = request.x
        elif request.frame is not None:
            again = matrix_of_frame(request.frame, request.frame.design())
        else:
            raise RStyleError("A fit keeps no copy of so large an x, so exact=True needs x=.")
        merged = np.unique(np.append(self.path.lambdas, lambdas))[::-1].copy()
        request = replace(request, x=again, settings=replace(request.settings, lambdas=merged))
        if again.values.shape != self.request.x.values.shape:
            raise RStyleError("For exact=True, x must be the matrix that the path was fitted to.")
        path = solve(request)
        report_ending(path, request)
        return path

    def _require_on_path(self, lambdas: Vector) -> None:
        path, settings = self.path, self.request.settings
        largest, least = path.lambdas[0], path.lambdas[-1]
        is_penalized = settings.penalty_factors[path.columns] > 0
        starts_empty = settings.lambdas is None or not path.slopes[0][:, is_penalized].any()
        is_above = (lambdas > largest * (1 + _NEAR_ENOUGH)) & (not starts_empty)
        is_below = (lambdas < least * (1 - _NEAR_ENOUGH)) & (path.ending is not Ending.LEVELLED)
        if (is_beyond := is_above | is_below).any():
            raise RStyleError(
                f"s = {lambdas[is_beyond][0]:.4g} lies beyond the path, which runs from "
                f"{largest:.4g} to {least:.4g}. Pass exact=True to fit there."
            )

    def _coefficients(self, lambdas: Vector, labels: list[str], kind: str) -> Any:
        intercepts, slopes = self.path.at(lambdas)
        if kind == "nonzero":
            chosen = [
                [self.path.columns[row != 0] + 1 for row in own] for own in slopes.swapaxes(0, 1)
            ]
            return self._by_class([dict(zip(labels, own, strict=True)) for own in chosen])
        tables = np.concatenate([intercepts.T[:, None], self._all_slopes(slopes)], axis=1)
        return self._by_class([by_lambda(own, [INTERCEPT, *self.names], labels) for own in tables])

    def _new_rows(self, given: Any, newoffset: Any) -> tuple[Predictors, RowLabels, Vector]:
        if given is None:
            raise RStyleError("predict needs newx, the rows to predict for.")
        frame, offset = self.request.frame, None
        if frame is None:
            new = read_new_matrix(given, self.request.x.names, self.dim[0])
        else:
            new_frame = frame.for_new_data(given, frame.terms)
            new, offset = matrix_of_frame(new_frame, frame.design()), new_frame.offset
        if (newoffset is not None) != (self.offset and frame is None):
            raise RStyleError("newoffset is needed if, and only if, a matrix x had an offset.")
        shape = (new.values.shape[0], *self.request.outcome.y.shape[1:])
        if newoffset is not None:
            offset = read_offset(newoffset, shape, "newoffset")
        return new.values, new.rows, np.zeros(shape) if offset is None else offset

    def labelled_predictions(
        self, eta: Matrix, rows: RowLabels, labels: list[str], kind: str
    ) -> Any:
        if kind == "class":
            table = self._classes(eta, rows, labels)
        else:
            values = self.request.family.mean(eta) if kind == "response" else eta
            table = rows.table(
                values.reshape(len(eta), len(labels) * eta.shape[2]), labels * eta.shape[2]
            )
            if self._is_by_class:
                pairs = pd.MultiIndex.from_product([labels, self.classnames])
                return table.set_axis(pairs if len(labels) > 1 else self.classnames, axis=1)
        return table.iloc[:, 0] if len(labels) == 1 else table

    def _classes(self, eta: Matrix, rows: RowLabels, labels: list[str]) -> pd.DataFrame:
        if not self.classnames:
            raise RStyleError('type="class" needs family="binomial" or family="multinomial".')
        codes = eta.argmax(axis=2) if self._is_by_class else eta[:, :, 0] > 0
        table = rows.table(np.where(np.isnan(eta).any(axis=2), np.nan, codes), labels)
        names = np.array([*self.classnames, None]).take(table.fillna(-1).to_numpy(np.intp))
        return pd.DataFrame(names, table.index, table.columns)

    @checks_switches
    def plot(
        self, xvar: str = "lambda", label: bool = False, sign_lambda: int = -1, ax: Any = None
    ) -> Axes | list[Axes]:
        """Draw each coefficient against "lambda", the L1 "norm" or "dev", like R's `plot.glmnet`.

        `label` names the curves. A multinomial fit takes, and gives, axes for each class.
        """
        names = [self.names[j] for j in self.path.columns] if label else None
        return paths.plot_path(self.path, xvar, sign_lambda, names, self.classnames, ax)


def _read_s(s: Any) -> tuple[Vector, list[str]]:
    if isinstance(s, Mapping):
        return read_lambdas(list(s.values()), "s"), list(map(str, s))
    lambdas = read_lambdas(s, "s")
    return lambdas, [f"s={text}" for text in format_numbers(lambdas)]
