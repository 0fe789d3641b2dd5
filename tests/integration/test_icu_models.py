"""A team's own stays and models, through the commands that they would run. All data is synthetic."""

import json
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import littlefox
from tests.support.icu_stays import SCORERS, generate_tables, write_tables
from tests.support.studies import run_cli

FAST_SETTINGS = {"study": "missingness", "gru": {"hidden_size": 8, "max_epochs": 5}, "bootstrap_replicates": 200}
FAST_SETTINGS |= {"seeds": 1, "resources": {"threads": 1}, "shift": {"rates": [0.5], "mechanisms": ["random"]}}
TABLES = generate_tables(600)


def select_overall_aurocs(results, scenario="observed"):
    rows = results.table("missingness_metrics").query("subgroup == 'all' and metric == 'auroc'")
    return rows[rows["scenario"] == scenario].set_index(["model", "inputs"])


@pytest.fixture(scope="module")
def hospital(tmp_path_factory):
    """One hospital with 600 stays, two callables, and the first of them again as a file of predictions."""
    directory = tmp_path_factory.mktemp("hospital")
    write_tables(directory / "data", TABLES)
    (directory / "scorer.py").write_text(SCORERS)
    models = [
        {"name": "Counts <b>", "task": "mortality", "callable": "scorer.py:count_tests"},
        {"name": "values", "task": "mortality", "callable": "scorer.py:read_values"},
        {"name": "elsewhere", "task": "mortality", "predictions": "risks.csv"},
    ]
    settings = {"source": {"format": "flat", "path": "data"}, "external_models": models}
    (study_file := directory / "study.yml").write_text(json.dumps(FAST_SETTINGS | settings))
    assert run_cli("scenarios", study_file, "--output", directory / "scenarios").returncode == 0
    count_tests = runpy.run_path(directory / "scorer.py")["count_tests"]
    exported = directory / "scenarios" / "mortality"
    scenarios = pd.read_csv(exported / "template.csv")["scenario"].unique()
    risks = {name: count_tests(pd.read_csv(exported / f"{name}.csv")) for name in scenarios}
    pd.concat(risks, names=["scenario"]).rename("risk").to_csv(directory / "risks.csv")
    return littlefox.run(study_file)


def test_a_small_hospital_is_cross_validated_by_person_within_a_window(hospital):
    stays = TABLES["stays"].query("end_hour >= 24")
    rows = hospital.table("missingness_predictions").query("inputs == 'values'").merge(stays)
    assert sorted(rows["stay_id"]) == sorted(stays["stay_id"])
    assert (set(rows["hour"]), rows["fold"].nunique()) == ({23}, 5)
    assert rows.groupby("person_id")["fold"].nunique().max() == 1
    auroc = select_overall_aurocs(hospital).loc["gru", "values"]
    assert auroc["value"] == pytest.approx(roc_auc_score(rows["label"], rows["risk"]))
    assert auroc["ci_low"] > 0.6
    report = hospital.report_path.read_text()
    assert all(text in report for text in ("5-fold cross-validation", "first 24 hours", "calibrat", "interaction p"))
    assert "Too few events" not in report


def test_each_fold_is_standardised_by_its_own_training_stays(hospital):
    moments = hospital.query("""
        select split, avg(lactate) as mean, stddev_pop(lactate) as sd from marts.icu_scenario_inputs
        where scenario = 'observed' and lactate_observed = 1 and split like 'train%' group by split
    """)
    np.testing.assert_allclose(moments[["mean", "sd"]], [[0, 1]] * 6, atol=1e-6)


def test_external_aurocs_equal_scikit_learns_on_the_source_rows(hospital):
    rows = TABLES["measurements"].query("hours < 24").assign(variable=lambda rows: rows["variable"].str.lower())
    labels = TABLES["labels"].merge(TABLES["stays"].query("end_hour >= 24")).set_index("stay_id")["label"]
    functions, aurocs = {}, select_overall_aurocs(hospital)["value"].xs("external", level="inputs")
    exec(SCORERS, functions)
    for model, function in {"Counts <b>": "count_tests", "values": "read_values", "elsewhere": "count_tests"}.items():
        assert aurocs[model] == pytest.approx(roc_auc_score(labels, functions[function](rows)[labels.index]))
    thinned = select_overall_aurocs(hospital, "random_0.5")["value"].xs("external", level="inputs")
    assert thinned["elsewhere"] == pytest.approx(thinned["Counts <b>"])
    assert thinned["elsewhere"] != pytest.approx(aurocs["elsewhere"])


def test_only_the_model_that_counts_tests_depends_on_ordering(hospital):
    verdicts = hospital.table("missingness_ordering").set_index("model")["is_dependent_on_ordering"].to_dict()
    assert verdicts == {"Counts <b>": True, "values": False, "elsewhere": True}
    reliance = hospital.table("missingness_indicators").query("model == 'Counts <b>'").set_index("variable")
    assert reliance["auroc_drop"].gt(0.1).to_dict() == {"hr": False, "lactate": True, "temp": False}
    report = hospital.report_path.read_text()
    assert "“Counts &lt;b&gt;” (mortality) depends on ordering" in report
    assert "“values” (mortality) reads the values" in report
    assert "stay00" not in report


@pytest.fixture(scope="module")
def two_sources(tmp_path_factory):
    """The test source reuses the training source's ids, and has other names and units, and only seven deaths."""
    directory, tables = tmp_path_factory.mktemp("sources"), generate_tables(200, seed=1, sites=("a", "b"))
    rows = tables["measurements"]
    rows["unit"] = np.where(rows["variable"] == "Temp", "°F", "")
    rows["value"] = rows["value"].where(rows["variable"] != "Temp", rows["value"] * 1.8 + 32)
    rows["variable"] = rows["variable"].replace("HR", "Heart Rate")
    tables["labels"]["label"] *= tables["labels"]["label"].cumsum() <= 7
    write_tables(directory / "training", TABLES)
    write_tables(directory / "test", tables)
    # Scaling or columns taken from these rows would differ from the saved ones.
    new_rows = pd.concat([rows, rows[rows["variable"] == "Heart Rate"].assign(variable="Glucose")])
    write_tables(directory / "new", {"stays": tables["stays"].assign(site="c"), "measurements": new_rows})
    settings = {"source": {"format": "flat", "path": "training"}, "test_source": {"format": "flat", "path": "test"}}
    settings |= {"models": ["gru", "robust_gru", "xgboost"], "inputs": ["values", "values+mask"], "small_count": 0}
    (directory / "study.yml").write_text(json.dumps(FAST_SETTINGS | settings))
    return directory, littlefox.run(directory / "study.yml")


def test_a_test_source_is_matched_by_variable_and_unit(two_sources):
    stays = two_sources[1].query("""
        select split, count(distinct stay_id) as stays, avg(hr) as hr, avg(temp) as temp
        from marts.icu_hourly inner join marts.icu_stays using (stay_id) group by split order by split
    """)
    np.testing.assert_allclose(stays[["stays", "hr", "temp"]], [[200, 85, 37], [600, 85, 37]], rtol=0.02)


def test_seven_deaths_give_advice_and_no_claim(two_sources):
    report = two_sources[1].report_path.read_text()
    assert "Nothing can be concluded for mortality" in report
    assert not any(claim in report for claim in ("indicators raise", "indicators lower", "clear difference"))
    assert two_sources[1].table("missingness_differences")["ci_low"].isna().all()


def test_the_robust_gru_trains_on_thinned_copies(two_sources):
    shares = two_sources[1].query("""
        select scenario, avg(hr_observed) as share from marts.icu_scenario_inputs
        where split = 'train' group by scenario order by scenario
    """)
    rates = two_sources[1].study.shift.training_rates
    np.testing.assert_allclose(shares["share"], 0.9 * (1 - np.array([0, *rates])), atol=0.015)


def test_predict_reproduces_the_stored_predictions(two_sources):
    directory, results = two_sources
    process = run_cli("predict", directory / "study.yml", directory / "new", "--output", directory / "risks.csv")
    assert process.returncode == 0, process.stderr
    actual = pd.read_csv(directory / "risks.csv")
    assert (len(actual), list(actual)[:5]) == (200 * 6, ["stay_id", "task", "model", "inputs", "risk"])
    keys = ["stay_id", "task", "model", "inputs"]
    actual = actual[actual["is_complete"]].assign(stay_id=lambda rows: "test:" + rows["stay_id"]).sort_values(keys)
    expected = results.table("missingness_predictions").sort_values(keys)
    assert actual[[*keys, "is_alarm"]].to_numpy().tolist() == expected[[*keys, "is_alarm"]].to_numpy().tolist()
    np.testing.assert_allclose(actual["risk"], expected["risk"], atol=1e-6)
    assert not list(results.study.output.glob("*/warehouse.duckdb*"))
    assert {path.suffix for path in results.study.manifest_path.parent.iterdir()} == {".json", ".npz", ".parquet"}


def test_predict_refuses_to_overwrite_a_file_or_to_load_a_pickle_or_a_newer_format(two_sources, tmp_path):
    directory, results = two_sources
    process = run_cli("predict", directory / "study.yml", directory / "new", "--output", directory / "new/stays.csv")
    assert (process.returncode, "not overwritten" in process.stderr) == (2, True)

    settings = {"study": "missingness", "source": {"format": "flat"}, "output": tmp_path}
    with pytest.raises(littlefox.InputError, match="no saved models"):
        littlefox.predict(settings, directory / "new")
    results.study.manifest_path.parent.copy(tmp_path / "models")
    np.savez(tmp_path / "models/model_0_0.npz", weights=np.array([{}]))
    with pytest.raises(littlefox.InputError, match="not as littlefox saved it"):
        littlefox.predict(settings, directory / "new")
    (tmp_path / "models/models.json").write_text('{"format_version": 2}')
    with pytest.raises(littlefox.InputError, match="newer littlefox"):
        littlefox.predict(settings, directory / "new")
