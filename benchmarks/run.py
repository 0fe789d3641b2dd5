"""Run littlefox and each baseline in turn, and print the ratios. Run it on an idle machine."""

import argparse
import resource
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import Any

BENCHMARKS = {
    "load": "physionet_load.measure",
    "bootstrap": "bootstrap.measure",
    "bootstrap_hourly": "bootstrap.measure_hourly",
    "impact_scores": "impact_scores.measure",
    "noise_study": "noise_study.measure",
    "phecode_scan": "phecode_scan.measure",
    "findings": "findings.measure",
    "gru_search": "gru_search.measure",
    "demo": "commands.measure_demo",
    "real_errors": "real_errors.measure",
    "simulation": "simulation.measure",
    "icu_null_gain": "icu_null_gain.measure",
    "postgres_scale": "postgres.measure_scale",
    "postgres_nhds": "postgres.measure_nhds",
    "postgres_physionet": "postgres.measure_physionet",
    "scale": "scale.measure_noise",
    "scale_icu": "scale.measure_icu",
}


def measure(name: str, data: Path, size: str) -> list[dict[str, Any]]:
    module, function = BENCHMARKS[name].split(".")
    measured = getattr(import_module(f"benchmarks.{module}"), function)(data, size)
    # Commands report their own peak. For the rest it is the benchmark's largest process, set-up and baseline included.
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return [
        {"name": name, "peak_gb": peak / 1e6} | row for row in (measured if isinstance(measured, list) else [measured])
    ]


def describe(row: dict[str, Any]) -> str:
    ours, theirs = row["littlefox_seconds"], row.get("baseline_seconds")
    against = f" against {theirs:.2f} s, {theirs / ours:.1f}x" if theirs else ""
    return f"{row['name']}: {ours:.2f} s{against}; peak {row['peak_gb']:.1f} GB. {row.get('agreement', '')}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; the default is all")
    parser.add_argument("--size", choices=["small", "real", "large"], default="real")
    options = parser.parse_args()
    for name in options.names or BENCHMARKS:
        # A process each, so that one benchmark's memory is not counted in the next one's peak.
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
            for row in process.submit(measure, name, options.data.resolve(), options.size).result():
                print(describe(row), flush=True)
