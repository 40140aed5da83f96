"""What a function cannot work on, it refuses in its own words."""

import inspect

import pytest

import rstyle as rs

MTCARS = rs.data("mtcars")
TAKE_A_FIT = """
    coef vcov confint confint_default predict fitted residuals weighted_residuals weights deviance
    sigma nobs df_residual logLik AIC BIC extractAIC update anova vif drop1 step stepAIC hatvalues
    rstandard rstudent cooks_distance dffits dfbeta dfbetas covratio outlierTest alias Anova
    coeftest lrtest bptest dwtest vcovHC sandwich TukeyHSD tidy glance augment
"""


@pytest.mark.parametrize("name", TAKE_A_FIT.split())
def test_what_is_not_a_fit_is_refused(name):
    for wrong in (None, "text", MTCARS, MTCARS["mpg"], {"a": 1}):
        with pytest.raises(rs.RStyleError):
            getattr(rs, name)(wrong)


def test_anova_refuses_deviances_of_different_families():
    counts = rs.glm("hp ~ 1", rs.poisson, MTCARS)
    for other in (rs.lm("hp ~ wt", MTCARS), rs.glm_nb("hp ~ wt", MTCARS)):
        with pytest.raises(rs.RStyleError, match="different families"):
            rs.anova(counts, other)


def test_anova_compares_a_quasi_family_with_its_parent():
    small, large = (
        rs.glm("vs ~ 1", rs.binomial, MTCARS),
        rs.glm("vs ~ wt", rs.quasibinomial, MTCARS),
    )
    drop = rs.anova(small, large)["Deviance"].iloc[1]
    assert drop == pytest.approx(small.deviance - large.deviance)


def test_anova_compares_a_line_with_a_curve_as_with_the_same_linear_model():
    line = rs.lm("mpg ~ wt", MTCARS)
    curve = rs.nls("mpg ~ a + b * wt + d / wt", MTCARS, start={"a": 1, "b": 1, "d": 1})
    expected = rs.anova(line, rs.lm("mpg ~ wt + I(1 / wt)", MTCARS))["F"].iloc[1]
    assert rs.anova(line, curve)["F"].iloc[1] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rs.seq(0, 1, length=3, length_out=3), "same argument"),
        (lambda: rs.read_csv(MTCARS), "path or an open file"),
        (lambda: rs.read_table(text="1 2", encoding=8), "encoding"),
        (lambda: rs.read_table(text="1 2", sep=[]), "sep must"),
        (lambda: rs.na_omit(rs.anova(rs.lm("hp ~ wt", MTCARS))), "frame or a vector"),
    ],
)
def test_wrong_arguments_are_named(call, message):
    with pytest.raises(rs.RStyleError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "option"),
    [
        (lambda own: rs.Anova(rs.lm("hp ~ wt", MTCARS), white_adjust=own), "white_adjust"),
        (lambda own: rs.avPlots(rs.lm("hp ~ wt", MTCARS), main=own), "title"),
        (lambda own: rs.plot(rs.lm("hp ~ wt", MTCARS), which=1, sub_caption=own), "title"),
        (lambda own: rs.plot(rs.lm("hp ~ wt", MTCARS), id_n=own), "id_n"),
        (lambda own: rs.plot(rs.glmnet("hp ~ .", MTCARS), sign_lambda=own), "sign_lambda"),
        (lambda own: rs.penalized("hp ~ wt", data=MTCARS, maxiter=own), "maxiter"),
        (lambda own: rs.data("cars", package=own), "package"),
        (lambda own: rs.modelsummary(rs.lm("hp ~ wt", MTCARS), align=own), "align"),
        (lambda own: rs.read_table(text="1 2", dec=own), "dec"),
        (lambda own: rs.read_table(text="1 2", fileEncoding=own), "encoding"),
    ],
)
def test_an_option_of_one_value_refuses_a_vector(call, option):
    with pytest.raises(rs.RStyleError, match=option):
        call(MTCARS["wt"].to_numpy())


def switches():
    """Each parameter of a public function that is annotated as one, with the others it needs."""
    for name in rs.__all__:
        if inspect.isfunction(function := getattr(rs, name)):
            parameters = inspect.signature(function).parameters.values()
            needed = [own for own in parameters if own.default is own.empty]
            count = sum(own.kind is own.POSITIONAL_OR_KEYWORD for own in needed)
            for own in parameters:
                if own.annotation in (bool, bool | None):
                    yield pytest.param(function, count, own.name, id=f"{name}-{own.name}")


@pytest.mark.parametrize(("function", "count", "switch"), list(switches()))
def test_a_switch_refuses_text_and_vectors(function, count, switch):
    leading = {rs.weighted_residuals: [rs.lm("hp ~ wt", MTCARS)]}.get(function, [2] * count)
    for wrong in ("FALSE", MTCARS["am"] > 0):
        with pytest.raises(rs.RStyleError, match=f"{switch} must be True or False"):
            function(*leading, **{switch: wrong})


def test_a_switch_is_checked_by_position_and_on_methods_and_takes_numbers():
    fit = rs.lm("hp ~ wt", MTCARS)
    for call in (rs.summary, rs.coef, rs.vcov, rs.tidy):
        with pytest.raises(rs.RStyleError, match="must be True or False"):
            call(fit, "FALSE")
    assert repr(rs.summary(fit, 2)) == repr(rs.summary(fit, MTCARS["am"].any()))
    assert "Correlation" in repr(rs.summary(fit, 2))
