"""`regsubsets`, `cv_glm`, `boxcox` and `roc`, against their definitions and where R errs."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import rstyle as rs
from rstyle.errors import held_warnings
from rstyle.solvers.subsets.greedy import sequential_replacement


def best_by_trying_all(x, y, size, count):
    sums = []
    for columns in itertools.combinations(range(x.shape[1]), size):
        design = np.column_stack([np.ones(len(y)), x[:, columns]])
        coefficients, _, rank, _ = np.linalg.lstsq(design, y, rcond=1e-9)
        if rank > size:
            sums.append(np.square(y - design @ coefficients).sum())
    return sorted(sums)[:count]


@given(st.integers(0, 999), st.integers(5, 30), st.integers(3, 8), st.integers(1, 3), st.booleans())
def test_branch_and_bound_misses_no_subset(seed, n_rows, width, nbest, is_collinear):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n_rows, width)) + rng.normal(size=(n_rows, 1))
    if is_collinear:
        x[:, 1] = x[:, 0] - x[:, 2]
    y = x @ rng.normal(size=width) + rng.normal(size=n_rows)
    with held_warnings():
        found = rs.summary(rs.regsubsets(x, y, nbest=nbest, nvmax=rng.integers(1, width + 1)))
    sizes = range(1, found.which.index.max() + 1)
    expected = [own for size in sizes for own in best_by_trying_all(x, y, size, nbest)]
    assert_allclose(found.rss, expected, atol=1e-8)


@pytest.mark.parametrize("method", ["exhaustive", "forward", "backward", "seqrep"])
def test_a_dependent_column_spoils_no_model(mtcars, method):
    with pytest.warns(rs.RStyleWarning, match=r"I\(2 \* wt\)"):
        search = rs.regsubsets("mpg ~ wt + I(2 * wt) + hp + qsec", mtcars, method=method)
    found = rs.summary(search)
    for number in (1, 2, 3):
        coefficients = rs.coef(search, number)
        fit = rs.lm("mpg ~ " + " + ".join(coefficients.index[1:]), mtcars)
        assert_allclose(coefficients, rs.coef(fit))
        assert_allclose(search.vcov(number), rs.vcov(fit))
        assert found.rss[number] == pytest.approx(rs.deviance(fit))
    assert found.cp[3] == pytest.approx(4)


def test_forced_columns_are_marked_by_name(mtcars):
    lines = repr(rs.regsubsets("mpg ~ wt + hp + qsec", mtcars, force_in=2, force_out=1)).split("\n")
    marks = [line.split() for line in lines if line.endswith(("TRUE", "FALSE"))]
    assert marks == [["hp", "TRUE", "FALSE"], ["qsec", "FALSE", "FALSE"], ["wt", "FALSE", "TRUE"]]


def test_the_chart_has_the_best_model_on_top(mtcars):
    ax = rs.plot(pickle.loads(pickle.dumps(rs.regsubsets("mpg ~ .", mtcars))), scale="bic")
    names = np.array([label.get_text() for label in ax.get_xticklabels()])
    assert list(names[~ax.collections[0].get_array().mask[-1]]) == [
        "(Intercept)",
        "wt",
        "qsec",
        "am",
    ]


@pytest.mark.parametrize(
    "formula", ["mpg ~ poly(wt, 2) * hp", "mpg ~ I((wt - mean(wt))^2)", "mpg ~ cut(wt, 2)"]
)
def test_leaving_one_out_is_refitting(mtcars, formula):
    mtcars = mtcars if "cut" not in formula else pd.concat([mtcars, mtcars])
    y, rows = mtcars["mpg"].to_numpy(), range(1, len(mtcars) + 1)
    fits = [rs.lm(formula, rs.take_rows(mtcars, -row), weights="cyl") for row in rows]
    errors = np.abs([y - rs.predict(own, mtcars).to_numpy() for own in fits])
    fit = rs.lm(formula, mtcars, weights="cyl")
    for power, cost in [(2, None), (1, lambda y, p: np.mean(np.abs(y - p)))]:
        raw = np.mean(errors.diagonal() ** power)
        adjusted = raw + np.mean(np.abs(rs.resid(fit)) ** power) - np.mean(errors**power)
        assert_allclose(rs.cv_glm(mtcars, fit, cost).delta, [raw, adjusted])


@pytest.mark.parametrize("formula", ["Ozone ~ Wind", "Ozone ~ ns(Wind, 2)"])
def test_incomplete_rows_take_no_part_in_the_folds(formula):
    air = rs.data("airquality")
    results = []
    for rows in (air, air.dropna(subset="Ozone")):
        rs.set_seed(1)
        results.append(rs.cv_glm(rows, rs.glm(formula, rs.poisson, rows), K=4).delta[1])
    assert_allclose(*results)


def test_boxcox_weighs_the_residuals(cars):
    unit = cars["dist"] / np.exp(np.log(cars["dist"]).mean())  # noqa: F841
    expected = -25 * np.log(rs.deviance(rs.lm("log(unit) ~ speed", cars, weights="speed")))
    profile = rs.boxcox(rs.lm("dist ~ speed", cars, weights="speed"), 0, plotit=False)
    assert profile.y[1] == pytest.approx(expected)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), max_size=20))
def test_the_area_is_the_share_of_ordered_pairs(rows):
    is_case, score = np.array([(0, 2), (1, 2), *rows]).T
    signs = np.sign(score[is_case == 1, None] - score[is_case == 0])
    assert rs.auc(is_case, score, direction="<") == pytest.approx(signs.mean() / 2 + 0.5)


def test_a_curve_plots_its_points(mtcars):
    curve = pickle.loads(pickle.dumps(rs.roc(mtcars["am"], mtcars["wt"])))
    drawn = rs.plot(curve).lines[-1].get_xydata()
    assert_allclose(drawn.T, [curve.specificities, curve.sensitivities])
    assert pickle.loads(pickle.dumps(curve.auc)) == curve.auc


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("regsubsets(np.eye(60), np.arange(60))", "really_big"),
        ("regsubsets('mpg ~ wt + hp', d, force_in=1, force_out='wt')", "both"),
        ("regsubsets('mpg ~ wt + hp', d, force_in=0)", "count from 1"),
        ("regsubsets('mpg ~ 1', d)", "No column"),
        ("coef(rs.regsubsets('mpg ~ wt + hp', d))", "which model"),
        ("cv_glm(d.iloc[::-1], fit)", "not what the model"),
        ("cv_glm(fit, d)", "data and then"),
        ("cv_glm(d, fit, lambda y, p: y - p)", "one number"),
        ("boxcox(rs.glm('mpg ~ wt', data=d))", "needs an lm"),
        ("roc([1, 1], [2, 3])", "two levels"),
        ("roc([0, 1], ['a', 'b'])", "ordered factor"),
    ],
)
def test_bad_input(mtcars, call, message):
    with pytest.raises(rs.RStyleError, match=message):
        eval(f"rs.{call}", {"rs": rs, "np": np, "d": mtcars, "fit": rs.lm("mpg ~ wt", mtcars)})


@given(st.integers(0, 999), st.integers(12, 30), st.integers(3, 8), st.booleans())
def test_sequential_replacement_ends_where_no_swap_helps(seed, n_rows, width, is_collinear):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n_rows, width)) + 2 * rng.normal(size=(n_rows, 1))
    if is_collinear:
        x[:, 1] = x[:, 0] - x[:, 2]
    y = x @ rng.normal(size=width) + rng.normal(size=n_rows)

    def rss(columns):
        design = np.column_stack([np.ones(n_rows), x[:, list(columns)]])
        return np.square(y - design @ np.linalg.lstsq(design, y, rcond=1e-9)[0]).sum()

    centred = np.column_stack([x, y]) - np.append(x.mean(axis=0), y.mean())
    centred[:, :-1] /= np.linalg.norm(centred[:, :-1], axis=0)
    with np.errstate(all="ignore"):
        found = list(sequential_replacement(centred.T, width, 2))
    assert_allclose([own.rss for own in found], [rss(own.columns) for own in found], atol=1e-8)
    for size in range(1, width + 1 - is_collinear):
        best = min(own for own in found if len(own.columns) == size)
        for others in itertools.combinations(best.columns, size - 1):
            assert min(rss((*others, j)) for j in range(width)) > best.rss - 1e-8
