"""Rewrite the tables of docs/reproduction-noise.md from a finished study.

Usage: python -m scripts.reproduction_noise studies/nhds_paper.yml
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from littlefox.pipeline.settings import read_study
from littlefox.storage.duckdb import open_duckdb
from scripts.doc_tables import format_markdown_table, rewrite_tables

PAGE = Path(__file__).parents[1] / "docs" / "reproduction-noise.md"
SERIES = ["model", "mechanism"]


def format_by_rate(rows: pd.DataFrame, keys: list[str], cell: Callable[[Any], str]) -> str:
    """A table with a column for each rate."""
    return format_markdown_table(
        dict(zip(keys, key, strict=True))
        | {f"{row.rate:.0%}" if row.rate else "clean": cell(row) for row in group.sort_values("rate").itertuples()}
        for key, group in rows.groupby(keys, sort=False)
    )


def format_mean_and_sd(row: Any) -> str:
    return f"{row.mean:.3f}" + ("" if pd.isna(row.sd) else f" ± {row.sd:.3f}")


def format_paper_tables(results: dict[str, pd.DataFrame]) -> dict[str, str]:
    metrics, boxes = results["noise_metric_summary"].query("scored_on == 'noisy'"), results["impact_distribution"]
    claims = results["paper_claims"].assign(holds=lambda rows: rows["holds"].map({True: "yes", False: "**no**"}))
    top = results["top_impacts"].query("model == 'logistic' and mechanism == 'ncar'").merge(results["noise_blocks"])
    moving = results["changing_impacts"].query("mechanism == 'ncar' and change_rank <= 3")
    return {
        "claims": format_markdown_table(
            dict(zip(SERIES, key, strict=True)) | dict(zip(group["claim"], group["holds"], strict=True))
            for key, group in claims.groupby(SERIES)
        ),
        "rules": format_markdown_table(claims[["claim", "rule"]].drop_duplicates().to_dict("records")),
        "auroc": format_by_rate(metrics.query("metric == 'auroc'"), SERIES, format_mean_and_sd),
        "accuracy": format_by_rate(metrics.query("metric == 'accuracy'"), SERIES, format_mean_and_sd),
        "change": format_by_rate(
            boxes.query("measure == 'weight_change_percent' and rate > 0"),
            SERIES,
            lambda row: f"{row.median:+.0f} ({row.q1:+.0f} to {row.q3:+.0f})",
        ),
        "impacts": format_by_rate(boxes.query("measure == 'impact'"), SERIES, format_mean_and_sd),
        "spread": format_by_rate(
            results["impact_spread"].query("rate > 0"),
            SERIES,
            lambda row: f"{row.sd_ratio:.2f} ({row.ci_low:.2f} to {row.ci_high:.2f})",
        ),
        "anova": format_markdown_table(
            {"model": row.model, "mechanism": row.mechanism, "blocks": row.blocks, "F": f"{row.f:.2f}"}
            | {"p uncorrected": f"{row.p_uncorrected:.2g}", "epsilon": f"{row.epsilon:.2f}", "p": f"{row.p_value:.2g}"}
            for row in results["impact_anova"].itertuples()
        ),
        "top_ten": format_by_rate(
            top.sort_values("clean_rank"), ["block_id", "name"], lambda row: f"{row.impact:.2f} ({row.rank:g})"
        ),
        "top_ten_evidence": format_markdown_table(
            claims[claims["claim"].str.startswith("top_ten")]
            .pivot(index=SERIES, columns="claim", values="evidence")
            .reset_index()
            .to_dict("records")
        ),
        "changing": format_by_rate(
            moving.sort_values(["model", "change_rank"]), ["model", "block_id"], lambda row: f"{row.impact:.2f}"
        ),
    }


def format_correction_tables(summary: pd.DataFrame) -> dict[str, str]:
    def format_figures(row: Any) -> dict[str, str]:
        return {
            "slope, naive": f"{row.naive_slope:.2f}",
            "slope, corrected": f"{row.corrected_slope:.2f}",
            "RMSE, naive": f"{row.naive_rmse:.3f}",
            "RMSE, corrected": f"{row.corrected_rmse:.3f}",
            "intervals that hold the clean value": f"{row.coverage:.0%}",
            "refused": f"{row.share_refused:.0%}",
        }

    right, lowest = summary[summary["rate_multiple"] == 1], summary[summary["rate"] == summary["rate"].min()]
    return {
        "correction": format_markdown_table(
            {"rate": f"{row.rate:.0%}"} | format_figures(row) for row in right.itertuples()
        ),
        "wrong_rates": format_markdown_table(
            {"rate given": f"{100 * row.rate * row.rate_multiple:g}%"} | format_figures(row)
            for row in lowest.itertuples()
        ),
    }


def main(file: Path) -> None:
    with open_duckdb(read_study(file), read_only=True) as engine:
        names = engine.list_tables("results")
        results = {name: engine.query_frame(f"select * from results.{name} order by rowid") for name in names}
    rewrite_tables(PAGE, format_paper_tables(results) | format_correction_tables(results["correction_summary"]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
