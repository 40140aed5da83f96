"""The formatter against what R printed for 5,000 random inputs, character for character."""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest

import rstyle as rs
from rstyle.display import console
from rstyle.display.numbers import format_numbers, format_p_values
from rstyle.display.tables import Column, Role, statistics_table

RECORDED = json.loads(
    gzip.decompress((Path(__file__).parent / "parity/formats.json.gz").read_bytes())
)
HEADERS = ("Estimate", "Std. Error", "t value", "Pr(>|t|)")
ROLES = (Role.ESTIMATE, Role.ESTIMATE, Role.STATISTIC, Role.P_VALUE)


def numbers(values):
    return np.array([np.nan if value == "NA" else float(value) for value in values])


def vector(case):
    with rs.options(scipen=case["scipen"]):
        return format_numbers(numbers(case["x"]), case["digits"])


def p_vector(case):
    return format_p_values(numbers(case["x"]), case["digits"])


def table(case):
    values = np.array([numbers(row) for row in case["x"]]).T
    columns = list(map(Column, HEADERS, values, ROLES, strict=False))
    return console.render(statistics_table(case["rows"], columns, case["digits"])).split("\n")


@pytest.mark.parametrize("write", [vector, p_vector, table])
def test_writes_what_r_writes(write):
    cases = RECORDED[write.__name__ + "s"]
    differing = [case for case in cases if write(case) != [line.rstrip() for line in case["text"]]]
    assert len(cases) >= 1000
    assert not differing


def test_wide_characters_take_two_columns():
    fit = rs.lm("y ~ g", {"y": [1, 2, 4, 5], "g": ["a", "a", "東京", "東京"]})
    assert "(Intercept)        g東京\n        1.5          3.0" in repr(fit)
