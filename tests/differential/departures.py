"""Tells the documented departures from R, and differences of round-off, from faults."""

import contextlib
import io
import re
import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from parity.compare import NUMBER

import rstyle as rs


@dataclass
class Difference:
    statement: dict
    message: str
    scope: dict
    fitting: dict
    others: list

    @property
    def fit(self):
        return self.scope.get("fit")

    def warnings_of(self, statement):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
                exec(statement["python"], dict(self.scope))
        return " ".join(str(warning.message) for warning in caught)

    @cached_property
    def said(self):
        return self.warnings_of(self.statement)

    def we_warn(self, words):
        return words in self.said and not self.message.startswith(("no warning", "no error"))

    def r_complains(self, pattern):
        return re.match(f"no (warning|error), R says: .*({pattern})", self.message)

    def is_of(self, pattern):
        return re.search(pattern, self.fitting["r"])

    @cached_property
    def numbers(self):
        """R's and ours, in the lines of a print-out that differ. None if their words differ too."""
        if found := re.match(r"value \d+ is (\S+), R has (\S+)", self.message):
            return np.array([[float(found[2])], [float(found[1])]])
        lines = self.message.splitlines()[3:]
        sides = [
            [w for line in lines if line[0] == sign for w in line[1:].split()] for sign in "-+"
        ]
        if len({NUMBER.sub("#", " ".join(sorted(side, key=_is_number))) for side in sides}) > 1:
            return np.empty((2, 0))
        return np.array([[float(word) for word in side if _is_number(word)] for side in sides])

    def is_round_off(self):
        """Whether the numbers that differ are vanishingly small, on both sides."""
        theirs, ours = self.numbers
        least = 1e-7 if len(ours) == 1 else 1e-10 * np.abs(theirs).max(initial=1)
        is_tiny = np.abs(self.numbers).max(axis=0) < least
        is_alike = np.isclose(ours, theirs, rtol=2e-3, atol=1e-4)
        return (is_tiny & (theirs != ours)).any() and (is_tiny | is_alike).all()

    def is_within(self, share):
        theirs, ours = self.numbers
        return len(ours) and np.allclose(ours, theirs, rtol=share, atol=share / 10)

    def r_stopped_short(self):
        recorded = next(own for own in self.others if own["r"] == "logLik(fit)")
        return rs.logLik(self.fit) > float(NUMBER.search(recorded["value"]["lines"][0])[0]) + 0.004

    def r_ran_away(self):
        """Whether R's fit is worse than its null model, and ours is not."""
        printed = str(next((own for own in self.others if own["r"] == "summary(fit)"), ""))
        deviances = [float(own) for own in re.findall(r"deviance: +([\d.e+-]+)", printed)]
        return len(deviances) > 1 and deviances[1] > deviances[0] > self.fit.deviance

    def car_refitted(self):
        """Whether the residuals in car's table are not those of the fit, and ours are."""
        sums = re.findall(r"^[-+]Residuals +(\S+)", self.message, re.MULTILINE)
        is_own = [np.isclose(float(own), rs.deviance(self.fit), rtol=1e-4, atol=0) for own in sums]
        return self.statement["r"] == "Anova(fit)" and is_own == [False, True]

    def reorders_ties(self):
        lines = self.message.splitlines()[3:]
        theirs, ours = (sorted(line[1:] for line in lines if line[0] == sign) for sign in "-+")
        is_search = self.statement["r"].startswith("step")
        return is_search and theirs == ours and len({line.split()[-1] for line in ours}) == 1

    def has_extreme_units(self):
        """R's Hessian of these models is by differences, or is inverted with a cut-off."""
        errors = np.sqrt(np.diag(rs.vcov(self.fit)))
        return errors.max() > 50 or errors.min() < 1e-2

    def lacks_a_margin(self):
        """Whether adding a main effect would recode an interaction, which R's add1 gets wrong."""
        terms = set(self.fit.terms.terms)
        margins = {term - {variable} for term in terms if len(term) > 1 for variable in term}
        return not margins <= terms or not self.fit.terms.has_intercept

    def has_no_optimum(self):
        said = self.said + self.warnings_of(self.fitting)
        return re.search("separation|numerically 0|cut short|not converge", said)


def _is_number(word):
    return bool(NUMBER.fullmatch(word))


_CLASSES = "multinom|polr"
DEPARTURES = {
    "step holds the rows fixed": lambda d: (
        d.r_complains("rows in use has changed") or d.we_warn("compared on the")
    ),
    "C() works wherever a factor does": lambda d: (
        d.is_of(r"\bC\(") and d.r_complains("contrasts dropped|contrasts can be|invalid type")
    ),
    "a warning of separation": lambda d: d.we_warn("separation"),
    "a warning of models that are not nested": lambda d: d.we_warn("not nested"),
    "NaN for a row that cannot be estimated": lambda d: d.we_warn("cannot be estimated"),
    "round-off around an exact zero": Difference.is_round_off,
    "no residual degrees of freedom to spare": lambda d: (
        getattr(d.fit, "df_residual", 2) <= 1 or "essentially perfect" in d.said
    ),
    "a response in tiny units is no perfect fit": lambda d: (
        d.r_complains("sum of squares is 0") and rs.summary(d.fit).r_squared < 0.9999
    ),
    "halved steps reach a fit where R's fail": lambda d: (
        d.r_complains("cannot correct step size")
        or (d.r_complains("NA/NaN/Inf") and "divergence" in d.statement.get("warns", ""))
        or ("not converge" in d.fitting.get("warns", "") and getattr(d.fit, "converged", False))
    ),
    'a better fit, where R "converges" to nonsense': Difference.r_ran_away,
    "vcov keeps the aliased coefficients of glm_nb": lambda d: (
        d.is_of(r"glm\.nb") and d.statement["r"] == "vcov(fit)" and d.message.startswith("shape")
    ),
    "round-off on a row of leverage 1": lambda d: (
        d.is_of(r"- lm\(")
        and (
            "vcovHC" in d.statement["r"]
            or ("summary" in d.statement["r"] and d.fit.df_residual <= 5)
        )
        and (rs.hatvalues(d.fit) == 1).any()
    ),
    "a row with a missing condition keeps its label": lambda d: (
        d.is_of("subset.*na.exclude") and ("'NA'" in d.message or d.r_complains("replacement has"))
    ),
    'no "trying" lines in a search': lambda d: (
        d.message.startswith("print-out")
        and all(line.startswith("-trying") for line in d.message.splitlines()[4:])
    ),
    "moves that tie are in another order": Difference.reorders_ties,
    "the optimum, where R stops short": lambda d: d.is_of(_CLASSES) and d.r_stopped_short(),
    "exact standard errors, where R's are off": lambda d: (
        d.is_of(_CLASSES) and d.statement["r"] == "summary(fit)" and d.has_extreme_units()
    ),
    "digits of nls below its tolerance": lambda d: d.is_of(r"nls\(") and d.is_within(1e-4),
    "nls carries on where R gives up": lambda d: d.is_of(r"nls\(") and "fails" in d.fitting,
    "Anova tests the fit itself, where car refits": Difference.car_refitted,
    "additions are scored against the model itself": lambda d: (
        d.statement["r"].startswith(("step", "add1")) and d.lacks_a_margin()
    ),
    "a fit with no optimum inside its range": Difference.has_no_optimum,
}


def departure(difference):
    return next((name for name, explains in DEPARTURES.items() if explains(difference)), None)
