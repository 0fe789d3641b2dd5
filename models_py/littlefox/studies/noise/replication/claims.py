"""Whether the claims of Khademi et al. 2025 hold for one model under one mechanism. The paper states no rules."""

import numpy as np
import pandas as pd

RULES = {
    "performance_falls": "Mean AUROC and accuracy on noisy test rows are below their clean values at every rate, "
    "and no higher at the highest rate than at the lowest.",
    "variance_shrinks": "At the highest rate, the 95% interval of the ratio of standard deviations is below 1.",
    "mean_holds": "The repeated-measures ANOVA has p above 0.05, with the Greenhouse-Geisser correction.",
    "top_ten_shrink": "At the lowest rate, each of the ten largest clean impact scores has a lower mean.",
    "top_ten_reorder": "At the lowest rate, at least one of those ten has another median rank.",
}

type Evaluation = tuple[bool | None, str]


def evaluate_claims(performance: pd.DataFrame, tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    top = tables["top_impacts"]
    lowest_rate = top.loc[top["rate"] > 0, "rate"].min()
    clean, noisy = (top[top["rate"] == rate].set_index("block_id") for rate in (0, lowest_rate))
    evaluations = {
        "performance_falls": _check_performance_falls(performance),
        "variance_shrinks": _check_variance_shrinks(tables["impact_spread"].iloc[-1]),
        "mean_holds": _check_mean_holds(tables["impact_anova"].iloc[0]),
        "top_ten_shrink": _check_top_ten_shrink(clean, noisy, lowest_rate),
        "top_ten_reorder": _check_top_ten_reorder(noisy, lowest_rate),
    }
    rows = [(claim, *evaluations[claim], rule) for claim, rule in RULES.items()]
    return pd.DataFrame(rows, columns=["claim", "holds", "evidence", "rule"])


def _check_performance_falls(performance: pd.DataFrame) -> Evaluation:
    means = performance[performance["scored_on"] == "noisy"].pivot(index="rate", columns="metric", values="mean")
    clean, lowest, highest = means.iloc[0], means.iloc[1], means.iloc[-1]
    holds = (means.iloc[1:] < clean).to_numpy().all() and (highest <= lowest).all()
    evidence = (
        f"AUROC {clean['auroc']:.3f} to {highest['auroc']:.3f}, "
        f"accuracy {clean['accuracy']:.3f} to {highest['accuracy']:.3f} at {_format_percent(means.index[-1])}"
    )
    return bool(holds), evidence


def _check_variance_shrinks(spread: pd.Series) -> Evaluation:
    if np.isnan(spread["sd_ratio"]):
        return None, "the clean impact scores are all equal"
    interval = f"{spread['ci_low']:.2f} to {spread['ci_high']:.2f}"
    return bool(
        spread["ci_high"] < 1
    ), f"SD ratio {spread['sd_ratio']:.2f} ({interval}) at {_format_percent(spread['rate'])}"


def _check_mean_holds(anova: pd.Series) -> Evaluation:
    if np.isnan(anova["p_value"]):
        return None, "the impact scores do not vary"
    return bool(anova["p_value"] > 0.05), f"F = {anova['f']:.2f}, p = {anova['p_value']:.2g}"


def _check_top_ten_shrink(clean: pd.DataFrame, noisy: pd.DataFrame, rate: float) -> Evaluation:
    lower = noisy["impact"] < clean["impact"]
    means = f"mean {clean['impact'].mean():.2f} to {noisy['impact'].mean():.2f}"
    return bool(lower.all()), f"{lower.sum()} of {len(lower)} fall at {_format_percent(rate)}, {means}"


def _check_top_ten_reorder(noisy: pd.DataFrame, rate: float) -> Evaluation:
    moved = noisy["rank"] != noisy["clean_rank"]
    left = (noisy["rank"] > len(noisy)).sum()
    return bool(
        moved.any()
    ), f"{moved.sum()} of {len(moved)} change rank at {_format_percent(rate)}, {left} leave the top"


def _format_percent(rate: float) -> str:
    return f"{100 * rate:g}%"
