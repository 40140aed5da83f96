"""The function `lm_ridge`, and the fit that it returns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rstyle.arguments import checks_switches
from rstyle.arrays import EPSILON, Matrix, NamedVector, Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.indexes import named_matrix, named_vector
from rstyle.design.assembly import frame_for
from rstyle.design.syntax.formula import Formula
from rstyle.display.blocks import Block, NamedValues
from rstyle.display.numbers import format_numbers
from rstyle.display.printable import Printable
from rstyle.display.tables import matrix_table
from rstyle.errors import RStyleError, listing, quiet_arithmetic
from rstyle.models.paths.options import read_lambdas
from rstyle.plots import paths
from rstyle.plots.canvas import Axes


@dataclass(frozen=True, repr=False, eq=False)
class RidgeFit(Printable):
    """MASS's `ridgelm`. `kHKB` and `kLW` are Hoerl-Kennard-Baldwin's and Lawless-Wang's lambdas."""

    lambda_: Vector
    # On the scaled columns, with a row for each lambda.
    scaled: Matrix
    scales: NamedVector
    # The means of the columns and of the response, or None without an intercept.
    xm: NamedVector | None
    ym: float | None
    GCV: NamedVector
    kHKB: float
    kLW: float

    @property
    def coef(self) -> NamedVector | pd.DataFrame:
        """R's `$coef`: on the scaled columns. `coef(fit)` gives them on the original scale."""
        return self._labelled(self.scaled, list(self.scales.index)).T

    def _labelled(self, values: Matrix, names: list[str]) -> NamedVector | pd.DataFrame:
        if len(values) == 1:
            return named_vector(values[0], names)
        return named_matrix(values, list(self.GCV.index), names)

    def get_coef(self) -> NamedVector | pd.DataFrame:
        """A row for each lambda. As in R, the intercept has no name."""
        values, names = self.scaled / self.scales.to_numpy(), list(self.scales.index)
        if self.xm is None or self.ym is None:
            return self._labelled(values, names)
        intercepts = self.ym - values @ self.xm.to_numpy()
        return self._labelled(np.column_stack([intercepts, values]), ["", *names])

    @checks_switches
    def plot(self, label: bool = False, ax: Axes | None = None) -> Axes:
        """Draw the scaled coefficients against lambda, with their names if `label` is true."""
        names = list(self.scales.index) if label else None
        return paths.plot_coefficients(self.lambda_, self.scaled, "λ", names, ax)

    def blocks(self) -> Iterator[Block]:
        table = self.get_coef()
        if isinstance(table, pd.Series):
            yield NamedValues(list(table.index), format_numbers(table))
        else:
            yield matrix_table(table.to_numpy(), list(table.index), list(table.columns))


@quiet_arithmetic
def lm_ridge(
    formula: str | Formula,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    lambda_: Any = 0,
    *,
    contrasts: Mapping[str, Any] | None = None,
    env: Mapping[str, Any] | None = None,
) -> RidgeFit:
    """Fit ridge regressions, like `lm.ridge` of R's MASS.

    Each minimizes RSS + λ ‖β‖², on columns scaled to a mean square of 1.

    Parameters
    ----------
    lambda_ : number or numbers

    The others are as in `lm`.

    Examples
    --------
    >>> lm_ridge("mpg ~ wt + hp", data("mtcars"), lambda_=[0, 1, 2.5])
                        wt          hp
    0.0 37.22727 -3.877831 -0.03177295
    1.0 36.84970 -3.752123 -0.03195609
    2.5 36.32533 -3.586725 -0.03200892
    """
    arguments = {"data": data, "subset": subset, "na_action": na_action, "contrasts": contrasts}
    frame = frame_for(lm_ridge, env, formula=formula, **arguments)
    frame.require_fittable()
    lambdas, design = read_lambdas(lambda_, "lambda_").copy(), frame.design()
    first = int(frame.terms.has_intercept)
    x, names = frame.matrix(design)[:, first:], design.names[first:]
    y = to_numbers(frame.response, frame.response_name)
    y = y if frame.offset is None else y - frame.offset
    if not names:
        raise RStyleError("The formula has no predictor to penalize.")
    if len(flat := np.flatnonzero((x == x[0] * first).all(axis=0))):
        raise RStyleError(f"{listing(names[j] for j in flat)} is constant, so it has no scale.")
    means, mean = x.mean(axis=0) * first, float(y.mean()) * first
    x -= means
    scales = np.sqrt(np.einsum("ij,ij->j", x, x) / len(x))
    x /= scales
    scaled, scores, hkb, lw = _solve(x, y - mean, lambdas, first)
    xm, ym = (named_vector(means, names), mean) if first else (None, None)
    gcv = named_vector(scores, format_numbers(lambdas))
    return RidgeFit(lambdas, scaled, named_vector(scales, names), xm, ym, gcv, hkb, lw)


def _solve(
    x: Matrix, y: Vector, lambdas: Vector, n_intercepts: int
) -> tuple[Matrix, Vector, float, float]:
    """The coefficients, the generalized cross-validation scores, and two estimates of lambda."""
    n_rows, width = x.shape
    triangle = np.asarray(np.linalg.qr(np.column_stack([x, y]), mode="r"))
    left, sizes, right = np.linalg.svd(triangle[:, :-1], full_matrices=False)
    is_singular = width > n_rows or sizes[-1] < sizes[0] * n_rows * EPSILON
    if is_singular and not lambdas.all():
        raise RStyleError("The columns depend on each other, so lambda_ must be positive.")
    along = left.T @ triangle[:, -1]
    unexplained = np.sum((triangle[:, -1] - left @ along) ** 2)
    kept = sizes**2 / (sizes**2 + lambdas[:, None])
    scaled = (sizes * along / (sizes**2 + lambdas[:, None])) @ right
    scores = (unexplained + (1 - kept) ** 2 @ along**2) / (n_rows - kept.sum(axis=1)) ** 2
    noise = np.nan if is_singular else (width - 2) * unexplained / (n_rows - width - n_intercepts)
    hkb, lw = noise / np.sum((along / sizes) ** 2), noise * n_rows / (along @ along)
    return scaled, scores, float(hkb), float(lw)
