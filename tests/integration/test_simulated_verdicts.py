"""One seed of the simulation benchmark at a small size, through the dbt cohort."""

from benchmarks.simulation import score_seed
from benchmarks.synthetic_records import Scenario


def test_verdicts_recover_the_true_effects_and_invent_none(tmp_path):
    # A common outcome with false cases, among people whose first visit lists their conditions.
    scenario = Scenario(16_000, 0.019, lethal_hazard_ratio=2, outcome_ppv=0.8)
    scores = score_seed(tmp_path, scenario, seed=1)
    assert scores["nulls significant"] <= 2
    assert scores["nulls robust"] == 0
    assert scores["null coverage"] >= 0.85
    assert scores["slope"] < scores["corrected slope"]
    # The slope of one seed has a standard error of about 0.06.
    assert 0.85 < scores["corrected slope"] < 1.15
    assert scores["true effects robust"] >= 0.5
