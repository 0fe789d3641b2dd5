"""What the indicators add: the paper's Table 1, with the paired differences that it lacks."""

from typing import Any

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting import formatting as fmt
from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import BLANK, format_estimate, join_words
from littlefox.studies.missingness.sections import cohort, common, counts, design
from littlefox.studies.missingness.sections.common import INPUTS, METRICS, MODELS, IcuData, select_results

_ESTIMATE = "value ci_low ci_high seed_low seed_high seeds"
_SUMMARY = Query(select_results("summary", "scenario = 'observed' and subgroup = 'all'"), public=_ESTIMATE)
_DIFFERENCES = Query(select_results("differences", "subgroup = 'all'"), public=_ESTIMATE)


def build_section(data: IcuData) -> Section | None:
    tasks = data.get_table(common.TASKS)
    if tasks.empty:
        return None
    summary, differences = data.get_table(_SUMMARY), data.get_table(_DIFFERENCES)
    paired = differences[differences["inputs"] == common.get_indicator_inputs(data)]
    answers = _build_answers(summary, paired) if len(summary) else []
    answers += design.build_event_answers(data)
    if summary.empty:
        return Section("gain", "What indicators add", [answers[0].text], answers)
    intervals = f"95% intervals from {data.study.bootstrap_replicates:,} resamples of patients."
    intervals += f" Means over {data.study.seeds} seeds." if data.study.seeds > 1 and data.study.models else ""
    gain_intervals = (
        f"{intervals} The intervals {'include' if data.study.seeds > 1 else 'omit'} the variance between seeds."
    )
    note = f"{intervals} The scaled Brier score is 0 for a constant prediction and 1 for a perfect one."
    note += f" {common.BLANK_NOTE}" * bool(data.limit)
    paired_note = f"Both models are scored on the same resamples. {gain_intervals}"
    items: Items = [
        "An indicator tells a model whether a variable was measured in each hour. Each model was trained with and "
        f"without them, and scored once on the test stays. {cohort.describe_validation(data)}"
        f"{design.describe_window(data)}{_describe_tasks(data, tasks)}",
        _plot_auroc(data, summary, intervals),
        _plot_differences(paired, gain_intervals),
        Table("metrics", "Discrimination and calibration on the test stays", _pivot_metrics(summary), note, False),
        Table("differences", "Each set of inputs against values alone", _pivot_metrics(differences), paired_note),
    ]
    return Section("gain", "What indicators add", items, answers)


def _build_answers(summary: pd.DataFrame, paired: pd.DataFrame) -> list[Answer]:
    """What indicators do for the first model and for the last, or the best scores if no such pair was trained."""
    auroc = summary[(summary["metric"] == "auroc") & (summary["inputs"] != "none")]
    auroc = auroc[auroc["has_enough_events"]].dropna(subset="value")
    paired = paired[(paired["metric"] == "auroc") & paired["has_enough_events"]].dropna(subset="value")
    paired = paired.merge(auroc.loc[auroc["inputs"] == "values", ["task", "model"]])
    if paired.empty:
        best = auroc.loc[auroc.groupby("task", sort=False)["value"].idxmax()]
        scores = [f"{row.value:.3f} for {row.task_name.lower()} ({row.series})" for row in iter_rows(best)]
        return [Answer("Best model", f"The highest test AUROC is {'; '.join(scores)}.")] if scores else []
    values = auroc.set_index(["task", "model", "inputs"])["value"]
    first, *others = paired["model"].unique()
    topics = {first: "Indicators"} | {model: MODELS[model] for model in others[-1:]}
    return [Answer(topic, _describe_gain(paired[paired["model"] == model], values)) for model, topic in topics.items()]


def _describe_gain(paired: pd.DataFrame, values: pd.Series) -> str:
    """One model's tasks, grouped by the side of zero on which the paired interval lies."""
    tasks: dict[str, list[str]] = {"raise": [], "lower": [], "make no clear difference to": []}
    for row in iter_rows(paired):
        before, after = (values[row.task, row.model, inputs] for inputs in ("values", row.inputs))
        verb = list(tasks)[0 if row.ci_low > 0 else 1 if row.ci_high < 0 else 2]
        caveat = ", but not with every seed" if row.ci_low * row.ci_high > 0 > row.seed_low * row.seed_high else ""
        tasks[verb].append(f"{row.task_name.lower()} (from {before:.3f} to {after:.3f}{caveat})")
    first, *others = ((verb, join_words(names, 20)) for verb, names in tasks.items() if names)
    subject = "Missingness indicators" + (" and forward filling" if "filled" in paired["inputs"].iloc[0] else "")
    text = f"{subject} {first[0]} the {fmt.lower_first(MODELS[paired['model'].iloc[0]])} model's AUROC for {first[1]}."
    return text + "".join(f" They {verb} it for {names}." for verb, names in others)


def _describe_tasks(data: IcuData, tasks: pd.DataFrame) -> str:
    text = ""
    for row in iter_rows(data.get_table(counts.SHORT_STAY_DEATHS)):
        share = f"{row.share:.0%} of those in the training data" if pd.notna(row.share) else "it may"
        text += f" A short stay is not always a good outcome: {share} end in death."
    if "short_stay_paper" in set(tasks["task"]):
        text += " “Short or unknown stay” is the paper's label, which counts stays of unknown length as short."
    if "landmark" in set(tasks["kind"]):
        text += f" A landmark task predicts a later event from the first {data.study.landmark_hours} hours, among "
        text += "stays that have not yet had it, so the length of a record cannot leak into it."
    return text


def build_interval_marks(rows: pd.DataFrame, **columns: Any) -> pd.DataFrame:
    marks = rows[["value", "ci_low", "ci_high"]].set_axis(["x", "low", "high"], axis="columns").round(3)
    estimates = [format_estimate(row.value, row.ci_low, row.ci_high, 3) for row in iter_rows(rows)]
    tips = [f"{row.task_name}, {row.series}: {text}" for row, text in zip(iter_rows(rows), estimates, strict=True)]
    return marks.assign(label=rows["task_name"], series=rows["model"].map(MODELS), tip=tips).assign(**columns)


def _plot_auroc(data: IcuData, summary: pd.DataFrame, intervals: str) -> Figure:
    rows, colours = summary[summary["metric"] == "auroc"], common.get_line_colours(data)
    axis = charts.Axis("AUROC on the test stays", ".2f")
    if set(rows.loc[rows["inputs"] != "none", "series"]) <= set(colours):
        marks = build_interval_marks(rows, series=rows["series"].where(rows["inputs"] != "none", "Shortcut baseline"))
        plot = charts.plot_intervals(marks, axis, colours=colours | {"Shortcut baseline": charts.GREY})
    else:
        marks = build_interval_marks(rows, panel=rows["task_name"], label=rows["inputs"].map(INPUTS).fillna("none"))
        plot = charts.plot_intervals(marks, axis)
    return Figure("auroc", "Discrimination with and without indicators", plot, f"Lines are {intervals}")


def _plot_differences(paired: pd.DataFrame, intervals: str) -> Figure:
    rows = paired[paired["metric"].isin(["auroc", "scaled_brier"])]
    marks = build_interval_marks(rows, panel=rows["metric"].map(METRICS))
    plot = charts.plot_forest(marks, charts.Axis("With indicators, minus without", rule=0), "Gain (95% CI)", digits=3)
    caption = f"To the right of the dashed line, indicators help. Lines are paired {intervals}"
    return Figure("differences", "The gain from indicators", plot, caption)


def _pivot_metrics(rows: pd.DataFrame) -> pd.DataFrame:
    table: dict[tuple[str, str], dict[str, str]] = {}
    for row in iter_rows(rows[rows["metric"].isin(METRICS)]):
        blank = {"Task": row.task_name, "Model": row.series} | dict.fromkeys(METRICS.values(), BLANK)
        cells = table.setdefault((row.task, row.series), blank)
        cells[METRICS[row.metric]] = format_estimate(row.value, row.ci_low, row.ci_high, 3)
        if row.metric == "auroc" and row.seeds > 1 and pd.notna(row.value):
            cells["AUROC over seeds"] = fmt.format_range(row.seed_low, row.seed_high, 3)
    return pd.DataFrame(table.values()).fillna(BLANK)
