"""The terms that a search may try, and the rows on which it compares them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rstyle.design.assembly import widened
from rstyle.design.syntax.formula import Formula, as_formula
from rstyle.design.syntax.terms import Term, Terms
from rstyle.errors import RStyleError, listing, warn
from rstyle.protocols import Nested, Scores, Submodels

type Scope = str | Formula | Sequence[str] | Nested


def scope_terms(fit: Nested, scope: Any) -> Terms:
    """The terms that a formula, another fit or a list of labels names. `.` is the fit's own."""
    if isinstance(getattr(scope, "terms", None), Terms):
        scope = scope.terms.formula
    if isinstance(scope, str) and "~" not in scope:
        scope = [scope]
    if not isinstance(scope, str | Formula):
        if not hasattr(scope, "__iter__") or not all(isinstance(label, str) for label in scope):
            raise RStyleError("scope must be a formula, a fit, or a list of the labels of terms.")
        scope = "~ " + (" + ".join(scope) or "1")
    return fit.terms.updated(as_formula(scope))


def require_within(inner: Terms, outer: Terms, message: str) -> None:
    present = set(outer.terms)
    if outside := [inner.label(term) for term in inner.terms if term not in present]:
        raise RStyleError(message.format(listing(outside)))


def is_formula(scope: Any) -> bool:
    return "~" in scope if isinstance(scope, str) else not hasattr(scope, "__iter__")


def within_reach[Model: Nested](
    fit: Model, largest: Terms, env: Mapping[str, Any] | None
) -> tuple[Submodels[Model], Model]:
    """The submodels of `largest`, and the fit on the rows that all of them can use."""
    frame = widened(fit.frame, largest, env)
    frame.require_fittable()
    submodels = fit.submodels(frame, largest)
    if len(frame) == len(fit.frame):
        return submodels, fit
    warn(
        f"The scope has missing values, so all models are compared on the {len(frame)} of "
        f"the fit's {len(fit.frame)} rows that are complete."
    )
    return submodels, submodels.covering(fit.terms).fit(fit.terms)


def scores_with[Model: Nested](
    submodels: Submodels[Model], fit: Model, added: list[Term], upper: Terms
) -> Scores:
    """The scores of the fit with each one of some terms of `upper` added."""
    own = fit.terms
    together = submodels.covering(own.changed([*own.terms, *added], upper))
    if together.design.covers(own):
        return together.with_each(fit, added)
    # Some addition changes how the fit's own terms are coded, as `b` does to `a + a:b`.
    larger = [own.changed([*own.terms, term], upper) for term in added]
    scores = [together.covering(terms).scores([terms.terms]) for terms in larger]
    return Scores(*np.concatenate(scores, axis=1))
