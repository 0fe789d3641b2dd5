"""What every chart shares: the palette, the type, axes and panels."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np
import pandas as pd

from littlefox.reporting.figure import Plot, Spec

# Okabe and Ito's colours, which people with each common kind of colour blindness can tell apart.
BLUE, RED, GREEN, ORANGE, PINK, SKY = "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9"
INK, GREY, RULE = "#1c2530", "#7b8591", "#b9c0c8"
PALETTE = (BLUE, RED, GREEN, ORANGE, PINK, SKY, INK, GREY)

COLOUR = {"field": "colour", "type": "nominal", "scale": None}
TIP = {"description": {"field": "tip"}}

_CONFIG = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "mark": {"aria": False},
    "text": {"color": INK, "fontSize": 11},
    "title": {"anchor": "start", "frame": "group", "fontSize": 12.5, "color": INK, "offset": 9, "aria": False},
    "axis": {
        "aria": False,
        "domainColor": RULE,
        "tickColor": RULE,
        "tickSize": 4,
        "gridColor": "#eceef1",
        "labelColor": "#4a5561",
        "labelFontSize": 11,
        "labelFlush": False,
        "titleColor": "#4a5561",
        "titleFontSize": 11.5,
        "titleFontWeight": "normal",
        "titlePadding": 7,
    },
    "axisYQuantitative": {"minExtent": 32},
    "axisX": {"grid": False, "labelAngle": 0, "labelOverlap": True, "labelSeparation": 4},
    "axisY": {"grid": True, "domain": False, "ticks": False, "labelPadding": 6},
}


@dataclass(frozen=True)
class Axis:
    title: str | None
    format: str = ".4~f"
    """A d3-format specifier."""
    domain: tuple[float, float] | None = None
    """By default, just wide enough for every panel."""
    rule: float | None = None
    """Where to draw a dashed line, such as that of no effect."""
    log: bool = False
    ticks: Sequence[float] | None = None

    def compute_extent(self, rows: pd.DataFrame, *fields: str) -> tuple[float, float]:
        values = np.append(rows.filter(fields).to_numpy(dtype=float), np.array(self.rule, dtype=float))
        values = values[np.isfinite(values) & ((values > 0) | (not self.log))]
        return self.domain or ((values.min(), values.max()) if values.size else (0.1, 1))

    def encode(self, field: str, extent: tuple[float, float]) -> Spec:
        scale = {"domain": [float(end) for end in extent], "nice": not (self.domain or self.log), "clamp": True}
        axis: Spec = {"title": self.title, "format": self.format, "tickCount": 5}
        if self.ticks is not None:
            axis["values"] = [float(tick) for tick in self.ticks if extent[0] <= tick <= extent[1]]
            del axis["tickCount"]
        kind = {"type": "log", "padding": 8} if self.log else {"zero": False}
        return {"field": field, "type": "quantitative", "scale": scale | kind, "axis": axis}

    def build_rule_layers(self, channel: str) -> list[Spec]:
        return [] if self.rule is None else [build_dashed_rule({channel: {"datum": self.rule}})]


def build_dashed_rule(encoding: Spec) -> Spec:
    mark = {"type": "rule", "color": GREY, "strokeDash": [3, 3]}
    return {"data": {"values": [{}]}, "mark": mark, "encoding": encoding}


def encode_number(field: str) -> Spec:
    return {"field": field, "type": "quantitative"}


def encode_category(field: str, rows: pd.DataFrame, **axis: object) -> Spec:
    """An axis of names, in the order of the rows."""
    scale = {"domain": rows[field].unique().tolist()}
    return {"field": field, "type": "ordinal", "scale": scale, "axis": {"title": None} | axis}


def get_panel_width(panel_count: int) -> int:
    """The width of each plotting area that fills the page with one, two or three panels to a row."""
    return {1: 560, 2: 358, 4: 358}.get(panel_count, 220)


def build_spec(rows: pd.DataFrame, body: Spec) -> Spec:
    values = json.loads(rows.to_json(orient="records", double_precision=5))
    return {"data": {"values": values}, "config": _CONFIG, "padding": 8} | body


def concat_plots(plots: Sequence[Plot]) -> Plot:
    legend = {name: colour for part in plots for name, colour in part.legend.items()}
    return Plot([panel for part in plots for panel in part.panels], legend)


def make_selectable(
    rows: pd.DataFrame, plot_rows: Callable[[pd.DataFrame], Plot], shown: Sequence[str] | None = None
) -> Plot:
    """The plot of the rows whose keys are in `shown`, or of them all, from which any other rows can be selected."""
    keys = rows["key" if "key" in rows else "label"]

    def plot_selection(names: Sequence[str] | None) -> Plot:
        selected = rows if names is None else pd.concat([rows[:0], *(rows[keys == name] for name in names)])
        return replace(plot_rows(selected), row_names=list(keys.unique()), plot_rows=plot_selection)

    return plot_selection(shown)


def build_plot(
    rows: pd.DataFrame, colours: Mapping[str, str] | None, build_panel: Callable[[pd.DataFrame, int], Spec]
) -> Plot:
    """Colour the rows, and call `build_panel` with each panel's rows and the number of panels."""
    rows = rows.assign(**{name: "" for name in ("panel", "series") if name not in rows})
    present = list(rows["series"].unique())
    palette = colours or dict(zip(present, cycle(PALETTE), strict=False))
    legend = {name: colour for name, colour in palette.items() if name in present}
    panels = rows.assign(colour=rows["series"].map(legend)).groupby("panel", sort=False)
    specs = [
        build_spec(part, build_panel(part, len(panels)) | ({"title": {"text": title, "limit": 340}} if title else {}))
        for title, part in panels
    ]
    return Plot(specs, {name: colour for name, colour in legend.items() if name})
