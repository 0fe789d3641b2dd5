"""Both demos, built in a warehouse through a dbt profile, must equal DuckDB's.

For a target of your own, set LITTLEFOX_TEST_TARGET to `profile` or `profile.target`, and use `-k user_target`.
"""

import os

import pytest

from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from littlefox.storage.connections import open_engine
from tests.support.engines import SETTINGS, assert_same_marts, assert_same_rows
from tests.support.spark_cluster import wait_until

RESULTS = {"noise": ["noise_metrics", "findings"], "missingness": ["missingness_metrics"]}


@pytest.fixture(
    scope="module", params=["postgres", pytest.param("spark_cluster", marks=pytest.mark.spark), "user_target"]
)
def connection(request, tmp_path_factory):
    """The `dbt` setting of each target."""
    if request.param != "user_target":
        return request.getfixturevalue(request.param).write_profile(tmp_path_factory.mktemp("profiles"))
    if not (name := os.environ.get("LITTLEFOX_TEST_TARGET")):
        pytest.skip("LITTLEFOX_TEST_TARGET is not set")
    return dict(zip(["profile", "target"], name.split("."), strict=False))


@pytest.fixture(scope="module", params=SETTINGS)
def engines(request, connection, run_shared_study, tmp_path_factory):
    settings = {"study": request.param} | SETTINGS[request.param]
    study = parse_study(settings | {"dbt": connection}, tmp_path_factory.mktemp("target") / f"test_{request.param}.yml")
    run_study(study, "train")
    with open_engine(run_shared_study(settings, "train")) as expected, open_engine(study, read_only=True) as actual:
        yield request.param, expected, actual


def test_every_mart_is_the_same_row_by_row(engines, subtests):
    assert_same_marts(*engines[1:], subtests)


def test_checks_results_and_history_are_the_same(engines, subtests):
    study_name, expected, actual = engines
    queries = [
        "select check_id, status, failing_rows, total_rows, detail from validation.checks",
        "select measure, name, site, people, value from history.measures",
        *(f"select * from results.{name}" for name in RESULTS[study_name]),
    ]
    for sql in queries:
        with subtests.test(sql):
            rows = expected.query_frame(sql)
            assert len(rows)
            assert_same_rows(rows, actual.query_frame(sql), sql, tolerance=1e-6)


def test_spark_keeps_the_diagnoses_on_its_two_workers(request, engines):
    if request.node.callspec.params != {"connection": "spark_cluster", "engines": "noise"}:
        pytest.skip("this reads the event log of the noise study on the loopback cluster")
    _, _, actual = engines
    cluster = request.getfixturevalue("spark_cluster")
    task_counts = cluster.count_tasks_by_worker()
    assert len(task_counts) == 2 and min(task_counts.values()) > 100
    study_bytes = cluster.measure_driver_bytes("demo_diagnoses")
    # As a control, collect the diagnoses, and find that job in the same log.
    assert len(actual.query_arrow("select * from staging.demo_diagnoses")) > 10_000
    wait_until(lambda: len(cluster.measure_driver_bytes("demo_diagnoses")) > len(study_bytes))
    collected_bytes = cluster.measure_driver_bytes("demo_diagnoses")[-1]
    print(f"{task_counts=}, {len(study_bytes)} jobs, largest result {max(study_bytes)}, control {collected_bytes}")
    assert len(study_bytes) > 5 and max(study_bytes) < collected_bytes / 10
