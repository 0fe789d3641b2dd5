"""Synthetic ICU stays in the flat format, and two external models of them."""

import numpy as np
import pandas as pd
from scipy.special import expit

SCORERS = """
import numpy as np

def count_tests(rows):
    counts = rows["variable"].eq("lactate").groupby(rows["stay_id"]).sum()
    return 1 / (1 + np.exp(3 - 0.4 * counts))

def read_values(rows):
    means = rows.pivot_table("value", "stay_id", "variable").reindex(columns=["hr", "lactate"])
    means = means.fillna({"hr": 85, "lactate": 2})
    return 1 / (1 + np.exp(1.5 - 0.1 * (means["hr"] - 85) - 0.5 * (means["lactate"] - 2)))
"""


def generate_tables(stay_count, seed=0, sites=("a",)):
    """Values follow severity. Lactate is ordered by the staff's concern, which also predicts death."""
    random = np.random.default_rng(seed)
    severity, concern = random.normal(size=(2, stay_count))
    stays = pd.DataFrame(
        {
            "stay_id": [f"stay{index:05}" for index in range(stay_count)],
            "person_id": [f"person{index * 9 // 10}" for index in range(stay_count)],
            "site": [sites[index * len(sites) // stay_count] for index in range(stay_count)],
            "age": random.integers(20, 90, stay_count),
            "icu_type": random.choice(["medical", "surgical"], stay_count),
            "admitted_at": pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(stay_count), "D"),
            "end_hour": random.integers(22, 40, stay_count),
        }
    )
    stay, hour = np.nonzero(np.arange(40) < stays["end_hour"].to_numpy()[:, None])
    parts = []
    for name, mean, sd, rate in (
        ("HR", 85, 8, 0.9),
        ("Temp", 37, 0.3, 0.3),
        ("Lactate", 2.4, 0.25, expit(concern[stay] - 2)),
    ):
        value = (mean + sd * (severity[stay] + random.normal(size=len(stay)))).round(2)
        rows = pd.DataFrame({"stay_id": stays["stay_id"][stay], "hours": hour + 0.5, "variable": name, "value": value})
        parts.append(rows[random.random(len(stay)) < rate])
    died = random.random(stay_count) < expit(-1.8 + 1.2 * severity + 1.2 * concern)
    labels = pd.DataFrame({"stay_id": stays["stay_id"], "task": "mortality", "label": died.astype(int)})
    return {"stays": stays, "measurements": pd.concat(parts), "labels": labels}


def write_tables(directory, tables):
    directory.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        rows.to_csv(directory / f"{name}.csv", index=False)
    return directory
