"""Data in every form that users bring gives one fit, or a message that names the cause."""

import contextlib
import datetime
import decimal
import math
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import rstyle as rs

PLAIN = {
    "y": [1.5, 3.0, 2.0, 5.5, 4.0, 7.0, 9.0, 8.0, 3.0, 1.0],
    "x": [1, 2, None, 4, 5, 7, 8, 8, 3, 0],
    "g": ["b", "A", "b", "A", None, "a", "a", "b", "A", "a"],
    "ok": [True, False, True, True, False, None, False, True, False, True],
}
FORMS = {
    "pandas": pd.DataFrame,
    "objects": lambda columns: pd.DataFrame(columns, dtype=object),
    "nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "pandas on Arrow": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "Arrow": pa.table,
    "polars": pl.DataFrame,
    "polars categories": lambda columns: pl.DataFrame(columns).cast({"g": pl.Categorical}),
    "series": lambda columns: {name: pd.Series(own) for name, own in columns.items()},
    "decimals": lambda columns: columns | {"y": [decimal.Decimal(y) for y in columns["y"]]},
    "two-level index": lambda columns: pd.DataFrame(
        columns, pd.MultiIndex.from_product([list("abcde"), [1, 2]])
    ),
    "single precision": lambda columns: pd.DataFrame(columns).astype({"y": "float32"}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_fit(form):
    given, expected = FORMS[form](PLAIN), rs.lm("y ~ x + g + ok", PLAIN)
    fit = rs.lm("y ~ .", given)
    assert list(rs.coef(fit).index) == ["(Intercept)", "x", "gA", "gb", "okTRUE"]
    assert_allclose(rs.coef(fit), rs.coef(expected))
    assert_allclose(rs.predict(fit, given), rs.predict(expected, PLAIN))


@pytest.mark.parametrize(
    "column",
    [
        pl.Series(["z", "a", "z", "a"], dtype=pl.Enum(["z", "a"])),
        pa.array(pd.Categorical(["z", "a", "z", "a"], ["z", "a"])),
        pd.Series(pd.Categorical(["z", "a", "z", "a"], ["z", "a"])),
    ],
)
def test_an_order_of_levels_is_kept(column):
    assert rs.lm("y ~ g", {"y": [1, 2, 3, 5], "g": column}).xlevels == {"g": ["z", "a"]}


DAYS = [datetime.date(2024, 1, day) for day in (1, 2, 4, 8)]


@pytest.mark.parametrize(
    "dates", [DAYS, pd.to_datetime(DAYS), pl.Series(DAYS), np.array(DAYS, "M8[D]")]
)
def test_dates_count_in_days_also_in_new_data(dates):
    fit = rs.lm("y ~ when", {"y": [2, 4, 8, 16], "when": dates})
    assert rs.coef(fit).tolist() == pytest.approx([2 - 2 * 19723, 2])
    noon = {"when": [pd.Timestamp("2024-01-01 12:00")]}
    assert rs.predict(fit, noon).tolist() == pytest.approx([3])


def test_times_count_in_seconds():
    times = pd.date_range("2024-03-31", periods=5, freq="h", tz="Europe/Rome")
    assert rs.coef(rs.lm("y ~ t", {"y": 3600 * np.arange(5), "t": times}))["t"] == pytest.approx(1)


def test_columns_need_not_have_text_for_names():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 3)))
    assert list(rs.coef(rs.lm("`0` ~ .", frame)).index) == ["(Intercept)", "`1`", "`2`"]


def test_one_row_fits_an_intercept():
    assert rs.coef(rs.lm("y ~ x", {"y": [2.0], "x": [5.0]})).dropna().to_dict() == {
        "(Intercept)": 2
    }


@pytest.mark.parametrize("fitter", [rs.lm, rs.glm])
@pytest.mark.parametrize(
    ("data", "words"),
    [
        (pd.DataFrame({"y": [], "x": []}), "no rows"),
        ({"y": [1, 2], "x": [None, None]}, "missing"),
        ({"y": [1, 2], "x": pd.Categorical([None, None], ["a", "b"])}, "missing"),
        ({"y": [1, 2, 3], "x": [1, 2]}, "2 values"),
        ({"y": ["a", "b"], "x": [1, 2]}, "numeric"),
        ({"y": [1, 2], "x": [1j, 2j]}, "complex"),
        ({"y": [1, 2], "x": pd.Series([[1], [2]])}, "list"),
        ({"y": [1, 2, 3], "x": [1e200, 2e200, 5e200]}, "overflow"),
        ({"y": [1, 2, 3, 4], "x": ["1.5", "2.5", "n/a", "7"]}, "n/a"),
        ({"y": [1, 2, 3, 4], "x": ["1,5", "2,5", "3", "7"]}, "1,5"),
        (pd.DataFrame([[1, 2, 3]], columns=["y", "x", "x"]), "More than one"),
        (pd.DataFrame({("y", "a"): [1], ("x", "a"): [1]}), "Flatten"),
        (np.ones((3, 2)), "ndarray"),
        (pl.LazyFrame(PLAIN), "LazyFrame"),
    ],
)
def test_bad_data_is_refused_with_its_cause(fitter, data, words):
    with pytest.raises(rs.RStyleError, match=words):
        fitter("y ~ x", data=data)


def test_positions_count_from_one_and_an_index_means_labels(mtcars):
    with pytest.raises(rs.RStyleError, match="count from 1"):
        rs.lm("mpg ~ wt", mtcars, subset=range(20))
    by_label = rs.lm("mpg ~ wt", mtcars, subset=mtcars.index[:20])
    assert rs.coef(by_label).equals(rs.coef(rs.lm("mpg ~ wt", mtcars, subset="1:20")))


def test_a_formula_sees_what_the_script_imports_lazily(cars, tmp_path, monkeypatch):
    (tmp_path / "own_settings.py").write_text("power = 2\ndef half(x): return x / 2")
    monkeypatch.syspath_prepend(tmp_path)
    script = "lazy from own_settings import half, power\nfit = lm('dist ~ half(speed^power)', cars)"
    exec(script, variables := {"lm": rs.lm, "cars": cars})
    expected = rs.coef(rs.lm("dist ~ I(speed^2 / 2)", cars))
    assert rs.coef(variables["fit"]).tolist() == pytest.approx(expected.tolist())


def test_a_comprehension_sees_the_variables_around_it(cars):
    x, noisy_y = cars["speed"], cars["dist"]  # noqa: F841
    assert [rs.lm("noisy.y ~ poly(x, degree)").rank for degree in (1, 3)] == [2, 4]


def test_update_takes_the_present_value_of_what_it_mentions(cars):
    degree = 1
    fit = rs.lm("dist ~ poly(speed, degree)", cars)
    degree = 3  # noqa: F841
    assert (rs.update(fit).rank, rs.update(fit, ". ~ poly(speed, degree)").rank) == (2, 4)


def test_the_codes_of_a_factor_mean_the_same_in_new_data():
    fit = rs.lm("breaks ~ as.numeric(tension) + as.numeric(factor(wool))", rs.data("warpbreaks"))
    assert rs.predict(fit, {"tension": "H", "wool": "B"}).item() == pytest.approx(
        rs.fitted(fit)[54]
    )


def test_a_warning_points_at_the_users_line(cars):
    with pytest.warns(rs.RStyleWarning) as caught:
        rs.lm("dist ~ log(speed - 4.5)", cars)
    assert caught[0].filename == __file__


def test_fits_in_several_threads_agree():
    boston = rs.data("Boston")

    def summaries(degree):
        fit = rs.glm(f"I(medv > 20) ~ poly(lstat, {degree}) + factor(chas)", rs.binomial, boston)
        return repr(rs.summary(fit).coefficients) + repr(rs.drop1(fit))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(summaries, [1, 2] * 6)) == [summaries(1), summaries(2)] * 6


def test_a_first_script_loads_nothing_heavy():
    script = """
import builtins, sys
df = dt = "mine"
from rstyle import *
repr(summary(lm("mpg ~ wt", data("mtcars"))))
repr(summary(glm("am ~ wt", binomial, data("mtcars"))))
import rstyle
assert df == dt == "mine" and not set(rstyle.__all__) & set(dir(builtins))
print(sorted({"numba", "matplotlib", "scipy.stats", "scipy.optimize", "dask"} & set(sys.modules)))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout == "[]\n"


def test_an_underscore_stands_for_a_dot_in_a_columns_name():
    fit = rs.lm("Sepal.Length ~ Petal.Width", rs.data("iris"))
    assert rs.predict(fit, rs.data_frame(Petal_Width=1)).item() == pytest.approx(sum(rs.coef(fit)))
    assert rs.lm("noisy.y ~ .", rs.data_frame(noisy_y=[1, 3, 2], x=[1, 2, 3])).rank == 2


def test_a_reordered_series_is_matched_by_position_with_a_warning(mtcars):
    with pytest.warns(rs.RStyleWarning, match="another order"):
        fit = rs.lm("mpg ~ wt", mtcars, weights=mtcars["hp"].sort_values())
    assert rs.weights(fit).tolist() == sorted(mtcars["hp"])


def test_many_whole_numbers_as_text_get_a_warning():
    with pytest.warns(rs.RStyleWarning, match=r"as\.numeric\(horsepower\)"):
        rs.lm("mpg ~ horsepower", rs.data("Auto").astype({"horsepower": str}))


@pytest.mark.parametrize(
    ("mistake", "cure"),
    [
        (lambda d: rs.lm("mpg ~ wt", env={}), "data="),
        (lambda d: rs.lm("mpg = wt", d), "~"),
        (lambda d: rs.lm("mpg ~ wt", d, subset="am == 1 and vs == 0"), "&"),
        (lambda d: rs.lm("mpg ~ bs(wt, knots = [3, 4])", d), r"c\(1, 2\)"),
        (lambda d: rs.glm("factor(am) ~ wt", d), "family=binomial"),
        (lambda d: rs.predict(rs.lm("mpg ~ wt", d), d, "confidence"), "se_fit must be"),
        (lambda d: rs.confint(rs.lm("mpg ~ wt", d), 0.9), "level=0.9"),
    ],
)
def test_a_common_mistake_is_told_its_cure(mtcars, mistake, cure):
    with pytest.raises(rs.RStyleError, match=cure):
        mistake(mtcars)


def test_changing_a_result_changes_neither_the_fit_nor_later_results():
    fit = rs.lm("dist ~ speed", rs.data("cars"))
    for result in (rs.coef, rs.fitted, rs.residuals):
        changed, before = result(fit), result(fit).to_dict()
        changed.iloc[0] = 0
        changed.index.name = "mine"
        assert result(fit).to_dict() == before
        assert result(fit).index.name is None
    with contextlib.suppress(ValueError):  # Labels in a numpy array are read-only.
        rs.coef(fit).index.values[0] = "mine"
    assert rs.coef(fit).index[0] == "(Intercept)"
    rs.factor([1, 2]).categories.name = "mine"
    assert rs.factor([1, 2]).categories.name is None


@given(st.lists(st.integers(-6, 6) | st.sampled_from([0.5, -0.0, math.nan, math.inf, 2.0**53])))
def test_levels_found_by_counting_are_the_sorted_distinct_numbers(numbers):
    made, expected = rs.factor(np.array(numbers, float)), pd.Categorical(np.array(numbers, float))
    assert made.codes.tolist() == expected.codes.tolist()
    assert [float(level) for level in made.categories] == pytest.approx(list(expected.categories))


def test_a_result_is_the_series_that_pandas_would_make():
    made = rs.coef(rs.lm("dist ~ speed", rs.data("cars")))
    expected = pd.Series(made.tolist(), ["(Intercept)", "speed"])
    for use in (lambda own: own, lambda own: own * 2, lambda own: pickle.loads(pickle.dumps(own))):
        pd.testing.assert_series_equal(use(made), use(expected))
