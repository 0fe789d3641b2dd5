"""Appending a run's aggregates to the `history` schema."""

from datetime import UTC, datetime

import pandas as pd

from littlefox.config import Study
from littlefox.core.version import __version__
from littlefox.history.queries import HistoryQueries
from littlefox.modeling.result_schema import build_table, concatenate_tables, define_schema
from littlefox.storage.engine import Engine

SCHEMAS = {
    "runs": define_schema("run_id:text study:text release:text settings:text data_key:text results_key:text"),
    "checks": define_schema("run_id:text check_id:text severity:text status:text failing_rows:int total_rows:int"),
    "measures": define_schema("run_id:text measure:text name:text site:text people:int value standard_error scale"),
    "findings": define_schema("run_id:text name:text verdict:text estimate ci_low ci_high"),
}


def read_history(engine: Engine, name: str) -> pd.DataFrame:
    if name not in engine.list_tables("history"):
        return build_table(SCHEMAS[name], [])
    return engine.query_frame(f"select * from history.{name} order by run_id")


def record_run(engine: Engine, study: Study, queries: HistoryQueries, data_key: str, results_key: str | None) -> None:
    """Record the marts and checks, and the findings if `results_key` is given. The keys are stage fingerprints.

    A run on the same marts as the last one replaces it, unless both have results and those differ.
    """
    runs = read_history(engine, "runs")
    run_id = f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}"[:-3]
    for last in runs.tail(1).to_dict("records"):
        has_results = not pd.isna(last["results_key"])
        if last["data_key"] == data_key and (not has_results or results_key in (None, last["results_key"])):
            run_id = last["run_id"]
            results_key = results_key or (last["results_key"] if has_results else None)
    run = {"study": study.study, "release": __version__, "data_key": data_key, "results_key": results_key}
    run["settings"] = study.model_dump_json(exclude={"output", "resources", "dbt", "source"})
    tables = {
        "runs": build_table(SCHEMAS["runs"], [run]),
        "checks": engine.query_frame("select * from validation.checks"),
        "measures": engine.query_frame(queries.measures),
    }
    if results_key and engine.query_arrow("select 1 from results.provenance where is_current"):
        tables["findings"] = engine.query_frame(queries.findings)
    stored = {name: read_history(engine, name) for name in SCHEMAS}
    with engine.begin_transaction():
        for name, rows in stored.items():
            parts = [rows[rows["run_id"] != run_id], tables[name].assign(run_id=run_id)] if name in tables else [rows]
            engine.write_table("history", name, concatenate_tables(SCHEMAS[name], parts))
