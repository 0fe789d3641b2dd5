"""The rules of the findings table, on a warehouse of a few tables."""

import duckdb
import numpy as np
import pandas as pd
import pytest

from littlefox.pipeline.settings import parse_study
from littlefox.reporting.data import ReportData
from littlefox.sources.formats import FORMATS
from littlefox.stats.suppression import Count
from littlefox.storage.duckdb import DuckDBEngine
from littlefox.studies.noise.sections import cohort, findings
from tests.support.solver import find_disclosures, read_contents

ESTIMATES = "odds_ratio ci_low ci_high q_value corrected_odds_ratio corrected_ci_low corrected_ci_high tipping_ratio"
CONTROLS = 900


@pytest.fixture
def open_data(tmp_path):
    def open_warehouse(counts, eligible_cases=300, codes=None, small_count=20):
        """Single visits, of which 300 cases are matched. `counts` has each block's cases and controls."""
        rows = pd.DataFrame([(name, *pair) for name, pair in counts.items()], columns=["block_id", "cases", "controls"])
        odds = rows["cases"] / (eligible_cases - rows["cases"]), rows["controls"] / (CONTROLS - rows["controls"])
        rows = rows.assign(crude_odds_ratio=odds[0] / odds[1], control_prevalence=rows["controls"] / CONTROLS)
        rows = rows.assign(**dict.fromkeys([*ESTIMATES.split(), "share_kept", "effect_left"], 1.5))
        steps = [("history", "Eligible", eligible_cases, CONTROLS), ("matched", "Matched, 1:1", 300, 300)]
        is_case = np.arange(eligible_cases + CONTROLS) < eligible_cases
        block_codes = [
            (name, "ICD10CM", code, True) for name in counts for code in (codes or {}).get(name, [f"{name}_"])
        ]
        tables = {
            "results.findings": rows.assign(verdict="fragile", evidence="default", refusal_reason=None),
            "marts.cohort_attrition": pd.DataFrame(steps, columns=["step_id", "description", "cases", "controls"]),
            "marts.finding_cohort": pd.DataFrame({"is_case": is_case, "match_id": None}).reset_index(names="person_id"),
            "marts.code_blocks": rows[["block_id"]].assign(name="A name"),
            "marts.block_codes": pd.DataFrame(block_codes, columns=["block_id", "code_system", "code", "is_prefix"]),
        }
        connection = duckdb.connect()
        connection.execute("create schema marts; create schema results")
        for name, table in tables.items():
            connection.from_df(table).create(name)
        settings = {"study": "noise", "source": {"format": "demo"}, "small_count": small_count}
        study = parse_study(settings, tmp_path / "study.yml")
        return ReportData(study, FORMATS["noise"]["demo"], True, DuckDBEngine(connection))

    return open_warehouse


def build_tables(data):
    steps = data.get_table(cohort.common.ATTRITION).astype(str)
    attrition = steps.rename(columns={"description": "Who is left", "cases": "Cases", "controls": "Controls"})
    rows = [findings._format_row(row) for row in findings.get_findings(data).itertuples()]
    return {"tables/attrition": attrition.to_dict("records"), "tables/findings": rows}


def test_crude_odds_ratios_do_not_reveal_a_few_unmatched_cases(open_data):
    counts = {f"b{index}": (40 + 7 * index, 60 + 11 * index) for index in range(25)}
    published = build_tables(open_data(counts, eligible_cases=303))
    unsuppressed = build_tables(open_data(counts, eligible_cases=303, small_count=0))
    leaking = published | {"tables/findings": unsuppressed["tables/findings"]}
    assert find_disclosures(read_contents(leaking))["Cases excluded at step 2"] == 3
    assert find_disclosures(read_contents(published)) == {}


def test_crude_odds_ratios_are_shown_if_the_totals_are_exact(open_data):
    [row] = build_tables(open_data({"a": (100, 100)}))["tables/findings"]
    assert row["Crude"] == "4.00"


def test_a_block_that_nearly_every_case_has_does_not_reveal_a_suppressed_total(open_data):
    rows = [findings.get_findings(open_data({"a": (299, 100)}, eligible_cases=size)) for size in (303, 317)]
    assert [row["cases"].iloc[0] for row in rows] == [Count(280, 320)] * 2


def test_a_block_with_a_few_more_people_than_a_block_inside_it_has_no_counts(open_data):
    counts = {"part": (50, 100), "whole": (53, 140), "unrelated": (52, 101), "larger": (90, 200)}
    codes = {"part": ["E110", "E119"], "whole": ["E10", "E11"], "unrelated": ["E110", "I10"], "larger": ["E1"]}
    rows = {row["Block"]: row for row in build_tables(open_data(counts, codes=codes))["tables/findings"]}
    assert [name for name, row in rows.items() if not row["Cases"].isdigit()] == ["whole"]
    assert rows["whole"]["Odds ratio (95% CI)"].startswith("1.50")


def test_a_verdict_does_not_reveal_a_count_just_above_the_threshold_of_estimation(open_data):
    rows = findings.get_findings(open_data({"a": (21, 100), "b": (22, 100)}, small_count=21))
    assert list(rows["cases"]) == [Count(0, 22)] * 2
