"""Checking an external model's predictions, and matching them to a task's examples. No message holds an id."""

import numpy as np
import pandas as pd

from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.studies.missingness.external.scenarios import build_keys
from littlefox.studies.missingness.tasks import Targets


def align_risks(rows: pd.DataFrame, targets: Targets, observations: pd.DataFrame, location: str) -> np.ndarray:
    """The `risk` of each example, from `rows`, which also has the columns of `build_keys`.

    A model need not predict where `observations` has no row. Such an hour takes the stay's previous risk, and what
    remains takes the median risk.
    """
    keys = build_keys(targets)
    columns, unit = list(keys.columns), "hours" if targets.is_hourly else "stays"
    if rows.duplicated(columns).any():
        raise InputError(f"{location}: more than one risk for the same {' and '.join(columns)}")
    if not rows["risk"].dropna().between(0, 1).all():
        raise InputError(f"{location}: a risk is outside 0 to 1; convert scores, percentages or log-odds to risks")
    if not rows["stay_id"].isin(targets.stays["stay_id"]).any():
        raise InputError(f"{location}: no risk has the stay_id of a stay to be scored; keep ids as text, unchanged")
    risk = keys.merge(rows, how="left", on=columns)["risk"]
    if (missing := keys[risk.isna()]).empty:
        return risk.to_numpy(float)
    if len(missing.merge(observations[columns].drop_duplicates())) or risk.isna().all():
        raise InputError(
            f"{location}: the risk is missing or NaN for {'some' if risk.notna().any() else 'all'} of the {unit} "
            "that have observations; give each a risk, also where the variables that the model reads are absent"
        )
    progress.log_info(f"{location}: {unit} that have neither an observation nor a risk take a default risk")
    return risk.groupby(targets.stay_index).ffill().fillna(risk.median()).to_numpy(float)
