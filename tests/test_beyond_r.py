"""Where R is silently wrong, or has nothing to offer, and what rstyle does there."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import rstyle as rs


class TestRightWhereRIsWrong:
    def test_timestamps_are_not_aliased_with_the_intercept(self):
        d = {"t": 1_700_000_000 + 10 * np.arange(6), "y": [1.1, 2.0, 2.9, 4.2, 5.0, 5.9]}
        assert rs.coef(rs.lm("y ~ t", d))["t"] == pytest.approx(0.098)

    def test_the_same_time_in_two_units_is_aliased(self):
        t = 1_700_000_000 + np.random.default_rng(0).uniform(0, 50, 30)
        d = {"t": t, "hours": t / 3600, "y": np.sin(np.arange(30))}
        assert rs.coef(rs.lm("y ~ t + hours", d)).isna().tolist() == [False, False, True]

    @pytest.mark.parametrize(
        "term", ["I(speed - mean(speed))", "I(scale(speed))", "I(speed / sd(speed))"]
    )
    def test_nested_transforms_keep_their_training_values(self, cars, term):
        new = {"speed": [10, 12, 14]}
        expected = rs.predict(rs.lm("dist ~ speed", cars), new)
        assert_allclose(rs.predict(rs.lm(f"dist ~ {term}", cars), new), expected)

    def test_a_training_offset_is_not_reused_for_new_rows(self, mtcars):
        fit = rs.glm("carb ~ wt", rs.poisson, mtcars, offset=np.log(mtcars["cyl"]))
        with pytest.raises(ValueError, match="offset"):
            rs.predict(fit, {"wt": [2, 3]})

    def test_a_misspelt_argument_is_not_ignored(self, cars):
        with pytest.raises(TypeError):
            rs.predict(rs.lm("dist ~ speed", cars), data={"speed": [10]})

    def test_new_data_must_hold_the_predictors(self):
        x, y = np.arange(5.0), np.array([1, 3, 2, 5, 4.0])  # noqa: F841
        with pytest.raises(ValueError, match=r"\bx\b"):
            rs.predict(rs.lm("y ~ x"), {"X": [1, 2, 3, 4, 5]})

    def test_rows_that_cannot_be_estimated_get_no_number(self):
        d = {"y": [2.2, 3.9, 6.4, 7.7, 10.3, 11.8], "a": np.arange(1, 7), "b": 3 * np.arange(1, 7)}
        with pytest.warns(rs.RStyleWarning):
            predicted = rs.predict(rs.lm("y ~ a + b", d), {"a": [2.5, 7], "b": [7.5, 0]})
        assert predicted.isna().tolist() == [False, True]

    def test_a_bad_start_still_reaches_the_optimum(self):
        d = {"y": [0, 1, 0, 1, 0, 1, 1, 0, 1, 1], "x": np.arange(1, 11)}
        fit = rs.glm("y ~ x", rs.binomial, d, start=[3, 3])
        assert rs.deviance(fit) == pytest.approx(12.14303, abs=1e-4)

    def test_zero_weights_leave_the_aic_finite(self, mtcars):
        w = np.tile([1, 0, 2, 1], 8)
        expected = rs.AIC(rs.lm("mpg ~ wt", mtcars, weights=w))
        assert rs.AIC(rs.glm("mpg ~ wt", data=mtcars, weights=w)) == pytest.approx(expected)

    def test_a_constant_response_has_no_r_squared(self):
        with pytest.warns(rs.RStyleWarning):
            result = rs.summary(rs.lm("y ~ x", {"y": [3.0] * 6, "x": [1, 2, 4, 7, 8, 11]}))
        assert np.isnan(result.r_squared)

    def test_integer_arithmetic_does_not_overflow(self):
        d = pd.DataFrame({"i": np.array([50_000, 60_000], dtype="int32")})
        assert rs.model_matrix("~ I(i * i)", d).iloc[:, 1].tolist() == [2.5e9, 3.6e9]

    def test_step_compares_models_on_the_same_rows(self):
        d = {"y": [1.2, 1.9, 3.3, 3.8, 5.1, 6.2, 6.8, 8.3, 8.9, 10.1], "x": np.arange(1, 11)}
        d["z"] = [4, 4, np.nan, 5, 2, 5, 3, np.nan, 1, 2]
        with pytest.warns(rs.RStyleWarning, match="rows"):
            best = rs.step(rs.lm("y ~ x + z", d), trace=0)
        assert (str(rs.formula(best)), rs.nobs(best)) == ("y ~ x", 8)

    def test_nls_fits_data_without_noise(self):
        d = {"x": np.arange(6), "y": 3 * 2.0 ** np.arange(6)}
        fit = rs.nls("y ~ a * exp(k * x)", d, start={"a": 2, "k": 0.6})
        assert_allclose(rs.coef(fit), [3, np.log(2)], rtol=1e-7)

    def test_a_logistic_output_unit_refuses_targets_it_cannot_reach(self, cars):
        with pytest.raises(ValueError, match="linout"):
            rs.nnet("dist ~ speed", cars, size=1, trace=False)


class TestSaysWhatRLeavesUnsaid:
    @pytest.mark.parametrize(
        ("family", "y"),
        [("binomial", [0, 1, 0, 1, 1, 0, 1, 1, 1]), ("poisson", [3, 5, 2, 4, 7, 6, 0, 0, 0])],
    )
    def test_separation_names_the_coefficient(self, family, y):
        with pytest.warns(rs.RStyleWarning, match="groupc"):
            rs.glm("y ~ group", family, {"y": y, "group": list("aaabbbccc")})

    def test_a_caret_that_does_not_square(self, cars):
        with pytest.warns(rs.RStyleWarning, match=r"I\(speed\^2\)"):
            rs.lm("dist ~ speed + speed^2", cars)

    def test_anova_of_models_that_are_not_nested(self, mtcars):
        with pytest.warns(rs.RStyleWarning, match="nested"):
            rs.anova(rs.lm("mpg ~ drat", mtcars), rs.lm("mpg ~ wt + hp", mtcars))

    def test_a_binomial_response_with_three_levels(self):
        with pytest.warns(rs.RStyleWarning, match="levels"):
            rs.glm("Species ~ Sepal.Width", rs.binomial, rs.data("iris"))

    def test_forward_search_with_nothing_to_add(self, mtcars):
        with pytest.warns(rs.RStyleWarning, match="scope"):
            rs.step(rs.lm("mpg ~ wt", mtcars), direction="forward", trace=0)

    @pytest.mark.parametrize("fitter", [rs.lm, rs.glm])
    def test_an_addition_keeps_an_interaction_that_was_written_first(self, mtcars, fitter):
        table = rs.add1(fitter("mpg ~ I(hp * wt):wt + wt + I(hp * wt)", data=mtcars), "~ . + qsec")
        # R's deviances of the two models, each fitted by itself.
        deviances = table["RSS" if fitter is rs.lm else "Deviance"].tolist()
        assert deviances == pytest.approx([141.7560783, 126.3328161])

    def test_a_misspelt_column_gets_a_suggestion(self):
        with pytest.raises(rs.RStyleError, match=r"Petal\.Width"):
            rs.lm("Sepal.Length ~ petal.width", rs.data("iris"))


class TestAtHomeInPython:
    def test_glm_predictions_have_intervals(self, mtcars):
        fit, new = rs.glm("am ~ wt", rs.binomial, mtcars), {"wt": [2, 4]}
        link = rs.predict(fit, new, se_fit=True)
        bounds = rs.predict(fit, new, type="response", interval="confidence")
        assert_allclose(bounds["lwr"], rs.plogis(link.fit - rs.qnorm(0.975) * link.se_fit))

    def test_methods_and_functions_agree(self, mtcars):
        fit = rs.lm("mpg ~ wt + hp + drat", mtcars)
        for name in ("summary", "anova", "vif", "predict", "confint", "drop1"):
            assert repr(getattr(fit, name)()) == repr(getattr(rs, name)(fit))
        assert repr(fit.step(trace=0).coefficients) == repr(rs.coef(rs.step(fit, trace=0)))

    def test_a_repeated_index_loses_no_rows(self, mtcars):
        d = pd.concat([mtcars, mtcars])
        d.iloc[0, d.columns.get_loc("wt")] = np.nan
        assert rs.nobs(rs.lm("mpg ~ wt", d)) == 63

    @pytest.mark.parametrize("dtype", ["object", "string", "category"])
    def test_every_text_dtype_is_a_factor(self, dtype):
        d = pd.DataFrame(
            {"y": [1.0, 2, 4, 5, 9], "g": pd.Series(["a", "a", "b", "b", None], dtype=dtype)}
        )
        assert rs.coef(rs.lm("y ~ g", d)).to_dict() == pytest.approx({"(Intercept)": 1.5, "gb": 3})

    def test_a_fit_does_not_change_when_its_data_does(self, mtcars):
        weight = mtcars["wt"].to_numpy(copy=True)
        fit = rs.lm("mpg ~ weight + hp", mtcars)
        expected = repr(rs.drop1(rs.lm("mpg ~ weight + hp", mtcars)))
        weight[:] = 0
        mtcars.loc[:, "hp"] = 1
        assert repr(rs.drop1(fit)) == expected

    def test_a_fit_predicts_in_another_process(self, mtcars):
        degree = 2  # noqa: F841
        fit = rs.lm("mpg ~ poly(wt, degree) + factor(cyl)", mtcars)
        script = (
            "import pickle, sys; fit = pickle.load(sys.stdin.buffer); "
            "print(fit.predict({'wt': 3, 'cyl': 6}).iloc[0])"
        )
        done = subprocess.run(
            [sys.executable, "-c", script], input=pickle.dumps(fit), capture_output=True, check=True
        )
        assert float(done.stdout) == pytest.approx(rs.predict(fit, {"wt": 3, "cyl": 6}).iloc[0])

    def test_the_callers_functions_work_in_a_formula(self, cars):
        def square(x):
            return x**2

        assert_allclose(
            rs.coef(rs.lm("dist ~ square(speed)", cars)), rs.coef(rs.lm("dist ~ I(speed^2)", cars))
        )

    @pytest.mark.parametrize(
        "term", ["__import__('math')", "eval('speed')", "speed.__class__", "{speed}"]
    )
    def test_a_formula_is_not_python_code(self, cars, term):
        with pytest.raises(rs.RStyleError):
            rs.lm(f"dist ~ {term}", cars)

    def test_labels_stay_text_in_a_page(self):
        d = {"y": [1.0, 2, 4, 5], "g": ["a", "a", "z<b>", "z<b>"]}
        assert "z<b>" not in rs.summary(rs.lm("y ~ g", d))._repr_html_()
