"""The tables and figures of Khademi et al. 2025, from the metrics and impact scores of every variant."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from littlefox.modeling.result_schema import concatenate_tables, define_schema
from littlefox.studies.noise.dataset import Cohort
from littlefox.studies.noise.replication.claims import evaluate_claims
from littlefox.studies.noise.replication.impact_statistics import (
    compute_box_statistics,
    compute_sd_ratios,
    run_repeated_measures_anova,
)

_TOP_COUNT = 10
_SERIES = "model:text mechanism:text"
_BY_BLOCK = f"{_SERIES} rate block_id:text impact weight weight_change_percent rank clean_rank:int change_rank:int"
_SCHEMAS = {
    "impact_by_rate": _BY_BLOCK,
    "top_impacts": _BY_BLOCK,
    "changing_impacts": _BY_BLOCK,
    "impact_distribution": f"{_SERIES} rate measure:text blocks:int mean sd whisker_low q1 median q3 whisker_high",
    "impact_spread": f"{_SERIES} rate sd_ratio ci_low ci_high",
    "impact_anova": f"{_SERIES} blocks:int f df_rate df_error p_uncorrected epsilon p_value",
    "paper_claims": f"{_SERIES} claim:text holds:bool evidence:text rule:text",
}


def compute_impact_tables(
    metrics: pd.DataFrame, impacts: pd.DataFrame, cohort: Cohort, seed: int
) -> dict[str, pd.DataFrame]:
    summary = _summarize_metrics(metrics, cohort.variants)
    ranked = impacts[impacts["block_id"].isin(cohort.blocks.loc[cohort.blocks["is_ranked"], "block_id"])]
    parts = defaultdict(list)
    for model, scores in ranked.groupby("model", sort=False):
        wide = {
            part: scores.pivot(index="variant_id", columns="block_id", values=part) for part in ("impact", "weight")
        }
        for mechanism, variants in cohort.variants[cohort.variants["rate"] > 0].groupby("mechanism"):
            by_rate = variants.pivot(index="rate", columns="replicate", values="variant_id")
            rates, variant_ids = np.r_[0, by_rate.index], np.vstack([["clean"] * by_rate.shape[1], by_rate])
            # XGBoost has no impact for a block that a variant removed from every member.
            block_ids = wide["impact"].loc[variant_ids.ravel()].dropna(axis=1).columns
            if len(block_ids) < 3:
                continue
            impact, weight = (
                wide[measure].loc[variant_ids.ravel(), block_ids].to_numpy().reshape(*variant_ids.shape, -1)
                for measure in ("impact", "weight")
            )
            tables = _analyze_series(rates, block_ids, impact, weight, seed)
            performance = summary[(summary["model"] == model) & (summary["mechanism"] == mechanism)]
            for name, table in (tables | {"paper_claims": evaluate_claims(performance, tables)}).items():
                parts[name].append(table.assign(model=model, mechanism=mechanism))
    tables = {name: concatenate_tables(define_schema(columns), parts[name]) for name, columns in _SCHEMAS.items()}
    return tables | {"noise_metric_summary": summary}


def _summarize_metrics(metrics: pd.DataFrame, variants: pd.DataFrame) -> pd.DataFrame:
    noisy = variants[variants["mechanism"] != "none"]
    starts = noisy[["mechanism"]].drop_duplicates().assign(variant_id="clean", rate=0.0)
    keys = ["model", "mechanism", "rate", "scored_on", "metric"]
    values = metrics.merge(pd.concat([starts, noisy])).groupby(keys, dropna=False)["value"]
    return values.agg(mean="mean", sd="std", lowest="min", highest="max", replicates="count").reset_index()


def _analyze_series(
    rates: np.ndarray, block_ids: pd.Index, impact: np.ndarray, weight: np.ndarray, seed: int
) -> dict[str, pd.DataFrame]:
    """One model under one mechanism. The arrays are rates by replicates by blocks, with the clean data first."""
    mean_impact = impact.mean(axis=1)
    change = 100 * (weight / np.where(weight[0] != 0, weight[0], np.nan) - 1)
    rank = rankdata(-impact, method="ordinal", axis=2)
    largest_move = np.abs(mean_impact - mean_impact[0]).max(axis=0)
    by_rate = pd.DataFrame(
        {
            "rate": np.repeat(rates, len(block_ids)),
            "block_id": np.tile(block_ids, len(rates)),
            "impact": mean_impact.ravel(),
            "weight": weight.mean(axis=1).ravel(),
            "weight_change_percent": change.mean(axis=1).ravel(),
            "rank": np.median(rank, axis=1).ravel(),
            "clean_rank": np.tile(rank[0, 0], len(rates)),
            "change_rank": np.tile(rankdata(-largest_move, method="ordinal"), len(rates)),
        }
    )
    boxes = [
        {"rate": rate, "measure": measure, "blocks": np.isfinite(values[0]).sum()}
        | compute_box_statistics(values if rate else values[0])
        for measure, by_each_rate in (("impact", impact), ("weight_change_percent", change))
        for rate, values in zip(rates, by_each_rate, strict=True)
    ]
    return {
        "impact_by_rate": by_rate,
        "top_impacts": by_rate[by_rate["clean_rank"] <= _TOP_COUNT],
        "changing_impacts": by_rate[by_rate["change_rank"] <= _TOP_COUNT],
        "impact_distribution": pd.DataFrame(boxes),
        "impact_spread": compute_sd_ratios(impact, seed).assign(rate=rates),
        "impact_anova": pd.DataFrame([run_repeated_measures_anova(mean_impact.T)]),
    }
