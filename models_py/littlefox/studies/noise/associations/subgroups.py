"""Subgroups: one analysis per level, and a test of whether an exposure's odds ratio differs between levels."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from littlefox.studies.noise.associations.attributes import MISSING_LEVEL
from littlefox.studies.noise.associations.estimation import Analysis
from littlefox.studies.noise.associations.significance import adjust_p_values
from littlefox.studies.noise.thresholds import COUNT_THRESHOLD


def split_analysis(analysis: Analysis) -> Iterator[tuple[str, str, Analysis]]:
    """Each subgroup column's name, a level, and the analysis of its members. A level with few people is omitted."""
    members = analysis.cohort.members
    for name, levels in analysis.question.subgroups.items():
        for level in levels.cat.categories:
            is_selected = (levels == level).to_numpy()
            sizes = members[is_selected].groupby("is_case")["person_id"].nunique()
            if len(sizes) == 2 and sizes.min() > COUNT_THRESHOLD:
                yield str(name), str(level), replace(analysis, cohort=analysis.cohort.select_members(is_selected))


def compute_interactions(by_level: pd.DataFrame) -> pd.DataFrame:
    """Wald's test that the log odds ratios of a block's estimable levels are equal, for each subgroup column.

    Members without a value are no subgroup, so their level is reported but not tested.
    """
    rows = by_level[by_level["level"] != MISSING_LEVEL].dropna(subset="log_odds_ratio")
    weight = rows["standard_error"] ** -2
    terms = rows[["subgroup", "block_id"]].assign(
        level_count=1, weight=weight, first=weight * rows["log_odds_ratio"], second=weight * rows["log_odds_ratio"] ** 2
    )
    tests = terms.groupby(["subgroup", "block_id"], as_index=False, sort=False).sum().query("level_count > 1")
    tests["chi_square"] = tests["second"] - tests["first"] ** 2 / tests["weight"]
    tests["p_value"] = stats.chi2.sf(tests["chi_square"], tests["level_count"] - 1)
    return tests.assign(q_value=adjust_p_values(tests["p_value"].to_numpy(), np.ones(len(tests), bool)))
