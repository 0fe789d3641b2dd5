"""Whether a baseline that knows nothing of the patient comes near the models."""

import pandas as pd

from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.formatting import format_number
from littlefox.studies.missingness.sections.common import MODELS, TASKS, IcuData, select_results

_SHORTCUTS = Query(select_results("shortcuts"), public="shortcut_auroc model_auroc")


def build_section(data: IcuData) -> Section | None:
    rows = data.get_table(_SHORTCUTS)
    if rows.empty:
        return None
    warnings = [
        f"{row.task_name}: {MODELS[row.shortcut].lower()} gives AUROC {format_number(row.shortcut_auroc)}, against "
        f"{format_number(rows.loc[rows['task'] == row.task, 'model_auroc'].max())} for the best model."
        for row in iter_rows(rows[rows["is_near"]].drop_duplicates(["task", "shortcut"]))
    ]
    is_tested = data.get_table(TASKS)["has_enough_events"].any()
    verdict = "No shortcut comes near a model here." if is_tested else "There are too few events to compare them."
    if warnings:
        verdict = f"{' '.join(warnings)} The model may be reading how the records were cut, not the patient."
    table = pd.DataFrame(
        {
            "Task": row.task_name,
            "Model": row.series,
            "Its AUROC": format_number(row.model_auroc, 3),
            "Shortcut": MODELS[row.shortcut],
            "Shortcut's AUROC": format_number(row.shortcut_auroc, 3),
            "Near": "Yes" if row.is_near else "No",
        }
        for row in iter_rows(rows)
    )
    items: Items = [
        "A shortcut baseline sees only how long a record is, or for an hourly task how much time has passed. A model "
        f"that barely beats one may be reading the hospital's process. {verdict}",
        Table("shortcuts", "Models against shortcut baselines", table, collapsed=not warnings),
    ]
    return Section("shortcuts", "Shortcuts", items, [Answer("Shortcut", verdict, "warning")] if warnings else [])
