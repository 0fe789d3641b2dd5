"""Rewrite the tables of docs/reproduction-missingness.md from finished studies.

    python -m scripts.reproduction_missingness studies/physionet20{12,19}_{paper,best}.yml

singh2021.csv holds the published figures.
"""

import sys
from pathlib import Path
from typing import Any

import pandas as pd

from littlefox.pipeline.settings import read_study
from littlefox.storage.duckdb import open_duckdb
from scripts.doc_tables import format_markdown_table, rewrite_tables

PAGE = Path(__file__).parents[1] / "docs" / "reproduction-missingness.md"
PAPER = pd.read_csv(Path(__file__).with_name("singh2021.csv"), dtype={"source": str})
KEY = ["task", "subgroup", "inputs", "metric"]
MASK, PLAIN = "values+mask", "values"
TARGETS = {
    ("mortality", "auroc"): 0.875,
    ("mortality", "average_precision"): 0.57,
    ("short_stay_paper", "auroc"): 0.85,
    ("sepsis_hourly", "auroc"): 0.80,
    ("sepsis_hourly", "utility"): 0.31,
}


def format_estimate(row: pd.Series, suffix: str = "", number_format: str = ".3f") -> str:
    value, low, high = (row[name + suffix] for name in ("value", "ci_low", "ci_high"))
    bound_format = ".2f" if suffix and row["metric"] == "auroc" else number_format
    return f"{value:{number_format}}" + ("" if pd.isna(low) else f" ({low:{bound_format}} to {high:{bound_format}})")


def compare_with_interval(row: pd.Series) -> str:
    """The position of the estimate relative to the paper's interval, rounded to the paper's precision."""
    value = round(row["value"], 2 if row["metric"] == "auroc" else 3)
    if pd.isna(row["ci_low_paper"]):
        return ""
    return "below" if value < row["ci_low_paper"] else "above" if value > row["ci_high_paper"] else "inside"


def build_paper_tables(results: dict[str, pd.DataFrame]) -> dict[str, str]:
    summary = results["summary"].query("model == 'gru' and scenario == 'observed'")
    merged = PAPER.merge(summary, on=KEY, suffixes=("_paper", ""), validate="1:1").set_index(KEY, drop=False)
    if len(merged) != len(PAPER):
        sys.exit("the studies do not cover every task and subgroup of the paper")
    gains = results["differences"].query("model == 'gru' and inputs == @MASK").set_index(["task", "subgroup", "metric"])

    def format_overall_table(metric: str) -> str:
        return format_markdown_table(
            {
                "task": row["task"],
                "inputs": row["inputs"],
                "paper": format_estimate(row, "_paper"),
                "littlefox": format_estimate(row),
            }
            | {"range over seeds": f"{row['seed_low']:.3f} to {row['seed_high']:.3f}"}
            | ({"against the paper's interval": compare_with_interval(row)} if compare_with_interval(row) else {})
            for _, row in merged.query("subgroup == 'all'")[lambda rows: rows["metric"] == metric].iterrows()
        )

    def format_subgroup_table(source: str) -> str:
        def format_pair(*key: str) -> str:
            return f"{merged.loc[key, 'value_paper']:.3f} / {merged.loc[key, 'value']:.3f}"

        return format_markdown_table(
            {"subgroup": group, "stays": f"{merged.loc[(task, group, MASK, 'auroc'), 'n']:,}"}
            | {
                f"{name}, {x}": format_pair(task, group, x, name.lower())
                for name in ("AUROC", "Brier")
                for x in (MASK, PLAIN)
            }
            | {"littlefox gain in AUROC": format_estimate(gains.loc[task, group, "auroc"], number_format="+.3f")}
            for task, group in PAPER.loc[PAPER["source"] == source, ["task", "subgroup"]].drop_duplicates().to_numpy()
        )

    def format_paper_gain(task: str, metric: str) -> str:
        with_mask, without_mask = (merged["value_paper"].get((task, "all", x, metric)) for x in (MASK, PLAIN))
        return "" if with_mask is None else f"{with_mask - without_mask:+.3f}"

    overall_gains = gains.xs("all", level="subgroup").drop(index="scaled_brier", level="metric")
    hourly = summary.query("task == 'sepsis_hourly' and subgroup == 'all'").set_index(["metric", "inputs"])
    prospective = ["utility", "scaled_brier", "sensitivity", "precision", "false_alarms_per_patient_day"]
    calibration = summary.query("subgroup == 'all'").set_index(["task", "inputs", "metric"])["value"].unstack()
    return {
        **{metric: format_overall_table(metric) for metric in ("auroc", "brier", "average_precision")},
        **{f"table{source}": format_subgroup_table(source) for source in "234"},
        "gains": format_markdown_table(
            {
                "task": task,
                "metric": metric,
                "paper": format_paper_gain(task, metric),
                "littlefox": format_estimate(row, number_format="+.4f"),
            }
            | {"range over seeds": f"{row['seed_low']:+.4f} to {row['seed_high']:+.4f}"}
            for (task, metric), row in overall_gains.iterrows()
        ),
        "calibration": format_markdown_table(
            {"task": task, "inputs": inputs}
            | {name: f"{row[f'calibration_{name}']:.2f}" for name in ("slope", "intercept")}
            for (task, inputs), row in calibration.iterrows()
        ),
        "prospective": format_markdown_table(
            {"metric": metric} | {inputs: format_estimate(hourly.loc[metric, inputs]) for inputs in (MASK, PLAIN)}
            for metric in [*prospective, "share_warned", "hours_of_warning"]
        ),
        "shortcuts": format_markdown_table(
            {"task": row.task, "baseline": row.shortcut, "baseline AUROC": f"{row.shortcut_auroc:.3f}"}
            | {"GRU AUROC": f"{row.model_auroc:.3f}", "flagged": "yes" if row.is_near else "no"}
            for row in results["shortcuts"].query("model == 'gru' and inputs == @MASK").itertuples()
        ),
    }


def build_best_tables(results: dict[str, pd.DataFrame]) -> dict[str, str]:
    summary = results["summary"].query("subgroup == 'all' and scenario == 'observed' and inputs != @PLAIN")
    estimates = summary.set_index(["task", "metric", "model"])
    gains = results["differences"].query("subgroup == 'all'").set_index(["task", "metric", "model"])
    models = ("gru", "xgboost", "ensemble")
    return {
        "targets": format_markdown_table(
            {"task": task, "metric": metric, "target": target}
            | {model: format_estimate(estimates.loc[task, metric, model]) for model in models}
            | {"ensemble meets target": "yes" if estimates.loc[(task, metric, "ensemble"), "value"] >= target else "no"}
            for (task, metric), target in TARGETS.items()
        ),
        "best_gains": format_markdown_table(
            {"task": task, "metric": metric}
            | {model: format_estimate(gains.loc[task, metric, model], number_format="+.3f") for model in models}
            for task, metric in TARGETS
        ),
    }


def read_results(studies: list[Any]) -> dict[str, pd.DataFrame]:
    parts: dict[str, list[pd.DataFrame]] = {"summary": [], "differences": [], "shortcuts": []}
    for study in studies:
        with open_duckdb(study, read_only=True) as engine:
            for name, frames in parts.items():
                frames.append(engine.query_frame(f"select * from results.missingness_{name} order by rowid"))
    return {name: pd.concat(frames) for name, frames in parts.items()}


def main(files: list[str]) -> None:
    studies: list[Any] = [read_study(Path(file)) for file in files]
    tables = {}
    if paper := [study for study in studies if "ensemble" not in study.models]:
        tables |= build_paper_tables(read_results(paper))
    if best := [study for study in studies if "ensemble" in study.models]:
        tables |= build_best_tables(read_results(best))
    rewrite_tables(PAGE, tables)


if __name__ == "__main__":
    main(sys.argv[1:])
