import numpy as np
import pytest

from littlefox.studies.noise.replication.impact_statistics import (
    compute_box_statistics,
    compute_sd_ratios,
    run_repeated_measures_anova,
)


def test_anova_matches_pingouin():
    values = np.array([[9, 7, 4, 4], [3, 4, 2, 1], [8, 5, 5, 2], [1, 2, 2, 3], [6, 6, 3, 1], [7, 3, 4, 2.0]])
    # From pingouin 0.7.0: rm_anova(pandas.DataFrame(values), correction=True).
    expected = {"f": 5.97561, "df_rate": 3, "df_error": 15, "p_uncorrected": 0.006885, "epsilon": 0.630978}
    assert run_repeated_measures_anova(values) == pytest.approx(expected | {"p_value": 0.021996, "blocks": 6}, abs=1e-5)


def test_whiskers_stop_at_the_last_value_inside_the_fences():
    box = compute_box_statistics(np.array([-20, 1, 2, 3, 4, 5, 6, 11, 30, np.nan]))
    assert [box[name] for name in ("whisker_low", "q1", "median", "q3", "whisker_high")] == [1, 2, 4, 6, 11]


def test_the_spread_is_that_of_one_replicate_not_of_their_mean():
    clean = np.arange(20.0)
    spread = compute_sd_ratios(np.array([[clean, clean], [clean / 2, -clean / 2]]), seed=1)
    assert spread.to_numpy() == pytest.approx(np.array([[1, 1, 1], [0.5, 0.5, 0.5]]))


def test_the_interval_of_the_spread_covers_the_true_ratio():
    random, covers = np.random.default_rng(1), []
    for seed in range(60):
        clean = random.normal(size=120)
        noisy = 0.3 * clean + random.normal(0, 0.4, (3, 120))
        row = compute_sd_ratios(np.array([[clean] * 3, noisy]), seed).iloc[1]
        covers.append(row["ci_low"] < 0.5 < row["ci_high"])
        assert row["ci_high"] - row["ci_low"] < 0.25
    assert np.mean(covers) >= 0.9
