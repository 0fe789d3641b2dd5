"""Large inputs on one machine, with the default settings. `small` is a tenth of the other sizes."""

import tempfile
from pathlib import Path
from typing import Any

import duckdb

from benchmarks.commands import study_file, timed
from benchmarks.physionet_load import resize_archives


def measure_noise(data: Path, size: str) -> list[dict[str, Any]]:
    """Synthetic people with 100 diagnoses each: to validated marts, trained, and again from CSV files."""
    source = {"format": "demo", "people": 100_000 if size == "small" else 1_000_000, "diagnoses_per_person": 90}
    with tempfile.TemporaryDirectory() as demo, tempfile.TemporaryDirectory() as flat:
        file = study_file(demo, {"study": "noise", "source": source})
        validated, trained = timed("validate", file), timed("run", file)
        with duckdb.connect(Path(demo) / "out" / "warehouse.duckdb") as connection:
            for table in ("people", "diagnoses", "visits", "observation_periods"):
                rows = connection.sql(f"select * exclude (source_file, source_row) from input.input_{table}")
                rows.to_csv(f"{flat}/{table}.csv")
        from_files = timed("validate", study_file(flat, {"study": "noise", "source": {"format": "flat", "path": "."}}))
        return [
            {"name": "to validated marts", "agreement": _cohort(demo)} | validated,
            {"name": "then to the report"} | trained,
            {"name": "to validated marts, from CSV", "agreement": _cohort(flat)} | from_files,
        ]


def measure_icu(data: Path, size: str) -> list[dict[str, Any]]:
    """PhysioNet 2019 with each stay ten times over."""
    with tempfile.TemporaryDirectory() as folder:
        archives = resize_archives(
            data / "physionet2019", Path(folder) / "data", 2019, copies=1 if size == "small" else 10
        )
        file = study_file(
            folder, {"study": "missingness", "source": {"format": "physionet2019", "path": str(archives)}}
        )
        return [{"name": "to tested marts"} | timed("build", file), {"name": "then to the report"} | timed("run", file)]


def _cohort(folder: str) -> str:
    with duckdb.connect(Path(folder) / "out" / "warehouse.duckdb", read_only=True) as connection:
        sql = "select (select count(*) from input.input_diagnoses), (select count(*) from marts.cohort)"
        [(diagnoses, members)] = connection.sql(sql).fetchall()
    return f"{diagnoses:,} diagnoses, cohort of {members:,}"
