"""What one pass finds out about the rows in use: their number, their levels, their weights."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rstyle.base.conversion import to_numbers
from rstyle.base.values import Coded, Factor, Logical, Text, Value
from rstyle.design.call import ModelCall
from rstyle.design.evaluation import Evaluator
from rstyle.design.selection import used_rows
from rstyle.design.subsetting import on_rows
from rstyle.design.syntax.terms import Terms
from rstyle.design.variables import check_level_count
from rstyle.errors import RStyleError, held_warnings
from rstyle.families.distributions import Response, WeightTotals

_NO_WEIGHTS = WeightTotals(0, 0, 0, np.inf, -np.inf)


class Census(NamedTuple):
    sizes: tuple[int, ...]  # The rows in use in each partition.
    n_omitted: int
    # A row of each variable or, of labels, a row for each level in use.
    witnesses: dict[str, Value]
    weights: WeightTotals
    infinite: tuple[str, ...]
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, evaluator: Evaluator, call: ModelCall, terms: Terms) -> Census:
        subset = call.arguments.get("subset")
        with held_warnings() as held:
            if subset is not None and not isinstance(evaluator.evaluate(subset), Logical):
                raise RStyleError("With a Dask frame, subset is a condition, not positions.")
            whole, labels, infinite = used_rows(evaluator, call, terms)
        if not len(labels):
            return cls((0,), labels.n_omitted, {}, _NO_WEIGHTS, (), tuple(held))
        values = on_rows(whole, labels.positions)
        unused = set(terms.variables) - set(terms.predictors)
        witnesses = {text: _witness(own, text, text in unused) for text, own in values.items()}
        weights = to_numbers(values["(weights)"], "weights") if "(weights)" in values else None
        totals = Response(np.broadcast_to(0.0, len(labels)), weights).totals
        return cls((len(labels),), labels.n_omitted, witnesses, totals, infinite, tuple(held))

    @property
    def n_rows(self) -> int:
        return sum(self.sizes)

    def merged(self, other: Census) -> Census:
        witnesses = other.witnesses | self.witnesses
        for text in self.witnesses.keys() & other.witnesses.keys():
            witnesses[text] = _joined(self.witnesses[text], other.witnesses[text], text)
        return Census(
            self.sizes + other.sizes,
            self.n_omitted + other.n_omitted,
            witnesses,
            self.weights.merged(other.weights),
            tuple(dict.fromkeys(self.infinite + other.infinite)),
            tuple(dict.fromkeys(self.warnings + other.warnings)),
        )

    def samples(self) -> dict[str, Value]:
        """Variables with the types and the levels that they would have in memory."""
        return {
            text: value.without_unused_levels() if isinstance(value, Factor) else value
            for text, value in self.witnesses.items()
        }


def _witness(value: Value, name: str, is_unused: bool) -> Value:
    if is_unused:
        return np.zeros(1)
    if not isinstance(value, Coded):
        return value[np.zeros(1, dtype=np.intp)]
    value = value.without_unused_levels() if isinstance(value, Text) else value
    check_level_count(len(value.levels), name)
    return replace(value, codes=np.flatnonzero(np.bincount(value.codes)))


def _joined(first: Value, second: Value, name: str) -> Value:
    if type(first) is not type(second):
        raise RStyleError(f"{name} does not have the same type in all partitions.")
    if not isinstance(first, Coded) or not isinstance(second, Coded):
        return first
    levels = list(dict.fromkeys(first.levels + second.levels))
    check_level_count(len(levels), name)
    used = np.union1d(first.with_levels(levels).codes, second.with_levels(levels).codes)
    return replace(first, codes=used, levels=tuple(levels))
