"""Scoring unlabelled stays with saved models, from marts that were built with the saved scaling."""

from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.reporting.formatting import join_words
from littlefox.storage.engine import Engine
from littlefox.studies.missingness.dataset import open_reader
from littlefox.studies.missingness.metrics import compute_risk
from littlefox.studies.missingness.saved_models import LoadedModel
from littlefox.studies.missingness.tasks import Targets, read_stays


def score_stays(engine: Engine, models: list[LoadedModel], scratch_directory: Path) -> pd.DataFrame:
    """A row for each model and stay, or each hour of it in an hourly task."""
    stays, parts = read_stays(engine, "test"), []
    _log_unused_input(engine, len(stays))
    tasks = {task: _read_prediction_times(engine, task, stays) for task in dict.fromkeys(m.task for m in models)}
    with open_reader(engine, scratch_directory) as reader, threadpool_limits(1):
        for model in progress.track_progress(models, "Predicting", len(models)):
            targets, is_complete = tasks[model.task]
            data = model.predictor.read_examples(reader, model.inputs, targets)
            if any(member.columns != data[member.name].columns for member in model.predictor.members):
                raise InputError("the saved models have other inputs than this release builds; run `littlefox train`")
            risk = compute_risk(model.predictor.predict(data)["log_odds"])
            key = {"stay_id": targets.stay_id, "task": model.task, "model": model.name, "inputs": model.inputs}
            values = {"risk": risk, "hour": targets.hour, "is_alarm": risk >= model.threshold}
            parts.append(pd.DataFrame(key | values | {"is_complete": is_complete}))
    return pd.concat(parts, ignore_index=True)


def _read_prediction_times(engine: Engine, task: str, stays: pd.DataFrame) -> tuple[Targets, np.ndarray]:
    """The examples, and whether each has all the hours that the task's models were trained on."""
    sql = "select stay_id, kind, last_hour, is_complete from marts.icu_task_stays where task = ?"
    rows = stays.merge(engine.query_frame(sql, [task]))
    if rows.empty:
        raise InputError(f"task {task}: no stay begins within the hours that its models read")
    if late_count := len(stays) - len(rows):
        progress.log_info(f"predict: {task}: {late_count:,} stays begin after its window, and have no prediction")
    if short_count := (~rows["is_complete"]).sum():
        progress.log_info(f"predict: {task}: {short_count:,} stays end within its window; see `is_complete`")
    kind, steps = rows["kind"].iloc[0], rows["last_hour"] - rows["first_hour"]
    if kind == "hourly":
        rows = rows.loc[rows.index.repeat(steps + 1)]
        steps = rows.groupby(level=0).cumcount()
    targets = Targets("test", kind, stays, rows["stay_index"].to_numpy(), steps.to_numpy(), np.zeros(len(rows), bool))
    return targets, rows["is_complete"].to_numpy(bool)


def _log_unused_input(engine: Engine, stay_count: int) -> None:
    sql = """
        select input_table, reason, count(*) as row_count from marts.icu_rejected_rows
        where input_table != 'labels' group by input_table, reason order by input_table, reason
    """
    for table, reason, row_count in engine.query_frame(sql).to_numpy():
        progress.log_info(f"predict: {row_count:,} rows of {table} are not used: {reason}")
    sql = "select stays from marts.icu_attrition where step = 1"
    if empty_count := engine.query_frame(sql)["stays"].sum() - stay_count:
        progress.log_info(f"predict: {empty_count:,} stays have no measurement or stated period, and no prediction")
    sql = """
        select name from marts.icu_variables
        where is_model_input and variable not in (select distinct variable from marts.icu_observations) order by name
    """
    if len(absent := engine.query_frame(sql)["name"]):
        progress.log_info(f"predict: the models read {join_words(absent, 40)}, which no new stay has")
