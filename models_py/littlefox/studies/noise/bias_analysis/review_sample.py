"""Which charts to review, so that a sample of a given size settles the most fragile findings."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from littlefox.stats.firth import Z_95
from littlefox.stats.review_design import (
    allocate_probabilities,
    compute_review_variance,
    compute_row_variance,
    draw_sample,
)
from littlefox.studies.noise.bias_analysis.inputs import AnalysisData

MAX_REVIEW_BLOCKS = 10
"""Each sampled chart is reviewed for this many blocks at most."""
_MAX_CANDIDATES = 50


def suggest_review(
    data: AnalysisData, findings: pd.DataFrame, sample_size: int, seed: int
) -> tuple[list[pd.DataFrame], list[pd.DataFrame]]:
    """The sample, with a row for each person and block, and the plan, with a row for each block. Both may be empty."""
    is_reviewed = findings["evidence"].str.startswith("chart_review", na=False) & findings["has_measured_ratio"]
    positions = np.flatnonzero((findings["verdict"] == "fragile") & ~is_reviewed)
    if not len(positions) or not sample_size:
        return [], []
    # A review's standard error falls with the square root of the block's prevalence.
    priority = np.abs(findings["log_odds_ratio"].to_numpy(float)) * np.sqrt(data.prevalence[0])
    positions = positions[np.argsort(-priority[positions], kind="stable")[:_MAX_CANDIDATES]]
    rows, fragile = data.review_rows.to_numpy(), findings.iloc[positions]
    blocks, is_case = data.get_columns(positions)[rows], data.is_case[rows]
    row_variance = compute_row_variance(blocks, is_case)
    estimate, error = fragile["log_odds_ratio"].to_numpy(float), fragile["standard_error"].to_numpy(float)
    current_width = np.log(fragile["corrected_ci_high"] / fragile["corrected_ci_low"]).to_numpy(float)

    # Blocks are ranked by the z-score that they would reach if the whole sample were allocated to them.
    alone = [compute_review_variance(each, allocate_probabilities(each, sample_size)) for each in row_variance.T]
    best_error = np.sqrt(error**2 + alone)
    ranked = np.argsort(-np.abs(estimate) / best_error, kind="stable")
    narrowed = ranked[~(2 * Z_95 * best_error >= current_width)[ranked]]
    chosen = narrowed[:MAX_REVIEW_BLOCKS] if len(narrowed) else ranked[:1]

    probabilities = allocate_probabilities(row_variance[:, chosen] @ estimate[chosen] ** -2, sample_size)
    review_variance = compute_review_variance(row_variance[:, chosen], probabilities)
    expected_error = np.sqrt(error[chosen] ** 2 + review_variance)
    margin = np.abs(estimate[chosen]) - Z_95 * expected_error
    plan = pd.DataFrame(
        {
            "block_id": fragile["block_id"].to_numpy()[chosen],
            "current_interval_ratio": np.exp(current_width[chosen]),
            "expected_interval_ratio": np.exp(2 * Z_95 * expected_error),
            "expected_narrowing": 1 - 2 * Z_95 * expected_error / current_width[chosen],
            "robust_probability": ndtr(margin / np.sqrt(review_variance + 1e-12)),
        }
    )
    sampled = draw_sample(probabilities, seed)
    people = pd.DataFrame({"person_id": data.review_rows.index[sampled], "probability": probabilities[sampled]})
    people["index_date"] = pd.to_datetime(data.members["index_date"].to_numpy()[rows[sampled]]).strftime("%Y-%m-%d")
    return [people.merge(plan[["block_id"]], how="cross")], [plan.assign(charts=len(sampled))]
