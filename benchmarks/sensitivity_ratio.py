"""How much the sensitivity of codes differs between cases and controls, in single visits and over a year of visits."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import nhamcs

# MEPS's question on whether a condition was ever diagnosed: its ICD-10-CM categories
_MEPS_BLOCKS = {
    "HIBPDX": ["I10"],
    "DIABDX": ["E11"],
    "ASTHDX": ["J45"],
    "CHDDX": ["I20", "I21", "I25"],
    "STRKDX": ["I63", "G45"],
    "ARTHDX": ["M06", "M13", "M16", "M17", "M19"],
    "EMPHDX": ["J42", "J43", "J44"],
}


def compute_ratio_sd(true: pd.DataFrame, coded: pd.DataFrame, outcomes: list[pd.Series], strata: pd.Series) -> float:
    """The root mean square of the log ratio of cases' to controls' sensitivity, less its sampling variance.

    Controls are weighted to the cases' distribution over `strata`.
    """
    squares = []
    for is_case in outcomes:
        found, present = (coded & true).groupby(is_case).sum(), true.groupby(is_case).sum()
        case_share = is_case.groupby(strata).transform("mean")
        weight = (case_share / (1 - case_share)).where(~is_case, 1)
        hits, total = (part.mul(weight, axis=0).groupby(is_case).sum() for part in (coded & true, true))
        log_ratio, variance = np.log(hits / total).diff().iloc[1], (1 / found - 1 / present).sum()
        squares += list((log_ratio**2 - variance)[found.min() > 20])
    return float(np.sqrt(np.mean(squares)))


def measure_nhamcs(visits: pd.DataFrame) -> float:
    outcomes = [nhamcs.get_case_flags(visits, outcome) for outcome in nhamcs.OUTCOMES]
    true, coded = nhamcs.get_checklist_blocks(visits), nhamcs.get_coded_blocks(visits)
    return compute_ratio_sd(true, coded, outcomes, pd.Series(0, visits.index))


def measure_meps(data_directory: Path) -> float:
    """A year's codes at 55 or older against self-report. The outcomes are admission, emergency visit and dementia."""
    people, answers, conditions = (
        pd.read_csv(data_directory / "meps" / f"{name}.csv.gz", index_col=["YEAR", "PERSON_ID"], low_memory=False)
        for name in ("persons", "ever_diagnosed", "conditions")
    )
    people = people[people["AGE53X"] >= nhamcs.MIN_AGE].join(answers[answers["SOURCE"] != "B"], how="inner")

    def has_code(categories: list[str]) -> pd.Series:
        return pd.Series(people.index.isin(conditions.index[conditions["ICD10CDX"].isin(categories)]), people.index)

    coded = pd.DataFrame({item: has_code(categories) for item, categories in _MEPS_BLOCKS.items()})
    outcomes = [people["IPDIS"] > 0, people["ERTOT"] > 0, has_code(["F03", "G30"])]
    # The findings of repeated visits are adjusted for the number of visits, so the ratio is too.
    strata = pd.qcut(people[["OBTOTV", "OPTOTV", "IPDIS", "ERTOT"]].sum(axis=1), 10, labels=False, duplicates="drop")
    return compute_ratio_sd(people[list(_MEPS_BLOCKS)] == 1, coded, outcomes, strata)
