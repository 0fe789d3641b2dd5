"""Error rates and chart reviews, from the user's file to their marts."""

import pytest

from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.core.rate_distribution import parse_rate
from littlefox.sources.chart_review import read_chart_review
from littlefox.sources.error_rates import read_error_rates
from tests.support.sources import parse_noise_study, write_files
from tests.support.sql_models import ModelBuilder

REVIEW_HEADER = "person_id,block_id,present\n"


def read_text(read_file, directory, text):
    return read_file(write_files(directory, {"file.csv": text}) / "file.csv", FileSettings()).to_pylist()


def build_models(directory, rates, review):
    write_files(directory, {"rates.csv": rates, "review.csv": REVIEW_HEADER + review})
    settings = {"noise": {"error_rates": "rates.csv"}, "correction": {"chart_review": "review.csv"}}
    return ModelBuilder(parse_noise_study(directory, {"format": "demo"}, **settings))


@pytest.mark.parametrize(
    ("texts", "family", "parameters"),
    [
        (["0.8", "80%", "0,8", "80 %", "8e-1"], "trapezoidal", [0.8] * 4),
        (["0.7-0.9", "70\u201390%", "0.7 to 0.9", "0,7-0,9", "Uniform(0.7, 0.9)"], "trapezoidal", [0.7, 0.7, 0.9, 0.9]),
        (["triangular(0.6, 0.8, 0.9)", "trapezoidal(0,6; 0,8; 0,8; 0,9)"], "trapezoidal", [0.6, 0.8, 0.8, 0.9]),
        (["40/50", "40 of 50"], "beta", [40.333, 10.333]),
        (["beta(41, 11)"], "beta", [41, 11]),
        # 0.8 x 0.2 / (0.2 / 3.92)^2 is 61.47 charts.
        (["0.8 (0.7-0.9)", "80% (95% CI 70% to 90%)", "0.8 [0.7, 0.9]", "0.8 (0.7,0.9)"], "beta", [49.506, 12.626]),
    ],
)
def test_each_form_of_a_rate(texts, family, parameters):
    for rate in map(parse_rate, texts):
        assert (rate.family, list(rate.parameters)) == (family, pytest.approx(parameters, abs=1e-3))
        assert parse_rate(str(rate)) == rate


@pytest.mark.parametrize(
    ("columns", "cells", "expected"),
    [
        ("sensitivity,ppv,n", "0.8,0.9,50", "40/50"),
        ("sensitivity,ppv,n,n_sensitivity", "0.8,0.9,50,10", "8/10"),
        ("sensitivity,ppv,sensitivity_low,sensitivity_high", "0.8,0.9,0.7,0.9", "0.8 (0.7-0.9)"),
        ("sensitivity,ppv,sensitivity_min,sensitivity_max", "0.8,0.9,0.6,0.9", "triangular(0.6, 0.8, 0.9)"),
        ("ppv,sensitivity_min,sensitivity_max", "0.9,0.6,0.9", "0.6-0.9"),
        ("TP,FN,FP,TN,source", "40,10,5,445,a paper", "40/50"),
    ],
)
def test_columns_that_qualify_a_rate_are_used(tmp_path, columns, cells, expected):
    [row] = read_text(read_error_rates, tmp_path, f"block_id,{columns}\n*,{cells}")
    assert parse_rate(row["sensitivity_distribution"]) == parse_rate(expected)


def test_error_rates_with_decimal_commas_and_percentages(tmp_path):
    text = "Block;Applies to;Sensitivity;Specificity;PPV\nE08-E13;Cases;0,850;1,000;\n*;;80%;NA;92,5 %\n"
    names = ["block_id", "applies_to", "sensitivity", "specificity", "ppv"]
    assert [[row[name] for name in names] for row in read_text(read_error_rates, tmp_path, text)] == [
        ["E08-E13", "cases", 0.85, 1, None],
        [None, "all", 0.8, None, 0.925],
    ]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("", "lists no error rates"),
        ("*,women,0.8,0.9,,", "`applies_to` is not"),
        ("N17-N19,cases,0.6,,0.9,\nE08-E13,controls,0.6,,0.9,", "line 2: gives rates for cases only"),
        ("*,,80,0.9,,", "line 2: `sensitivity` is not above 0 and up to 1"),
        ("*,,0.9-0.7,0.9,,", "`sensitivity` has a lower limit above"),
        ("*,,51/50,0.9,,", "`sensitivity` needs a numerator"),
        ("*,,0.8,0.9,,many", "whole number"),
        ("*,,0.8,0.9,0.9,", "one of `specificity` and `ppv`"),
        ("*,,0.8,,,", "one of `specificity` and `ppv`"),
        ("*,,0.8,0.1,,", "sum to more than 1"),
        ("outcome,,0.8,,,", "the `outcome` row needs"),
        ("*,,0.8,0.9,,\nall,all,0.7,0.9,,", "line 3: line 2 already gives"),
    ],
)
def test_invalid_error_rates_are_refused(tmp_path, lines, cause):
    with pytest.raises(InputError, match=cause):
        read_text(read_error_rates, tmp_path, "block_id,applies_to,sensitivity,specificity,ppv,n\n" + lines)


def test_an_unknown_column_about_a_rate_is_refused(tmp_path):
    with pytest.raises(InputError, match="`sensitivity_se` seems to qualify a rate"):
        read_text(read_error_rates, tmp_path, "block_id,sensitivity,ppv,sensitivity_se\n*,0.8,0.9,0.1")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [("p1,I10-I1A,maybe", "line 2: `present` is not 1 or 0"), ("p1,,1", "`block_id` is empty"), ("p1,a,", "no row")],
)
def test_an_invalid_chart_review_is_refused(tmp_path, lines, cause):
    with pytest.raises(InputError, match=cause):
        read_text(read_chart_review, tmp_path, REVIEW_HEADER + lines)


def test_the_marts_resolve_block_ids_and_precedence(tmp_path):
    rates = """block_id,applies_to,subgroup,level,sensitivity,ppv
        e08 \u2013 e13,cases,,,0.6,0.9
        *,all,,,0.8,0.9
        E08-E13,all,Race,B,0.5,0.9
        Outcome,,,,,70/100
    """
    models = build_models(tmp_path, rates, "007,i10-i1a,yes\n007,I10-I1A,1\n8,OUTCOME,0\n9,outcome,")
    assert models.query_rows("chart_review") == [("007", "I10-I1A", True), ("8", "outcome", False)]
    assert models.query_rows(
        "error_rate_evidence", "subgroup, level, block_id, is_case, sensitivity", "block_id in ('E08-E13', 'outcome')"
    ) == [
        ("", "", "E08-E13", False, 0.8),
        ("", "", "E08-E13", True, 0.6),
        ("", "", "outcome", False, None),
        ("", "", "outcome", True, None),
        ("race", "B", "E08-E13", False, 0.5),
        ("race", "B", "E08-E13", True, 0.5),
    ]


@pytest.mark.parametrize(
    ("review", "cause"),
    [
        ("p1,I10-I1A,1\np1,hypertension,1", r"review.csv, line 3: `block_id` is neither a block"),
        ("p1,I10-I1A,1\np1,i10-i1a,0", "line 3: another row gives the opposite"),
    ],
)
def test_a_review_that_names_no_block_or_contradicts_itself_stops_the_build(tmp_path, review, cause):
    with pytest.raises(InputError, match=cause):
        build_models(tmp_path, "block_id,sensitivity,ppv\n*,0.8,0.9", review).query_rows("chart_review")
