"""The result tables of the missingness study. docs/results-missingness.md describes them."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from littlefox.config.missingness import MissingnessStudy
from littlefox.core import progress
from littlefox.modeling.result_schema import build_table, concatenate_tables, define_schema
from littlefox.storage.engine import Engine
from littlefox.storage.state import StateStore
from littlefox.studies.missingness.dataset import OBSERVED, open_reader
from littlefox.studies.missingness.evaluation.curves import compute_plot_tables
from littlefox.studies.missingness.evaluation.reliance import measure_reliance
from littlefox.studies.missingness.evaluation.summaries import Row, TaskEvaluator
from littlefox.studies.missingness.external.audit import audit_model
from littlefox.studies.missingness.external.scenarios import list_shift_scenarios
from littlefox.studies.missingness.models import Model, Prediction, predict_tasks
from littlefox.studies.missingness.saved_models import save_models
from littlefox.studies.missingness.tasks import Task, read_tasks
from littlefox.studies.missingness.training import train_models

_MODEL = "task:text model:text inputs:text"
_ESTIMATE = "subgroup:text metric:text value ci_low ci_high"
_GROUP = "n:int positives:int grouping:text reason:text has_enough_events:bool"
_BIN = "bin:int n:int positives:int predictions:int positive_predictions:int"
_COLUMNS = {
    "tasks": "task:text kind:text train_n:int train_positives:int n:int positives:int has_enough_events:bool",
    "metrics": f"{_MODEL} seed:int scenario:text {_ESTIMATE} {_GROUP}",
    "summary": f"{_MODEL} scenario:text {_ESTIMATE} seed_low seed_high seeds:int {_GROUP}",
    "differences": f"{_MODEL} {_ESTIMATE} seed_low seed_high seeds:int {_GROUP}",
    "shifts": f"{_MODEL} scenario:text metric:text value ci_low ci_high seeds:int has_enough_events:bool",
    "interactions": f"{_MODEL} grouping:text subgroups:int statistic p_value adjusted_p_value",
    "ordering": f"{_MODEL} auroc auroc_drop ci_low ci_high log_odds_shift is_dependent_on_ordering:bool",
    "shortcuts": f"{_MODEL} shortcut:text shortcut_auroc model_auroc is_near:bool",
    "curves": f"{_MODEL} {_BIN} false_positive_rate sensitivity precision",
    "reliability": f"{_MODEL} {_BIN} mean_risk observed_risk",
    "by_hour": f"{_MODEL} hour:int n:int positives:int positive_predictions:int positive_share risk_positive "
    "risk_negative alarms:int true_alarms:int predictive_value",
    "fits": f"{_MODEL} seed:int threshold epochs:int gru_weight xgboost_weight "
    "validation_auroc validation_average_precision validation_utility fold:int",
    "search": "task:text inputs:text hidden_size:int learning_rate dropout weight_decay batch_size:int "
    "fold:int criterion:text score epochs:int is_chosen:bool model:text",
    "indicators": f"{_MODEL} variable:text auroc_drop log_odds_change train_rate test_rate",
}
_PREDICTIONS = define_schema(f"stay_id:text {_MODEL} risk hour:int is_alarm:bool label:int seed:int fold:int")
_SHORTCUT_FRACTION = 0.5
"""`is_near` requires the shortcut to reach this fraction of the model's AUROC above 0.5."""


def compute_results(study: MissingnessStudy, engine: Engine, state: StateStore) -> dict[str, pd.DataFrame]:
    tasks, worker_count = read_tasks(engine, study.tasks), study.resources.cores
    evaluators, stay_rows = [TaskEvaluator(study, task) for task in tasks], []
    with open_reader(engine, study.output) as reader, threadpool_limits(1):
        # External models come first, so that an error in one is reported before a long training.
        audits = [audit_model(study, model, tasks, reader) for model in study.external_models]
        models, search_rows = train_models(study, reader, state, tasks)
        first_models = [model for model in models if model.seed == study.seed]
        named_rows = [row for audit in audits for row in audit.rows]
        if study.indicator_reliance:
            named_rows += [("indicators", row) for row in measure_reliance(first_models, reader, state, worker_count)]
        for scenario in [OBSERVED, *list_shift_scenarios(engine)]:
            by_task = predict_tasks(models, reader, state, scenario, worker_count)
            reader.release_scenario(scenario)
            for audit in audits:
                by_task[audit.task.name] += [audit.predictions[scenario]] if scenario in audit.predictions else []
            for evaluator in progress.track_progress(evaluators, f"Scoring ({scenario})", len(evaluators)):
                task, predictions = evaluator.task, by_task[evaluator.task.name]
                if scenario != OBSERVED:
                    named_rows += evaluator.evaluate_shift(predictions, scenario)
                    continue
                first = [prediction for prediction in predictions if prediction.seed == study.seed]
                named_rows += [*evaluator.evaluate_observed(predictions), *_build_plot_rows(task, first)]
                stay_rows += [_build_stay_rows(task, prediction) for prediction in first if prediction.inputs != "none"]
    save_models(study, engine, [model for model in first_models if model.task in tasks and model.inputs != "none"])
    rows = defaultdict(list, search=search_rows, fits=list(map(_build_fit_row, models)))
    for table, row in named_rows:
        rows[table].append(row)
    rows["tasks"] = [_build_task_row(task) for task in tasks]
    rows["shortcuts"] = list(_build_shortcut_rows(rows["summary"]))
    tables = {f"missingness_{name}": build_table(define_schema(text), rows[name]) for name, text in _COLUMNS.items()}
    return tables | {"missingness_predictions": concatenate_tables(_PREDICTIONS, stay_rows)}


def _build_plot_rows(task: Task, predictions: list[Prediction]) -> Iterator[tuple[str, Row]]:
    for prediction in predictions:
        key = {"task": task.name, "model": prediction.model, "inputs": prediction.inputs}
        for table, points in compute_plot_tables(task.test, prediction.risk, prediction.is_alarm).items():
            for point in points.to_numpy():
                yield table, key | dict(zip(points.columns, point, strict=True))


def _build_stay_rows(task: Task, prediction: Prediction) -> pd.DataFrame:
    fold = task.test.stays["fold"].to_numpy()[task.test.stay_index] if task.folds else None
    examples = {"stay_id": task.test.stay_id, "hour": task.test.hour, "label": task.test.label, "fold": fold}
    return pd.DataFrame(examples | {"task": task.name} | vars(prediction))


def _build_task_row(task: Task) -> Row:
    train_counts = {f"train_{name}": count for name, count in task.train.count_stays().items()}
    row = {"task": task.name, "kind": task.train.kind, "has_enough_events": task.test.has_enough_events}
    return row | train_counts | task.test.count_stays()


def _build_fit_row(model: Model) -> Row:
    row: Row = model.key_columns | {"seed": model.seed, "fold": model.task.fold, "threshold": model.threshold}
    members = model.predictor.members
    if epochs := [member.fitted["epochs"] for member in members if "epochs" in member.fitted]:
        row["epochs"] = int(np.median(epochs))
    if len(members) > 1:
        for member in members:
            row[f"{member.name}_weight"] = row.get(f"{member.name}_weight", 0) + member.weight
    return row | {f"validation_{metric}": value for metric, value in model.validation_metrics.items()}


def _build_shortcut_rows(summary: list[Row]) -> Iterator[Row]:
    aurocs = [row for row in summary if (row["scenario"], row["grouping"], row["metric"]) == (OBSERVED, "all", "auroc")]
    shortcuts = {row["task"]: row for row in aurocs if row["inputs"] == "none"}
    for row in aurocs:
        if (shortcut := shortcuts[row["task"]]) is not row:
            has_fraction = shortcut["value"] - 0.5 >= _SHORTCUT_FRACTION * (row["value"] - 0.5)
            values = {"shortcut": shortcut["model"], "shortcut_auroc": shortcut["value"], "model_auroc": row["value"]}
            # A perfect shortcut's interval has no width, and is NaN.
            is_above_chance = np.fmin(shortcut.get("ci_low", 0), shortcut["value"]) > 0.5
            yield row | values | {"is_near": bool(is_above_chance and has_fraction)}
