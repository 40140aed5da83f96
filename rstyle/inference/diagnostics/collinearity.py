"""Variance inflation."""

import numpy as np
import pandas as pd

from rstyle.arrays import Matrix, NamedVector
from rstyle.base.indexes import named_matrix, named_vector
from rstyle.design.matrix import INTERCEPT
from rstyle.errors import RStyleError, listing, quiet_arithmetic, warn
from rstyle.protocols import Wald, require


@quiet_arithmetic
def vif(fit: Wald) -> NamedVector | pd.DataFrame:
    """Variance inflation factors, like `vif` in R's car package.

    Returns
    -------
    Series or DataFrame
        If any term has several columns, a frame of the generalized factors of Fox and Monette
        (1992), with their degrees of freedom.

    Examples
    --------
    >>> vif(lm("mpg ~ wt + hp + qsec", data("mtcars"))).round(2).to_dict()
    {'wt': 2.53, 'hp': 4.92, 'qsec': 2.87}
    """
    require(fit, "term_columns", "vif")
    estimates, terms = fit.estimates(), fit.term_columns()
    if aliased := [estimates.names[j] for j in np.flatnonzero(np.isnan(estimates.values))]:
        raise RStyleError(f"The inflation of {listing(aliased)} is infinite: it is aliased.")
    if len(terms) < 2:
        raise RStyleError("vif needs a model with two or more terms.")
    slopes = [j for columns in terms.values() for j in columns]
    if len(slopes) == len(estimates.names) and INTERCEPT not in estimates.names:
        warn("The model has no intercept, so its inflation factors may not be sensible.")

    errors = estimates.standard_errors[slopes]
    if not (errors > 0).all():
        raise RStyleError("vif needs standard errors, and a perfect fit has none.")
    correlation = estimates.covariance[np.ix_(slopes, slopes)] / np.outer(errors, errors)
    precision = np.linalg.inv(correlation)
    df = np.array([len(columns) for columns in terms.values()])
    if (df == 1).all():
        return named_vector(precision.diagonal(), list(terms))
    spans = [slice(end - size, end) for end, size in zip(np.cumsum(df), df, strict=True)]
    factors = np.array([_inflation(correlation[own, own], precision[own, own]) for own in spans])
    table = np.column_stack([factors, df, factors ** (0.5 / df)])
    return named_matrix(table, list(terms), ["GVIF", "Df", "GVIF^(1/(2*Df))"])


def _inflation(correlation: Matrix, precision: Matrix) -> float:
    """From one term's blocks of the estimates' correlation matrix and of its inverse."""
    return float(np.exp(np.linalg.slogdet(correlation)[1] + np.linalg.slogdet(precision)[1]))
