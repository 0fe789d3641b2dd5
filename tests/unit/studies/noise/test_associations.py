import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_expit
from statsmodels.stats.multitest import multipletests

from benchmarks.synthetic_blocks import simulate_cohort
from littlefox.core.errors import InputError
from littlefox.stats import design_matrix, firth
from littlefox.studies.noise.associations.attributes import encode_attribute, split_subgroups
from littlefox.studies.noise.associations.covariates import build_covariates
from littlefox.studies.noise.associations.significance import compute_significance
from littlefox.studies.noise.associations.stability import find_tipping_points, rescale_refits
from littlefox.studies.noise.associations.subgroups import compute_interactions


def fit_effects(blocks, is_case, covariates):
    return firth.fit_effects(csr_array(blocks, dtype=float), is_case, covariates)


@pytest.mark.parametrize("table", [(12, 5, 30, 41), (9, 0, 30, 41), (50, 0, 0, 50), (1, 0, 900, 40)])
def test_one_block_gives_the_odds_ratio_with_a_half_added_to_each_cell(table):
    block, is_case = np.repeat([True, True, False, False], table), np.repeat([True, False, True, False], table)
    a, b, c, d = np.add(table, 0.5)
    effects = fit_effects(block[:, None], is_case, np.ones((len(block), 1)))
    assert effects.coefficients == pytest.approx([np.log(a * d / (b * c))], abs=2e-3)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("is_sparse", [False, True])
def test_the_fit_maximises_the_penalised_likelihood_even_with_separation(seed, is_sparse, monkeypatch):
    monkeypatch.setattr(design_matrix, "is_sparse", lambda _: is_sparse)
    data = simulate_cohort(seed, person_count=300, block_count=10)
    data.blocks[:, 1] = data.is_case & (np.arange(300) % 20 == 0)
    blocks = data.blocks[:, data.blocks.any(axis=0)]
    design = np.column_stack([blocks, data.covariates])

    def compute_information(coefficients):
        risk = expit(design @ coefficients)
        return design.T * (risk * (1 - risk)) @ design

    def compute_loss(coefficients):
        likelihood = log_expit(np.where(data.is_case, 1, -1) * (design @ coefficients)).sum()
        return -likelihood - np.linalg.slogdet(compute_information(coefficients))[1] / 2

    expected, count = minimize(compute_loss, np.zeros(design.shape[1])).x, blocks.shape[1]
    effects = fit_effects(blocks, data.is_case, data.covariates)
    assert effects.coefficients == pytest.approx(expected[:count], abs=2e-3)
    assert effects.covariance == pytest.approx(
        np.linalg.inv(compute_information(expected))[:count, :count], rel=1e-2, abs=1e-4
    )


def test_collinear_blocks_get_no_effect_and_leave_the_others_unchanged():
    data = simulate_cohort(1, person_count=2000, block_count=10)
    alone = fit_effects(data.blocks, data.is_case, data.covariates).coefficients
    blocks = np.column_stack([data.blocks, data.blocks[:, 0], np.ones(2000, bool), np.zeros(2000, bool)])
    effects = fit_effects(blocks, data.is_case, data.covariates)
    expected = [np.nan, *alone[1:], np.nan, np.nan, np.nan]
    assert effects.expand_values(effects.coefficients) == pytest.approx(expected, abs=1e-3, nan_ok=True)


def test_a_block_that_only_follows_age_is_no_finding():
    random = np.random.default_rng(1)
    age = random.integers(55, 95, 20_000)
    block, is_case = random.random((2, 20_000)) < expit(((age - 70) / 12) ** 2 - 1)
    adjusted_for = build_covariates(pd.DataFrame({"age": age, "sex": "F", "is_matched": False}))
    assert fit_effects(block[:, None], is_case, np.ones((20_000, 1))).coefficients[0] > 0.6
    assert fit_effects(block[:, None], is_case, adjusted_for).coefficients[0] == pytest.approx(0, abs=0.1)


def test_p_values_are_uniform_when_no_block_has_an_effect():
    p_values = []
    for seed in range(10):
        data = simulate_cohort(seed, person_count=2000, block_count=100, effect_sd=0)
        effects = fit_effects(data.blocks, data.is_case, data.covariates)
        tested = compute_significance(effects.coefficients, effects.covariance.diagonal() ** 0.5, effects.is_identified)
        p_values += list(tested["p_value"])
    assert np.mean(np.array(p_values) < 0.05) == pytest.approx(0.05, abs=0.02)


def test_false_discoveries_are_controlled_over_the_tested_blocks_only():
    tested = compute_significance(np.array([3.0, -2.6, 2.0, 0.5, 9.0]), np.ones(5), np.arange(5) < 4)
    assert tested["p_value"][2] == pytest.approx(0.0455, abs=1e-4)
    assert list(tested["q_value"][:4]) == pytest.approx(multipletests(tested["p_value"][:4], method="fdr_bh")[1])
    assert list(tested["sign"]) == [1, -1, 0, 0, 0]


def test_the_tipping_point_is_the_lowest_rate_that_loses_the_finding():
    decay = pd.DataFrame(
        {
            "block_id": list("aaaabbbb"),
            "mechanism": "ncar",
            "rate": [0, 0.1, 0.2, 0.3] * 2,
            "share_kept": [1, 0.8, 0.6, 0.8, 1, 1, 1, 0.8],
        }
    )
    assert list(find_tipping_points(decay)["tipping_rate"]) == pytest.approx([0.2, np.nan], nan_ok=True)


def test_refits_to_a_smaller_cohort_keep_their_attenuation_and_take_the_findings_precision():
    baseline = {"estimate": np.array([0.8]), "error": np.array([0.2])}
    fits = [{"estimate": np.array([estimate]), "error": np.array([0.3])} for estimate in (0.3, 0.5)]
    estimates, errors = rescale_refits(fits, baseline, np.array([1.0]), np.array([0.1]))
    assert [*estimates.ravel(), *errors.ravel()] == pytest.approx([0.45, 0.55, 0.15, 0.15])


def test_the_interaction_test_of_two_levels_is_the_z_test_of_their_difference():
    levels = pd.DataFrame(
        {
            "level": ["a", "b", "c", "(missing)"],
            "log_odds_ratio": [1.2, 0.2, np.nan, 5],
            "standard_error": [0.3, 0.4, 1, 1],
        }
    )
    [test] = compute_interactions(levels.assign(subgroup="site", block_id="af")).itertuples()
    assert (test.level_count, test.chi_square, test.p_value) == pytest.approx((2, 4, 0.0455), abs=1e-4)


def encode_values(values, name="column", is_categorical=False):
    return encode_attribute(pd.Series(values, name=name, dtype="string"), is_categorical)


def test_spellings_are_merged_and_rare_levels_are_pooled():
    levels = encode_values(["White"] * 30 + ["WHITE"] * 5 + ["Black"] * 21 + ["a rare answer"] * 3 + [None] * 2)
    assert levels.value_counts().to_dict() == {"White": 35, "Black": 21, "(other)": 3, "(missing)": 2}
    assert encode_values(["1"] * 30 + ["1.0"] * 5 + ["9"] * 30).value_counts().to_dict() == {"1": 35, "9": 30}


def test_many_distinct_numbers_are_numeric_unless_they_are_ids_or_declared_categorical():
    values = [str(number) for number in range(30)] * 25
    assert encode_values(values).dtype == float
    assert encode_values(values, "site_id").cat.categories.size == 30
    assert encode_values(values, is_categorical=True).cat.categories.size == 30


@pytest.mark.parametrize(
    ("values", "advice"),
    [([*map(str, range(500)), "refused"], "not numbers: it has 1"), ([f"secret{n}" for n in range(500)], "Group its")],
)
def test_a_column_of_mostly_unique_text_is_rejected_without_quoting_it(values, advice):
    with pytest.raises(InputError, match=advice) as error:
        encode_values(values)
    assert values[-1] not in str(error.value)


def test_a_numeric_subgroup_is_cut_at_its_quartiles():
    counts = split_subgroups(pd.Series([*range(1, 10), np.nan])).value_counts(sort=False).to_dict()
    assert counts == {"up to 3": 3, "over 3, up to 5": 2, "over 5, up to 7": 2, "over 7": 2, "(missing)": 1}
