"""What whole studies find, on the synthetic demo and on public data."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tests.support.studies import NOISE_DEMO, build_nhds_settings, build_synpuf_settings, query_warehouse

NOTHING_PLANTED = {
    "study": "noise",
    "source": {"format": "demo", "planted_effects": False, "years": 15, "people": 40_000},
    "noise": {"mechanisms": ["ncar"], "rates": [0.05], "replicates": 1},
}


def aurocs(study):
    sql = "select model, variant_id, value from results.noise_metrics where metric = 'auroc' and scored_on = 'noisy'"
    return query_warehouse(study, sql).set_index(["model", "variant_id"])["value"]


def test_the_demos_planted_effects_are_recovered_and_the_large_ones_are_robust(run_shared_study):
    sql = """
        select findings.*, planted.odds_ratio as planted
        from results.findings left join marts.demo_planted_effects as planted using (block_id)
    """
    findings = query_warehouse(run_shared_study(NOISE_DEMO, "train"), sql)
    planted = findings[findings["planted"].fillna(1) != 1]
    assert np.corrcoef(np.log(planted[["planted", "odds_ratio"]]), rowvar=False)[0, 1] > 0.9
    assert set(planted.loc[np.abs(np.log(planted["planted"])) >= np.log(2), "verdict"]) == {"robust"}
    assert "robust" not in set(findings.drop(planted.index)["verdict"])


def test_with_nothing_planted_the_default_design_finds_nothing(run_shared_study):
    study = run_shared_study(NOTHING_PLANTED, "train")
    assert aurocs(study).xs("clean", level="variant_id").max() < 0.53
    findings = query_warehouse(study, "select verdict, p_value from results.findings where verdict != 'not_estimable'")
    assert "robust" not in set(findings["verdict"])
    assert (findings["p_value"] < 0.05).mean() < 0.12


@pytest.fixture(scope="module")
def nhds(run_shared_study, data):
    return run_shared_study(build_nhds_settings(data), "train")


@pytest.mark.real_data
def test_noise_lowers_the_auroc_on_nhds(nhds):
    logistic = aurocs(nhds)["logistic"]
    assert list(logistic[["clean", "ncar_0.05_r1"]]) == pytest.approx([0.75, 0.67], abs=0.02)
    assert logistic["ncar_0.3_r1"] < 0.58
    [age_and_sex] = query_warehouse(nhds, "select value from results.demographic_baseline where metric = 'auroc'")[
        "value"
    ]
    assert age_and_sex == pytest.approx(0.77, abs=0.02)


@pytest.mark.real_data
def test_logistic_impact_scores_on_nhds_are_scikit_learns_coefficients(nhds):
    members = query_warehouse(nhds, "select person_id, is_case from marts.cohort where split = 'train'").set_index(
        "person_id"
    )
    features = query_warehouse(nhds, "select person_id, block_id, 1.0 as has from marts.block_features")
    blocks = features.pivot(index="person_id", columns="block_id", values="has").reindex(members.index).fillna(0)
    expected = LogisticRegression(max_iter=2000).fit(blocks, members["is_case"]).coef_[0]
    sql = "select block_id, impact from results.impact_scores where variant_id = 'clean' and model = 'logistic'"
    impacts = query_warehouse(nhds, sql).set_index("block_id")["impact"]
    assert list(impacts[blocks.columns]) == pytest.approx(expected, abs=1e-3)


@pytest.mark.real_data
def test_correction_restores_the_slope_and_halves_the_error_on_nhds(run_shared_study, data):
    # One replicate's ratio of errors ranges from 0.3 to 0.6, so this takes the default of five.
    noise = {"mechanisms": ["ncar"], "rates": [0.05, 0.1]}
    study = run_shared_study(
        build_nhds_settings(data) | {"noise": noise, "models": ["logistic"], "analyses": ["correction"]}, "train"
    )
    sql = """
        select rate, clean, naive, corrected from results.corrected_effects
        inner join results.noise_blocks using (block_id) inner join marts.noise_variants using (variant_id)
        where cases + controls >= 0.05 * (select count(*) from marts.cohort)
    """
    for rate in noise["rates"]:
        effects = query_warehouse(study, sql).set_index("rate").loc[rate]
        errors = effects.sub(effects["clean"], axis=0).pow(2).mean(skipna=False) ** 0.5
        assert 0.9 <= np.polyfit(effects["clean"], effects["corrected"], 1)[0] <= 1.1
        assert errors["corrected"] <= errors["naive"] / 2


@pytest.mark.real_data
def test_synpuf_has_no_signal_and_none_is_found(run_shared_study, data):
    study = run_shared_study(build_synpuf_settings(data), "train")
    assert aurocs(study).max() <= 0.55
    assert "robust" not in set(query_warehouse(study, "select verdict from results.findings")["verdict"])
