"""What changed between two runs, in words that obey the small-count rule."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from littlefox.core.errors import InputError
from littlefox.history.drift import detect_drift

_MEASURES = {
    "population": ("population", "the number of {name}"),
    "prevalence": ("block", "the share of people with {name}"),
    "record_share": ("block", "the share of records in {name}"),
    "recent_record_share": ("block", "the share of the last year's records in {name}"),
    "ordering_rate": ("ordering", "the rate of measuring {name}"),
}
_QUANTILE = ("values", "the values of {name}")
DRIFT_CHECKS = {
    "population": "No site is missing, and no population has shrunk by more than a tenth.",
    "block": "No block's share of people or records has changed by half or more.",
    "ordering": "No variable's measuring rate has changed by half or more.",
    "values": "No variable's distribution has moved, as it does when its unit changes.",
}


@dataclass(frozen=True)
class Change:
    kind: str
    """A key of DRIFT_CHECKS, `check` or `verdict`."""
    subject: str
    description: str
    cause: str = ""


@dataclass(frozen=True)
class Comparison:
    before: str
    after: str
    drift_checks: list[str]
    changes: list[Change]

    def list_drifts(self, kind: str | None = None) -> list[Change]:
        return [change for change in self.changes if change.kind in DRIFT_CHECKS and kind in (None, change.kind)]


def compare_runs(query: Callable[[str], pd.DataFrame], small_count: int, against: str | None = None) -> Comparison:
    """Compare the latest run with the run `against`, or else with the one before it."""
    runs = query("select * from history.runs").sort_values("run_id")
    runs = runs[runs["study"] == runs["study"].iloc[-1]].set_index("run_id")
    *earlier, after = runs.index
    if not earlier or (against and against not in earlier):
        known = f"the earlier runs are {', '.join(earlier[-10:])}" if earlier else "it has only one run"
        raise InputError(f"the history has no earlier run {against or 'to compare with'}; {known}")
    before = against or earlier[-1]

    def read_pair(name: str) -> list[pd.DataFrame]:
        sql = "select * from history.{} where run_id = '{}'"
        return [query(sql.format(name, run_id)).drop(columns="run_id") for run_id in (before, after)]

    measures = detect_drift(*read_pair("measures"))
    drifted = measures[measures["has_drifted"]].itertuples()
    # Several measures of one block or variable describe one change.
    by_subject = {
        (change.kind, change.subject): change for change in (_describe_drift(row, small_count) for row in drifted)
    }
    drifts = list(by_subject.values())
    settings = _list_changed_settings(*(json.loads(runs["settings"][run_id]) for run_id in (before, after)))
    if runs["release"][before] != runs["release"][after]:
        settings.append("the release of littlefox")
    changes = [
        *drifts,
        *_compare_verdicts(read_pair("findings"), drifts, settings),
        *_compare_checks(read_pair("checks")),
    ]
    kinds = {_MEASURES.get(measure, _QUANTILE)[0] for measure in measures["measure"]}
    return Comparison(before, after, [kind for kind in DRIFT_CHECKS if kind in kinds], changes)


def _describe_drift(row: Any, small_count: int) -> Change:
    kind, template = _MEASURES.get(row.measure, _QUANTILE)
    # A site or variable that few stays have may be a stray value from someone's row.
    is_named = max(row.people_before, row.people_after) > small_count
    name = row.name if is_named or kind == "population" else "a rare item"
    site = row.site and f" at {f'site {row.site}' if is_named else 'a small site'}"
    # A size is given only if neither count of people, nor their difference, is small.
    counts = row.people_before, row.people_after, abs(row.people_after - row.people_before)
    is_sized = not any(0 < count <= small_count for count in counts)
    is_rise = row.value_after > row.value_before
    if kind == "values":
        verb = f"moved {'up' if is_rise else 'down'}; check its unit"
    elif not (row.value_before and row.value_after):
        verb = "rose from zero" if is_rise else "fell to zero"
    else:
        percent = float(f"{100 * abs(row.value_after / row.value_before - 1):.1g}")
        verb = ("rose" if is_rise else "fell") + f" by about {min(percent, percent if is_rise else 99):.0f}%" * is_sized
    return Change(kind, name + site, f"{template.format(name=name)}{site} {verb}")


def _list_changed_settings(before: Any, after: Any, prefix: str = "") -> list[str]:
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return [f"`{prefix[:-1]}`"] * (before != after)
    names = before.keys() & after.keys() - {"small_count", "validation"}
    return [
        path for name in sorted(names) for path in _list_changed_settings(before[name], after[name], f"{prefix}{name}.")
    ]


def _compare_verdicts(findings: list[pd.DataFrame], drifts: list[Change], settings: list[str]) -> Iterator[Change]:
    rows = findings[0].merge(findings[1], on="name", suffixes=("_before", "_after"))
    for row in rows[rows["verdict_before"] != rows["verdict_after"]].to_dict("records"):
        # A block's own drift explains its verdict best. Any other change reaches it through the cohort or the model.
        causes = [drift.description for drift in drifts if drift.subject == row["name"]] or [
            *(f"{setting} changed" for setting in settings),
            *(drift.description for drift in drifts),
        ]
        cause = "; ".join(causes[:3] + ["and more"] * (len(causes) > 3)) or "no drift was found: ordinary variation"
        verdicts = (row[f"verdict_{run}"].replace("_", " ") for run in ("before", "after"))
        yield Change("verdict", row["name"], "{} went from {} to {}".format(row["name"], *verdicts), cause)


def _compare_checks(checks: list[pd.DataFrame]) -> Iterator[Change]:
    rows = checks[0].merge(checks[1], on="check_id", suffixes=("_before", "_after"))
    for row in rows[rows["status_before"] != rows["status_after"]].to_dict("records"):
        description = f"the check {row['check_id']} went from {row['status_before']} to {row['status_after']}"
        yield Change("check", row["check_id"], description)
