"""The stays in the study: where they come from, and who they are."""

import pandas as pd

from littlefox.reporting.attrition import build_attrition
from littlefox.reporting.content import Answer, Section, Table
from littlefox.reporting.formatting import BLANK, format_count, format_share_difference
from littlefox.stats.suppression import Count
from littlefox.studies.missingness.sections import counts, design, lengths
from littlefox.studies.missingness.sections.common import GROUPINGS, IcuData, format_task


def build_section(data: IcuData) -> Section | None:
    steps = data.get_table(counts.ATTRITION)
    if steps.empty:
        return None
    groups = {str(site): list(stays) for site, stays in steps.groupby("site")["stays"]}
    flow, table = build_attrition(list(steps.drop_duplicates("step")["description"]), groups, "stays")
    train, test = counts.get_split_sizes(data).values()
    sizes = f"{train} stays" if design.has_folds(data) else f"{train} stays for training and {test} for testing"
    text = f"{sizes}. {describe_validation(data)}"
    is_large = min(train.low, test.low) > data.limit
    details = [_tabulate_stays(data), *lengths.build_items(data)] if is_large else []
    answer = Answer("Stays", text, "neutral" if is_large else "warning")
    return Section("cohort", "Stays", [f"The study has {text}", flow, *details, table], [answer])


def describe_validation(data: IcuData) -> str:
    if description := design.describe_design(data):
        return description
    if data.study.test_source:
        return "The test stays come from another source than the training stays, so this is external validation."
    if counts.is_external(data):
        return "The test stays come from another site than the training stays, so this is external validation."
    return "Training and test stays share a hospital, so this is internal validation."


def _tabulate_stays(data: IcuData) -> Table:
    totals, subgroups = counts.get_split_sizes(data), data.get_table(counts.SUBGROUP_SIZES)
    subgroups = subgroups.sort_values("subgroup", key=counts.get_subgroup_keys).sort_values("grouping", kind="stable")
    rows = {"Stays": {split: str(total) for split, total in totals.items()}}
    shares: dict[str, dict[str, tuple[Count, Count]]] = {}
    for grouping, split, subgroup, stays in subgroups[["grouping", "split", "subgroup", "stays"]].to_numpy():
        label = f"{GROUPINGS[grouping]}: {subgroup}"
        rows.setdefault(label, {})[split] = format_count(stays, totals[split])
        shares.setdefault(label, {})[split] = stays, totals[split]
    for split in totals:
        sizes = counts.get_task_sizes(data, split)
        for (task, kind), size in sizes.items():
            cell = format_count(size, sizes[task, "labelled"]) if kind == "positive" else str(size)
            rows.setdefault(label := f"{format_task(task)}: {kind}", {})[split] = cell
            if kind == "positive":
                shares.setdefault(label, {})[split] = size, sizes[task, "labelled"]
    table = pd.DataFrame(rows).T.fillna(BLANK)[list(labels := counts.get_split_labels(data))]
    if len(labels) == 2:
        pairs = {label: (*share["train"], *share["test"]) for label, share in shares.items() if len(share) == 2}
        differences = [format_share_difference(*pairs[label]) if label in pairs else BLANK for label in table.index]
        table["Standardised difference"] = differences
    table = table.rename(columns=labels).reset_index(names="Characteristic")
    return Table(
        "stays",
        "The stays" if len(labels) == 1 else "The training and test stays",
        table,
        "Counts of stays, with percentages.",
        collapsed=False,
    )
