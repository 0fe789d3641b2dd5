"""The labels, colours and tables that the noise study's sections share."""

import re
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

import pandas as pd

from littlefox.config.noise import MECHANISMS, NoiseStudy
from littlefox.reporting import charts
from littlefox.reporting.data import Query, ReportData, Warehouse, iter_rows
from littlefox.reporting.formatting import format_rate, join_words, upper_first
from littlefox.reporting.rules import Nested
from littlefox.stats.suppression import Count, suppress_counts, suppress_matched_controls
from littlefox.studies.noise.classifiers import CLASSIFIERS

type NoiseData = ReportData[NoiseStudy]

MODEL_LABELS = {name: classifier.label for name, classifier in CLASSIFIERS.items()}
MECHANISM_LABELS = {name: row["label"] for name, row in MECHANISMS.items() if name != "none"}
MODEL_COLOURS = dict(zip(MODEL_LABELS.values(), cycle(charts.PALETTE), strict=False))
MECHANISM_COLOURS = dict(zip(MECHANISM_LABELS.values(), cycle(charts.PALETTE), strict=False))
MECHANISM_SENTENCES = {row["label"]: f"{upper_first(row['description'])}." for row in MECHANISMS.values()}
POLICIES = {"every_target": "every target", "one_target": "one target per code", "exact_only": "exact matches only"}
_GENERIC_WORD = re.compile(r"(?i)(outcome|code|list|event|case|concept|set|my|own)s?|icd\w*|v?\d*")


class _Controls(Nested):
    def suppress(self, rows: pd.DataFrame, limit: int) -> list[Count]:
        ratio, steps = int(rows["ratio"].iloc[0]), list(rows["step_id"])
        if not limit or "matched" not in steps:
            # Each sampled case brings `ratio` controls, and could be counted from those.
            return suppress_counts(rows["controls"], limit * ratio)
        cases, controls = list(rows["cases"]), list(rows["controls"])
        return suppress_matched_controls(cases, controls, steps.index("matched"), ratio, limit)


ATTRITION = Query(
    lambda warehouse: warehouse.query("marts.cohort_attrition").assign(ratio=warehouse.study.cohort.control_ratio),
    Nested("cases"),
    _Controls("controls"),
)
_BLOCKS = Query("select block_id, coalesce(name, block_id) as name from marts.code_blocks")


def get_cohort_size(data: NoiseData) -> tuple[Count, Count]:
    """The published numbers of cases and controls."""
    cases, controls = data.get_table(ATTRITION)[["cases", "controls"]].iloc[-1]
    return cases, controls


def add_cohort_size(sql: str) -> Callable[[Warehouse], pd.DataFrame]:
    """A query's source: the rows of `sql`, with the totals `all_cases` and `all_controls` for its rules."""

    def query_rows(warehouse: Warehouse) -> pd.DataFrame:
        totals = pd.DataFrame([get_cohort_size(warehouse)], columns=["all_cases", "all_controls"])
        return warehouse.query(sql).merge(totals, how="cross")

    return query_rows


def get_block_names(data: NoiseData) -> dict[str, str]:
    return {block: name.removesuffix(f" ({block})") for block, name in iter_rows(data.get_table(_BLOCKS))}


def describe_outcome(study: NoiseStudy) -> str:
    outcome = study.cohort.outcome_events or study.cohort.outcome
    if isinstance(outcome, list):
        return f"the outcome {join_words(outcome)}"
    if not isinstance(outcome, Path):
        return "dementia"
    # A file such as heart_failure_codes.csv names its outcome.
    words = [word for word in re.split(r"[-_ ]+", outcome.name.partition(".")[0]) if not _GENERIC_WORD.fullmatch(word)]
    return " ".join(words) or f"the outcome in {outcome.name}"


def describe_mechanisms(study: NoiseStudy) -> str:
    return "; ".join(row["description"] for name, row in MECHANISMS.items() if name in study.noise.mechanisms)


def label_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """`rows` with the labels of their models and mechanisms, in the registries' order."""
    labels = {key: names for key, names in (("model", MODEL_LABELS), ("mechanism", MECHANISM_LABELS)) if key in rows}
    ordered = {key: pd.Categorical(rows[key].map(names), list(names.values())) for key, names in labels.items()}
    order = [*labels, *rows.filter(["rate"])]
    return rows.assign(**ordered).sort_values(order, kind="stable").astype(dict.fromkeys(labels, str))


def build_rate_axis(rows: pd.DataFrame) -> charts.Axis:
    rates = sorted({0, *rows["rate"].dropna()})
    return charts.Axis("Noise rate", ".3~%", (0, rates[-1]), ticks=rates)


def pivot_by_rate(rows: pd.DataFrame, keys: dict[str, str], cells: list[str]) -> pd.DataFrame:
    """One column per rate. `keys` gives the heading of each column that identifies a row; rows keep their order."""
    wide = rows.assign(cell=cells).pivot(index=list(keys), columns="rate", values="cell")
    wide = wide.rename(columns=lambda rate: format_rate(rate) if rate else "Recorded").fillna("").reset_index()
    return rows[list(keys)].drop_duplicates().merge(wide).rename(columns=keys)
