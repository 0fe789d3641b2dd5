"""Solves for suppressed counts, by exhaustive search and integer programming over the figures that a report prints.

It uses no code of the product, so it also reads the pages of other releases:
`python -m tests.support.solver report.html [HOURS_PER_STAY]`.
"""

import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import pairwise, product
from pathlib import Path

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

LIMIT = 20
_EPSILON = 1e-9
_SPLITS = {"Training": "training", "Test": "test", "All stays": ""}


@dataclass
class Report:
    tables: dict = field(default_factory=lambda: defaultdict(list))
    """By name, a dict of cells for each row."""
    tooltips: dict = field(default_factory=lambda: defaultdict(list))


class _PageParser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.report, self.name, self.rows, self.cell = Report(), None, [], None

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if match := re.fullmatch(r"(?:table|figure)-(\w+)", attributes.get("id", "")):
            self.name = match[1]
        if attributes.get("role") == "graphics-symbol" and "aria-label" in attributes:
            self.report.tooltips[self.name].append(attributes["aria-label"])
        self.rows += [[]] if tag == "tr" else []
        self.cell = "" if tag in ("td", "th") else self.cell

    def handle_data(self, text):
        self.cell = None if self.cell is None else self.cell + text

    def handle_endtag(self, tag):
        if tag in ("td", "th"):
            self.rows[-1].append(self.cell.strip())
            self.cell = None
        elif tag == "table":
            self.report.tables[self.name] = [dict(zip(self.rows[0], row, strict=False)) for row in self.rows[1:]]
            self.rows = []


def read_page(path):
    parser = _PageParser()
    parser.feed(Path(path).read_text("utf-8"))
    return parser.report


def read_contents(contents):
    """A Report from the result of tests.support.reports.build_contents."""
    report = Report()
    for key, value in contents.items():
        kind, name = key.split("/")
        if kind == "tables":
            report.tables[name] = value
        elif kind == "figures":
            report.tooltips[name] = [
                mark["tip"] for panel in value for mark in panel["data"]["values"] if "tip" in mark
            ]
    return report


def parse_count(text):
    """The values that `12`, `12 (3.4%)`, `≤20` or a range allows."""
    bounds = [int(number.replace(",", "")) for number in re.findall(r"[\d,]+", text.partition("(")[0])]
    return np.arange(1 if text.startswith("≤") else bounds[0], bounds[-1] + 1) if bounds else None


def parse_interval(text):
    """The numbers that round to the first figure of `text`, or None for a blank."""
    match = re.match(r"(-?[\d,]+(?:\.(\d+))?)(%?)", text.replace("\N{MINUS SIGN}", "-"))
    if not match:
        return None
    value, half, scale = float(match[1].replace(",", "")), 0.5 / 10 ** len(match[2] or ""), 100 if match[3] else 1
    return (value - half) / scale - _EPSILON, (value + half) / scale + _EPSILON


def is_within(values, text):
    low, high = parse_interval(text) or (-np.inf, np.inf)
    return (low <= values) & (values <= high)


def list_numerators(text, denominator):
    values = np.arange(denominator + 1)
    return values[is_within(values / max(denominator, 1), text)]


def has_numerator(text, denominators):
    low, high = parse_interval(text) or (0, 1)
    return np.floor(high * denominators) >= np.ceil(low * denominators)


def _restrict_to_total(domains, total):
    """Each part's values for which the other parts can complete `total`."""
    restricted = {}
    for name, domain in domains.items():
        sums = {0}
        for other in (values for key, values in domains.items() if key != name):
            sums = {int(a + b) for a in sums for b in other}
        restricted[name] = {int(value) for value in domain if total - value in sums}
    return restricted


def solve_subgroups(report, hours):
    """Subgroup sizes and observed hours from missingness rates, where every stay has `hours` hours."""
    stays = {row["Characteristic"]: row for row in report.tables["stays"]}
    for (split, role), grouping in product(_SPLITS.items(), ("Age: ", "ICU type: ")):
        if split not in stays.get("Stays", {}):
            continue
        total = int(parse_count(stays["Stays"][split])[0])
        rates = [row for row in report.tables["missingness_rates"] if role in row["Site"]]
        printed = {name: parse_count(row[split]) for name, row in stays.items() if name.startswith(grouping)}
        domains = {name: domain for name, domain in printed.items() if domain is not None}
        for row, name in product(rates, domains):
            domains[name] = domains[name][has_numerator(row.get(name, ""), domains[name] * hours)]
        sizes = _restrict_to_total(domains, total)
        yield from ((f"suppressed {split}, {name}", sizes[name]) for name in sizes if len(printed[name]) > 1)
        for row in rates:
            shown = [name for name in sizes if parse_interval(row.get(name, "")) and len(sizes[name]) == 1]
            missing = {name: list_numerators(row[name], min(sizes[name]) * hours) for name in shown}
            capacity = (total - sum(min(sizes[name]) for name in shown)) * hours
            parts = missing | {f"{grouping}the blank cells": np.arange(capacity + 1)}
            overall = list_numerators(row["All stays"], total * hours)
            if len(overall) > 1 or any(len(values) > 1 for values in missing.values()):
                continue
            for name, values in _restrict_to_total(parts, int(overall[0])).items():
                size = min(sizes[name]) * hours if name in sizes else capacity
                yield f"{row['Variable']}, {split}, {name}: missing hours", values
                yield f"{row['Variable']}, {split}, {name}: observed hours", {size - k for k in values}


def _solve_task_size(report, task, labelled, positives):
    n, p = (grid.ravel() for grid in np.meshgrid(labelled, positives))
    is_feasible = p < n
    for row in (row for row in report.tables["metrics"] if row["Task"] == task):
        is_feasible &= has_numerator(row["AUROC"], 2 * p * (n - p))
        brier, scaled, variance = parse_interval(row["Brier"]), parse_interval(row["Scaled Brier"]), p * (n - p) / n**2
        if brier and scaled:
            is_feasible &= (brier[0] <= (1 - scaled[0]) * variance) & ((1 - scaled[1]) * variance <= brier[1])
        if row["AUROC"].startswith("0.500 (0.500"):
            is_feasible &= is_within(p / n, row["Average precision"])
    for row in (row for row in report.tables["calibration"] if row["Task"] == task):
        is_feasible &= has_numerator(row["Sensitivity"], p) & has_numerator(row["Accuracy at risk 0.5"], n)
    for _, sensitivity, false_positive_rate in _list_roc_points(report, task):
        is_feasible &= has_numerator(sensitivity, p) & has_numerator(false_positive_rate, n - p)
    return list(zip(n[is_feasible].tolist(), p[is_feasible].tolist(), strict=True))


def _list_roc_points(report, task):
    slug = {"Whole-stay sepsis": "sepsis"}.get(task, task.lower().replace(" ", "_"))
    matches = map(
        re.compile(r"(.*): sensitivity ([\d.]+%), false positive rate ([\d.]+%)").match,
        report.tooltips[f"curves_{slug}"],
    )
    return {match.groups() for match in matches if match}


def _solve_confusion(row, sizes, roc_points):
    cells = defaultdict(set)
    for n, p in sizes:
        if parse_interval(row["Accuracy at risk 0.5"]):
            cells["wrong predictions"] |= set(n - list_numerators(row["Accuracy at risk 0.5"], n))
        if not (parse_interval(row["Sensitivity"]) or parse_interval(row["Precision"])):
            continue
        tp, fp = (grid.ravel() for grid in np.meshgrid(list_numerators(row["Sensitivity"], p), np.arange(n - p + 1)))
        is_feasible = is_within(tp / np.maximum(tp + fp, 1), row["Precision"])
        tp, fp = tp[is_feasible], fp[is_feasible]
        counts = {"true positives": tp, "false negatives": p - tp, "false positives": fp, "true negatives": n - p - fp}
        for series, sensitivity, _ in roc_points:
            if series == row["Model"]:
                gaps = np.abs(np.subtract.outer(np.unique(tp), list_numerators(sensitivity, p)))
                counts[f"positives between the threshold and sensitivity {sensitivity}"] = gaps.ravel()
        for name, values in counts.items():
            cells[name] |= set(values.tolist())
    return cells


def solve_tasks(report):
    """Each task's size from its metrics, and the cells of each model's confusion matrix."""
    rows = {row["Characteristic"]: row.get("Test") or row.get("All stays") for row in report.tables["stays"]}
    tasks = [name.removesuffix(": labelled") for name in rows if name.endswith(": labelled")]
    # An hourly task's metrics count hours, whose totals are not printed.
    for task in (task for task in tasks if not task.startswith("Hourly")):
        printed = parse_count(rows[f"{task}: labelled"]), parse_count(rows[f"{task}: positive"])
        sizes = _solve_task_size(report, task, *printed)
        for index, name in enumerate(("labelled", "positive")):
            if len(printed[index]) > 1:
                yield f"suppressed {task}, {name}", {size[index] for size in sizes}
        for row in (row for row in report.tables["calibration"] if row["Task"] == task):
            for name, values in _solve_confusion(row, sizes, _list_roc_points(report, task)).items():
                yield f"{task}, {row['Model']}: {name}", values


def _restrict_total(report, group, totals):
    """The totals that agree with every percentage of the cohort's tables."""
    for row in (row for name in ("baseline", "table1") for row in report.tables[name]):
        if match := re.fullmatch(r"([\d,]+) \((.*%)\)", row.get(group, "")):
            totals = totals[is_within(parse_count(match[1])[0] / np.maximum(totals, 1), match[2])]
    return totals


def _solve_crude_totals(report, cases, controls):
    """The totals, among these, from which every crude odds ratio follows. It applies where nobody is counted twice."""
    cases, controls = (grid.ravel() for grid in np.meshgrid(cases, controls))
    for row in report.tables["findings"]:
        a, b = (parse_count(row[group]) for group in ("Cases", "Controls"))
        if parse_interval(row.get("Crude", "")) and len(a) == len(b) == 1:
            is_feasible = is_within(a * (controls - b) / np.maximum(b * (cases - a), 1), row["Crude"])
            cases, controls = cases[is_feasible], controls[is_feasible]
    return {"Cases": np.unique(cases), "Controls": np.unique(controls)}


def solve_attrition(report):
    """The bounds of each step's loss, and of the controls that matching is short of, by integer programming."""
    rows = report.tables["attrition"]
    if not rows or "Cases" not in rows[0]:
        return
    names = [(group, step) for group in ("Cases", "Controls") for step in range(len(rows))]
    unit, last = dict(zip(names, np.eye(len(names)), strict=True)), len(rows) - 1
    domains = {(group, step): parse_count(rows[step][group]) for group, step in names}
    domains |= {(group, last): _restrict_total(report, group, domains[group, last]) for group in ("Cases", "Controls")}
    ratios = {step: re.search(r"^Matched.* 1:(\d+)", row["Who is left"]) for step, row in enumerate(rows)}
    first, ratio = next(((step, int(match[1])) for step, match in ratios.items() if match), (len(rows), 1))
    eligible = _solve_crude_totals(report, domains["Cases", first - 1], domains["Controls", first - 1])
    domains |= {(group, first - 1): totals for group, totals in eligible.items() if len(totals)}
    targets = {f"{group} at step {step + 1}": unit[group, step] for group, step in names}
    for group, (before, after) in product(("Cases", "Controls"), pairwise(range(len(rows)))):
        # A person can be the control of several cases.
        if (group, after) != ("Controls", first):
            targets[f"{group} excluded at step {after + 1}"] = unit[group, before] - unit[group, after]
    for step in range(first, len(rows)):
        targets[f"Controls short at step {step + 1}"] = ratio * unit["Cases", step] - unit["Controls", step]
    extra = [unit["Controls", step] - unit["Cases", step] for step in range(first, len(rows))]
    # `≤20` can also stand for 0 here.
    lows = [0 if rows[step][group].startswith("≤") else domains[group, step][0] for group, step in names]
    bounds, constraint = (
        Bounds(lows, [domains[name][-1] for name in names]),
        LinearConstraint([*targets.values(), *extra], 0),
    )
    for name, target in targets.items():
        low, high = (
            round(sign * milp(sign * target, integrality=1, bounds=bounds, constraints=constraint).fun)
            for sign in (1, -1)
        )
        yield name, {low, high}


def find_disclosures(report, hours=None):
    """Each count that the report determines, although it is from 1 to LIMIT or is printed as a range."""
    solutions = [*solve_attrition(report), *solve_tasks(report), *(solve_subgroups(report, hours) if hours else [])]
    assert all(values for _, values in solutions), (
        f"no solution for {[name for name, values in solutions if not values]}"
    )
    solved = {name: int(min(values)) for name, values in solutions if len(values) == 1}
    return {name: value for name, value in solved.items() if 0 < value <= LIMIT or name.startswith("suppressed")}


if __name__ == "__main__":
    for name, value in find_disclosures(read_page(sys.argv[1]), *map(int, sys.argv[2:])).items():
        print(f"{name}: {value}")
