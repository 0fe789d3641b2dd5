"""Testing the measures of two runs for drift.

A measure has drifted when its change is both large and beyond sampling error. The two runs are treated as independent
samples, which overstates the error of a refresh that keeps most people, so an alarm is never due to their overlap.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtri

FALSE_ALARM_RATE = 0.01
"""For a whole comparison, by Bonferroni's correction."""
MIN_RATIO = 1.5
"""For a share or a rate, in either direction."""
MIN_POPULATION_LOSS = 0.1
MIN_QUANTILE_SHIFT = 0.5
"""In units of a measure's `scale`."""

KEY = ["measure", "name", "site"]


def detect_drift(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """One row per measure, with the columns of each run suffixed `_before` and `_after`, and `has_drifted`."""
    rows = before.merge(after, "outer", KEY, suffixes=("_before", "_after"))
    is_quantile = rows["scale_before"].notna() | rows["scale_after"].notna()
    # A site that only one run has is one change of population, and not one for each of its variables.
    is_comparable = rows["site"].isin(set(before["site"]) & set(after["site"])) | (rows["measure"] == "population")
    is_comparable &= ~is_quantile | (rows["scale_before"].notna() & rows["scale_after"].notna())
    columns = [f"{name}_{run}" for name in ("people", "value", "standard_error") for run in ("before", "after")]
    rows = rows[is_comparable].fillna(dict.fromkeys(columns, 0))
    old, new = rows["value_before"], rows["value_after"]
    is_large = np.select(
        [rows["measure"] == "population", is_quantile[is_comparable]],
        [new < (1 - MIN_POPULATION_LOSS) * old, abs(new - old) > MIN_QUANTILE_SHIFT * rows["scale_before"]],
        np.maximum(old, new) > MIN_RATIO * np.minimum(old, new),
    )
    critical_z = -ndtri(FALSE_ALARM_RATE / 2 / max(len(rows), 1))
    standard_error = np.hypot(rows["standard_error_before"], rows["standard_error_after"])
    is_missing_site = (rows["measure"] == "population") & (new == 0)
    return rows.assign(has_drifted=is_large & (abs(new - old) > critical_z * standard_error) | is_missing_site)
