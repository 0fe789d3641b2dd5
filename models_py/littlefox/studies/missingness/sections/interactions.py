"""Which subgroups gain from indicators. A difference between subgroups is claimed only after an interaction test."""

import pandas as pd

from littlefox.reporting.content import Answer, Table
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.formatting import format_estimate, format_p_value, join_words, lower_first
from littlefox.studies.missingness.sections import common
from littlefox.studies.missingness.sections.common import GROUPINGS, MODELS, IcuData
from littlefox.studies.missingness.thresholds import SIGNIFICANCE_LEVEL

_GROUPINGS = GROUPINGS | {"site": "Site"}
_TESTS = Query(common.select_results("interactions"), public="p_value adjusted_p_value")


def describe_gains(data: IcuData, gains: pd.DataFrame) -> tuple[str, list[Answer]]:
    """A paragraph on every task, and the answer. `gains` has the subgroups' rows of one set of inputs."""
    tests, gains = data.get_table(_TESTS), gains.dropna(subset="ci_low")
    if gains.empty:
        return "No subgroup has enough events to say whether it gains from indicators.", []
    key = gains[["model", "inputs"]].iloc[0]
    gains, tests = (
        rows[(rows["model"] == key["model"]) & (rows["inputs"] == key["inputs"])] for rows in (gains, tests)
    )
    sentences = {
        task: _describe_task(part, tests[tests["task"] == task]) for task, part in gains.groupby("task", sort=False)
    }
    differing = tests.loc[tests["adjusted_p_value"] < SIGNIFICANCE_LEVEL, "task"].unique()
    named = [task for task in differing if task in sentences] or list(sentences)[:1]
    text = " ".join(sentences[task] for task in named)
    text += " In no other task is there evidence that subgroups differ." * (len(named) < len(sentences))
    return f"These results are for the {MODELS[key['model']]} model. {' '.join(sentences.values())}", [
        Answer("For whom", text)
    ]


def tabulate_tests(data: IcuData) -> Table:
    table = pd.DataFrame(
        {"Task": row.task_name, "Model": row.series, "Subgroups by": _GROUPINGS[row.grouping]}
        | {"p": format_p_value(row.p_value), "Adjusted p": format_p_value(row.adjusted_p_value)}
        for row in iter_rows(data.get_table(_TESTS))
    )
    note = (
        "Cochran's Q, over the subgroups with enough events. The adjustment is Bonferroni's, within a task and model."
    )
    return Table("interactions", "Does the gain in AUROC differ between subgroups?", table, note)


def _describe_task(gains: pd.DataFrame, tests: pd.DataFrame) -> str:
    opening = f"For {gains['task_name'].iloc[0].lower()},"
    if tests.empty:
        return f"{opening} too few subgroups have enough events to compare their gains."
    labels = gains["grouping"].map(GROUPINGS).map(lower_first) + " " + gains["name"]
    gains, clauses = gains.assign(label=labels), []
    for test in iter_rows(tests[tests["adjusted_p_value"] < SIGNIFICANCE_LEVEL]):
        clause = f"the gain differs by {lower_first(_GROUPINGS[test.grouping])} ({_format_test(test.adjusted_p_value)})"
        if len(part := list(iter_rows(gains[gains["grouping"] == test.grouping].sort_values("value")))) > 1:
            low, high = (
                f"{format_estimate(r.value, r.ci_low, r.ci_high, 3)} for {r.label}" for r in (part[0], part[-1])
            )
            clause += f", from {low} to {high}"
        clauses.append(clause)
    if not clauses:
        groupings = " or ".join(lower_first(_GROUPINGS[name]) for name in tests["grouping"])
        test_text = _format_test(tests["adjusted_p_value"].min())
        clauses = [f"there is no evidence that the gain differs by {groupings} ({test_text})"]
    clear = gains.loc[gains["ci_low"] > 0, "label"]
    names = "every subgroup with enough events" if len(clear) == len(gains) else join_words(clear, 12) or "no subgroup"
    return f"{opening} {'; '.join(clauses)}. Taken alone, the gain is clear for {names}."


def _format_test(p_value: float) -> str:
    return f"interaction p {'< 0.001' if p_value < 0.001 else f'= {format_p_value(p_value)}'}"
