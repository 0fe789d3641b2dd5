"""The kinds of chart, as Vega-Lite specifications. Altair would check each against its schema, which takes seconds.

Each function takes rows with fixed column names, so users' text is only ever data, never a field or an expression.
`series` picks the colour, `tip` is the tooltip, and `panel`, where present, splits the rows into panels.
`key`, or else `label`, is the name by which a user selects a row.
"""
# ruff: noqa: F401

from littlefox.reporting.charts.categories import plot_boxes, plot_columns, plot_heatmap, plot_intervals
from littlefox.reporting.charts.flow import plot_flow
from littlefox.reporting.charts.forest import plot_forest
from littlefox.reporting.charts.lines import plot_lines
from littlefox.reporting.charts.style import BLUE, GREY, ORANGE, PALETTE, RED, Axis, concat_plots
from littlefox.reporting.figure import Plot
