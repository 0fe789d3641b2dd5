"""Whether each finding would replicate in a noisier source. This measures power, and decides no verdict."""

from typing import Any

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.content import Items, Section, Table
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_percent, format_quantity, format_rate, join_words, upper_first
from littlefox.studies.noise.sections import common
from littlefox.studies.noise.sections.findings import get_findings
from littlefox.studies.noise.thresholds import ROBUST_SHARE

_POINTS = Query("results.tipping_points", public="tipping_rate highest_rate")
_DECAY = Query("select * from results.finding_decay where rate > 0", public="rate effect_left")


def build_section(data: common.NoiseData) -> Section | None:
    findings, points, decay = get_findings(data), data.get_table(_POINTS), data.get_table(_DECAY)
    refitted = findings.dropna(subset="share_kept") if len(findings) else findings
    if refitted.empty and (points.empty or decay.empty):
        return None
    items: Items = [
        "Would a study of the same size find these associations in a source with more coding errors? To find out, "
        "independent errors were added to the records. That measures statistical power, so it decides no verdict.",
        _tabulate_replicates(data, refitted),
    ]
    if len(points) and len(decay):
        blocks, decay = findings[["block_id", "name", "verdict"]], common.label_rows(decay)
        points, effects = blocks.merge(common.label_rows(points)), blocks.merge(decay)
        keys = {"block_id": "Block", "name": "Diagnoses", "mechanism": "Noise"}
        table = common.pivot_by_rate(effects, keys, list(effects["effect_left"].map(format_percent)))
        note = "The log odds ratio under noise over that on the recorded data, averaged over replicates."
        items += [
            "A finding's tipping point is the lowest rate of added noise at which it keeps its sign and significance "
            f"in under {format_rate(ROBUST_SHARE)} of replicates. "
            f"{upper_first(common.describe_mechanisms(data.study))}. {_describe_points(points, decay)}",
            _plot_decay(points, decay),
            _tabulate_points(points),
            Table("effect_left", "The share of each finding's effect that is left at each rate", table, note),
        ]
    return Section("tipping", "Replication in a noisier source", items)


def _tabulate_replicates(data: common.NoiseData, rows: pd.DataFrame) -> Table:
    settings = data.study.findings
    table = pd.DataFrame(
        {
            "Block": row.block_id,
            "Diagnoses": row.name,
            "Verdict": upper_first(row.verdict.replace("_", " ")),
            "Kept": format_percent(row.share_kept),
            "Effect left": format_percent(row.effect_left),
        }
        for row in iter_rows(rows)
    )
    note = (
        f"Over {settings.replicates} replicates with sensitivity {format_rate(settings.sensitivity)} and positive "
        f"predictive value {format_rate(settings.ppv)}. Kept: the share with the same sign and significance. Effect "
        "left: the mean share of the log odds ratio."
    )
    return Table("replication", "The findings in a source with typical coding errors added", table, note)


def _count_holding(points: pd.DataFrame, mechanism: object, rate: Any) -> int:
    return int((~(points.loc[points["mechanism"] == mechanism, "tipping_rate"] <= rate)).sum())


def _describe_points(points: pd.DataFrame, decay: pd.DataFrame) -> str:
    rates, total = sorted(decay["rate"].unique()), format_quantity(points["block_id"].nunique(), "finding")
    worst = min(points["mechanism"].unique(), key=lambda name: sum(_count_holding(points, name, r) for r in rates))
    first, last = (_count_holding(points, worst, rate) for rate in (rates[0], rates[-1]))
    text = f"Under the harshest noise tried ({worst}), {first or 'none'} of {total} still "
    text += f"{'hold' if first > 1 else 'holds'} at a rate of {format_rate(rates[0])}"
    text += f", and {last or 'none'} at {format_rate(rates[-1])}." if len(rates) > 1 else "."
    stable = points[points.groupby("block_id")["tipping_rate"].transform("count") == 0]["name"].unique()
    if len(stable):
        names = join_words((f"“{name}”" for name in stable), 3)
        text += f" {names} {'hold' if len(stable) > 1 else 'holds'} under every noise tried."
    return text


def _plot_decay(points: pd.DataFrame, decay: pd.DataFrame) -> Figure:
    total = points["block_id"].nunique()
    holding, effects = [], []
    for mechanism, part in decay.groupby("mechanism", sort=False):
        start = {"series": mechanism, "x": 0, "y": 1, "tip": "Recorded data"}
        holding.append(start)
        effects.append(start | {"low": 1, "high": 1})
        for rate, effect in part.groupby("rate")["effect_left"]:
            count = _count_holding(points, mechanism, rate)
            low, median, high = effect.quantile([0.25, 0.5, 0.75])
            mark, variant = {"series": mechanism, "x": rate}, f"{mechanism} at {format_rate(rate)}"
            holding.append(mark | {"y": count / total, "tip": f"{variant}: {count} of {total} findings hold"})
            tip = f"{variant}: median {median:.0%}, quartiles {low:.0%} and {high:.0%}"
            effects.append(mark | {"y": median, "low": low, "high": high, "tip": tip})
    panels = {"Findings that still hold": holding, "Effect left in the median finding": effects}
    rows = pd.concat(pd.DataFrame(marks).assign(panel=title) for title, marks in panels.items())
    x, y = common.build_rate_axis(decay), charts.Axis("Share", ".0%", rule=0)
    plot = charts.plot_lines(rows, x, y, colours=common.MECHANISM_COLOURS)
    caption = "The effect is the log odds ratio. Bands hold the middle half of the findings."
    return Figure("tipping_points", "Findings and their effects as noise grows", plot, caption)


def _tabulate_points(points: pd.DataFrame) -> Table:
    rows: dict[str, dict[str, str]] = {}
    for point in iter_rows(points):
        cells = {"Block": point.block_id, "Diagnoses": point.name, "Verdict": upper_first(point.verdict)}
        rate = f">{format_rate(point.highest_rate)}" if pd.isna(point.tipping_rate) else format_rate(point.tipping_rate)
        rows.setdefault(point.block_id, cells)[point.mechanism] = rate
    note = "A rate after > is the highest tried: the finding held at every rate."
    return Table("tipping_points", "The tipping point of each finding", pd.DataFrame(rows.values()), note)
