"""How well the models predict as noise grows (the paper's Figure 1 and Tables B), and the errors that a rate causes."""

from functools import partial

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting import formatting as fmt
from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_number, format_percent, format_rate
from littlefox.reporting.rules import Condition, Guard
from littlefox.studies.noise.sections import common
from littlefox.studies.noise.sections.common import NoiseData, build_rate_axis, label_rows

_METRICS = {"auroc": "AUROC", "accuracy": "Accuracy"}
_SCORED_ON = {"noisy": "Noisy test rows", "clean": "Recorded test rows"}
_MEASURES = {"Sensitivity": "sensitivity", "Specificity": "specificity", "Positive predictive value": "ppv"}

_TEST_SIZE = """
    select count(case when is_case then 1 end) as cases, count(case when not is_case then 1 end) as controls
    from marts.cohort where split = 'test'
"""


def _query_metrics(sql: str, warehouse: Warehouse) -> pd.DataFrame:
    """Adds the fewest wrong or right predictions behind each accuracy, and whether a metric hides its denominator."""
    rows, (cases, controls) = warehouse.query(sql), warehouse.query(_TEST_SIZE).iloc[0]
    is_accuracy, size = rows["metric"] == "accuracy", cases + controls
    cell = (size * rows["lowest"].clip(upper=1 - rows["highest"])).round().where(is_accuracy)
    # Three digits determine a denominator under 1,000, and the test set's size gives its incomplete matched sets.
    all_cases, all_controls = common.get_cohort_size(warehouse)
    is_complete = all_controls.low == all_cases.high * warehouse.study.cohort.control_ratio
    denominator = is_accuracy.map({True: size, False: cases * controls})
    return rows.assign(cell=cell, is_safe=(denominator >= 1000) | is_complete)


_RULES = Guard("cell", "mean lowest highest"), Condition("is_safe", "mean lowest highest")
_BASELINE_SQL = "select metric, value as mean, value as lowest, value as highest from results.demographic_baseline"
SUMMARY = Query(partial(_query_metrics, "results.noise_metric_summary"), *_RULES, public="rate")
_BASELINE = Query(partial(_query_metrics, _BASELINE_SQL), *_RULES)
_ERROR_RATES = Query(
    """select mechanism, rate, avg(sensitivity) as sensitivity, avg(specificity) as specificity, avg(ppv) as ppv
    from marts.noise_variants where mechanism <> 'none' group by mechanism, rate""",
    public="rate sensitivity specificity ppv",
)


def build_section(data: NoiseData) -> Section | None:
    summary = data.get_table(SUMMARY)
    if summary.empty or min(size.low for size in common.get_cohort_size(data)) <= data.limit:
        return None
    if summary.loc[summary["metric"] == "auroc", "mean"].isna().all():
        return None
    summary = label_rows(summary)
    summary["cell"] = [
        fmt.format_estimate(row.mean, row.lowest, row.highest if row.highest > row.lowest else None, 3)
        for row in iter_rows(summary)
    ]
    rated = summary.dropna(subset="rate")
    noisy = rated[rated["scored_on"] == "noisy"]
    baseline: dict[str, float] = dict(iter_rows(data.get_table(_BASELINE)[["metric", "mean"]]))
    replicates = data.study.noise.replicates
    note = f"Means over {replicates} replicates, with their range." if replicates > 1 else "One replicate."
    text = _describe_auroc(noisy[noisy["metric"] == "auroc"], baseline.get("auroc"), _compute_chance_auroc(data))
    error_rates = label_rows(data.get_table(_ERROR_RATES))
    items: Items = [
        f"{text} {_describe_error_rates(error_rates)}",
        *(_plot_metric(noisy, metric, baseline.get(metric), note) for metric in _METRICS),
        _tabulate_error_rates(error_rates),
        _plot_scoring(rated),
        _tabulate_metrics(summary, note),
    ]
    return Section("performance", "Prediction", items, [Answer("Prediction", text)])


def _compute_chance_auroc(data: NoiseData) -> float:
    """The AUROC that guessing stays under on the test rows: two standard errors of the Mann-Whitney statistic."""
    cases, controls = (size.low * data.study.cohort.test_share for size in common.get_cohort_size(data))
    return 0.5 + 2 * ((cases + controls + 1) / (12 * cases * controls)) ** 0.5


def _describe_auroc(auroc: pd.DataFrame, baseline: float | None, chance: float) -> str:
    best = auroc[auroc["rate"] == 0].nlargest(1, "mean").iloc[0]
    text = f"The best model on the recorded data ({fmt.lower_first(best['model'])}) has AUROC {best['mean']:.2f}"
    text += f", against {format_number(baseline)} for age and sex alone." if pd.notna(baseline) else "."
    if best["mean"] < chance:
        return f"{text} That is no better than chance, so changes under noise are chance too."
    noisy = auroc[(auroc["model"] == best["model"]) & (auroc["rate"] > 0)]
    worst = noisy.nsmallest(1, "mean")["mechanism"].iloc[0]
    ends = noisy[noisy["mechanism"] == worst].iloc[[0, -1]].drop_duplicates("rate")
    values = " and ".join(f"{format_number(row.mean)} at {format_rate(row.rate)}" for row in iter_rows(ends))
    return f"{text} Under the most harmful noise ({worst}), it is {values}. {common.MECHANISM_SENTENCES[worst]}"


def _build_marks(rows: pd.DataFrame, series: pd.Series) -> pd.DataFrame:
    marks = rows.assign(panel=rows["mechanism"], series=series, x=rows["rate"])
    marks["tip"] = [f"{row.series}, {row.mechanism} at {format_rate(row.rate)}: {row.cell}" for row in iter_rows(marks)]
    return marks.assign(y=rows["mean"], low=rows["lowest"], high=rows["highest"]).round({"y": 3, "low": 3, "high": 3})


def _plot_metric(noisy: pd.DataFrame, metric: str, baseline: float | None, note: str) -> Figure:
    rows, name = noisy[noisy["metric"] == metric], _METRICS[metric]
    y = charts.Axis(name, ".2f", rule=round(baseline, 3) if pd.notna(baseline) else None)
    plot = charts.plot_lines(_build_marks(rows, rows["model"]), build_rate_axis(rows), y, colours=common.MODEL_COLOURS)
    caption = f"Training and test rows are both noisy. {note} Where one line hides another, the two models agree."
    caption += " The dashed line is a model of age and sex alone." if y.rule else ""
    return Figure(f"{metric}_by_rate", f"{name} by noise rate, mechanism and model", plot, caption, metric != "auroc")


def _plot_scoring(rated: pd.DataFrame) -> Figure:
    model = rated["model"].iloc[0]
    rows = rated[(rated["model"] == model) & (rated["metric"] == "auroc")]
    colours = dict(zip(_SCORED_ON.values(), (charts.RED, charts.BLUE), strict=True))
    marks = _build_marks(rows, rows["scored_on"].map(_SCORED_ON))
    plot = charts.plot_lines(marks, build_rate_axis(rows), charts.Axis("AUROC", ".2f"), colours=colours)
    caption = (
        f"{model}, trained on noisy rows. The fall on recorded test rows is the effect of noise on training. The gap "
        "between the lines is the further loss from applying the model to noisy records."
    )
    return Figure("clean_and_noisy_scoring", "The effect of noise in training and in use", plot, caption, True)


def _tabulate_metrics(summary: pd.DataFrame, note: str) -> Table:
    rows = []
    for (model, mechanism, rate), part in summary.groupby(["model", "mechanism", "rate"], sort=False, dropna=False):
        cells = part.set_index(["metric", "scored_on"])["cell"]
        row = {"Model": model, "Noise": mechanism, "Rate": format_rate(rate)}
        for metric, name in _METRICS.items():
            row |= {name: cells[metric, "noisy"], f"{name} on recorded test rows": cells[metric, "clean"]}
        rows.append(row)
    return Table("metrics_by_rate", "AUROC and accuracy at each rate", pd.DataFrame(rows), note)


def _describe_error_rates(rows: pd.DataFrame) -> str:
    lowest = rows[rows["rate"] == rows["rate"].min()]
    worst = lowest.assign(product=lowest["sensitivity"] * lowest["ppv"]).sort_values("product").iloc[0]
    text = (
        f"At equal rates, mechanisms give different error rates: {worst['mechanism']} at {format_rate(worst['rate'])} "
        f"leaves sensitivity {worst['sensitivity']:.0%} and positive predictive value {worst['ppv']:.0%}."
    )
    return text if worst["product"] < 1 else ""


def _tabulate_error_rates(rows: pd.DataFrame) -> Table:
    measures = {heading: [format_percent(share, 1) for share in rows[name]] for heading, name in _MEASURES.items()}
    table = pd.DataFrame({"Noise": rows["mechanism"], "Rate": rows["rate"].map(format_rate), **measures})
    note = (
        "The noisy blocks measured against the recorded ones, averaged over replicates: compare these with a chart "
        "review. The paper's mechanisms are stress tests, much harsher than their rates suggest."
    )
    return Table("noise_dose", "The sensitivity and predictive value that each rate leaves", table, note)
