"""Each faster path gives what the plain one does."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import rstyle as rs
from rstyle.design import blocks
from rstyle.solvers import absorption, accumulators, dependence, parallel, rows
from rstyle.solvers.bases import SparseBasis
from rstyle.solvers.quadrature import Quadrature
from rstyle.solvers.sketch import Sketch

SEEDS = st.integers(0, 10**6)
FORMULAS = [
    "y ~ x + z",
    "y ~ g + x",
    "y ~ 0 + x + g + h",
    "y ~ g * x + poly(z, 2)",
    "y ~ C(g, sum) + h:z",
    "y ~ g * small",
    "y ~ g + coarse + x + I(2 * x)",
    "y ~ x + I(x + z / 1e5)",
    "y ~ x + I(x + z / 1e5) + g + coarse + h",
    "y ~ 0 + x + I(x + z / 1e5) + C(g, helmert):z",
]


def random_frame(seed, n_rows=2_500):
    rng = np.random.default_rng(seed)
    g, h = rng.integers(0, 14, n_rows), rng.integers(0, 13, n_rows)
    x, z = rng.normal(50, 1, n_rows), rng.normal(size=n_rows)
    return pd.DataFrame(
        {
            "y": rng.poisson(np.exp(1 + z / 3 + g / 20)),
            "x": x,
            "z": z,
            "g": pd.Categorical(g),
            "h": pd.Categorical(h),
            "coarse": pd.Categorical(g // 5),
            "small": pd.Categorical(rng.integers(0, 2, n_rows) * (g > 0)),
            "w": rng.integers(0, 3, n_rows),
        }
    )


def table(fit):
    return rs.summary(fit).coefficients.iloc[:, :2]


def plainly(fit):
    """The same fit by one QR decomposition of the whole dense matrix."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(accumulators, "_FEW_ROWS", np.inf)
        patch.setattr(blocks, "_LEAST_STRIP_ROWS", np.inf)
        patch.setattr(blocks, "_BLOCK_CELLS", 2**40)
        return rs.update(fit)


@given(SEEDS, st.sampled_from(FORMULAS), st.sampled_from([None, "w"]), st.booleans())
def test_blocks_grams_and_level_sums_equal_one_qr(seed, formula, weights, is_poisson):
    frame = random_frame(seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "_BLOCK_CELLS", 2**12)
        if is_poisson:
            fit = rs.glm(formula, rs.poisson, frame, weights)
        else:
            fit = rs.lm(formula, frame, weights=weights)
    plain = plainly(fit)
    pd.testing.assert_frame_equal(table(fit), table(plain), rtol=1e-7, atol=1e-9)
    assert fit.deviance == pytest.approx(plain.deviance, rel=1e-10)
    assert_allclose(rs.hatvalues(fit), rs.hatvalues(plain), rtol=1e-7)


# With whether the factor can be absorbed.
ONE_LARGE_FACTOR = {
    "y ~ g": True,
    "y ~ 0 + g": True,
    "y ~ x + g + poly(z, 2)": True,
    "y ~ 0 + x + g + h": True,
    "y ~ g * x + offset(z / 9)": True,
    "y ~ z + C(g, base = 5) + small": True,
    "y ~ C(g, sum) + x": False,
    "y ~ g:z": False,
    "y ~ g + coarse + x": True,
    "y ~ coarse + x + g + z": True,
    "y ~ 0 + as.numeric(g) + g + x + I(2 * x) + I(0 * z)": True,
    "y ~ x + I(x + as.numeric(g) %% 3) + g * z": True,
    "y ~ g + x + I(x + z / 1e5)": False,
}


@pytest.mark.parametrize(("formula", "is_absorbed"), ONE_LARGE_FACTOR.items())
@settings(max_examples=4)
@given(SEEDS, st.sampled_from([None, "w"]), st.booleans())
def test_an_absorbed_factor_equals_one_qr(formula, is_absorbed, seed, weights, is_poisson):
    frame = random_frame(seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(absorption, "_LEAST_LEVELS", 1)
        patch.setattr(absorption, "_LEAST_SHARE", 0)
        if is_poisson:
            fit = rs.glm(formula, rs.poisson, frame, weights)
        else:
            fit = rs.lm(formula, frame, weights=weights)
    plain = plainly(fit)
    assert isinstance(fit.solution.basis, SparseBasis) == is_absorbed
    assert list(fit.solution.kept) == list(plain.solution.kept)
    assert_allclose(fit.solution.null_space, plain.solution.null_space, rtol=1e-6, atol=1e-6)
    assert fit.solution.explained == pytest.approx(plain.solution.explained, rel=1e-8)
    for result in (table, rs.vcov, rs.hatvalues, lambda own: rs.anova(own).to_frame().iloc[:, :2]):
        assert_allclose(result(fit), result(plain), rtol=1e-6, atol=1e-8)


def test_a_nested_factor_loses_its_last_levels_and_predicts_only_what_it_has_seen():
    rng = np.random.default_rng(0)
    g = rng.integers(0, 400, 4_000)
    frame = pd.DataFrame({"g": pd.Categorical(g), "region": pd.Categorical(g % 3)})
    frame["y"] = rng.normal(g / 100)
    fit = rs.lm("y ~ region + g", frame)
    assert isinstance(fit.solution.basis, SparseBasis)
    assert list(rs.coef(fit).index[rs.coef(fit).isna()]) == ["g397", "g398"]
    means = frame.groupby("g", observed=True)["y"].transform("mean")
    assert_allclose(rs.predict(fit, frame), means)
    with pytest.warns(rs.RStyleWarning):
        moved = rs.predict(fit, frame.assign(region=pd.Categorical([0] * len(g))))
    assert list(moved.isna()) == list(g % 3 != 0)


def test_a_part_near_round_off_leaves_open_which_column_is_dependent():
    def found(part):
        return dependence.last_involved(np.array([[1], [0], [-1], [part]]))

    assert (list(found(1e-13)), found(1e-7), list(found(1e-3))) == ([2], None, [3])


def test_a_rare_baseline_and_an_empty_level_among_many():
    rng = np.random.default_rng(0)
    g = np.append(0, rng.integers(1, 400, 4_000))
    frame = pd.DataFrame({"g": pd.Categorical(g), "y": rng.normal(g / 100), "w": g != 7})
    means = frame.groupby("g", observed=True)["y"].mean()
    fit = rs.lm("y ~ g", frame, weights="ifelse(g == '0', 1e-9, 1)")
    assert isinstance(fit.solution.basis, SparseBasis)
    assert_allclose(rs.coef(fit)[1:], means.iloc[1:] - means.iloc[0])
    near, far = rs.lm("y ~ g", frame), rs.lm("I(y + 1e7) ~ g", frame)
    assert rs.hatvalues(near).iloc[0] == 1
    assert_allclose(table(far)[1:], table(near)[1:], atol=1e-7)
    assert rs.summary(far).r_squared == pytest.approx(rs.summary(near).r_squared, rel=1e-8)
    assert rs.coef(rs.lm("y ~ g", frame, weights="as.numeric(w)")).isna().sum() == 1


@given(SEEDS, st.sampled_from(FORMULAS), st.sampled_from([60, 2_500]))
def test_rows_read_in_place_equal_rows_copied_out(seed, formula, n_rows):
    frame = random_frame(seed, n_rows).assign(x=lambda d: d["x"].mask(d["h"] == 3))
    formula = formula.replace("poly(z, 2)", "z") + " + I(0 * x)"
    fit = rs.lm(formula, frame, subset="g != '2'")
    copied = rs.lm(formula, frame[frame["g"] != 2].dropna())
    pd.testing.assert_frame_equal(table(fit), table(copied))
    pd.testing.assert_series_equal(rs.fitted(fit), rs.fitted(copied))


@pytest.mark.parametrize("fit", [rs.lm, rs.glm])
def test_a_fit_with_gaps_holds_less_than_its_design_matrix(fit, monkeypatch):
    monkeypatch.setattr(blocks, "_BLOCK_CELLS", 2**14)
    monkeypatch.setattr(rows, "keep_freed_memory", lambda: None)
    cells = np.random.default_rng(0).normal(size=(100_000, 12))
    cells[::97] = np.nan
    frame = pd.DataFrame(cells).add_prefix("x")
    tracemalloc.start()
    try:
        fit("x0 ~ .", frame)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < cells.nbytes / 2


@given(SEEDS)
def test_least_squares_equals_numpys(seed):
    fit = rs.lm("y ~ g + x + z", random_frame(seed))
    expected = np.linalg.lstsq(rs.model_matrix(fit).to_numpy(), fit.y.to_numpy())[0]
    assert_allclose(rs.coef(fit), expected, rtol=1e-8, atol=1e-10)


@given(SEEDS, st.sampled_from(["y ~ x + coarse + z", "y ~ x + z", "y ~ 0 + x + z"]))
def test_neighbours_from_one_factor_equal_refits(seed, formula):
    frame = random_frame(seed, 80)
    fit = rs.lm(formula, frame, weights="w + 1")
    tables = [
        ("-", rs.drop1(fit)),
        ("-", rs.drop1(fit, "~ z + x")),
        ("+", rs.add1(fit, "~ . + h + I(x - z) + I(z^2)")),
    ]
    for sign, own in tables:
        for term, rss in own["RSS"].iloc[1:].items():
            assert rss == pytest.approx(rs.update(fit, f". ~ . {sign} {term}").deviance)


def test_the_number_of_threads_changes_no_digit(monkeypatch):
    frame = random_frame(1, 20_000)
    monkeypatch.setattr(blocks, "_BLOCK_CELLS", 2**13)
    results = []
    for count in (1, 3):
        monkeypatch.setattr(parallel, "thread_count", lambda count=count: count)
        results.append(rs.coef(rs.glm("y ~ x + z", rs.poisson, frame)).tolist())
    assert results[0] == results[1]


def test_a_fit_on_few_rows_predicts_many():
    frame = random_frame(2, 4_000)
    fit = rs.lm("y ~ C(g, helmert) + x", frame[:300])
    expected = rs.model_matrix(fit, frame) @ rs.coef(fit)
    assert_allclose(rs.predict(fit, frame), expected)


def test_a_nearly_dependent_column_is_kept_on_tall_data():
    frame = random_frame(3).assign(near=lambda d: d["x"] + 1e-6 * d["z"])
    assert rs.lm("y ~ x + near", frame).rank == 3


def test_a_cubic_in_years_keeps_its_last_column():
    year = np.arange(2000.0, 2011)
    fit = rs.lm("y ~ year + I(year^2) + I(year^3)", {"year": year, "y": (year - 2004) ** 3})
    assert rs.coef(fit).iloc[-1] == pytest.approx(1)


def test_an_exact_polynomial_is_recovered_to_twelve_digits():
    x = np.arange(25.0)
    fit = rs.lm("y ~ poly(x, 5, raw = TRUE)", {"x": x, "y": np.polyval([2, 1, 4, 3, 1, 5], x)})
    digits = 12 if np.finfo(np.longdouble).eps < 1e-18 else 7
    assert_allclose(rs.coef(fit), [5, 1, 3, 4, 1, 2], rtol=10.0**-digits)


@given(SEEDS, st.integers(1, 6))
def test_merged_quadratures_keep_the_moments(seed, size):
    values = np.random.default_rng(seed).exponential(size=3_000)
    first, second = (Quadrature.of(part, size) for part in np.split(values, [500]))
    rule = first.merged(second)
    for power in range(2 * size):
        assert rule.weights @ rule.points**power == pytest.approx(np.sum(values**power))


def test_merged_sketches_give_close_quartiles_and_exact_extremes():
    values, shares = np.random.default_rng(0).normal(size=200_000), np.linspace(0, 1, 5)
    sketch = Sketch.of(values[:7])
    for part in np.array_split(values[7:], 30):
        sketch = sketch.merged(Sketch.of(part))
    assert_allclose(sketch.quantiles(shares), np.quantile(values, shares), atol=1e-3)
    assert sketch.quantiles(shares)[-1] == values.max()
