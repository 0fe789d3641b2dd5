"""Statistics of impact scores across noise rates."""

import numpy as np
import pandas as pd
from scipy import stats

_RESAMPLES = 2000


def compute_box_statistics(values: np.ndarray) -> dict[str, float]:
    """Tukey's box: the whiskers end at the last values within 1.5 interquartile ranges of it."""
    values = values[np.isfinite(values)]
    if len(values) < 2:
        return dict.fromkeys(["mean", "sd", "whisker_low", "q1", "median", "q3", "whisker_high"], np.nan)
    q1, median, q3 = np.quantile(values, [0.25, 0.5, 0.75])
    inside = values[(values >= q1 - 1.5 * (q3 - q1)) & (values <= q3 + 1.5 * (q3 - q1))]
    box = {"whisker_low": inside.min(), "q1": q1, "median": median, "q3": q3, "whisker_high": inside.max()}
    return {"mean": values.mean(), "sd": values.std(ddof=1)} | box


def run_repeated_measures_anova(values: np.ndarray) -> dict[str, float]:
    """One-way ANOVA of subjects (rows) by conditions (columns), with the Greenhouse-Geisser correction."""
    from statsmodels.stats.anova import AnovaRM

    subjects, conditions = values.shape
    subject, condition = np.indices(values.shape).reshape(2, -1)
    long = pd.DataFrame({"subject": subject, "condition": condition, "value": values.ravel()})
    covariance = np.cov(values - values.mean(axis=1, keepdims=True), rowvar=False)
    # A model that learnt nothing has no variance to analyse, and gets NaN.
    with np.errstate(divide="ignore", invalid="ignore"):
        f, df_rate, df_error, p = AnovaRM(long, "value", "subject", ["condition"]).fit().anova_table.iloc[0]
        epsilon = np.trace(covariance) ** 2 / ((conditions - 1) * np.square(covariance).sum())
    corrected = {"epsilon": epsilon, "p_value": stats.f.sf(f, epsilon * df_rate, epsilon * df_error)}
    return {"blocks": subjects, "f": f, "df_rate": df_rate, "df_error": df_error, "p_uncorrected": p} | corrected


def compute_sd_ratios(impacts: np.ndarray, seed: int) -> pd.DataFrame:
    """The spread of impacts across blocks at each rate over that at the first, from rates by replicates by blocks.

    Variances are taken within a replicate: averaging replicates first would shrink the spread by itself. The interval
    resamples blocks and replicates, each kept paired across rates.
    """
    _, replicates, blocks = impacts.shape
    random = np.random.default_rng(seed)

    def draw_weights(count: int) -> np.ndarray:
        equal = np.full(count, 1 / count)
        return np.column_stack([equal, random.multinomial(count, equal, _RESAMPLES).T / count])

    by_block, by_replicate = draw_weights(blocks), draw_weights(replicates)
    variances = ((impacts**2 @ by_block - (impacts @ by_block) ** 2).clip(min=0) * by_replicate).sum(axis=1)
    ratios = pd.DataFrame(np.sqrt(variances / np.where(variances[0] > 1e-15, variances[0], np.nan)).T)
    low, high = ratios.iloc[1:].quantile([0.025, 0.975]).to_numpy()
    return pd.DataFrame({"sd_ratio": ratios.iloc[0], "ci_low": low, "ci_high": high})
