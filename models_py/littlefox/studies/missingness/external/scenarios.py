"""The inputs of an external model: the observations of the test stays under each scenario."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet

from littlefox.core.managed_files import replace_managed_files
from littlefox.storage.engine import Engine
from littlefox.studies.missingness.dataset import OBSERVED
from littlefox.studies.missingness.names import format_slug
from littlefox.studies.missingness.tasks import Targets, Task

REPEATED, COMPLETE = "repeated", "complete"
"""Scenarios that change when variables are measured, and remove no value."""


def list_shift_scenarios(engine: Engine) -> list[str]:
    sql = "select scenario from marts.icu_scenarios where scenario != ? order by scenario"
    return list(engine.query_frame(sql, [OBSERVED])["scenario"])


def list_external_scenarios(engine: Engine) -> list[str]:
    return [OBSERVED, *list_shift_scenarios(engine), REPEATED, COMPLETE]


def read_observations(engine: Engine, task: str, scenario: str, role: str = "test") -> pd.DataFrame:
    """The rows that a model of `task` may read, for the labelled stays that have `role` in any fold."""
    sql = """
        select stay_id, cast(hour as bigint) as hour, variable, value from marts.icu_scenario_observations
        where task = ? and scenario = ? and stay_id in (select stay_id from marts.icu_splits where role = ?)
        order by stay_id, hour, variable
    """
    return engine.query_arrow(sql, [task, scenario, role]).to_pandas()


def build_keys(targets: Targets) -> pd.DataFrame:
    """The columns that identify each example to an external model."""
    return pd.DataFrame({"stay_id": targets.stay_id} | ({"hour": targets.hour} if targets.is_hourly else {}))


def export_scenarios(engine: Engine, tasks: list[Task], directory: Path) -> list[Path]:
    """Write each task's observations under each scenario, and a file of the predictions to fill in."""
    scenarios, paths = list_external_scenarios(engine), []
    for task in tasks:
        # One group per file keeps a single scenario in memory.
        for name, rows in _build_files(engine, task, scenarios):
            name = f"{format_slug(task.name)}/{name}.csv"
            replace_managed_files(directory, name, {name: encode_table(rows, ".csv")})
            paths.append(directory / name)
    return paths


def _build_files(engine: Engine, task: Task, scenarios: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    for scenario in scenarios:
        yield scenario, read_observations(engine, task.name, scenario)
    template = pd.DataFrame({"scenario": scenarios}).merge(build_keys(task.test), how="cross")
    yield "template", template.assign(risk=float("nan"))


def encode_table(rows: pd.DataFrame, suffix: str) -> bytes:
    """Parquet if `suffix` says so, and otherwise CSV."""
    buffer, table = pa.BufferOutputStream(), pa.Table.from_pandas(rows, preserve_index=False)
    if suffix == ".parquet":
        parquet.write_table(table, buffer)
    else:
        csv.write_csv(table, buffer, csv.WriteOptions(quoting_header="none"))
    return buffer.getvalue().to_pybytes()
