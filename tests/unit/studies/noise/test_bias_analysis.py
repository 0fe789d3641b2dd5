"""Bias analysis of synthetic cohorts, whose true log odds ratios and errors are known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.special import expit

from littlefox.core.errors import InputError
from littlefox.core.rate_distribution import parse_rate
from littlefox.stats.firth import fit_effects
from littlefox.studies.noise.bias_analysis.inputs import AnalysisData, ErrorRates, Evidence, ModelColumns
from littlefox.studies.noise.bias_analysis.review_sample import suggest_review
from littlefox.studies.noise.bias_analysis.verdicts import analyze_bias

EFFECTS = np.log([1, 1, 1, 2, 0.5, 1])
BLOCK_IDS = list("abcdef")
INTERVAL = ["corrected_odds_ratio", "corrected_ci_low", "corrected_ci_high"]


def build_data(blocks, is_case, visit_count=1):
    members = pd.DataFrame({"is_case": is_case, "visit_count": visit_count, "index_date": pd.Timestamp("2020-01-01")})
    positions = np.arange(blocks.shape[1])
    members["is_single_visit"] = visit_count == 1
    members["person_id"] = members.index.astype(str)
    return AnalysisData(
        members, csr_array(blocks * 1.0), np.ones((len(blocks), 1)), [ModelColumns(positions, positions)]
    )


def analyze_data(data, evidence=None):
    effects = fit_effects(data.blocks, data.is_case, data.covariates)
    estimate, error = effects.coefficients, np.sqrt(effects.covariance.diagonal())
    estimates = pd.DataFrame({"block_id": BLOCK_IDS[: len(error)], "log_odds_ratio": estimate, "standard_error": error})
    estimates["sign"] = np.sign(estimate) * (np.abs(estimate) > 1.96 * error)
    return estimates.join(analyze_bias(evidence or Evidence(), data, estimates))


def analyze_table(cases, controls, evidence=None, visit_count=1):
    """`cases` and `controls` are the counts with and without the block."""
    counts = [*cases, *controls]
    data = build_data(
        np.repeat([1, 0, 1, 0], counts)[:, None], np.repeat([True, True, False, False], counts), visit_count
    )
    return analyze_data(data, evidence).iloc[0]


def build_rates(is_pooled=True, **texts):
    return ErrorRates(**{name: parse_rate(text) for name, text in texts.items()}, is_pooled=is_pooled)


def build_group_rates(control_sensitivity, case_sensitivity, block_ids="a"):
    by_group = {False: control_sensitivity, True: case_sensitivity}
    return {
        (block_id, is_case): build_rates(False, sensitivity=text, specificity="1")
        for block_id in block_ids
        for is_case, text in by_group.items()
    }


def simulate_cohort(seed, count=20_000, sensitivities=(0.4, 0.7), false_positive_rate=0.0):
    """The true blocks, the recorded blocks and the outcome. `sensitivities` are controls' and cases'."""
    random = np.random.default_rng(seed)
    true = random.random((count, len(EFFECTS))) < expit(-1.2 + 0.8 * random.normal(size=(count, 1)))
    is_case = random.random(count) < expit(true @ EFFECTS - 1.2)
    probability = np.where(true, np.take(sensitivities, is_case.astype(int))[:, None], false_positive_rate)
    return true, random.random(true.shape) < probability, is_case


def build_review(true, rows, block_ids=BLOCK_IDS):
    answers = pd.DataFrame(true[rows], columns=block_ids).assign(person_id=rows.astype(str))
    return answers.melt("person_id", var_name="block_id", value_name="is_present")


def measure_errors(tables):
    rows = pd.concat(tables)
    truth = np.resize(EFFECTS, len(rows))
    coverage = (np.log(rows["corrected_ci_low"]).le(truth) & np.log(rows["corrected_ci_high"]).ge(truth)).mean()
    return coverage, (np.log(rows["corrected_odds_ratio"]) - truth).to_numpy().reshape(len(tables), -1).mean(axis=0)


def test_default_interval_adds_the_spread_of_the_sensitivity_ratio():
    # For a rare block the variances add: 1/400 + 1/200 of sampling, and 0.25^2 or 0.125^2 of recording.
    for visit_count, sd in ((1, 0.25), (6, 0.125)):
        row = analyze_table((400, 39_600), (200, 39_800), visit_count=visit_count)
        half_width = 1.96 * np.sqrt(1 / 400 + 1 / 200 + sd**2)
        assert list(row[INTERVAL]) == pytest.approx(2.01 * np.exp([0, -half_width, half_width]), rel=0.015)
        assert (row["verdict"], row["evidence"]) == ("robust", "default")


def test_a_small_effect_is_fragile_however_significant():
    assert analyze_table((12_000, 88_000), (10_000, 90_000))["verdict"] == "fragile"


@pytest.mark.parametrize("cases", [(3000, 7000), (1000, 9000)])
def test_the_tipping_ratio_takes_the_nearer_limit_to_one(cases):
    row = analyze_table(cases, (2000, 8000))
    limit = np.exp(row["log_odds_ratio"] - np.sign(row["log_odds_ratio"]) * 1.96 * row["standard_error"])
    case_prevalence = 0.25 * limit / (1 + 0.25 * limit)
    assert case_prevalence / row["tipping_ratio"] == pytest.approx(0.2, rel=1e-4)


def test_two_by_two_table_agrees_with_the_episensr_vignette():
    # Haine, "Probabilistic Sensitivity Analysis": smoking and breast cancer in Fink and Lash, by `probsens`.
    evidence = Evidence(other_rates=build_rates(sensitivity="0.7-0.95", specificity="0.9-0.99"), sensitivity_ratio_sd=0)
    data = build_data(np.repeat([1, 0, 1, 0], [215, 1449, 668, 4296])[:, None], np.repeat([True, False], [1664, 4964]))
    total = analyze_data(data, evidence)
    systematic = analyze_bias(evidence, data, total[["block_id", "log_odds_ratio", "sign"]].assign(standard_error=0.0))
    assert list(systematic.loc[0, INTERVAL]) == pytest.approx([0.9254, 0.8478, 0.9488], abs=0.005)
    # The vignette adds the uncorrected standard error, so the total is checked against correcting resampled tables.
    random = np.random.default_rng(0)
    recorded = random.binomial([668 + 4296, 215 + 1449], [668 / 4964, 215 / 1664], (200_000, 2)) / [4964, 1664]
    sensitivity, specificity = random.uniform([0.7, 0.9], [0.95, 0.99], (200_000, 2)).T[:, :, None]
    odds = (recorded + specificity - 1) / (sensitivity - recorded)
    expected = np.quantile(odds[:, 1] / odds[:, 0], [0.5, 0.025, 0.975])
    # Sampling error is symmetric on the log scale here and skewed there, which moves the lower limit by 5%.
    assert list(total.loc[0, INTERVAL]) == pytest.approx(list(expected), rel=0.06)


def test_rates_that_explain_a_finding_away_make_it_fragile():
    # Both groups have a true prevalence of 0.2, of which cases' records hold 90% and controls' 30%.
    table = (1800, 8200), (600, 9400)
    assert analyze_table(*table)["verdict"] == "robust"
    row = analyze_table(*table, Evidence(rates=build_group_rates("0.3", "0.9")))
    assert (row["verdict"], row["evidence"]) == ("fragile", "error_rates")
    assert row["corrected_odds_ratio"] == pytest.approx(1, abs=0.01)
    # The delta method gives a standard error of 0.056.
    assert np.log(row["corrected_ci_high"] / row["corrected_ci_low"]) / 3.92 == pytest.approx(0.056, rel=0.2)


def test_rates_that_reverse_a_finding_make_it_fragile():
    row = analyze_table((1800, 8200), (900, 9100), Evidence(rates=build_group_rates("0.3", "0.9")))
    assert row["corrected_ci_high"] < 1 < np.exp(row["log_odds_ratio"])
    assert row["verdict"] == "fragile"


def test_fewer_charts_behind_a_rate_widen_the_interval():
    rows = [
        analyze_table((2400, 7600), (1200, 8800), Evidence(rates=build_group_rates(text, text)))
        for text in ("0.6", "600/1000", "9/15")
    ]
    assert [row["verdict"] for row in rows[:2]] == ["robust", "robust"]
    assert rows[0]["corrected_ci_low"] > rows[1]["corrected_ci_low"] > 1.5 * rows[2]["corrected_ci_low"]


def test_pooled_rates_keep_the_default_spread():
    row = analyze_table((1200, 8800), (1000, 9000), Evidence(other_rates=build_rates(sensitivity="0.8", ppv="0.95")))
    assert (row["verdict"], row["evidence"]) == ("fragile", "error_rates+default")


@pytest.mark.parametrize(
    ("specificity", "reason"),
    [("0.9805", "multiply any error"), ("0.97", "less often than false positives"), ("0.966-1", "impossible")],
)
def test_an_unstable_correction_is_refused(specificity, reason):
    controls = (200, 9800) if "-" not in specificity else (230, 9770)
    row = analyze_table(
        (2200, 7800), controls, Evidence(other_rates=build_rates(sensitivity="0.8", specificity=specificity))
    )
    assert reason in row["refusal_reason"]
    assert row[INTERVAL].isna().all()
    assert row["verdict"] == "fragile"


def test_differential_rates_are_taken_out_of_correlated_blocks():
    evidence = Evidence(rates=build_group_rates("0.4", "0.7", BLOCK_IDS))
    coverage, bias = measure_errors(
        [analyze_data(build_data(*simulate_cohort(seed)[1:]), evidence) for seed in range(8)]
    )
    assert coverage >= 0.9
    assert np.abs(bias).max() < 0.08


@pytest.mark.parametrize("design", ["random", "oversampled", "suggested"])
def test_a_chart_review_removes_differential_errors_under_any_sampling(design):
    tables = []
    for seed in range(5):
        true, recorded, is_case = simulate_cohort(seed, 10_000, (0.5, 0.7), false_positive_rate=0.02)
        data = build_data(recorded, is_case)
        weights = 1.0 + (design == "oversampled") * (3 * is_case + 3 * recorded[:, 0])
        rows = np.random.default_rng(seed).choice(len(true), 1500, replace=False, p=weights / weights.sum())
        if design == "suggested":
            [sample], _ = suggest_review(data, analyze_data(data), 1500, seed)
            rows = sample["person_id"].unique().astype(int)
        tables.append(analyze_data(data, Evidence(review=build_review(true, np.asarray(rows)))))
    coverage, bias = measure_errors(tables)
    assert coverage >= 0.85
    assert np.abs(bias).max() < 0.12
    assert set(tables[0]["evidence"]) == {"chart_review"}


def test_a_review_of_every_chart_gives_the_true_blocks_fit():
    true, recorded, is_case = simulate_cohort(0, 4000)
    table = analyze_data(build_data(recorded, is_case), Evidence(review=build_review(true, np.arange(4000))))
    expected = analyze_data(build_data(true, is_case), Evidence(sensitivity_ratio_sd=0))
    assert table[INTERVAL].to_numpy() == pytest.approx(expected[INTERVAL].to_numpy(), rel=0.01)


def test_a_review_that_finds_no_error_leaves_the_estimates():
    _, recorded, is_case = simulate_cohort(0, 6000)
    table = analyze_data(build_data(recorded, is_case), Evidence(review=build_review(recorded, np.arange(400))))
    assert list(np.log(table["corrected_odds_ratio"])) == pytest.approx(list(table["log_odds_ratio"]), abs=0.05)


def test_a_review_of_recorded_blocks_alone_keeps_the_default_spread():
    true, recorded, is_case = simulate_cohort(0, 6000, false_positive_rate=0.05)
    review = build_review(true[:, :1], np.flatnonzero(recorded[:, 0])[:200], ["a"])
    table = analyze_data(build_data(recorded, is_case), Evidence(review=review))
    assert list(table["evidence"][:2]) == ["chart_review+default", "default"]


def test_the_suggested_sample_has_the_given_size_and_delivers_its_expected_interval():
    true, recorded, is_case = simulate_cohort(1, sensitivities=(0.45, 0.6), false_positive_rate=0.015)
    data = build_data(recorded, is_case)
    findings = analyze_data(data)
    [sample], [plan] = suggest_review(data, findings, 800, 0)
    assert sample["person_id"].nunique() == 800
    assert set(plan["block_id"]) == set(findings.query("verdict == 'fragile'")["block_id"])
    assert (plan["expected_narrowing"] > 0.3).all()
    review = build_review(true, np.asarray(sample["person_id"].unique().astype(int)))
    after = analyze_data(data, Evidence(review=review)).set_index("block_id").loc[plan["block_id"]]
    widths = np.log(after["corrected_ci_high"] / after["corrected_ci_low"])
    assert list(widths) == pytest.approx(list(np.log(plan["expected_interval_ratio"])), rel=0.25)


def test_negative_controls_remove_a_shared_recording_bias():
    data = build_data(*simulate_cohort(0, sensitivities=(0.3, 0.7))[1:])
    assert analyze_data(data)["verdict"][0] == "robust"
    table = analyze_data(data, Evidence(negative_controls=("b", "c", "f")))
    assert list(table["verdict"][[0, 3]]) == ["fragile", "robust"]
    assert table["corrected_odds_ratio"][0] == pytest.approx(1, abs=0.15)


def simulate_outcome_errors(seed, sensitivities=(1, 1)):
    """A rare outcome with a PPV of 0.6: the true outcome, the recorded blocks and the recorded outcome."""
    random = np.random.default_rng(seed)
    true = random.random((60_000, len(EFFECTS))) < 0.25
    has_outcome = random.random(len(true)) < expit(true @ EFFECTS - 3.2)
    is_case = has_outcome | (random.random(len(true)) < has_outcome.mean() / (1 - has_outcome.mean()) * 0.4 / 0.6)
    is_kept = is_case | (random.random(len(true)) < 0.25)
    recorded = true & (random.random(true.shape) < np.take(sensitivities, is_case.astype(int))[:, None])
    return has_outcome[is_kept], recorded[is_kept], is_case[is_kept]


@pytest.mark.parametrize("source", ["rates", "review", "rates_with_block_errors"])
def test_false_cases_are_taken_out(source):
    tables = []
    for seed in range(6):
        has_block_errors = source == "rates_with_block_errors"
        has_outcome, recorded, is_case = simulate_outcome_errors(seed, (0.6, 0.8) if has_block_errors else (1, 1))
        rates = build_group_rates("0.6", "0.8", BLOCK_IDS) if has_block_errors else {}
        evidence = Evidence(rates=rates | {("outcome", True): build_rates(ppv="0.6")}, sensitivity_ratio_sd=0)
        if source == "review":
            # Only cases who have the risk factor are reviewed, and their PPV is higher.
            review = build_review(has_outcome[:, None], np.flatnonzero(is_case & recorded[:, 3])[:500], ["outcome"])
            evidence = replace(evidence, rates={}, review=review)
        tables.append(analyze_data(build_data(recorded, is_case), evidence))
    coverage, bias = measure_errors(tables)
    assert tables[0]["log_odds_ratio"][3] < 0.55 or has_block_errors
    assert coverage >= 0.88
    assert np.abs(bias).max() < 0.08


def test_missed_cases_among_all_controls_are_taken_out():
    # True cases have the block at 0.5 and non-cases at 0.2, an odds ratio of 4. Half of the 4,000 cases are missed.
    evidence = Evidence(rates={("outcome", True): build_rates(sensitivity="0.5", ppv="1")}, has_all_controls=True)
    assert analyze_table((1000, 1000), (2200, 5800), evidence)["corrected_odds_ratio"] == pytest.approx(4, rel=0.01)


def test_the_outcome_specificity_is_refused_for_sampled_controls():
    evidence = Evidence(rates={("outcome", True): build_rates(sensitivity="0.5", specificity="0.99")})
    with pytest.raises(InputError, match="give `ppv`"):
        analyze_table((1000, 1000), (2200, 5800), evidence)


def test_a_subgroup_uses_its_own_rates():
    evidence = Evidence(
        rates=build_group_rates("0.9", "0.9"), subgroup_rates={("site", "b"): build_group_rates("0.3", "0.9")}
    )
    rows = [analyze_table((1800, 8200), (600, 9400), evidence.select_subgroup("site", level)) for level in "AB"]
    assert [row["verdict"] for row in rows] == ["robust", "fragile"]
