"""The Manhattan plot of a phenome-wide scan."""

import pandas as pd

from littlefox.reporting.charts.style import BLUE, COLOUR, RED, TIP, Axis, build_plot, encode_number
from littlefox.reporting.figure import Plot, Spec

_WIDTH, _HEIGHT, _LABEL_HEIGHT = 780, 280, 13
_COLOURS = {"Odds ratio above 1": RED, "Odds ratio below 1": BLUE}


def plot_manhattan(rows: pd.DataFrame, y: Axis) -> Plot:
    """Rows, in order, have group, y, is_positive, tip and label (empty on most rows). `y` needs a domain."""
    assert y.domain
    positive, negative = _COLOURS
    rows = rows.assign(x=range(len(rows)), series=rows["is_positive"].map({True: positive, False: negative}))
    position = {"x": encode_number("x") | {"axis": None, "scale": {"domain": [-1, len(rows)], "nice": False}}}
    height = {"y": y.encode("y", y.domain)}
    groups = rows.groupby("group", sort=False)["x"].agg(first="min", last="max").reset_index()
    groups = groups.assign(x=groups["first"] - 0.5, x2=groups["last"] + 0.5)
    centers = groups.assign(x=(groups["first"] + groups["last"]) / 2)
    is_wide = (groups["x2"] - groups["x"]) * _WIDTH / len(rows) >= _LABEL_HEIGHT
    labels = _select_labels(rows, _LABEL_HEIGHT * y.domain[1] / _HEIGHT)

    def build_layer(table: pd.DataFrame, mark: Spec, encoding: Spec) -> Spec:
        return {"data": {"values": table.to_dict("records")}, "mark": mark, "encoding": position | encoding}

    def build_panel(part: pd.DataFrame, panel_count: int) -> Spec:
        shape = {"condition": {"test": "datum.is_positive", "value": "triangle-up"}, "value": "triangle-down"}
        text, below = {"type": "text", "fontSize": 10, "limit": 150}, {"y": {"value": _HEIGHT + 6}}
        layers = [
            build_layer(groups.iloc[1::2], {"type": "rect", "fill": "#f1f3f6"}, {"x2": {"field": "x2"}}),
            build_layer(
                centers[is_wide & (len(groups) > 1)],
                text | {"angle": 300, "align": "right"},
                below | {"text": {"field": "group"}},
            ),
            *y.build_rule_layers("y"),
            {
                "mark": {"type": "point", "filled": True, "size": 36, "opacity": 0.8, "aria": True},
                "encoding": position | height | {"color": COLOUR, "shape": shape} | TIP,
            },
            build_layer(labels, text | {"align": "left", "dx": 6}, height | {"text": {"field": "label"}}),
        ]
        return {"layer": layers, "width": _WIDTH, "height": _HEIGHT}

    return build_plot(rows, _COLOURS, build_panel)


def _select_labels(rows: pd.DataFrame, min_gap: float) -> pd.DataFrame:
    """The labelled rows, highest first, without those whose label would overlap an earlier one."""
    labels = rows.loc[rows["label"] != "", ["x", "y", "label"]].sort_values("y", ascending=False, kind="stable")
    kept: list[int] = []
    for index, (x, y) in enumerate(zip(labels["x"], labels["y"], strict=True)):
        earlier = labels.iloc[kept]
        if not (((earlier["y"] - y) < min_gap) & ((earlier["x"] - x).abs() < len(rows) / 5)).any():
            kept.append(index)
    return labels.iloc[kept]
