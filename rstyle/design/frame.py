"""The model frame: a formula's variables, on the rows that a fit uses."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rstyle.arrays import Matrix, Vector
from rstyle.base.conversion import to_numbers
from rstyle.base.values import Value
from rstyle.caller import caller_variables
from rstyle.design.blocks import dense_matrix, design_rows
from rstyle.design.call import Given, ModelCall
from rstyle.design.completeness import complete_rows, unclean_variables
from rstyle.design.evaluation import Evaluator, Memory, Replay
from rstyle.design.labels import RowLabels
from rstyle.design.matrix import Design, design_of
from rstyle.design.scope import Scope
from rstyle.design.subsetting import on_rows
from rstyle.design.syntax.expressions import Expression
from rstyle.design.syntax.terms import Terms
from rstyle.design.table import Table
from rstyle.design.variables import Predictor, VariableType, conform
from rstyle.errors import RStyleError, listing
from rstyle.families.distributions import Distribution, Response
from rstyle.solvers.rows import Rows


@dataclass(frozen=True, eq=False)
class ModelFrame:
    call: ModelCall
    terms: Terms
    # Every variable by its text, and the likes of `weights=` under "(weights)".
    values: Mapping[str, Value]
    predictors: Mapping[str, Predictor]
    types: dict[str, VariableType]
    labels: RowLabels
    # The caller's values and functions that the formula mentions.
    captured: dict[str, Any]
    memory: Memory
    infinite: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def response_name(self) -> str:
        if self.terms.formula.response is None:
            raise RStyleError(f"The formula {self.terms.formula} has no response left of its ~.")
        return self.terms.formula.response.text

    @property
    def response(self) -> Value:
        return self.values[self.response_name]

    @property
    def is_partitioned(self) -> bool:
        return False

    def response_for(self, distribution: Distribution, check_likelihood: bool = False) -> Response:
        response = distribution.prepare(self.response, self.weights, self.response_name)
        if check_likelihood:
            distribution.check_likelihood(response, self.response_name)
        return response

    def row_argument(self, name: str) -> Vector | None:
        value = self.values.get(f"({name})")
        return None if value is None else to_numbers(value, name)

    @functools.cached_property
    def weights(self) -> Vector | None:
        weights = self.row_argument("weights")
        if weights is not None and len(weights) and weights.min() < 0:
            raise RStyleError(f"Weights cannot be negative, but one is {weights.min():g}.")
        return weights

    @property
    def offset_names(self) -> list[str]:
        return [name for name in (*self.terms.offsets, "(offset)") if name in self.values]

    @functools.cached_property
    def offset(self) -> Vector | None:
        offsets = [to_numbers(self.values[name], name) for name in self.offset_names]
        return functools.reduce(np.add, offsets) if offsets else None

    def design(self, terms: Terms | None = None) -> Design:
        return design_of(terms or self.terms, self.types)

    def matrix(self, design: Design) -> Matrix:
        return dense_matrix(design, self.predictors, len(self))

    def rows(
        self,
        design: Design,
        response: Response | None = None,
        shift: Vector | None = None,
        initial_predictor: Vector | None = None,
    ) -> Rows:
        """The blocks that the solvers take. Without a response, y is a stand-in."""
        response = response or Response(np.broadcast_to(np.nan, len(self)))
        per_row = (response.y, response.weights, self.offset, response.trials, initial_predictor)
        return design_rows(design, self.predictors, per_row, shift)

    def require_fittable(self) -> None:
        """Refuse what `model_matrix` lets pass, but no fit can use."""
        if not len(self):
            cause = "Every row has a missing value." if self.labels.n_omitted else "There are none."
            raise RStyleError(f"The model has no rows to fit. {cause}")
        used = (*self.terms.predictors, *self.terms.offsets)
        if infinite := [
            own for own in self.infinite if own in used or own not in self.terms.variables
        ]:
            raise RStyleError(f"{listing(infinite)} has infinite values, such as log(0) gives.")
        if not self.has_some_weight:
            raise RStyleError("All the weights are zero.")

    @property
    def has_some_weight(self) -> bool:
        return self.weights is None or bool(self.weights.any())

    def scope(self, env: Mapping[str, Any] | None = None) -> Scope:
        """The captured values first, and then the present caller's."""
        return Scope(caller_variables() if env is None else env, self.captured)

    def evaluate_on(self, data: Any, expression: Expression) -> Value:
        """A new expression, among the columns of any data and the caller's variables."""
        table = None if data is None else Table.of(data, snapshot=False)
        return Evaluator(table, self.scope()).variable(expression)

    def for_new_data(self, newdata: Any, terms: Terms, with_response: bool = False) -> ModelFrame:
        """What `terms` need of other rows. Incomplete rows come back as gaps in the results."""
        table = Table.of(newdata, "newdata", snapshot=False)
        replay = Replay(table, Scope({}, self.captured), self.memory)
        wanted = {text: terms.variables[text] for text in (*terms.predictors, *terms.offsets)}
        if with_response and terms.formula.response is not None:
            wanted[self.response_name] = terms.formula.response
        if isinstance(offset := self.call.arguments.get("offset"), Given):
            raise RStyleError(
                "The offset was given as numbers, which belong to the training rows. To predict, "
                'put offset(...) in the formula, or give it as text, as in offset="log(years)".'
            )
        if offset is not None:
            wanted["(offset)"] = offset
        values = {text: replay.column(expression) for text, expression in wanted.items()}
        values |= {text: conform(values[text], self.types[text], text) for text in terms.predictors}
        complete = complete_rows(unclean_variables(values, len(table)))
        labels = RowLabels(len(table), table.index, None, complete, keeps_gaps=True)
        predictors: dict[str, Any] = {text: values[text] for text in terms.predictors}
        used = on_rows(values, labels.positions), on_rows(predictors, labels.positions)
        return ModelFrame(self.call, terms, *used, self.types, labels, self.captured, self.memory)
