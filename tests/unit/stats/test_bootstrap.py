import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score
from statsmodels.stats.meta_analysis import combine_effects

from littlefox.stats.bootstrap import (
    MedianScorer,
    RankScorer,
    RatioScorer,
    compute_heterogeneity,
    compute_interval,
    draw_mean_errors,
    draw_resamples,
    list_blocks,
    run_bootstrap,
)


def generate_predictions(stay_count, max_hours, decimals):
    random = np.random.default_rng(stay_count + max_hours)
    stay_index = np.repeat(np.arange(stay_count), random.integers(1, max_hours + 1, stay_count))
    label = random.random(len(stay_index)) < 0.3
    return stay_index, label, np.clip(0.4 + 0.2 * label + random.normal(0, 0.25, len(stay_index)), 0, 1).round(decimals)


@pytest.mark.parametrize("max_hours", [1, 6])
@pytest.mark.parametrize("decimals", [0, 1, 9], ids=["all tied", "many ties", "few ties"])
def test_replicates_equal_scikit_learns_on_the_same_resamples(max_hours, decimals):
    stay_index, label, risk = generate_predictions(80, max_hours, decimals)
    [actual] = run_bootstrap([RankScorer(80, stay_index, label, risk)], replicate_count=15, seed=3, worker_count=1)
    for replicate, counts in enumerate(draw_resamples(80, 15, seed=3, block=0).T):
        rows = np.repeat(np.arange(len(stay_index)), counts[stay_index].astype(int))
        labels, risks = label[rows], risk[rows]
        expected = {
            "auroc": roc_auc_score(labels, risks),
            "average_precision": average_precision_score(labels, risks),
            "brier": brier_score_loss(labels, risks),
            "scaled_brier": 1
            - brier_score_loss(labels, risks) / brier_score_loss(labels, np.full(len(labels), labels.mean())),
        }
        assert {name: values[replicate] for name, values in actual.items()} == pytest.approx(expected, abs=1e-12)


def test_resamples_keep_their_size_and_differ_between_blocks():
    draws = np.hstack([draw_resamples(500, size, 1, block) for block, size in list_blocks(500, 1000)])
    assert draws.shape == (500, 1000)
    assert (draws.sum(axis=0) == 500).all()
    assert np.unique(draws, axis=1).shape[1] == 1000
    assert (draws == 0).mean() == pytest.approx(np.exp(-1), abs=0.005)


def test_models_share_resamples_on_any_number_of_workers():
    scorer = RankScorer(200, *generate_predictions(200, 3, 2))
    [expected] = run_bootstrap([scorer], 600, seed=1, worker_count=1)
    for paired in run_bootstrap([scorer, scorer], 600, seed=1, worker_count=2):
        np.testing.assert_equal(paired, expected)


def test_resamples_with_one_class_are_excluded_from_the_interval():
    scorer = RankScorer(3, np.arange(3), np.array([True, False, False]), np.array([0.9, 0.2, 0.1]))
    [metrics] = run_bootstrap([scorer], 200, seed=1, worker_count=1)
    assert np.isnan(metrics["auroc"]).any()
    assert compute_interval(np.r_[metrics["auroc"], np.zeros(200)]) == (0, 1)
    assert np.isnan(compute_interval(metrics["auroc"])).all()
    assert compute_interval(np.arange(1001.0)) == (25, 975)


def test_ratios_and_medians_equal_those_of_the_repeated_rows():
    person_index, label, risk = generate_predictions(12, 3, 1)
    draws = draw_resamples(12, 40, seed=3, block=0)
    ratios = RatioScorer(12, person_index, {"mean": (risk * label, label)}).score_resamples(draws)["mean"]
    medians = MedianScorer(12, person_index[label], "median", risk[label]).score_resamples(draws)["median"]
    for counts, ratio, median in zip(draws.T.astype(int), ratios, medians, strict=True):
        values = np.repeat(risk[label], counts[person_index[label]])
        assert (ratio, median) == pytest.approx(
            (values.mean(), np.median(values)) if len(values) else (np.nan,) * 2, nan_ok=True
        )
    assert np.isnan(MedianScorer(12, np.zeros(0, int), "median", np.zeros(0)).compute_estimates()["median"])


def test_errors_of_a_mean_give_students_interval():
    values = np.array([0.01, 0.02, 0.06, 0.03])
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert compute_interval(values.mean() + draw_mean_errors(values, 200_000, 1)) == pytest.approx(expected, abs=5e-4)
    assert not draw_mean_errors(values[:1], 10, 1).any()


def test_heterogeneity_equals_statsmodels():
    estimates, variances = np.array([0.1, 0.4, -0.2]), np.array([0.01, 0.04, 0.02])
    expected = combine_effects(estimates, variances).test_homogeneity()
    assert compute_heterogeneity(estimates, variances) == pytest.approx((expected.statistic, expected.pvalue))
