"""Suites that users write, run on a small table in place of the bundled ones."""

import json
import re
from xml.etree import ElementTree

import pytest
from ruamel.yaml import YAML

from littlefox import validation
from littlefox.core.errors import InputError
from littlefox.pipeline.runner import Pipeline
from littlefox.pipeline.settings import parse_study
from littlefox.storage.duckdb import open_duckdb
from littlefox.validation import get_validation_inputs
from tests.support.studies import query_warehouse

SECRET_ID, SECRET_AGE = "zq81secret", 987654
PEOPLE = f"""
    create schema marts;
    create table marts.people as
    select concat('p', range) as person_id, range as age, 2 as visits, 'a:b' as note from range(99)
    union all select '{SECRET_ID}', {SECRET_AGE}, 302, ':c'
"""
OLD = "select * from marts.people where age >= 90"


@pytest.fixture
def create_study(tmp_path, monkeypatch):
    monkeypatch.setattr(validation.suites, "EXPECTATIONS", tmp_path / "none")
    directory = tmp_path / "it's ${mine}"
    directory.mkdir()

    def create(*checks, small_count=20, **validation):
        checks = [{"id": f"own_{n}", "description": "Mine"} | check for n, check in enumerate(checks)]
        YAML().dump({"table": "marts.people", "expectations": checks}, directory / "people.yml")
        settings = {"study": "noise", "source": {"format": "demo"}, "small_count": small_count}
        return parse_study(settings | {"validation": {"expectations": "."} | validation}, directory / "study.txt")

    return create


def run_checks(study):
    study.output.mkdir(parents=True, exist_ok=True)
    with open_duckdb(study) as warehouse:
        if not warehouse.list_tables("marts"):
            warehouse.connection.execute(PEOPLE)
    validation.validate_marts(study)
    return query_warehouse(study, "select * from validation.checks")


def test_each_kind_of_check_counts_its_rows_and_gives_sql_that_lists_them(create_study):
    study = create_study(
        {"query": OLD + "; "},
        {"query": "select * from marts.people where note = ':c' -- a comment"},
        {"type": "expect_column_values_to_be_between", "kwargs": {"column": "age", "max_value": 94}},
        {"type": "expect_column_values_to_be_unique", "kwargs": {"column": "visits"}},
        {
            "type": "unexpected_rows_expectation",
            "kwargs": {"unexpected_rows_query": "select * from {batch} where age < 3"},
        },
    )
    outcomes = run_checks(study)
    assert list(outcomes.status) == ["failed"] * 5
    assert list(outcomes.failing_rows) == [10, 1, 5, 99, 3]
    assert list(outcomes.total_rows) == [100] * 5
    assert [len(query_warehouse(study, sql)) for sql in outcomes.sql] == [10, 1, 5, 99, 3]


def test_type_and_pattern_expectations_pass_or_fail(create_study):
    checks = [
        ("be_of_type", {"column": "person_id", "type_": "VARCHAR"}, "passed"),
        ("be_of_type", {"column": "person_id", "type_": "text"}, "passed"),
        ("be_of_type", {"column": "person_id", "type_": "INTEGER"}, "failed"),
        ("be_in_type_list", {"column": "age", "type_list": ["INTEGER", "BIGINT"]}, "passed"),
        ("be_in_type_list", {"column": "age", "type_list": ["DATE", "DOUBLE"]}, "failed"),
        ("match_regex", {"column": "person_id", "regex": "[0-9]"}, "passed"),
        ("match_regex", {"column": "person_id", "regex": "^p"}, "failed"),
        ("match_like_pattern", {"column": "note", "like_pattern": "%:%"}, "passed"),
        ("not_match_like_pattern", {"column": "note", "like_pattern": "a%"}, "failed"),
    ]
    study = create_study(*({"type": f"expect_column_values_to_{name}", "kwargs": kwargs} for name, kwargs, _ in checks))
    assert list(run_checks(study).status) == [status for *_, status in checks]


def test_a_users_file_with_the_name_of_an_export_is_never_removed_or_overwritten(create_study):
    study = create_study({"query": OLD})
    (path := study.output / "validation" / "junit.xml").parent.mkdir(parents=True)
    path.write_text("the user's")
    validation.remove_exports(study)
    with pytest.raises(InputError, match=r"junit\.xml is not as littlefox wrote it"):
        run_checks(study)
    assert path.read_text() == "the user's"


def test_a_threshold_is_a_share_of_rows_unless_the_query_uses_it(create_study):
    outcomes = run_checks(
        create_study(
            {"query": OLD, "Threshold": "10%", "severity": "Warning"},
            {"query": OLD, "threshold": 0.09},
            {"query": OLD, "threshold": 0.09},
            {"query": OLD, "threshold": 0.6, "weight": "visits"},
            {"query": "select * from marts.people where age > {{ threshold }}", "threshold": 98},
            thresholds={"own_2": "0.5"},
        )
    )
    assert list(outcomes.status) == ["passed", "failed", "passed", "failed", "failed"]
    assert (outcomes.failing_rows[3], outcomes.total_rows[3]) == (320, 500)


def test_only_errors_and_broken_checks_stop_training(create_study):
    study = create_study(
        {"query": OLD, "severity": "warning"},
        {"query": OLD},
        {"query": OLD, "detail": "select distinct 'the old' from offending"},
        {"query": "select agee from marts.people", "severity": "info"},
        severities={"own_1": "info"},
    )
    run_checks(study)
    failed, broken = validation.describe_failures(study)
    assert failed == "check own_2 failed (Mine): the old"
    assert re.match('check own_3 is broken.*"agee" not found', broken)

    junit = ElementTree.parse(study.output / "validation" / "junit.xml").getroot()
    assert [junit.get(count) for count in ("tests", "failures", "errors")] == ["4", "1", "1"]
    assert [case.get("name") for case in junit.iterfind(".//testcase[failure]")] == ["own_2"]
    assert json.loads((study.output / "validation" / "checks.json").read_text())["passed"] is False


def test_a_broken_check_is_not_taken_for_bad_data_and_cannot_write(create_study):
    study = create_study(
        {"type": "expect_the_unexpected"},
        {"type": "expect_column_values_to_not_be_null", "kwargs": {"column": "absent"}},
        {"type": "expect_column_values_to_not_be_null", "kwargs": {"colum": "age"}},
        {"query": "select {{ absent }}"},
        {"query": "select * from marts.absent"},
        {"query": OLD, "total": "delete from marts.people"},
    )
    outcomes = run_checks(study)
    assert list(outcomes.status) == ["broken"] * 6
    for detail, cause in zip(
        outcomes.detail, ["unexpected", "absent", "colum", "absent", "absent", "Error"], strict=True
    ):
        assert cause in detail
    assert len(query_warehouse(study, "select * from marts.people")) == 100


def test_no_id_value_or_small_count_leaves_the_warehouse(create_study, capfd, caplog):
    study = create_study(
        {"query": "select * from marts.people where age > 92", "description": "<script>alert($x)</script>"},
        {"type": "expect_column_max_to_be_between", "kwargs": {"column": "age", "max_value": 120}},
        {"type": "expect_column_values_to_be_between", "kwargs": {"column": "age", "max_value": 120}},
        {"type": "expect_column_value_lengths_to_be_between", "kwargs": {"column": "person_id", "max_value": 3}},
        {"type": "expect_column_distinct_values_to_be_in_set", "kwargs": {"column": "person_id", "value_set": ["a"]}},
        {"query": "select * from marts.people where age > 120 and cast(person_id as int) > 0"},
        data_docs=True,
    )
    outcomes = run_checks(study)
    assert list(outcomes.status) == ["failed"] * 5 + ["broken"]
    files = {path.name: path.read_text() for path in (study.output / "validation").iterdir()}
    assert set(files) == {"checks.json", "junit.xml", "data_docs.html"}
    everything = "".join(
        [*files.values(), *capfd.readouterr(), caplog.text, *validation.describe_failures(study), outcomes.to_csv()]
    )
    assert SECRET_ID not in everything
    assert str(SECRET_AGE) not in everything

    first = json.loads(files["checks.json"])["checks"][0]
    assert (outcomes.failing_rows[0], first["failing_rows"], first["total_rows"]) == (7, "≤20", None)
    assert "failing_rows: ≤20" in files["junit.xml"]
    page = files["data_docs.html"]
    assert "≤20 offending" in page
    assert "&lt;script&gt;alert(" in page
    assert not re.search("https?:|<script|<link|<img", page)


def test_exports_do_not_outlive_the_build_that_they_describe(create_study):
    study = create_study({"query": OLD}, data_docs=True)
    run_checks(study)
    (study.output / "validation" / "notes.txt").write_text("mine")
    pipeline = Pipeline(study)
    pipeline.invalidate_stage(pipeline.build)
    assert [path.name for path in (study.output / "validation").iterdir()] == ["notes.txt"]


def test_counts_are_exact_for_public_data_and_data_docs_are_written_only_on_request(create_study):
    study = create_study({"query": OLD}, small_count=0)
    run_checks(study)
    [check] = json.loads((study.output / "validation" / "checks.json").read_text())["checks"]
    assert (check["failing_rows"], check["total_rows"]) == (10, 100)
    assert not (study.output / "validation" / "data_docs.html").exists()


@pytest.mark.parametrize(
    ("checks", "validation", "message"),
    [
        ([{"query": OLD, "id": "ages"}], {"thresholds": {"age": 1}}, "unknown check `age`; did you mean `ages`"),
        ([{"query": OLD, "severty": "info"}], {}, "people.yml: expectation 1 severty: .* did you mean `severity`"),
        ([{}], {}, "expectation 1: needs either `query` or `type`"),
        ([{"query": OLD, "id": "a"}, {"query": OLD, "id": "a"}], {}, "already has the id `a`"),
        ([], {"expectations": "absent"}, "absent is not a directory"),
    ],
)
def test_an_invalid_suite_is_reported_before_anything_is_built(create_study, checks, validation, message):
    with pytest.raises(InputError, match=message):
        get_validation_inputs(create_study(*checks, **validation))


def test_editing_a_suite_outdates_the_stage(create_study):
    assert get_validation_inputs(create_study({"query": OLD})) != get_validation_inputs(
        create_study({"query": OLD + " + 1"})
    )
