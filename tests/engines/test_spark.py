"""`engine: spark` builds and queries a few models on a local session. test_targets.py compares them all."""

import pytest

from littlefox.pipeline import dbt_runner
from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from littlefox.storage.connections import open_engine
from littlefox.storage.spark import exchange
from littlefox.validation.runner import run_suites
from littlefox.validation.suites import Suite
from tests.support.engines import SETTINGS, assert_same_rows
from tests.support.spark_cluster import SMALL_DATA_PROPERTIES

pytestmark = pytest.mark.spark


@pytest.fixture(scope="module")
def engines(run_shared_study, tmp_path_factory):
    """The study on Spark, and the open warehouse of each engine."""
    settings = {"study": "noise"} | SETTINGS["noise"]
    reference = run_shared_study(settings, "build")
    settings |= {"engine": "spark", "resources": {"memory": "1GB", "spark": SMALL_DATA_PROPERTIES}}
    study = parse_study(settings, tmp_path_factory.mktemp("my études") / "spark.yml")
    start_build = dbt_runner.start_build
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(dbt_runner, "start_build", lambda study, _: start_build(study, "+input_people"))
        monkeypatch.setattr(exchange, "REPORT_VIEWS", ["input.input_people"])
        run_study(study, "build")
    with open_engine(reference) as expected, open_engine(study) as actual:
        yield study, expected, actual


def test_a_query_in_the_duckdb_dialect_gives_the_same_rows(engines):
    _, expected, actual = engines
    sql = """
        select "person_id", birth_year // 10 as decade, cast(birth_year as text) || 'x' as label
        from input.input_people where sex = ?
    """
    rows = expected.query_frame(sql, ["F"])
    assert len(rows) > 500
    assert_same_rows(rows, actual.query_frame(sql, ["F"]), "people")


@pytest.mark.parametrize("relation", ["staging.demo_people", "input.input_people"])
def test_the_duckdb_file_shows_a_table_and_an_exported_view(engines, relation):
    _, expected, actual = engines
    sql = f"select person_id, birth_year, sex from {relation}"
    assert_same_rows(expected.query_frame(sql), actual.connection.sql(sql).df(), relation)


def test_checks_count_the_same_rows(engines, monkeypatch):
    study, expected, actual = engines
    # The template variables read marts outside the selection.
    monkeypatch.setattr("littlefox.validation.runner.build_template_variables", lambda *_: {})
    checks = [
        {"id": "query", "query": "select * from input.input_people where birth_year // 10 = 194"},
        {"id": "type", "type": "expect_column_values_to_be_in_set", "kwargs": {"column": "sex", "value_set": ["F"]}},
    ]
    suite = Suite(table="input.input_people", expectations=[check | {"description": "Fails."} for check in checks])
    expected_counts, actual_counts = (
        [(outcome.status, outcome.failing_rows, outcome.total_rows) for outcome in run_suites([suite], study, engine)]
        for engine in (expected, actual)
    )
    assert actual_counts == expected_counts and [status for status, *_ in actual_counts] == ["failed", "failed"]
