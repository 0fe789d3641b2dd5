"""A study on a PostgreSQL server on loopback, against the same study on DuckDB. The two must give the same marts."""

import tempfile
from pathlib import Path
from typing import Any

from benchmarks.commands import study_file, timed
from littlefox.pipeline.settings import read_study
from littlefox.storage.connections import open_warehouse
from tests.support.engines import assert_same_rows
from tests.support.postgres import create_source, start_postgres

_SOURCE_COLUMNS = {
    "people": "person_id, birth_year, sex, death_date",
    "diagnoses": "person_id, date, code, code_system",
    "observation_periods": "person_id, start_date, end_date",
}
# Each of these views only unpacks or widens a table that is compared.
_EXPANDED_VIEWS = {"noisy_block_features", "noisy_features", "finding_replicates"}
# On PhysioNet 2012 this view has 70 million rows, too many for a DataFrame, so its totals are compared.
_SUMMARY_QUERIES = {
    "marts.icu_scenario_observations": """
        select task, scenario, variable, count(*) as row_count, avg(cast(hour as float8)) as mean_hour,
            avg(cast(value as float8)) as mean_value
        from marts.icu_scenario_observations
        group by task, scenario, variable
    """
}


def measure_scale(data: Path, size: str) -> dict[str, Any]:
    """Synthetic people with 100 diagnoses each, read in place, to validated marts with the default settings."""
    source = {"format": "demo", "people": 10_000 if size == "small" else 101_500, "diagnoses_per_person": 90}
    with start_postgres() as server, tempfile.TemporaryDirectory() as local, tempfile.TemporaryDirectory() as remote:
        local_file = study_file(local, {"study": "noise", "source": source})
        baseline = timed("validate", local_file)
        with open_warehouse(read_study(local_file), read_only=True) as engine:
            sql = "select {} from input.input_{}"
            tables = {name: engine.query_arrow(sql.format(columns, name)) for name, columns in _SOURCE_COLUMNS.items()}
        create_source(server, "claims", tables)
        server.execute("analyze")
        settings = {
            "source": {"format": "flat", "database_schema": "claims"},
            "dbt": server.write_profile(Path(remote)),
        }
        remote_file = study_file(remote, {"study": "noise"} | settings)
        measured = timed("validate", remote_file)
        _compare_relations(local_file, remote_file, ["marts.cohort", "marts.noise_variants", "marts.block_counts"])
    agreement = f"{len(tables['diagnoses']):,} diagnoses; the cohort and its variants' counts are equal"
    return measured | {"baseline_seconds": baseline["littlefox_seconds"], "agreement": agreement}


def measure_nhds(data: Path, size: str) -> dict[str, Any]:
    source = {"format": "nhds", "path": str(data / "nhds2010")}
    settings = {"noise": {"rates": [0.1], "replicates": 1}, "models": ["logistic"], "findings": {"replicates": 0}}
    return _measure_study({"study": "noise", "source": source} | settings, "train", ["results.findings"])


def measure_physionet(data: Path, size: str) -> dict[str, Any]:
    source = {"format": "physionet2012", "path": str(data / "physionet2012")}
    settings = {"tasks": ["mortality"], "seeds": 1, "bootstrap_replicates": 200}
    return _measure_study(
        {"study": "missingness", "source": source} | settings, "train", ["results.missingness_metrics"]
    )


def _measure_study(settings: dict[str, Any], stage: str, results: list[str]) -> dict[str, Any]:
    with start_postgres() as server, tempfile.TemporaryDirectory() as local, tempfile.TemporaryDirectory() as remote:
        files = study_file(local, settings), study_file(remote, settings | {"dbt": server.write_profile(Path(remote))})
        baseline, measured = (timed(stage, file) for file in files)
        with open_warehouse(read_study(files[0]), read_only=True) as engine:
            marts = [f"marts.{name}" for name in engine.list_tables("marts") if name not in _EXPANDED_VIEWS]
        _compare_relations(*files, marts + results)
    agreement = f"{len(marts)} marts are equal, and {results[0]} to 1e-6"
    return measured | {"baseline_seconds": baseline["littlefox_seconds"], "agreement": agreement}


def _compare_relations(expected_file: Path, actual_file: Path, relations: list[str]) -> None:
    differences = []
    with (
        open_warehouse(read_study(expected_file), True) as expected,
        open_warehouse(read_study(actual_file), True) as actual,
    ):
        for relation in relations:
            sql = _SUMMARY_QUERIES.get(relation, f"select * from {relation}")
            frames = [engine.query_frame(sql) for engine in (expected, actual)]
            try:
                assert_same_rows(*frames, relation, 1e-6 if relation.startswith("results") else 1e-9)
            except AssertionError as error:
                differences.append(str(error)[:600])
    assert not differences, "\n".join(differences)
