"""Stepwise search by an information criterion."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstyle.arguments import number, one_of, whole_number
from rstyle.design.assembly import rows_freed_by
from rstyle.design.syntax.terms import Term, Terms
from rstyle.display import console
from rstyle.display.blocks import Block, Code, Heading, Table, Text
from rstyle.display.numbers import format_number, format_numbers, round_to
from rstyle.display.printable import Printable
from rstyle.errors import RStyleError, quiet_arithmetic, warn
from rstyle.inference.selection.changes import Changes, chosen_test
from rstyle.inference.selection.scopes import (
    Scope,
    require_within,
    scope_terms,
    scores_with,
    within_reach,
)
from rstyle.inference.selection.single_terms import warn_if_perfect
from rstyle.inference.tables import AnovaTable, TableAccess
from rstyle.protocols import Measure, Nested, Submodels, require

_LEAST_GAIN = 1e-7


class Stage(NamedTuple):
    move: str
    df_residual: float
    deviance: float
    criterion: float


@dataclass(frozen=True, repr=False, eq=False)
class StepPath(TableAccess, Printable):
    """The moves of a search, with the heading that `stepAIC` gives them."""

    stages: tuple[Stage, ...]
    criterion_name: str
    initial: Terms
    final: Terms
    is_from_step: bool

    def to_frame(self) -> pd.DataFrame:
        moves, df, deviances, criteria = zip(*self.stages, strict=True)
        df_changes = np.diff(df, prepend=np.nan)
        columns = {
            "Step": moves,
            "Df": df_changes if self.is_from_step else np.abs(df_changes),
            "Deviance": np.abs(np.diff(deviances, prepend=np.nan)),
            "Resid. Df": df,
            "Resid. Dev": deviances,
            self.criterion_name: criteria,
        }
        return pd.DataFrame(columns, index=pd.RangeIndex(1, len(moves) + 1))

    def blocks(self) -> Iterator[Block]:
        yield Heading("Stepwise Model Path\nAnalysis of Deviance Table")
        for title, terms in (("Initial", self.initial), ("Final", self.final)):
            yield Text(f"\n{title} Model:")
            yield Code(terms.formula.wrapped())
        yield Text("\n")
        frame = self.to_frame()
        numbers = [format_numbers(frame[name], missing="") for name in frame.columns[1:]]
        yield Table(
            list(frame.columns), [list(frame["Step"]), *numbers], list(map(str, frame.index))
        )


@dataclass
class _Search[Model: Nested]:
    fit: Model
    submodels: Submodels[Model]
    kept: tuple[Term, ...] | None  # None forbids all drops.
    upper: Terms | None  # None forbids all additions.
    k: float
    scale: float
    test: str
    trace: bool
    is_from_step: bool

    def run(self, most_steps: int) -> list[Stage]:
        stages = [self._stage("", "Start")]
        if not math.isfinite(stages[0].criterion):
            raise RStyleError(
                "The AIC of this model is not defined or not finite, so there is nothing to "
                "compare. A quasi family has none, and nor has a perfect fit."
            )
        while len(stages) <= most_steps and (move := self._best_move()) is not None:
            label, terms = move
            # The neighbours are scored with what the new fit has estimated, such as a theta.
            self.fit = self.submodels.model = self.submodels.covering(terms).fit(terms)
            stage = self._stage(label, "\nStep")
            if stage.criterion >= stages[-1].criterion + _LEAST_GAIN:
                break
            stages.append(stage)
        return stages

    def _stage(self, move: str, title: str) -> Stage:
        criterion = self.fit.criterion(self.k, self.scale)[1]
        if self.trace and (move or math.isfinite(criterion)):
            shown = format_number(float(round_to(criterion, 2)))
            print(f"{title}:  AIC={shown}\n{self.fit.terms.formula.wrapped()}\n")
        return Stage(move, self.fit.df_residual, self.fit.deviance, criterion)

    def _judge(self) -> tuple[Model, Submodels[Model]]:
        """MASS's `stepAIC` scores the neighbours of its own models in another way than `step`."""
        if self.is_from_step or not hasattr(self.fit, "for_stepAIC"):
            return self.fit, self.submodels
        judge = self.fit.for_stepAIC
        return judge, judge.submodels(self.submodels.frame, self.submodels.design.terms)

    def _best_move(self) -> tuple[str, Terms] | None:
        fit, submodels = self._judge()
        terms = fit.terms
        drops = [] if self.kept is None else terms.droppable(self.kept)
        dropped = submodels.covering(terms).without_each(fit, drops) if drops else None
        if dropped is not None and fit.rank in dropped.ranks.tolist():
            # A term that adds nothing to the rank goes without a comparison, the last one first.
            return self._move(drops, [], int(np.flatnonzero(dropped.ranks == fit.rank)[-1]))
        adds, added = [] if self.upper is None else terms.addable(self.upper), None
        if adds and self.upper is not None:
            added = scores_with(submodels, fit, adds, self.upper)
        if not drops and not adds:
            return None
        changes = Changes.of(fit, dropped, added)
        order = changes.criteria(self.k, self.scale).argsort(kind="stable")
        if adds:
            order = order[changes.df[order] != 0]
        if self.trace:
            self._show(changes, drops, adds, order)
        return None if order[0] == 0 else self._move(drops, adds, int(order[0]) - 1)

    def _label(self, drops: list[Term], adds: list[Term], position: int) -> str:
        if position < len(drops):
            return f"- {self.fit.terms.label(drops[position])}"
        assert self.upper is not None
        return f"+ {self.upper.label(adds[position - len(drops)])}"

    def _move(self, drops: list[Term], adds: list[Term], position: int) -> tuple[str, Terms]:
        terms, label = self.fit.terms, self._label(drops, adds, position)
        if position < len(drops):
            return label, terms.without(drops[position])
        return label, terms.changed([*terms.terms, adds[position - len(drops)]], self.upper)

    def _show(
        self, changes: Changes, drops: list[Term], adds: list[Term], order: np.ndarray
    ) -> None:
        labels = ["<none>" if row == 0 else self._label(drops, adds, row - 1) for row in order]
        columns = changes.columns(self.k, self.scale, self.test)
        ordered = [column.at(order) for column in columns]
        print(console.render(AnovaTable([], labels, ordered).blocks()))


def _bounds[Model: Nested](
    fit: Model, scope: Any, direction: str | None
) -> tuple[tuple[Term, ...] | None, Terms | None]:
    """The terms that must stay, and the largest model. None where no such move is allowed."""
    if direction is None:
        direction = "backward" if scope is None else "both"
    direction = one_of("direction", direction, ("both", "backward", "forward"))
    if scope is None and direction == "forward":
        warn(
            "A forward search has nothing to add without a scope. Give the largest model as scope=."
        )
    bounds = scope if isinstance(scope, Mapping) else {"upper": fit if scope is None else scope}
    if unknown := set(bounds) - {"lower", "upper"}:
        raise RStyleError(f'scope has the keys "lower" and "upper", not {unknown.pop()!r}.')
    kept: tuple[Term, ...] = ()
    upper = None
    if bounds.get("lower") is not None:
        lower = scope_terms(fit, bounds["lower"])
        require_within(lower, fit.terms, "The lower scope has {}, which the model does not.")
        kept = lower.terms
    if bounds.get("upper") is not None:
        upper = fit.terms if scope is None else scope_terms(fit, bounds["upper"])
        require_within(fit.terms, upper, "The upper scope lacks the model's {}.")
    return None if direction == "forward" else kept, None if direction == "backward" else upper


@quiet_arithmetic
def _searched[Model: Nested](
    fit: Model,
    scope: Any,
    direction: str | None,
    env: Mapping[str, Any] | None,
    *,
    is_from_step: bool,
    **options: Any,
) -> Model:
    require(fit, "submodels", "step")
    kept, upper = _bounds(fit, scope, direction)
    k, scale = number("k", options["k"], 0), number("scale", options["scale"], 0)
    test = chosen_test(fit, options["test"])
    if test == "Rao":
        raise RStyleError('step does not show test="Rao". Use drop1 or add1 for it.')
    largest = fit.terms if upper is None else fit.terms.changed(upper.terms, upper)
    submodels, start = within_reach(fit, largest, env)
    trace = number("trace", options["trace"]) > 0
    search = _Search(start, submodels, kept, upper, k, scale, test, trace, is_from_step)
    stages = search.run(whole_number("steps", options["steps"]))
    warn_if_perfect(search.fit)
    if start is fit and (freed := rows_freed_by(fit.frame, fit.terms, search.fit.terms)):
        warn(
            f"All models were compared on the same {len(fit.frame)} rows. The chosen one could "
            f"use {freed} more, which are missing only in terms that it dropped: update refits it."
        )
    is_cp = scale > 0 and fit.measure is Measure.SUM_OF_SQUARES
    path = StepPath(
        tuple(stages), "Cp" if is_cp else "AIC", fit.terms, search.fit.terms, is_from_step
    )
    return replace(search.fit, search_path=path)  # type: ignore[type-var]


def step[Model: Nested](
    fit: Model,
    scope: Scope | Mapping[str, Scope] | None = None,
    scale: float = 0,
    direction: str | None = None,
    trace: int = 1,
    *,
    steps: int = 1000,
    k: float = 2,
    test: str = "none",
    env: Mapping[str, Any] | None = None,
) -> Model:
    """Choose terms by AIC, one at a time, like R's `step`.

    All models are compared on the same rows. The result's `step_path` is R's `$anova`.

    Parameters
    ----------
    scope : formula, fit or dict, optional
        The largest model, or `{"lower": ..., "upper": ...}`. `.` is the present model.
    scale : float
        A known variance, which makes the criterion of an `lm` Mallows's Cp.
    direction : {"both", "backward", "forward"}, optional
        By default "both" with a scope, and "backward" without.
    trace : int
        Whether to print each step.
    steps : int
        The most steps to take.
    k : float
        The penalty for each coefficient. `log(n)` gives the BIC.
    test : {"none", "F", "Chisq", "LRT"}
        A test to show in the trace. It does not change the search.
    env : dict, optional
        Where to find variables that are not in the data, in place of the caller's scope.

    Examples
    --------
    >>> formula(step(lm("mpg ~ .", data("mtcars")), trace=0))
    mpg ~ wt + qsec + am
    """
    options = {"scale": scale, "trace": trace, "steps": steps, "k": k, "test": test}
    return _searched(fit, scope, direction, env, is_from_step=True, **options)


def stepAIC[Model: Nested](
    fit: Model,
    scope: Scope | Mapping[str, Scope] | None = None,
    scale: float = 0,
    direction: str | None = None,
    trace: int = 1,
    *,
    steps: int = 1000,
    k: float = 2,
    test: str = "none",
    env: Mapping[str, Any] | None = None,
) -> Model:
    """The search of `step`, like `stepAIC` in R's MASS, whose `step_path` prints with a heading.

    Examples
    --------
    >>> stepAIC(lm("mpg ~ wt + hp + drat", data("mtcars")), trace=0).step_path["Step"].tolist()
    ['', '- drat']
    """
    options = {"scale": scale, "trace": trace, "steps": steps, "k": k, "test": test}
    return _searched(fit, scope, direction, env, is_from_step=False, **options)
