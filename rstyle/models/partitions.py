"""Results by row that are lazy Dask columns, where the rows are a Dask frame's."""

import copy
import functools
import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, cast

import pandas as pd

from rstyle.design.table import Table, is_dask_frame
from rstyle.errors import held_warnings, rows_elsewhere
from rstyle.models.prediction import Prediction


def by_partition[Method: Callable[..., Any]](method: Method) -> Method:
    """Run a method of a fit on each partition of its training rows, if it has partitions."""

    @functools.wraps(method)
    def dispatch(fit: Any, *args: Any, **kwargs: Any) -> Any:
        if not fit.frame.is_partitioned:
            return method(fit, *args, **kwargs)
        job = _Job(_portable(fit), method.__name__, args, kwargs, fit.frame.reader)
        return job.mapped_over(fit.frame.source)

    return cast(Method, dispatch)


def predicts_by_partition[Method: Callable[..., Any]](predict: Method) -> Method:
    """As `by_partition`, and for new data in a Dask frame, whatever the fit was made from."""
    on_training_rows = by_partition(predict)

    @functools.wraps(predict)
    def dispatch(fit: Any, newdata: Any = None, *args: Any, **kwargs: Any) -> Any:
        if newdata is None:
            return on_training_rows(fit, None, *args, **kwargs)
        if is_dask_frame(newdata):
            return _Job(_portable(fit), predict.__name__, args, kwargs).mapped_over(newdata)
        return predict(fit, newdata, *args, **kwargs)

    return cast(Method, dispatch)


@dataclass(frozen=True, repr=False)
class _Job:
    """A call of a fit's method, on a partition of its own rows if there is a `reader` for them."""

    fit: Any
    method: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    reader: Callable[[Table], Any] | None = None
    field: str | None = None

    def __call__(self, partition: pd.DataFrame) -> Any:
        if self.reader is None:
            result = getattr(self.fit, self.method)(partition, *self.args, **self.kwargs)
        else:
            with held_warnings():  # The fit has issued them.
                frame = self.reader(Table.of(partition, snapshot=False))
                response = frame.response_for(self.fit.response.distribution)
            response = _with(response, totals=self.fit.response.totals)
            local = _with(self.fit, frame=frame, response=response)
            result = getattr(local, self.method)(*self.args, **self.kwargs)
        return result if self.field is None else result[self.field]

    def __dask_tokenize__(self) -> str:
        return self._token

    @functools.cached_property
    def _token(self) -> str:
        return uuid.uuid4().hex

    def mapped_over(self, frame: Any) -> Any:
        options = [own for own in (*self.args, self.kwargs.get("type")) if isinstance(own, str)]
        if any("terms".startswith(option) or "partial".startswith(option) for option in options):
            # Each term's contribution is centred on all the training rows, which no worker has.
            raise rows_elsewhere()
        # An empty partition shows the result's type and columns, and any fault in the arguments.
        example = self(frame._meta)
        if not isinstance(example, Prediction):
            return frame.map_partitions(self, meta=example)
        columns = {
            name: frame.map_partitions(replace(self, field=name), meta=example[name])
            for name in ("fit", "se_fit")
        }
        return replace(example, **columns)


def _with(frozen: Any, **fields: Any) -> Any:
    """A copy that, unlike what `replace` makes, keeps what has been worked out from all rows."""
    changed = copy.copy(frozen)
    vars(changed).update(fields)
    return changed


def _portable(fit: Any) -> Any:
    """The fit to send to the workers: with its dispersion, and without its own Dask frame."""
    with held_warnings():
        fit.dispersion_estimate()
    if not fit.frame.is_partitioned:
        return fit
    return _with(fit, frame=fit.frame.reader(Table.of(fit.frame.source._meta)))
