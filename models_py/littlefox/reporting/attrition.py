"""The flow diagram and the attrition table of either study."""

from collections.abc import Mapping, Sequence

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.content import Table
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import upper_first
from littlefox.stats.suppression import Count


def build_attrition(steps: Sequence[str], groups: Mapping[str, list[Count]], unit: str) -> tuple[Figure, Table]:
    """`groups` has, for cases and controls or for each site, the count that remains after each step."""
    boxes, rows = [], []
    for step, description in enumerate(map(upper_first, steps)):
        excluded = {group: counts[step - 1] - counts[step] if step else Count(0, 0) for group, counts in groups.items()}
        losses = " · ".join(f"{group}: {count}" for group, count in excluded.items() if count.high)
        counts = [f"{group}: {counts[step]}" for group, counts in groups.items()]
        lines = [" · ".join(counts)] if len(" · ".join(counts)) < 52 else counts
        boxes.append((description, lines, f"Left out. {losses}" if losses else ""))
        row = {"Step": str(step + 1), "Who is left": description}
        for group in groups:
            row |= {group: str(groups[group][step]), f"{group} left out": str(excluded[group])}
        rows.append(row)
    is_exact = all(count.is_exact for counts in groups.values() for count in counts)
    note = "" if is_exact else f"A range replaces a count from which a small group of {unit} could be derived."
    figure = Figure("cohort_flow", f"Flow of {unit} into the study", charts.plot_flow(boxes), note)
    return figure, Table("attrition", "Attrition", pd.DataFrame(rows), note)
