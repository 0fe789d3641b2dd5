"""Charts with an axis of names."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import pandas as pd

from littlefox.reporting.charts import style
from littlefox.reporting.charts.style import COLOUR, INK, TIP, Axis, build_plot, encode_category, encode_number
from littlefox.reporting.figure import Plot, Spec


def plot_intervals(
    rows: pd.DataFrame, x: Axis, *, colours: Mapping[str, str] | None = None, bars: bool = False
) -> Plot:
    """A forest plot, or bars with whiskers. Rows have label, x and tip, and may have low and high."""
    return style.make_selectable(rows.dropna(subset="x"), partial(_plot_intervals, x, colours, bars))


def _plot_intervals(x: Axis, colours: Mapping[str, str] | None, bars: bool, rows: pd.DataFrame) -> Plot:
    extent = x.compute_extent(rows, "x", "low", "high")

    def build_panel(part: pd.DataFrame, width: int, max_label_width: int) -> Spec:
        # Plain dots can share a line; bars and whiskers would cover each other.
        series_count = int(part["label"].value_counts().max()) if bars or "low" in part else 1
        label_width = min(max_label_width, 10 + 6 * int(part["label"].str.len().max()))
        position: Spec = {
            "y": encode_category(
                "label",
                part,
                labelLimit=label_width,
                labelColor=INK,
                grid=not bars,
                tickBand="center" if series_count == 1 else "extent",
            )
        }
        position["y"]["scale"] |= {"type": "band", "paddingInner": 0.3, "paddingOuter": 0.15}
        position["yOffset"] = {"field": "series" if series_count > 1 else "panel", "sort": None}
        value = position | {"x": x.encode("x", extent), "color": COLOUR} | TIP
        whiskers = {"mark": {"type": "rule", "strokeWidth": 1.2 if bars else 1.7}}
        interval = position | {
            "x": encode_number("low"),
            "x2": {"field": "high"},
            "color": {"value": INK} if bars else COLOUR,
        }
        bar = {"mark": {"type": "bar", "aria": True}, "encoding": value | {"x2": {"datum": x.rule or 0}}}
        dot = {"mark": {"type": "circle", "size": 55, "opacity": 1, "aria": True}, "encoding": value}
        intervals = [whiskers | {"encoding": interval}] if "low" in part else []
        return {
            "layer": [*x.build_rule_layers("x"), *([bar, *intervals] if bars else [*intervals, dot])],
            "width": min(600, width - label_width),
            "height": part["label"].nunique()
            * ((21 if "low" in part else 16) if series_count == 1 else 8 + (13 if bars else 11) * series_count),
        }

    is_single = "panel" not in rows or rows["panel"].nunique() == 1
    chart = build_plot(rows, colours, lambda part, _: build_panel(part, *((820, 400) if is_single else (392, 165))))
    if len(chart.panels) != 1:
        return chart
    return replace(chart, narrow=build_plot(rows, colours, lambda part, _: build_panel(part, 325, 140)).panels)


def plot_boxes(rows: pd.DataFrame, x_title: str, y: Axis, *, colours: Mapping[str, str] | None = None) -> Plot:
    """Box plots, each panel on its own scale. Rows have label, whisker_low, q1, median, q3, whisker_high and tip."""

    def build_panel(part: pd.DataFrame, panel_count: int) -> Spec:
        extent = y.compute_extent(part, "whisker_low", "whisker_high")
        position: Spec = {
            "x": encode_category("label", part, title=x_title),
            "xOffset": {"field": "series", "sort": None},
        }
        position["xOffset"]["scale"] = {"paddingInner": 0.2}
        whiskers = position | {"y": y.encode("whisker_low", extent), "y2": {"field": "whisker_high"}, "color": COLOUR}
        box = position | {"y": encode_number("q1"), "y2": {"field": "q3"}, "color": COLOUR} | TIP
        layers = [
            {"mark": "rule", "encoding": whiskers},
            {"mark": {"type": "bar", "aria": True}, "encoding": box},
            {
                "mark": {"type": "circle", "color": INK, "size": 12, "opacity": 1},
                "encoding": position | {"y": encode_number("median")},
            },
        ]
        return {
            "layer": [*y.build_rule_layers("y"), *layers],
            "width": max(style.get_panel_width(panel_count), 8 * len(part)),
            "height": 190,
        }

    return build_plot(rows, colours, build_panel)


def plot_columns(rows: pd.DataFrame, x_title: str, y: Axis, *, colours: Mapping[str, str] | None = None) -> Plot:
    """Stacked columns. Rows have label, y and tip."""

    def build_panel(part: pd.DataFrame, panel_count: int) -> Spec:
        height = y.encode("y", (0, rows.groupby(rows.filter(["panel", "label"]).columns.tolist())["y"].sum().max()))
        encoding = {"x": encode_category("label", part, title=x_title), "y": height, "color": COLOUR} | TIP
        return {
            "transform": [{"window": [{"op": "row_number", "as": "row"}]}],
            "mark": {"type": "bar", "aria": True},
            "encoding": encoding | {"order": encode_number("row")},
            "width": min(style.get_panel_width(panel_count), 60 * part["label"].nunique() + 60),
            "height": 190,
        }

    return build_plot(rows, colours, build_panel)


def plot_heatmap(rows: pd.DataFrame) -> Plot:
    """Rows have label (the row), column, share (0 to 1, for the colour), text and tip."""
    return style.make_selectable(rows, _plot_heatmap) if len(rows) else Plot([])


def _plot_heatmap(rows: pd.DataFrame) -> Plot:
    def build_panel(part: pd.DataFrame, panel_count: int) -> Spec:
        x_axis = encode_category("column", part, orient="top", labelAngle=-35, labelOverlap=False, labelLimit=110)
        x_axis["axis"] |= {"domain": False, "ticks": False}
        x_axis["axis"]["minExtent"] = 12 + 3.2 * min(rows["column"].str.len().max(), 20)
        position = {"x": x_axis, "y": encode_category("label", rows, grid=False, labelLimit=110, labelColor=INK)}
        fill: Spec = encode_number("share") | {
            "legend": None,
            "scale": {"domain": [0, 1], "range": ["#f4f8fb", "#005a8e"]},
        }
        fill["scale"]["interpolate"] = "lab"
        text_colour = {"condition": {"test": "datum.share > 0.55", "value": "white"}, "value": INK}
        layers = [
            {"mark": {"type": "rect", "stroke": "white", "aria": True}, "encoding": position | {"fill": fill} | TIP},
            {
                "mark": {"type": "text", "fontSize": 10},
                "encoding": position | {"text": {"field": "text"}, "color": text_colour},
            },
        ]
        return {
            "layer": layers,
            "width": max(290, 33 * part["column"].nunique()),
            "height": 16 * rows["label"].nunique(),
        }

    return build_plot(rows, None, build_panel)
