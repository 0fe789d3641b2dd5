"""A methods paragraph for a manuscript, written from the settings, and what training chose."""

import pandas as pd

from littlefox.config import MissingnessStudy
from littlefox.core.version import __version__
from littlefox.reporting.content import Section, Table
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.formatting import format_label, format_number, join_words
from littlefox.reporting.quality import describe_checks
from littlefox.reporting.rules import Condition
from littlefox.studies.missingness.estimators import ESTIMATORS
from littlefox.studies.missingness.sections import common, counts
from littlefox.studies.missingness.sections.cohort import describe_validation
from littlefox.studies.missingness.sections.common import INPUTS, IcuData, format_task
from littlefox.studies.missingness.sections.design import describe_window, has_folds
from littlefox.studies.missingness.thresholds import MIN_EVENT_COUNT

_GRID = ["hidden_size", "learning_rate", "dropout", "weight_decay", "batch_size"]

_VARIABLES = Query("select coalesce(low, high) is not null as has_range from marts.icu_variables where is_model_input")
_FITS = Query(
    common.select_results("fits", "inputs <> 'none' and fold is null"),
    Condition("has_validation_auroc", "validation_auroc"),
    public="seed epochs threshold",
)
_SEARCH = Query("results.missingness_search", public=f"score {' '.join(_GRID)}")


def build_section(data: IcuData) -> Section | None:
    study, tasks = data.study, data.get_table(common.TASKS)
    if tasks.empty:
        return None
    (train, test), has_range = counts.get_split_sizes(data).values(), data.get_table(_VARIABLES)["has_range"]
    sizes = f"{train} stays" if has_folds(data) else f"{train} training stays and {test} test stays"
    sources = data.source_name + (f"; test data in the {study.test_source.format} format" if study.test_source else "")
    design = (
        f"Following Singh et al. (2021), we asked whether missingness indicators improve prediction in intensive care "
        f"(data: {sources}), on {sizes}. {describe_validation(data)}{describe_window(data)} No stay influenced the "
        f"scaling, weights, threshold or settings of a model that scored it. Measurements of {len(has_range)} "
        "variables were binned by hour. "
        f"{'All' if has_range.all() else f'Of these, {has_range.sum()}'} had a plausible range, outside which a "
        "value was treated as not observed. Values were standardised with the training stays' mean and variance, and "
        "missing ones set to zero. An indicator was 1 in each hour in which its variable was observed. The tasks were: "
        f"{'; '.join(format_task(task).lower() for task in tasks['task'])}."
    )
    analysis = (
        f"{_describe_training(study)}Discrimination was measured "
        "by the area under the ROC curve (AUROC) and average precision, and calibration by the Brier score, its scaled "
        "form, and the calibration slope and intercept. Intervals are 95% percentile intervals from "
        f"{study.bootstrap_replicates:,} bootstrap resamples of patients, and are given where at least "
        f"{MIN_EVENT_COUNT} have each label; differences between models were resampled in pairs. Differences between "
        f"subgroups were tested with Cochran's Q. {describe_checks(data)}The analysis used littlefox {__version__} "
        f"with seed {study.seed}."
    )
    return Section("methods", "Methods", [design, analysis, _tabulate_fits(data), _tabulate_search(data)])


def _describe_training(study: MissingnessStudy) -> str:
    text = ""
    if study.models:
        text += f"We fitted {join_words(ESTIMATORS[model].description for model in study.models)}, with these inputs "
        text += f"in turn: {'; '.join(INPUTS[name] for name in study.inputs)}. "
    if names := dict.fromkeys(model.name for model in study.external_models):
        text += f"We evaluated {join_words(names, 20)} as given, without training. "
    if any(ESTIMATORS[model].is_tunable for model in study.models):
        text += "The GRU was trained with Adam on cross-entropy, stopping early on held-out training stays. "
    if study.tuning == "cv":
        text += "Its settings were chosen by a grid search with five-fold stratified cross-validation, before a refit. "
    if study.seeds > 1 and study.models:
        text += f"Each model was trained from {study.seeds} seeds. Metrics are the means, and the interval of a "
        text += "difference includes the variance between seeds. "
    return text


def _tabulate_fits(data: IcuData) -> Table:
    table = pd.DataFrame(
        {
            "Task": row.task_name,
            "Model": row.series,
            "Seed": str(row.seed),
            "Epochs": format_number(row.epochs, 0),
            "Threshold": format_number(row.threshold, 3),
            "Held-out AUROC": format_number(row.validation_auroc, 3),
        }
        for row in iter_rows(data.get_table(_FITS))
    )
    return Table("fits", "What training chose", table, "The held-out stays are from the training site.")


def _tabulate_search(data: IcuData) -> Table:
    rows = data.get_table(_SEARCH)
    rows = rows[rows["task"].isin(data.get_table(common.SHOWN_TASKS)["task"])]
    table = pd.DataFrame(
        {"Task": format_task(str(task)), "Model": common.MODELS[str(model)], "Inputs": INPUTS[str(inputs)]}
        | {format_label(name): f"{value:g}" for name, value in zip(_GRID, point, strict=True)}
        | {"Criterion": folds["criterion"].iloc[0], "Mean over folds": format_number(folds["score"].mean(), 3)}
        | {"Chosen": "Yes" if folds["is_chosen"].any() else ""}
        for (task, model, inputs, *point), folds in rows.groupby(["task", "model", "inputs", *_GRID])
    )
    return Table("grid_search", "The grid search", table)
