"""Findings with bias analysis on all of NHDS at 55 or older: the training time, and the verdicts under another seed."""

import tempfile
from pathlib import Path
from typing import Any

import duckdb

from benchmarks.commands import study_file, timed


def measure(data: Path, size: str) -> dict[str, Any]:
    source = {"format": "nhds", "path": str(data / "nhds2010")}
    settings = {"study": "noise", "source": source, "models": [], "noise": {"mechanisms": []}}
    verdicts = []
    with tempfile.TemporaryDirectory() as directory:
        for seed in (1, 2):
            path = study_file(directory, settings | {"seed": seed, "output": f"seed_{seed}"})
            timed("validate", path)
            measured = timed("train", path)
            with duckdb.connect(Path(directory, f"seed_{seed}", "warehouse.duckdb"), read_only=True) as connection:
                verdicts.append(set(connection.sql("select block_id, verdict from results.findings").fetchall()))
    changed_count = len(verdicts[0] - verdicts[1])
    return measured | {
        "agreement": f"CPU {measured['cpu_seconds']:.1f} s; another seed changes {changed_count} verdicts"
    }
