"""`dbt build` in the project's folder, with no Python stage. This also runs every dbt unit test."""

import json
import shutil

import duckdb
import pytest

from littlefox.core.paths import DBT_PROJECT
from tests.support.studies import NOISE_DEMO, query_warehouse, run_dbt

SMALL = json.dumps({"littlefox_demo_people": 600, "littlefox_demo_stays": 200, "littlefox_replicates": 1})


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone") / "dbt_project"
    shutil.copytree(DBT_PROJECT, folder, ignore=shutil.ignore_patterns("target", "logs", "*.duckdb"))
    built = run_dbt("build", "--vars", SMALL, cwd=folder)
    assert built.returncode == 0, built.stdout[-4000:]
    return folder


def test_it_builds_both_demos(project):
    with duckdb.connect(project / "littlefox_demo.duckdb") as connection:
        assert connection.sql("select count(*) from marts.noise_variants").fetchall() == [(19,)]
        assert connection.sql("select count(distinct site) from marts.icu_stays").fetchall() == [(2,)]


def test_every_model_and_every_contracted_column_is_described(project):
    manifest = json.loads((project / "target" / "manifest.json").read_text())
    nodes = [*manifest["nodes"].values(), *(node for nodes in manifest["disabled"].values() for node in nodes)]
    models = [node for node in nodes if node["resource_type"] == "model"]
    assert [model["name"] for model in models if not model["description"]] == []
    public = [model for model in models if model["schema"] in ("input", "marts")]
    assert [(m["name"], name) for m in public for name, c in m["columns"].items() if not c["description"]] == []
    assert {exposure["type"] for exposure in manifest["exposures"].values()} == {"analysis", "ml", "dashboard"}


def test_it_leaves_a_studys_warehouse_alone(project, run_shared_study):
    study = run_shared_study(NOISE_DEMO, "build")
    before = query_warehouse(study, "from marts.cohort_attrition order by step")
    refused = run_dbt("build", "--vars", SMALL, cwd=project, LITTLEFOX_WAREHOUSE=str(study.warehouse_path))
    assert refused.returncode != 0
    assert "belongs to a study" in refused.stdout
    assert query_warehouse(study, "from marts.cohort_attrition order by step").equals(before)


def test_it_leaves_marts_built_from_real_data_alone(project, tmp_path):
    with duckdb.connect(tmp_path / "real.duckdb") as connection:
        connection.execute("create schema marts; create table marts.cohort as select 'kept' as person_id")
        connection.execute(
            """create table marts.noise_settings as select 'littlefox_noise_source' as name, '"omop"' as value"""
        )
    refused = run_dbt("build", "--vars", SMALL, cwd=project, LITTLEFOX_WAREHOUSE=str(tmp_path / "real.duckdb"))
    assert "holds a real noise study" in refused.stdout
    with duckdb.connect(tmp_path / "real.duckdb") as connection:
        assert connection.sql("from marts.cohort").fetchall() == [("kept",)]
