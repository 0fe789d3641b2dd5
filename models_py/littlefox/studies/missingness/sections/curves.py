"""ROC, precision-recall and reliability plots (the paper's Figures 1 to 3), and calibration."""

from functools import partial

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.content import Section, Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import BLANK, format_estimate
from littlefox.reporting.rules import ROW, Band, Condition, Minimum
from littlefox.stats.suppression import Point, merge_sparse_bins
from littlefox.studies.missingness.names import format_slug
from littlefox.studies.missingness.sections import common
from littlefox.studies.missingness.sections.common import IcuData
from littlefox.studies.missingness.sections.disclosure import MODEL_KEY, query_confusion

_CALIBRATION = {
    "calibration_slope": "Calibration slope",
    "calibration_intercept": "Calibration intercept",
    "accuracy": "Accuracy at risk 0.5",
    "sensitivity": "Sensitivity",
    "precision": "Precision",
    "alarm_rate": "Alarm rate",
    "event1": "Event 1",
}
_PANELS = {
    "ROC": ("False positive rate", "Sensitivity"),
    "Precision and recall": ("Sensitivity (recall)", "Precision"),
    "Reliability": ("Predicted risk", "Observed risk"),
}


def _merge_bins(bins: pd.DataFrame, limit: int, published: list[Point]) -> pd.DataFrame:
    """Each merged bin: the values of its last bin, and its own size, risks and cumulative counts as `edge`."""
    labels = zip(bins["positive_predictions"], bins["predictions"] - bins["positive_predictions"], strict=True)
    # In an hourly task one stay can fill many bins, so only the largest bin is a lower bound of the stays.
    count_stays, rows, edge = sum if (bins["n"] == bins["predictions"]).all() else max, [], (0, 0)
    for _, merged in bins.groupby(pd.Series(merge_sparse_bins(labels, limit, published), bins.index)):
        size, positives = merged["predictions"].sum(), merged["positive_predictions"].sum()
        risk = (merged.get("mean_risk", 0) * merged["predictions"]).sum()
        edge = edge[0] + positives, edge[1] + size - positives
        values = {"mean_risk": risk / size, "observed_risk": positives / size, "predictions": size, "edge": edge}
        rows.append(merged.iloc[-1].to_dict() | values | {"n": count_stays(merged["n"])})
    return pd.DataFrame(rows)


def _query_bins(warehouse: Warehouse) -> pd.DataFrame:
    """The threshold and both plots' bins cut the same ranking, so no two of their edges may be a small count apart."""
    confusion = warehouse.compute_once(query_confusion).query("scenario == 'observed'").set_index(MODEL_KEY)
    thresholds = confusion[["true_positives", "false_positives"]].dropna()
    reliability = dict(list(common.query_results(warehouse, "reliability").groupby(MODEL_KEY)))
    parts = []
    for key, curve in common.query_results(warehouse, "curves").groupby(MODEL_KEY, sort=False):
        edges: list[Point] = list(iter_rows(thresholds[thresholds.index.isin([key])]))
        bins = _merge_bins(reliability[key].sort_values("bin", ascending=False), warehouse.limit, edges)
        points = _merge_bins(curve.sort_values("bin"), warehouse.limit, [*edges, *bins["edge"]])
        # A single bin's observed risk is the prevalence.
        bins["has_rates"] &= bins["is_exact"] | (len(bins) > 1)
        parts += [points.assign(plot="curves"), bins[::-1].assign(plot="reliability")]
    return pd.concat(parts).drop(columns="edge") if parts else pd.DataFrame()


def _select_bins(plot: str, warehouse: Warehouse) -> pd.DataFrame:
    rows = warehouse.compute_once(_query_bins)
    return rows if rows.empty else rows[rows["plot"] == plot]


_RULES = Minimum("n", ROW), Condition("has_rates", ROW)
_CURVES = Query(
    partial(_select_bins, "curves"),
    *_RULES,
    Condition("is_exact", "precision"),
    public="false_positive_rate sensitivity",
)
_RELIABILITY = Query(
    partial(_select_bins, "reliability"), *_RULES, Band("predictions"), public="mean_risk observed_risk"
)
_SUMMARY = Query(
    common.select_results("summary", "scenario = 'observed' and subgroup = 'all' and inputs <> 'none'"),
    public="value ci_low ci_high",
)


def build_section(data: IcuData) -> Section | None:
    curves, reliability = data.get_table(_CURVES), data.get_table(_RELIABILITY)
    if curves.empty:
        return None
    figures = [
        _plot_curves(data, points, reliability[reliability["task"] == task], index > 0)
        for index, (task, points) in enumerate(curves.groupby("task", sort=False))
    ]
    text = (
        "A well calibrated model has slope 1 and intercept 0: of the stays to which it gives a risk of 30%, about 30% "
        "have the outcome. A model moved to another hospital often keeps its ranking and loses its calibration."
    )
    return Section("curves", "Curves and calibration", [text, *figures, _tabulate_calibration(data)])


def _plot_curves(data: IcuData, curves: pd.DataFrame, reliability: pd.DataFrame, collapsed: bool) -> Figure:
    colours, digits = common.get_line_colours(data), 2 if data.limit else 3
    # A straight line from the origin to a merged first point could lie far below the curve.
    roc = [] if data.limit else [{"series": name, "x": 0, "y": 0, "tip": f"{name}: no alarms"} for name in colours]
    recall, calibration, spec = [], [], f".{digits - 2}%"
    for row in iter_rows(curves[curves["series"].isin(colours)].round(digits)):
        prefix = f"{row.series}: sensitivity {row.sensitivity:{spec}}"
        tip = f"{prefix}, false positive rate {row.false_positive_rate:{spec}}"
        roc.append({"series": row.series, "x": row.false_positive_rate, "y": row.sensitivity, "tip": tip})
        tip = f"{prefix}, precision {row.precision:{spec}}"
        recall += [{"series": row.series, "x": row.sensitivity, "y": row.precision, "tip": tip}] * (row.precision >= 0)
    for row in iter_rows(reliability[reliability["series"].isin(colours)].round(digits)):
        x, y, size = row.mean_risk, row.observed_risk, row.predictions
        tip = f"{row.series}: predicted {x:{spec}}, observed {y:{spec}}, in {size} predictions"
        calibration.append({"series": row.series, "x": x, "y": y, "area": size.high, "tip": tip})
    plots = [
        charts.plot_lines(
            pd.DataFrame(marks).assign(panel=title),
            charts.Axis(x, domain=(0, 1)),
            charts.Axis(y, domain=(0, 1)),
            colours=colours,
            marks="both" if marks is calibration or len(marks) < 20 * len(colours) else "line",
            diagonal=marks is not recall,
            size=(220, 220),
        )
        for (title, (x, y)), marks in zip(_PANELS.items(), (roc, recall, calibration), strict=True)
        if marks
    ]
    caption = "Test stays, first seed. In the reliability plot, a marker's area follows the size of its bin."
    caption += " Adjacent bins are merged until none has a small count, which can leave few points." * bool(data.limit)
    name, title = format_slug(curves["task"].iloc[0]), f"{curves['task_name'].iloc[0]}: curves and calibration"
    return Figure(f"curves_{name}", title, charts.concat_plots(plots), caption, collapsed)


def _tabulate_calibration(data: IcuData) -> Table:
    rows = []
    for (task, series), part in data.get_table(_SUMMARY).groupby(["task_name", "series"], sort=False):
        digits = 2 if data.limit else 3
        estimates = {row.metric: format_estimate(row.value, row.ci_low, row.ci_high, digits) for row in iter_rows(part)}
        cells = {name: estimates.get(key, BLANK) for key, name in _CALIBRATION.items()}
        rows.append({"Task": task, "Model": series} | cells)
    note = "With 95% intervals. Each threshold was chosen on the training stays, or given with an external model. "
    note += "Event 1 is the lower of sensitivity and precision."
    note += f" {common.BLANK_NOTE}" * bool(data.limit)
    return Table("calibration", "Calibration, and performance at the threshold", pd.DataFrame(rows), note)
