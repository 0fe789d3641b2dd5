"""Lines and scatter plots."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd

from littlefox.reporting.charts import style
from littlefox.reporting.charts.style import COLOUR, TIP, Axis, build_dashed_rule, build_plot, encode_number
from littlefox.reporting.figure import Plot, Spec

_HEIGHT = 190


def plot_lines(
    rows: pd.DataFrame,
    x: Axis,
    y: Axis,
    *,
    colours: Mapping[str, str] | None = None,
    marks: Literal["both", "line", "points"] = "both",
    diagonal: bool = False,
    independent_scales: bool = False,
    size: tuple[int, int] | None = None,
) -> Plot:
    """Rows have x, y and tip. Optional: low and high (a band), area (of a marker), name (of a line)."""
    rows = rows.dropna(subset=["x", "y"])

    def build_panel(part: pd.DataFrame, panel_count: int) -> Spec:
        scaled = part if independent_scales else rows
        x_extent, y_extent = x.compute_extent(scaled, "x"), y.compute_extent(scaled, "y", "low", "high")
        layers = [*x.build_rule_layers("x"), *y.build_rule_layers("y")]
        if diagonal:
            x_extent = y_extent = low, high = min(x_extent[0], y_extent[0]), max(x_extent[1], y_extent[1])
            corners = {"x": low, "y": low, "x2": high, "y2": high}
            layers.append(build_dashed_rule({channel: {"datum": value} for channel, value in corners.items()}))
        if "name" in part:
            x_extent = (x_extent[0] - 0.4 * (x_extent[1] - x_extent[0]), x_extent[1])
            layers.append(_build_name_layer(part, y_extent))
        position = {"x": x.encode("x", x_extent), "y": y.encode("y", y_extent), "color": COLOUR}
        line = position | {"detail": {"field": "name" if "name" in part else "series"}}
        if "low" in part:
            band = line | {"y": y.encode("low", y_extent), "y2": {"field": "high"}}
            layers.append({"mark": {"type": "area", "opacity": 0.16}, "encoding": band})
        if marks != "points":
            layers.append({"mark": {"type": "line", "strokeWidth": 1.7, "strokeJoin": "round"}, "encoding": line})
        # On a plain line the markers are invisible, and only carry the tooltips.
        opacity = {"both": 0.7 if "area" in part else 1, "line": 0, "points": 0.65}[marks]
        area = encode_number("area") | {"legend": None, "scale": {"range": [10, 420]}}
        marker = {"type": "circle", "size": 70 if marks == "line" else 28, "opacity": opacity, "aria": True}
        layers.append({"mark": marker, "encoding": position | TIP | ({"size": area} if "area" in part else {})})
        width = min(style.get_panel_width(panel_count), 300 if diagonal else 560)
        width, height = size or (width, width if diagonal else max(_HEIGHT, round(0.42 * width)))
        return {"layer": layers, "width": width, "height": height}

    return build_plot(rows, colours, build_panel)


def _build_name_layer(part: pd.DataFrame, y_extent: tuple[float, float]) -> Spec:
    """Each line's name beside its first point, moved just enough not to overlap another."""
    starts = part.sort_values("x").drop_duplicates("name").sort_values("y")
    gaps = np.arange(len(starts)) * (y_extent[1] - y_extent[0]) * 12 / _HEIGHT
    heights = np.minimum(np.maximum.accumulate(starts["y"] - gaps), y_extent[1] - gaps[-1]) + gaps
    return {
        "data": {"values": starts.assign(y=heights)[["x", "y", "name", "colour"]].to_dict("records")},
        "mark": {"type": "text", "align": "right", "dx": -7, "fontSize": 10, "limit": 90},
        "encoding": {"x": encode_number("x"), "y": encode_number("y"), "text": {"field": "name"}, "color": COLOUR},
    }
