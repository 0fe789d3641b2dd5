"""A solver tries to recover suppressed counts from a whole report."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from tests.support.reports import build_contents
from tests.support.solver import find_disclosures, read_contents
from tests.support.studies import MISSINGNESS_DEMO, NOISE_DEMO

HOURS = 8
SITE_SIZE = 180
AGES = [30] * 47 + [40] * 3 + [50] * 30 + [70] * 100
STRAY_NAME = "lab_of_S0007"


def write_source(directory):
    """Synthetic stays with a small age group, a rare test, a few unlabelled stays and an almost perfect predictor."""
    random, stays, measurements, labels = np.random.default_rng(0), [], [], []
    for index in range(2 * SITE_SIZE):
        stay_id, position, severity = f"S{index:04}", index % SITE_SIZE, random.normal()
        stays.append((stay_id, "ab"[index // SITE_SIZE], AGES[position], "FM"[index % 2]))
        values = {"HR": 85 + 8 * severity} | {f"Lab{number}": 50 for number in range(6)}
        for hour, (name, value) in ((hour, item) for hour in range(HOURS) for item in values.items()):
            if random.random() < 0.5 or (name == "HR" and hour in (0, HOURS - 1)):
                measurements.append((stay_id, hour, name, round(value + random.normal(), 1)))
        if position < 5 or position >= 120:
            measurements.append((stay_id, 0, "Once", round(random.normal(50), 1)))
        labels.append((stay_id, "mortality", int(random.random() < expit(5 * severity - 2))))
        if position % 60:
            labels.append((stay_id, "readmission", int(random.random() < expit(severity - 0.5))))
    measurements.append(("S0007", 0, STRAY_NAME, 1))
    pd.DataFrame(stays, columns=["stay_id", "site", "age", "sex"]).to_csv(directory / "stays.csv", index=False)
    columns = ["stay_id", "hour", "variable", "value"]
    pd.DataFrame(measurements, columns=columns).to_csv(directory / "measurements.csv", index=False)
    pd.DataFrame(labels, columns=["stay_id", "task", "label"]).to_csv(directory / "labels.csv", index=False)


@pytest.fixture(scope="module")
def icu_study(tmp_path_factory):
    directory = tmp_path_factory.mktemp("solver")
    (directory / "data").mkdir()
    write_source(directory / "data")
    settings = {"study": "missingness", "source": {"format": "flat", "path": "data"}, "models": ["xgboost"], "seeds": 1}
    settings |= {"window_hours": HOURS, "bootstrap_replicates": 200, "resources": {"threads": 1}}
    study = parse_study(settings, directory / "study.yml")
    run_study(study, "train")
    return study


@pytest.fixture(scope="module")
def icu_contents(icu_study):
    return build_contents(icu_study)


def test_the_solver_recovers_counts_if_only_the_counts_are_suppressed(icu_study, icu_contents):
    contents = build_contents(icu_study.model_copy(update={"small_count": 0}))
    solved = find_disclosures(read_contents(contents | {"tables/stays": icu_contents["tables/stays"]}), HOURS)
    assert solved["suppressed Test, Age: 35-45"] == 3
    assert solved["suppressed Readmission, labelled"] == SITE_SIZE - 3
    assert solved["Once, Test, Age: ≤35: observed hours"] == 5
    assert [name for name in solved if name.startswith("Mortality") and name.endswith("false negatives")]


def test_the_solver_recovers_nothing_from_the_report(icu_contents):
    report = read_contents(icu_contents)
    assert {row["Task"] for row in report.tables["metrics"]} == {"Mortality", "Readmission"}
    assert len(report.tables["missingness_rates"]) == 16
    assert find_disclosures(report, HOURS) == {}


def test_no_id_is_in_the_report_or_the_validation_exports(icu_study, icu_contents):
    exports = [path.read_text("utf-8") for path in (icu_study.output / "validation").iterdir()]
    assert exports
    assert not [text for text in (repr(icu_contents), *exports) if "s0007" in text.lower()]


@pytest.mark.parametrize("settings", [NOISE_DEMO, MISSINGNESS_DEMO], ids=["noise", "missingness"])
def test_the_solver_recovers_nothing_from_a_demo(run_shared_study, settings):
    report = read_contents(build_contents(run_shared_study(settings, "report")))
    assert report.tables["attrition"]
    assert find_disclosures(report) == {}
