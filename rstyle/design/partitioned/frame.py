"""A model frame that knows its variables' types and its size, while its rows stay in Dask."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn, Self

from rstyle.arrays import Vector
from rstyle.base.levels import as_factor
from rstyle.base.values import Coded
from rstyle.design.call import ROW_ARGUMENTS, ModelCall
from rstyle.design.frame import ModelFrame
from rstyle.design.labels import RowLabels
from rstyle.design.matrix import Design
from rstyle.design.partitioned.census import Census
from rstyle.design.partitioned.learning import Lessons, Syllabus
from rstyle.design.partitioned.passes import reduce_partitions, with_columns
from rstyle.design.predictors import typed_predictors
from rstyle.design.scope import Scope
from rstyle.design.selection import used_rows
from rstyle.design.subsetting import on_rows
from rstyle.design.syntax.expressions import Expression
from rstyle.design.syntax.terms import Terms
from rstyle.design.table import Table
from rstyle.design.variables import VariableType, conform, conform_factor
from rstyle.errors import RStyleError, held_warnings, rows_elsewhere, warn
from rstyle.families.distributions import Distribution, Response, WeightTotals
from rstyle.solvers.rows import Block, Rows


@dataclass(frozen=True)
class PartitionReader:
    """Makes the ordinary frame of one partition. It goes to the workers, so it holds no data."""

    call: ModelCall
    terms: Terms
    lessons: Lessons
    types: dict[str, VariableType]
    response_levels: tuple[str, ...] | None

    def __call__(self, partition: Table) -> ModelFrame:
        whole, labels, _ = used_rows(self.lessons.evaluator(partition), self.call, self.terms)
        values = dict(on_rows(whole, labels.positions))
        predictors = {text: conform(values[text], own, text) for text, own in self.types.items()}
        if self.response_levels is not None:
            name = next(iter(values))
            values[name] = conform_factor(values[name], self.response_levels, name)
        captured, memory = self.lessons.captured, self.lessons.memory
        return ModelFrame(
            self.call, self.terms, values, predictors, self.types, labels, captured, memory
        )


class PartitionedResponse(Response):
    """Says how to read the response of any partition, and has the totals of them all."""

    distribution: Distribution

    def __init__(self, distribution: Distribution, totals: WeightTotals) -> None:
        vars(self).update(distribution=distribution, totals=totals)

    def _refuse(self) -> NoReturn:
        raise rows_elsewhere()

    y = weights = trials = property(_refuse)

    def __repr__(self) -> str:
        return f"PartitionedResponse({self.totals})"


class _Unread(dict[str, Any]):
    """Has the names of a frame's variables, and refuses their values."""

    def __getitem__(self, name: str) -> NoReturn:
        raise rows_elsewhere()


@dataclass(frozen=True, eq=False)
class _Counts(RowLabels):
    n_deleted: int = 0

    @property
    def n_omitted(self) -> int:
        return self.n_deleted

    def index(self, with_gaps: bool = False) -> NoReturn:
        raise rows_elsewhere()


@dataclass(frozen=True)
class _PartitionBlocks:
    frame: PartitionedFrame
    rows_of: Callable[[ModelFrame], Rows]
    is_local = False

    def reduce[Summary](
        self, summarize: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        rows_of = self.rows_of
        return self.frame.reduce(lambda part: rows_of(part).source.reduce(summarize, merge), merge)


@dataclass(frozen=True, eq=False, kw_only=True)
class PartitionedFrame(ModelFrame):
    source: Any  # The Dask frame, with only the columns that are read.
    reader: PartitionReader
    census: Census

    @classmethod
    def of(cls, call: ModelCall, terms: Terms, scope: Scope) -> Self:
        assert call.data is not None
        syllabus = Syllabus(call.data, scope)
        for variable in [*terms.both_sides.values(), *_row_expressions(call)]:
            syllabus.enter(variable)
        source = with_columns(call.data.source, syllabus.columns_read)
        lessons, partitions = syllabus.learn(source), source.to_delayed()

        portable = ModelCall(
            call.function, {k: v for k, v in call.arguments.items() if k != "data"}
        )
        census = reduce_partitions(
            partitions,
            lambda part: Census.of(lessons.evaluator(part), portable, terms),
            Census.merged,
        )
        for message in census.warnings:
            warn(message)
        samples = census.samples()
        _, types = (
            typed_predictors(call, terms, samples, census.n_rows) if census.n_rows else ({}, {})
        )
        response = samples.get(terms.formula.response.text) if terms.formula.response else None
        levels = as_factor(response).levels if isinstance(response, Coded) else None
        return cls(
            call,
            terms,
            _Unread(samples),
            _Unread(types),
            types,
            _Counts(census.n_rows, None, n_deleted=census.n_omitted),
            scope.captured,
            lessons.memory,
            census.infinite,
            source=source,
            reader=PartitionReader(portable, terms, lessons, types, levels),
            census=census,
        )

    @property
    def is_partitioned(self) -> bool:
        return True

    @property
    def has_some_weight(self) -> bool:
        return self.census.weights.n_positive > 0

    def row_argument(self, name: str) -> None:
        if f"({name})" in self.values:
            raise rows_elsewhere()

    @cached_property
    def _occupied(self) -> list[Any]:
        partitions = self.source.to_delayed()
        return [own for own, size in zip(partitions, self.census.sizes, strict=True) if size]

    def reduce[Summary](
        self,
        summarize: Callable[[ModelFrame], Summary],
        merge: Callable[[Summary, Summary], Summary],
        most_partitions: int | None = None,
    ) -> Summary:
        reader, partitions = self.reader, self._occupied[:most_partitions]
        return reduce_partitions(partitions, lambda part: summarize(reader(part)), merge)

    def response_for(self, distribution: Distribution, check_likelihood: bool = False) -> Response:
        if not distribution.needs_checking:
            return PartitionedResponse(distribution, self.census.weights)

        def inspect(part: ModelFrame) -> tuple[WeightTotals, set[str]]:
            with held_warnings() as held:
                return part.response_for(distribution, check_likelihood).totals, set(held)

        totals, messages = self.reduce(inspect, lambda a, b: (a[0].merged(b[0]), a[1] | b[1]))
        for message in sorted(messages):
            warn(message)
        return PartitionedResponse(distribution, totals)

    def rows(
        self,
        design: Design,
        response: Response | None = None,
        shift: Vector | None = None,
        initial_predictor: Vector | None = None,
    ) -> Rows:
        if initial_predictor is not None or not isinstance(response, PartitionedResponse | None):
            raise rows_elsewhere()
        if shift is None:
            shift = self.reduce(
                lambda part: part.rows(design).shift, lambda first, _: first, most_partitions=1
            )

        def rows_of(part: ModelFrame) -> Rows:
            return part.rows(design, response and part.response_for(response.distribution), shift)

        return Rows(_PartitionBlocks(self, rows_of), len(self), shift, design.terms.has_intercept)


def _row_expressions(call: ModelCall) -> Iterable[Expression]:
    for name in ROW_ARGUMENTS:
        if (given := call.arguments.get(name)) is not None:
            if not isinstance(given, Expression):
                raise RStyleError(
                    f'With a Dask frame, {name} is text that names its columns, as in {name}="w".'
                )
            yield given
