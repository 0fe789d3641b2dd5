import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from benchmarks.synthetic_blocks import misclassify_blocks, simulate_cohort
from littlefox.stats.misclassification import derive_specificity
from littlefox.stats.regression_calibration import calibrate_effects, summarize_records


def correct_blocks(blocks, is_case, covariates, sensitivity, specificity):
    summary = summarize_records(csr_array(blocks, dtype=float), is_case, covariates)
    return calibrate_effects(summary, sensitivity, specificity)


def correct_one_block(in_controls, in_cases, sensitivity, specificity):
    """A block recorded in these shares of 100,000 controls and 100,000 cases."""
    block = np.concatenate([np.arange(100_000) < round(share * 100_000) for share in (in_controls, in_cases)])
    is_case = np.repeat([False, True], 100_000)
    return correct_blocks(block[:, None], is_case, np.ones((200_000, 1)), sensitivity, specificity).iloc[0]


def test_one_block_gives_the_odds_ratio_of_the_corrected_table():
    # True shares of 0.1 and 0.4 have an odds ratio of 6. Recorded: 0.8 x share + 0.05 x (1 - share).
    row = correct_one_block(0.125, 0.35, 0.8, 0.95)
    assert np.exp([row["naive"], row["corrected"]]) == pytest.approx([3.769, 6], rel=2e-3)


def test_errors_that_differ_by_outcome_are_taken_out():
    # Both groups have a true share of 0.2, but the cases' blocks are found more often.
    row = correct_one_block(0.128, 0.22, np.array([[0.6], [0.9]]), np.array([[0.99], [0.95]]))
    assert row["naive"] > 0.6
    assert row["corrected"] == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize(
    ("shares", "rates", "reason"),
    [
        ((0.04, 0.2), (0.9, 0.95), "less often than false positives"),
        ((0.5, 0.85), (0.8, 0.95), "more often than the sensitivity"),
        ((0.3, 0.4), (0.5, 0.5), "add up to 1 or less"),
    ],
)
def test_a_prevalence_that_the_rates_make_impossible_is_refused(shares, rates, reason):
    row = correct_one_block(*shares, *rates)
    assert reason in row["reason"]
    assert row[["corrected", "ci_low", "ci_high"]].isna().all()


def test_the_other_blocks_stay_adjusted_for_a_refused_one():
    confounder, noise, chance = np.random.default_rng(1).random((3, 20_000))
    blocks = np.column_stack([confounder < 0.5, noise < np.where(confounder < 0.5, 0.5, 0.1)])
    is_case = chance < np.where(blocks[:, 0], 0.7, 0.3)
    table = correct_blocks(blocks, is_case, np.ones((20_000, 1)), np.array([0.6, 0.95]), 1.0)
    assert table["reason"].notna().tolist() == [True, False]
    assert table.loc[1, "corrected"] == pytest.approx(0, abs=0.12)


def test_specificity_follows_from_the_ppv_and_the_recorded_prevalence():
    # Of 1,000 people, 225 have the block and 180 of them are found. 20 of the other 775 are false: a PPV of 0.9.
    assert derive_specificity(np.array([0.2, 0.95]), 0.8, 0.9) == pytest.approx([755 / 775, np.nan], nan_ok=True)


def test_perfect_data_is_left_as_it_is():
    data = simulate_cohort(1, person_count=4000, block_count=20)
    table = correct_blocks(data.blocks, data.is_case, data.covariates, 1.0, 1.0)
    assert list(table["corrected"]) == pytest.approx(list(table["naive"]), abs=1e-6)


@pytest.mark.parametrize(
    ("sensitivity", "specificity"),
    [([0.95, 0.95], [0.95, 0.95]), ([0.9, 0.9], [0.9, 0.9]), ([0.7, 0.9], [0.99, 0.97])],
)
def test_intervals_cover_the_true_coefficients_on_synthetic_data(sensitivity, specificity):
    sensitivity, specificity = np.array([sensitivity, specificity])[:, :, None]
    tables = []
    for seed in range(100, 112):
        data = simulate_cohort(seed, person_count=10_000, block_count=40)
        group = data.is_case.astype(int)
        recorded = misclassify_blocks(data.blocks, sensitivity[group], specificity[group], seed)
        table = correct_blocks(recorded, data.is_case, data.covariates, sensitivity, specificity)
        tables.append(table.assign(truth=data.coefficients, is_common=data.blocks.mean(axis=0) >= 0.05))
    rows = pd.concat(tables).dropna(subset="corrected")
    common = rows[rows["is_common"]]
    for part in (rows, common):
        assert part["truth"].between(part["ci_low"], part["ci_high"]).mean() >= 0.9
    rmse = common[["corrected", "naive"]].sub(common["truth"], axis=0).pow(2).mean() ** 0.5
    assert rmse["corrected"] < 0.7 * rmse["naive"]
