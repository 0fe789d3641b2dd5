"""The paper's noise study on NHDS, from the raw file to results, against a plain script.

Both run as commands, on every core, with the default five replicates (91 variants). `small` is every fifth discharge
and `large` the file five times over.
"""

import bz2
import tempfile
from pathlib import Path
from typing import Any, Literal

import duckdb
import numpy as np
import pandas as pd

from benchmarks.commands import study_file, timed

REPLICATES = 5


def measure(data: Path, size: Literal["small", "real", "large"]) -> dict[str, Any]:
    lines = bz2.decompress((data / "nhds2010" / "NHDS10.PU.txt.bz2").read_bytes()).splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as name:
        directory, icd = Path(name), data.resolve() / "icd"
        file = directory / "NHDS10.PU.txt"
        file.write_bytes(b"".join({"small": lines[::5], "real": lines, "large": lines * 5}[size]))
        settings = {
            "study": "noise",
            "source": {"format": "nhds", "path": str(file), "gem": str(icd / "2018_I9gem.txt")},
            "cohort": {"design": "paper"},
            "noise": {"replicates": REPLICATES},
            "analyses": [],
            "small_count": 0,
        }
        measured = timed("train", study_file(directory, settings))
        baseline = timed(file, icd, REPLICATES, directory, module="benchmarks.plain_noise_study")
        return measured | {
            "baseline_seconds": baseline["littlefox_seconds"],
            "agreement": _describe_agreement(directory),
        }


def _describe_agreement(directory: Path) -> str:
    """Each side draws its own controls, split and noise, so AUROCs can agree only within sampling error."""
    with duckdb.connect(directory / "out" / "warehouse.duckdb", read_only=True) as connection:
        [(cases,)] = connection.execute("select count(*) from marts.cohort where is_case").fetchall()
        metrics = connection.execute("""
            select model, mechanism, coalesce(rate, 0) as rate, value as auroc
            from results.noise_metrics inner join marts.noise_variants using (variant_id)
            where metric = 'auroc' and scored_on = 'noisy'
        """).df()
    baseline_metrics = pd.read_csv(directory / "metrics.csv").query("scored_on == 'noisy'")
    assert cases == baseline_metrics["cases"].iloc[0] and len(metrics) == len(baseline_metrics)
    auroc, baseline_auroc = (
        side.groupby(["model", "mechanism", "rate"])["auroc"].mean() for side in (metrics, baseline_metrics)
    )
    differences = (auroc - baseline_auroc).abs()
    # Near AUROC 0.5, with as many cases as controls among the test rows, each side's variance is 1 / (6 x cases).
    standard_error = np.sqrt(2 / (6 * 0.2 * cases))
    assert differences.notna().all() and differences.max() < 4 * standard_error, differences.max()
    return f"the same {cases:,} cases; with separate random draws, AUROCs differ by {differences.mean():.3f} on average"
