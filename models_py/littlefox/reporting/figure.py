"""A figure: Vega-Lite panels that are drawn one by one, so that the page can rearrange them on a narrow screen."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from markupsafe import Markup

from littlefox.core.errors import InputError
from littlefox.reporting.renderer import Renderer
from littlefox.reporting.templating import render_template

Spec = dict[str, Any]

_MAX_WIDTH = 930
_LEGEND_LINE = 20
_MAX_LISTED_ROWS = 30


@dataclass(frozen=True)
class Plot:
    panels: list[Spec]
    legend: dict[str, str] = field(default_factory=dict)
    """The colour of each series."""
    narrow: Sequence[Spec] = ()
    """What a phone shows in place of panels that are too wide for it."""
    row_names: Sequence[str] = ()
    plot_rows: Callable[[Sequence[str]], Plot] | None = field(default=None, compare=False)
    """Plots a selection of `row_names`, in its order."""


class Drawing(NamedTuple):
    svg: Markup
    width: int
    height: int


@dataclass(frozen=True)
class Figure:
    """One of the report's figures. A notebook shows it without a network."""

    name: str
    """Names the exported files, so it never holds users' text."""
    title: str
    plot: Plot = field(repr=False)
    caption: str = field(default="", repr=False)
    collapsed: bool = field(default=False, repr=False)
    is_synthetic: bool = field(default=False, repr=False)
    renderer: Renderer = field(default_factory=Renderer, repr=False, compare=False)

    def __bool__(self) -> bool:
        return bool(self.plot.panels)

    @cached_property
    def drawings(self) -> list[Drawing]:
        return [self._draw_panel(panel) for panel in self.plot.panels]

    @cached_property
    def narrow_drawings(self) -> list[Drawing]:
        return [self._draw_panel(panel) for panel in self.plot.narrow]

    def select_rows(self, rows: str | Sequence[str]) -> Figure:
        """The figure with only `rows`, in that order. It has no caption, which may describe the default selection."""
        names, available = [rows] if isinstance(rows, str) else list(dict.fromkeys(rows)), self.plot.row_names
        if self.plot.plot_rows is None:
            raise InputError(f"rows: the figure `{self.name}` has no rows to select")
        if not names or not set(names) <= set(available):
            unknown = ", ".join(f"`{name}`" for name in names if name not in available)
            choices = ", ".join([*available[:_MAX_LISTED_ROWS], *["..."] * (len(available) > _MAX_LISTED_ROWS)])
            cause = f"has no estimate to show for {unknown}" if names else "needs at least one row"
            raise InputError(f"rows: the figure `{self.name}` {cause}; its `plot.row_names` are: {choices}")
        return replace(self, plot=self.plot.plot_rows(names), caption="")

    def svg(self) -> str:
        """The legend and the panels in one SVG document."""
        legend, _, top = _arrange_boxes([(30 + 7 * len(label), _LEGEND_LINE) for label in self.plot.legend], top=0)
        corners, width, height = _arrange_boxes([(drawing.width, drawing.height) for drawing in self.drawings], top)
        width = max([width, *(x + 30 + 7 * len(label) for (x, _), label in zip(legend, self.plot.legend, strict=True))])
        height += _LEGEND_LINE * self.is_synthetic
        return render_template("figure.svg", figure=self, legend=legend, corners=corners, width=width, height=height)

    def png(self, scale: float = 2) -> bytes:
        return self.renderer.render_png(self.svg(), scale)

    def _repr_svg_(self) -> str:
        return self.svg()

    def _draw_panel(self, panel: Spec) -> Drawing:
        svg = self.renderer.render_svg(panel)
        [(width, height)] = re.findall(r'^<svg [^>]*viewBox="0 0 (\d+) (\d+)"', svg)
        # Vega escapes the text that it draws.
        return Drawing(Markup(svg), int(width), int(height))


def _arrange_boxes(sizes: list[tuple[int, int]], top: int) -> tuple[list[tuple[int, int]], int, int]:
    """Place boxes left to right in rows. Returns their corners, and the right and bottom edges of them all."""
    corners, x, y, right, bottom = [], 0, top, 0, top
    for width, height in sizes:
        if x and x + width > _MAX_WIDTH:
            x, y = 0, bottom
        corners.append((x, y))
        x += width
        right, bottom = max(right, x), max(bottom, y + height)
    return corners, right, bottom
