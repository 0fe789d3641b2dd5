"""A flow diagram of the counts that remain after each step, and of those that it excluded."""

from collections.abc import Sequence
from textwrap import wrap

import pandas as pd

from littlefox.reporting.charts.style import BLUE, GREY, RULE, TIP, build_spec
from littlefox.reporting.figure import Plot, Spec

_WIDTH, _LINE, _GAP, _MARGIN = 350, 16, 36, 9


def plot_flow(steps: Sequence[tuple[str, list[str], str]]) -> Plot:
    """Each step is its description, lines with the remaining counts, and a note on the arrow that leads to it."""
    boxes: list[Spec] = []
    texts, arrows = [], []
    top = 0
    for description, counts, note in steps:
        if boxes:
            arrows.append({"x": 40, "y": top - _GAP, "y2": top - 6})
            texts.append({"x": 54, "y": top - _GAP // 2, "text": note, "kind": "note"})
        lines = [(line, "step") for line in wrap(description, 54)] + [(line, "count") for line in counts]
        for row, (text, kind) in enumerate(lines):
            texts.append({"x": 14, "y": top + _MARGIN + _LINE * row + _LINE // 2, "text": text, "kind": kind})
        bottom = top + 2 * _MARGIN + _LINE * len(lines)
        boxes.append({"x": 0, "x2": _WIDTH, "y": top, "y2": bottom, "tip": f"{description}: {', '.join(counts)}"})
        top = bottom + _GAP

    def build_layer(rows: list[Spec], mark: Spec, channels: str, **encoding: Spec) -> Spec:
        positions = {name: {"field": name, "type": "quantitative", "scale": None} for name in channels.split()}
        ends = {name: {"field": name} for name in positions if name.endswith("2")}
        return {"data": {"values": rows}, "mark": mark, "encoding": positions | ends | encoding}

    def build_text(kind: str, **style: object) -> Spec:
        mark = {"type": "text", "align": "left", "fontSize": 12, "limit": 480} | style
        return build_layer([text for text in texts if text["kind"] == kind], mark, "x y", text={"field": "text"})

    box = {"type": "rect", "cornerRadius": 3, "aria": True}
    heads = [{"x": arrow["x"], "y": arrow["y2"]} for arrow in arrows]
    layers = [
        build_layer(boxes[:-1], box | {"fill": "#f7f8fa", "stroke": RULE}, "x x2 y y2", **TIP),
        build_layer(boxes[-1:], box | {"fill": "#e8f2f9", "stroke": BLUE}, "x x2 y y2", **TIP),
        build_layer(arrows, {"type": "rule", "color": GREY}, "x y y2"),
        build_layer(
            heads, {"type": "point", "shape": "triangle-down", "filled": True, "color": GREY, "opacity": 1}, "x y"
        ),
        build_text("step"),
        build_text("count", fontWeight="bold"),
        build_text("note", color="#4a5561", fontStyle="italic"),
    ]
    body = {"layer": layers, "width": _WIDTH, "height": top - _GAP}
    chart = build_spec(pd.DataFrame(), body)
    return Plot([chart | {"config": chart["config"] | {"axis": {"disable": True}}}] if steps else [])
