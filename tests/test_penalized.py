"""`penalized` beyond R's cases, and the conversions of lambda in docs/penalized.md."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

import rstyle as rs
from rstyle.solvers.coordinate import optimum


@pytest.fixture
def x(mtcars):
    return mtcars[["disp", "hp", "wt", "qsec", "drat"]].to_numpy()


@pytest.fixture
def y(mtcars):
    return mtcars["mpg"].to_numpy()


def assert_minimizes(objective, coefficients):
    """The objectives are convex, and separable where not smooth, so steps along the axes tell."""
    point = np.asarray(coefficients)
    for step in np.diag(1e-5 * (np.abs(point) + 1e-2)):
        for moved in (point + step, point - step):
            assert objective(moved[0], moved[1:]) > objective(point[0], point[1:])


def by_glmnet(x, y, l1, l2, family="gaussian"):
    """The minimum of deviance / 2 + l1 ‖β‖₁ + l2 ‖β‖² / 2."""
    spread = np.std(y) if family == "gaussian" else 1
    lambda_, alpha = (l1 + spread * l2) / len(y), l1 / (l1 + spread * l2)
    fit = rs.glmnet(x, y, family, alpha=alpha, lambda_=lambda_, standardize=False, thresh=1e-24)
    return rs.coef(fit)


def by_penalized(x, y, l1, l2):
    return rs.coef(rs.penalized(y, x, lambda1=l1, lambda2=l2, trace=False), "all")


@pytest.mark.parametrize("solve", [by_glmnet, by_penalized])
class TestConversions:
    def test_textbook(self, solve, x, y):
        def objective(a, b):
            return np.sum((y - a - x @ b) ** 2) + 20 * np.abs(b).sum() + 3 * b @ b

        assert_minimizes(objective, solve(x, y, 20 / 2, 3))

    @pytest.mark.parametrize("l1_ratio", [0.3, 1])
    def test_scikit_learn_elastic_net_and_lasso(self, solve, x, y, l1_ratio):
        n, alpha = len(y), 0.4

        def objective(a, b):
            penalty = l1_ratio * np.abs(b).sum() + (1 - l1_ratio) * b @ b / 2
            return np.sum((y - a - x @ b) ** 2) / (2 * n) + alpha * penalty

        assert_minimizes(objective, solve(x, y, n * alpha * l1_ratio, n * alpha * (1 - l1_ratio)))

    def test_scikit_learn_ridge(self, solve, x, y):
        assert_minimizes(lambda a, b: np.sum((y - a - x @ b) ** 2) + 7 * b @ b, solve(x, y, 0, 7))

    def test_scikit_learn_logistic_regression(self, solve, x, y):
        y, c, l1_ratio = (y > 18) * 1.0, 0.5, 0.3

        def objective(a, b):
            loss = -special.log_expit((2 * y - 1) * (a + x @ b)).sum()
            return c * loss + l1_ratio * np.abs(b).sum() + (1 - l1_ratio) * b @ b / 2

        family = {"family": "binomial"} if solve is by_glmnet else {}
        assert_minimizes(objective, solve(x, y, l1_ratio / c, (1 - l1_ratio) / c, **family))


def test_standardized_columns_convert_alike(x, y):
    lambda_, alpha, n = 0.5, 0.4, len(y)
    l1, l2 = n * lambda_ * alpha, n * lambda_ * (1 - alpha) / np.std(y)
    fit = rs.penalized(y, x, lambda1=l1, lambda2=l2, standardize=True, trace=False)
    path = rs.glmnet(x, y, alpha=alpha, lambda_=lambda_, thresh=1e-24)
    np.testing.assert_allclose(rs.coef(fit, "all"), rs.coef(path), rtol=1e-7)
    ridge = rs.penalized(y, x, lambda2=4, standardize=True)
    np.testing.assert_allclose(rs.coef(ridge), rs.coef(rs.lm_ridge("y ~ x", lambda_=4)))


def test_data_may_come_second_and_new_rows_may_lack_levels(mtcars, capsys):
    fit = rs.penalized("mpg ~ wt + factor(cyl)", mtcars, lambda1=3)
    assert capsys.readouterr().out == f"# nonzero coefficients: {len(rs.coef(fit))}\n"
    new = mtcars.head(2).assign(wt=[mtcars["wt"].iloc[0], np.nan])
    predicted = rs.predict(pickle.loads(pickle.dumps(fit)), new)["mu"]
    np.testing.assert_allclose(predicted, [rs.fitted(fit).iloc[0], np.nan])


def test_an_offset_counts_among_the_penalized_terms_too():
    options = {"data": rs.data("Insurance"), "lambda2": 50, "model": "poisson"}
    inside = rs.penalized("Claims ~ Age + offset(log(Holders))", **options)
    apart = rs.penalized("Claims ~ offset(log(Holders))", "~ Age", **options)
    pd.testing.assert_series_equal(rs.coef(inside), rs.coef(apart))
    for fit in (inside, apart):
        np.testing.assert_allclose(rs.predict(fit, data=options["data"]), rs.fitted(fit))
        np.testing.assert_allclose(np.exp(fit.lin_pred), rs.fitted(fit))


def test_steps_run_from_the_empty_model(x, y):
    fits = rs.penalized(y, x[:, :3], lambda1=1, steps=4, trace=False)
    assert [fit.lambda1 for fit in fits] == pytest.approx([19626.013, 13084.342, 6542.671, 1])
    assert fits[0].penalized.abs().max() < 1e-12


def test_noise_gets_an_infinite_ridge_penalty():
    x, y = np.array([[1.0, -1, 1, -1] * 3]).T, np.array([2.0, 2, 5, 5] * 3)
    best = rs.optL2(y, x, trace=False)
    assert best.lambda_ == np.inf
    assert rs.coef(best.fullfit).to_dict() == pytest.approx({"(Intercept)": 3.5})


@settings(max_examples=15)
@given(st.integers(0, 999), st.sampled_from([3, 30]), st.sampled_from([None, "~ 0"]))
def test_the_closed_form_for_leaving_one_out_equals_refitting(seed, width, unpenalized):
    random = np.random.default_rng(seed)
    x, y = random.normal(1, size=(15, width)), random.normal(size=15)
    quick = rs.cvl(y, x, unpenalized, lambda2=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(optimum, "_LEAST_SLACK", np.inf)
        plain = rs.cvl(y, x, unpenalized, lambda2=2)
    np.testing.assert_allclose(quick.predictions, plain.predictions, rtol=1e-7, atol=1e-9)


def test_separation_without_a_penalty_warns(x, y):
    with pytest.warns(rs.RStyleWarning, match="infinite"):
        rs.penalized(y > 20, y[:, None])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: rs.penalized("mpg ~ wt", d, 1, 2), "by name"),
        (lambda d: rs.penalized("mpg ~ wt", d, lambda1=-1), "negative"),
        (lambda d: rs.penalized("mpg ~ 1", d), "column to penalize"),
        (lambda d: rs.penalized(d["mpg"]), "column to penalize"),
        (lambda d: rs.penalized("factor(cyl) ~ wt", d), "two levels"),
        (lambda d: rs.penalized("log(am) ~ wt", d), "infinite"),
        (lambda d: rs.penalized(d["mpg"].head(), d), "32 rows"),
        (lambda d: rs.cvl("mpg ~ wt", d, fold=[1, 2]), "fold"),
        (lambda d: rs.optL1("mpg ~ wt", d, minlambda1=2, maxlambda1=1), "exceeds"),
        (lambda d: rs.lm_ridge("mpg ~ wt + I(2 * wt)", d), "must be positive"),
        (lambda d: rs.lm_ridge("mpg ~ wt + I(0 * wt)", d, lambda_=1), "constant"),
    ],
)
def test_bad_input_is_refused(mtcars, call, message):
    with pytest.raises(rs.RStyleError, match=message):
        call(mtcars)
