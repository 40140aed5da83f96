"""The function `regsubsets`."""

import itertools
import string
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from rstyle.arguments import checks_switches, one_of, whole_number
from rstyle.arrays import Indices, Matrix
from rstyle.base.conversion import to_numbers, to_value
from rstyle.base.indexes import index_of
from rstyle.base.positions import resolve_positions
from rstyle.base.values import NumberMatrix
from rstyle.design.assembly import frame_for
from rstyle.design.frame import ModelFrame
from rstyle.design.matrix import INTERCEPT
from rstyle.design.syntax.formula import Formula
from rstyle.errors import RStyleError, listing, quiet_arithmetic, warn
from rstyle.families.distributions import Gaussian
from rstyle.models.choosing.subset_search import METHODS, SubsetSearch
from rstyle.models.linear.lm import TOLERANCE
from rstyle.solvers.dependence import Yardsticks
from rstyle.solvers.least_squares import least_squares
from rstyle.solvers.solution import Solution
from rstyle.solvers.subsets import greedy as subsets
from rstyle.solvers.subsets.greedy import Subset
lazy from rstyle.solvers.subsets.branch_and_bound import exhaustive

MAX_NBEST = 1_000
# Of the columns that an exhaustive search chooses among, without and with `really_big`.
_MOST_SEARCHED = {False: 50, True: 200}


@quiet_arithmetic
@checks_switches
def regsubsets(
    x: Any,
    y: Any = None,
    weights: Any = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: Any = None,
    force_out: Any = None,
    intercept: bool = True,
    method: str = "exhaustive",
    really_big: bool = False,
    nested: bool | None = None,
    *,
    data: Any = None,
    subset: Any = None,
    env: Mapping[str, Any] | None = None,
) -> SubsetSearch:
    """Find the best linear models of each size, like `regsubsets` in R's leaps.

    The result has `summary`, `coef` and `plot`. Each column of a factor is chosen on its own.

    Parameters
    ----------
    x, y : formula and data, or matrix and vector
    weights, subset : array or str, optional
        As in `lm`.
    nbest : int
        How many models of each size to keep.
    nvmax : int or None
        The largest size. None is all the columns.
    force_in, force_out : names, positions or mask, optional
        Columns that are in every model, and in none. The intercept has no position.
    method : {"exhaustive", "backward", "forward", "seqrep"}
    really_big : bool
        Allows an exhaustive search among more than 50 columns, which may take very long.
    nested : bool, optional
        False lets the first column, the first two and so on compete with the models of a stepwise
        search. It is the default where `nbest` is above 1.

    Examples
    --------
    >>> search = regsubsets("mpg ~ .", data("mtcars"))
    >>> coef(search, 3).round(2).to_dict()
    {'(Intercept)': 9.62, 'wt': -3.92, 'qsec': 1.23, 'am': 2.94}
    """
    method, nbest = one_of("method", method, METHODS), whole_number("nbest", nbest, 1, MAX_NBEST)
    frame, names = _frame_and_names(x, y, data, env, weights=weights, subset=subset)
    has_intercept = bool(intercept) and frame.terms.has_intercept
    forced_in, free, forced_out = _split_columns(names, force_in, force_out)
    if method == "exhaustive":
        _check_search_size(len(free), bool(really_big))
    order = np.concatenate([forced_in, free, forced_out])
    labels = (INTERCEPT,) * has_intercept + tuple(names[j] for j in order)
    solution = _full_solution(frame, order, has_intercept)
    n_rows = len(frame) if frame.weights is None else int(np.count_nonzero(frame.weights))
    fixed = has_intercept + len(forced_in)
    _check_dependencies(solution, labels, fixed)

    largest = solution.rank - has_intercept
    largest = largest if nvmax is None else min(largest, whole_number("nvmax", nvmax, 1))
    n_chosen = min(largest - len(forced_in), len(free))
    if n_chosen < 1:
        raise RStyleError("No column is left to choose. Raise nvmax, or force fewer in or out.")
    candidates = range(fixed, fixed + len(free))
    is_nested = nbest == 1 if nested is None else bool(nested)
    found = _search(solution, candidates, method, n_chosen, nbest, is_nested)
    if not (ranked := _best_of_each_size(found, n_chosen, nbest)):
        raise RStyleError("Every column that is free depends on those that are in every model.")
    members = np.zeros((len(ranked), len(labels)), dtype=bool)
    members[:, :fixed] = True
    for own, model in zip(members[:, fixed:], ranked, strict=True):
        own.put(model.columns, True)
    call = repr(frame.call) if isinstance(x, str | Formula) else None
    rss = np.array([model.rss for model in ranked])
    return SubsetSearch(
        call, method, nbest, largest, labels, candidates, n_rows, solution, members, rss
    )


def _frame_and_names(
    x: Any, y: Any, data: Any, env: Mapping[str, Any] | None, **by_row: Any
) -> tuple[ModelFrame, Sequence[str]]:
    """The frame, and the names of its design's columns but for the intercept."""
    if y is not None and data is not None:
        raise RStyleError("Give a formula and its data, or a matrix x and a vector y.")
    if isinstance(x, str | Formula):
        frame = frame_for(regsubsets, env, formula=x, data=y if data is None else data, **by_row)
        return frame, frame.design().names[frame.terms.has_intercept :]
    matrix = to_value(x, "x")
    if not isinstance(matrix, NumberMatrix) or y is None:
        raise RStyleError("regsubsets needs a formula, or a numeric matrix x and a vector y.")
    columns = {"x": matrix, "y": to_numbers(y, "y")}
    frame = frame_for(regsubsets, env, formula="y ~ x", data=columns, **by_row)
    unnamed = itertools.chain(string.ascii_letters, map("V{}".format, itertools.count(53)))
    return frame, matrix.names or list(itertools.islice(unnamed, matrix.values.shape[1]))


def _split_columns(
    names: Sequence[str], force_in: Any, force_out: Any
) -> tuple[Indices, Indices, Indices]:
    """The columns that are forced in, free, and forced out."""
    is_in, is_out = np.zeros((2, len(names)), dtype=bool)
    for mask, given, name in ((is_in, force_in, "force_in"), (is_out, force_out, "force_out")):
        if given is not None:
            mask[resolve_positions(given, len(names), index_of(names), name)] = True
    if both := list(itertools.compress(names, is_in & is_out)):
        raise RStyleError(f"{listing(both)} cannot be forced both in and out.")
    return np.flatnonzero(is_in), np.flatnonzero(~is_in & ~is_out), np.flatnonzero(is_out)


def _check_search_size(n_free: int, really_big: bool) -> None:
    if n_free > _MOST_SEARCHED[really_big]:
        insist = "" if really_big else ", or really_big=True to try it"
        raise RStyleError(
            f"An exhaustive search among {n_free} columns, more than {_MOST_SEARCHED[really_big]}, "
            f'may never end. Give method="forward"{insist}.'
        )


def _full_solution(frame: ModelFrame, order: Indices, has_intercept: bool) -> Solution:
    frame.require_fittable()
    design = frame.design()
    columns = np.append(np.zeros(int(has_intercept), np.intp), order + design.terms.has_intercept)
    shift = None if has_intercept else np.zeros(design.width)
    rows = frame.rows(design, frame.response_for(Gaussian()), shift)
    is_unchanged = np.array_equal(columns, np.arange(design.width))
    return least_squares(rows if is_unchanged else rows.select(columns), TOLERANCE)


def _check_dependencies(solution: Solution, labels: Sequence[str], n_fixed: int) -> None:
    aliased = solution.aliased
    if forced := [labels[j] for j in aliased if j < n_fixed]:
        raise RStyleError(f"{listing(forced)} depends on other columns that are forced in.")
    if len(aliased):
        warn(
            f"{listing(labels[j] for j in aliased)} depends linearly on earlier columns. "
            "Only models whose columns are independent are searched."
        )


def _search(
    solution: Solution, candidates: range, method: str, largest: int, nbest: int, is_nested: bool
) -> Iterable[Subset]:
    vectors = _candidate_vectors(solution, candidates)
    independent = [j - candidates.start for j in solution.kept.tolist() if j in candidates]
    if method == "exhaustive":
        return exhaustive(vectors, largest, nbest)
    if method == "backward":
        found = list(subsets.backward(vectors, independent))
    elif method == "forward":
        found = list(subsets.forward(vectors, largest, nbest))
    else:
        found = list(subsets.sequential_replacement(vectors, largest, nbest))
    if is_nested:
        return found
    leading = list(subsets.leading_subsets(vectors, independent[:largest]))
    _warn_of_better(leading, found)
    for model in found if method == "backward" else ():
        leading += subsets.leading_subsets(vectors, model.columns[:largest])
    return found + leading


def _warn_of_better(leading: list[Subset], found: list[Subset]) -> None:
    best = {len(own.columns): own for own in _best_of_each_size(found, len(leading), 1)}
    beaten = [
        size
        for size, own in enumerate(leading, start=1)
        if size in best and own.rss < best[size].rss and set(own.columns) != set(best[size].columns)
    ]
    if beaten:
        warn(
            f"At the size {listing(beaten)}, the first columns fit better than those that the "
            "search chose, and are reported. nested=True keeps to the search."
        )


def _candidate_vectors(solution: Solution, candidates: range) -> Matrix:
    """The free columns and y, less what the fixed columns explain, as the searches take them."""
    sizes = Yardsticks.of(solution.coordinates, solution.shift, solution.has_intercept)
    # A column that is constant but for round-off must not be blown up to unit length.
    scales = np.maximum(sizes.centred, 1e-7 * sizes.raw)[candidates]
    vectors: Matrix = solution.root.T[[*candidates, -1], candidates.start :]
    vectors[:-1] /= np.where(scales > 0, scales, 1)[:, None]
    return vectors


def _best_of_each_size(found: Iterable[Subset], largest: int, nbest: int) -> list[Subset]:
    distinct = {frozenset(own.columns): own for own in found if len(own.columns) <= largest}
    ranked = sorted(distinct.values(), key=lambda own: (len(own.columns), own.rss))
    by_size = itertools.groupby(ranked, key=lambda own: len(own.columns))
    return [own for _, group in by_size for own in itertools.islice(group, nbest)]
