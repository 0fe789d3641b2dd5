"""The covariates that a study names, and how the model treats each."""

import pandas as pd

from littlefox.reporting.content import Section, Table
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.formatting import join_words, lower_first
from littlefox.reporting.rules import Band
from littlefox.studies.noise.sections.common import NoiseData, get_block_names
from littlefox.studies.noise.thresholds import COUNT_THRESHOLD

_COVARIATES = Query("results.finding_covariates", Band("missing_count"), public="level_count")
_DESIGN = Query("select distinct is_single_visit from marts.finding_cohort")


def has_single_visits(data: NoiseData) -> bool:
    return bool(data.get_table(_DESIGN)["is_single_visit"].all())


def describe_adjustment(data: NoiseData) -> str:
    """Everything that the odds ratios are adjusted for, as a list in a sentence."""
    terms = ["age", "sex"]
    if data.study.cohort.design == "matched" and not has_single_visits(data):
        terms += ["index date", "length of history", "number of visits"]
    terms += [lower_first(_get_label(data, row.covariate, row.kind)) for row in iter_rows(data.get_table(_COVARIATES))]
    return join_words([*terms, *["the other blocks"] * (data.study.covariates is None)], 40)


def build_section(data: NoiseData) -> Section | None:
    rows = data.get_table(_COVARIATES)
    if rows.empty:
        return None
    forms = {"block": "Recorded or not", "numeric": "Restricted cubic spline"}
    table = pd.DataFrame(
        {
            "Covariate": _get_label(data, row.covariate, row.kind),
            "Form in the model": forms.get(row.kind) or f"Categorical, {row.level_count:.0f} levels",
            "People without a value": str(row.missing_count),
        }
        for row in iter_rows(rows)
    )
    note = (
        "People without a value stay in the analysis, with a term of their own. "
        f"Levels of {COUNT_THRESHOLD} people or fewer are pooled."
    )
    text = f"Odds ratios are adjusted for {describe_adjustment(data)}."
    return Section("adjustment", "Covariates", [text, Table("covariates", "The named covariates", table, note, False)])


def _get_label(data: NoiseData, covariate: str, kind: str) -> str:
    return get_block_names(data)[covariate] if kind == "block" else covariate.replace("_", " ")
