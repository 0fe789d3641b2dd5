from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from littlefox.pipeline.settings import parse_study
from littlefox.studies.missingness.evaluation.summaries import TaskEvaluator
from littlefox.studies.missingness.models import Prediction
from littlefox.studies.missingness.sections.calibration import judge_calibration
from littlefox.studies.missingness.tasks import Targets, Task

SETTINGS = {"study": "missingness", "source": {"format": "demo"}, "small_count": 0, "resources": {"threads": 1}}
STAY_COUNT = 1200
RANDOM = np.random.default_rng(0)
LABEL, NOISE = RANDOM.random(STAY_COUNT) < 0.3, RANDOM.normal(size=(4, STAY_COUNT))
IS_OLD = np.arange(STAY_COUNT) % 2 == 0


def build_evaluator(label, people=None):
    count = len(label)
    stays = pd.DataFrame({"draw": np.arange(count) if people is None else people, "site": "a", "icu_type": "medical"})
    stays["age_group"] = np.where(np.arange(count) % 2 == 0, "old", "young")
    targets = Targets("test", "stay", stays, np.arange(count), np.zeros(count, int), label)
    return TaskEvaluator(parse_study(SETTINGS, Path("study.yml")), Task("mortality", targets, targets))


def build_predictions(scores):
    """`scores` has each seed's log-odds, by inputs."""
    return [
        Prediction("gru", inputs, seed, expit(log_odds), log_odds > 0.5)
        for inputs, seeds in scores.items()
        for seed, log_odds in enumerate(seeds, 1)
    ]


def collect_tables(named_rows):
    tables = defaultdict(list)
    for name, row in named_rows:
        tables[name].append(row)
    return {name: pd.DataFrame(rows) for name, rows in tables.items()}


def evaluate_scores(label, scores, people=None):
    return collect_tables(build_evaluator(label, people).evaluate_observed(build_predictions(scores)))


def get_overall_row(table, metric="auroc"):
    return table[(table["subgroup"] == "all") & (table["metric"] == metric)].iloc[0]


def test_repeating_each_persons_stay_does_not_narrow_an_interval():
    score = LABEL + NOISE[0]
    once = evaluate_scores(LABEL, {"values": [score]})["summary"]
    people = np.repeat(np.arange(STAY_COUNT), 3)
    repeated = evaluate_scores(LABEL[people], {"values": [score[people]]}, people)["summary"]
    for metric in ("auroc", "calibration_slope", "calibration_intercept", "sensitivity", "precision", "alarm_rate"):
        expected, actual = (get_overall_row(table, metric) for table in (once, repeated))
        assert expected["ci_low"] < expected["value"] < expected["ci_high"]
        assert (actual["ci_low"], actual["ci_high"]) == pytest.approx((expected["ci_low"], expected["ci_high"]))


def test_a_gain_that_varies_between_seeds_is_not_significant():
    def get_gain(*effects):
        scores = {"values": [LABEL + NOISE[0]] * 3, "values+mask": [(1 + e) * LABEL + NOISE[0] for e in effects]}
        return get_overall_row(evaluate_scores(LABEL, scores)["differences"])

    stable, unstable = get_gain(0.2, 0.2, 0.2), get_gain(0.02, 0.08, 0.5)
    assert stable["value"] == pytest.approx(unstable["value"], abs=0.005)
    assert unstable["ci_low"] < 0 < stable["ci_low"]


@pytest.mark.parametrize(("event_count", "people_per_event"), [(1, 1), (7, 1), (19, 1), (40, 0.25)])
def test_too_few_events_give_no_interval(event_count, people_per_event):
    label = np.arange(STAY_COUNT) < event_count
    people = np.where(label, np.arange(STAY_COUNT) * people_per_event // 1, np.arange(STAY_COUNT))
    tables = evaluate_scores(label, {"values": [NOISE[0]], "values+mask": [5 * label + NOISE[1]]}, people)
    assert "interactions" not in tables
    for table in tables.values():
        assert "ci_low" not in table
        assert not table["has_enough_events"].any()


@pytest.mark.parametrize(("gaining_stays", "is_significant"), [(IS_OLD, True), (True, False)])
def test_an_interaction_is_found_only_where_gains_differ(gaining_stays, is_significant):
    scores = {"values": [LABEL + NOISE[0]], "values+mask": [(1 + gaining_stays) * LABEL + NOISE[1]]}
    [row] = evaluate_scores(LABEL, scores)["interactions"].itertuples()
    assert (row.grouping, row.subgroups, row.adjusted_p_value < 0.05) == ("age_group", 2, is_significant)


def test_the_change_under_a_shift_is_paired():
    evaluator, score = build_evaluator(LABEL), LABEL + NOISE[0]
    observed = collect_tables(evaluator.evaluate_observed(build_predictions({"values": [score]})))["summary"]
    shifted = build_predictions({"values": [score - 0.05 * LABEL]})
    change = get_overall_row(collect_tables(evaluator.evaluate_shift(shifted, "random_0.5"))["shifts"])
    auroc = get_overall_row(observed)
    assert change["ci_low"] < change["value"] < change["ci_high"] < 0
    assert change["ci_high"] - change["ci_low"] < (auroc["ci_high"] - auroc["ci_low"]) / 10


@pytest.mark.parametrize(
    ("slope", "intercept", "expected"),
    [
        ((1.05, 1.01, 1.1), (0.1, 0.05, 0.2), "well calibrated"),
        ((0.7, 0.4, 1.1), (0.1, -0.3, 0.5), "no clear miscalibration"),
        ((0.6, 0.5, 0.7), (0.5, 0.3, 0.7), "miscalibrated, with risks too low and too extreme"),
        ((np.nan,) * 3, (-0.5, -0.7, -0.3), "miscalibrated, with risks too high"),
    ],
)
def test_calibration_verdicts(slope, intercept, expected):
    rows = (SimpleNamespace(value=value, ci_low=low, ci_high=high) for value, low, high in (slope, intercept))
    assert judge_calibration(*rows) == expected
