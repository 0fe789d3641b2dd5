"""A forest plot as a journal prints it: whole labels on the left, and each estimate in figures on the right."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from textwrap import wrap

import pandas as pd

from littlefox.reporting.charts.style import COLOUR, TIP, Axis, build_plot, encode_number, make_selectable
from littlefox.reporting.data import iter_rows
from littlefox.reporting.figure import Plot, Spec
from littlefox.reporting.formatting import format_estimate

_LINE, _ROW_GAP, _CHARACTER_WIDTH, _MAX_LABEL_LENGTH = 14, 9, 6, 52
_WIDTH, _NARROW_WIDTH = 340, 180


def plot_forest(
    rows: pd.DataFrame,
    x: Axis,
    heading: str,
    *,
    digits: int = 2,
    colours: Mapping[str, str] | None = None,
    shown: Sequence[str] | None = None,
) -> Plot:
    """Rows have label, x, low, high and tip. `heading` is above the estimates, and `shown` is as in make_selectable."""
    rows = rows.dropna(subset="x")
    rows = rows.assign(text=[format_estimate(row.x, row.low, row.high, digits) for row in iter_rows(rows)])

    def plot_rows(selected: pd.DataFrame) -> Plot:
        build_panel = partial(_build_panel, x, x.compute_extent(selected, "x", "low", "high"), heading)
        narrow = build_plot(selected, colours, lambda part, _: build_panel(part, None))
        length = min(_MAX_LABEL_LENGTH, max(map(len, selected["label"]), default=0))
        plot = build_plot(selected, colours, lambda part, _: build_panel(part, 20 + _CHARACTER_WIDTH * length))
        return replace(plot, narrow=narrow.panels)

    return make_selectable(rows, plot_rows, shown)


def _build_panel(
    x: Axis, extent: tuple[float, float], heading: str, rows: pd.DataFrame, label_width: int | None
) -> Spec:
    """Without `label_width`, as on a phone, each label is above its estimates."""
    width, left = (_WIDTH, -label_width) if label_width else (_NARROW_WIDTH, 0)
    labels, marks, separators, top = [], [], [], 0.0
    for label, part in rows.groupby("label", sort=False):
        lines = wrap(str(label), _MAX_LABEL_LENGTH)
        separators.append({"y": top})
        top += _ROW_GAP / 2
        line_count = max(len(lines), len(part)) if label_width else len(lines) + len(part)
        label_offset = (line_count - len(lines)) / 2 if label_width else 0
        mark_offset = (line_count - len(part)) / (2 if label_width else 1)
        labels += [{"y": top + _LINE * (label_offset + index + 0.5), "text": line} for index, line in enumerate(lines)]
        records = part[["x", "low", "high", "tip", "text", "colour"]].astype(object).where(part.notna(), None)
        for index, record in enumerate(records.to_dict("records")):
            marks.append(record | {"y": top + _LINE * (mark_offset + index + 0.5)})
        top += _LINE * line_count + _ROW_GAP / 2

    def build_layer(values: Sequence[Mapping], mark: Spec, **encoding: Spec) -> Spec:
        y = encode_number("y") | {"scale": None, "axis": None}
        return {"data": {"values": values}, "mark": mark, "encoding": {"y": y} | encoding}

    def build_text(values: Sequence[Mapping], position: int, **style: str) -> Spec:
        mark = {"type": "text", "align": "left"} | style
        return build_layer(values, mark, x={"value": position}, text={"field": "text"})

    right = width + 14 + _CHARACTER_WIDTH * max(len(heading), *map(len, rows["text"]))
    dot = {"type": "square", "size": 42, "opacity": 1, "aria": True}
    layers = [
        build_layer(separators, {"type": "rule", "color": "#e3e6ea"}, x={"value": left}, x2={"value": right}),
        *x.build_rule_layers("x"),
        build_layer(
            marks, {"type": "rule", "strokeWidth": 1.6}, x=encode_number("low"), x2={"field": "high"}, color=COLOUR
        ),
        build_layer(marks, dot, x=x.encode("x", extent), color=COLOUR, **TIP),
        build_text(labels, left),
        build_text(marks, width + 14),
        build_text([{"y": -9, "text": heading}], width + 14, fontWeight="bold"),
    ]
    return {"layer": layers, "width": width, "height": top}
