from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from littlefox.core.errors import InputError
from littlefox.pipeline.settings import parse_study
from littlefox.studies.missingness.external.callables import load_callable
from littlefox.studies.missingness.external.prediction_files import read_predictions
from littlefox.studies.missingness.tasks import Targets

STAYS = pd.DataFrame({"stay_id": ["7001", "7002", "7003"], "first_hour": 0})
TARGETS = Targets("test", "stay", STAYS, np.arange(3), np.full(3, 2), np.zeros(3, bool))
HOURLY_TARGETS = Targets("test", "hourly", STAYS, np.repeat([0, 1], 3), np.tile(np.arange(3), 2), np.zeros(6, bool))
# The third stay has no observation.
OBSERVATIONS = pd.DataFrame(
    {"stay_id": ["7001", "7001", "7002"], "hour": [0, 2, 1], "variable": "hr", "value": [0.125, 0.375, 0.75]}
)
MEANS = "rows.groupby('stay_id')['value'].mean()"


def call_model(directory, expression, targets=TARGETS):
    (directory / "scorer.py").write_text(f"import pandas as pd\ndef predict(rows):\n    return {expression}\n")
    return load_callable("ews", f"{directory / 'scorer.py'}:predict")(OBSERVATIONS, targets, "observed").tolist()


@pytest.mark.parametrize("expression", [MEANS, f"{MEANS}[::-1]", f"{MEANS}.rename(int)", f"{MEANS}.astype(object)"])
def test_risks_are_matched_by_id_and_a_stay_without_rows_gets_the_median(tmp_path, expression):
    assert call_model(tmp_path, expression) == [0.25, 0.75, 0.5]


@pytest.mark.parametrize("index", [["stay_id", "hour"], ["hour", "stay_id"]])
def test_an_hour_without_rows_takes_the_previous_risk_and_never_a_later_one(tmp_path, index):
    risks = call_model(tmp_path, f"rows.set_index({index})['value']", HOURLY_TARGETS)
    assert risks == [0.125, 0.125, 0.375, 0.375, 0.75, 0.75]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        (f"{MEANS}.to_numpy()", "returned a ndarray; expected a pandas Series of risks indexed by stay_id"),
        (f"{MEANS}.reset_index(drop=True)", "another index"),
        ("rows.set_index(['stay_id', 'hour'])['value']", "another index"),
        ("rows.set_index('stay_id')['value']", "more than one risk for the same stay_id"),
        (f"{MEANS} * 100", "outside 0 to 1"),
        (f"{MEANS}.astype(str)", "values of type"),
        (f"{MEANS}[:1]", "missing or NaN for some of the stays"),
        (f"{MEANS} * float('nan')", "missing or NaN for all of the stays"),
        (f"{MEANS}.rename(lambda name: name + '.0')", "no risk has the stay_id"),
        (f"pd.concat([{MEANS}, pd.Series({{'9': 0.5}})])", "a stay_id that it was not given"),
        ("{}[rows['stay_id'][0]]", r"scorer.py, line 3 raised KeyError; `littlefox scenarios`"),
    ],
)
def test_a_wrong_result_is_named_without_an_id(tmp_path, expression, message):
    with pytest.raises(InputError, match=f"external model `ews`, scenario observed: .*{message}") as error:
        call_model(tmp_path, expression)
    assert "700" not in str(error.value).replace(str(tmp_path), "")


def test_a_file_may_import_its_neighbours_and_must_define_the_function(tmp_path):
    (tmp_path / "ews_weights.py").write_text("WEIGHT = 1\n")
    (tmp_path / "scorer.py").write_text("import ews_weights\n")
    with pytest.raises(InputError, match="has no function `predict`"):
        load_callable("ews", f"{tmp_path / 'scorer.py'}:predict")
    (tmp_path / "scorer.py").write_text("import absent_library\n")
    with pytest.raises(InputError, match="line 1 raised ModuleNotFoundError: No module named 'absent_library'"):
        load_callable("ews", f"{tmp_path / 'scorer.py'}:predict")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("scenario,stay_id,risk\nobserved,1,0.5\n", "no predictions for the scenario complete"),
        ("stay_id,risk\n1,0.5\n2,37\n", "line 3: `risk` is outside 0 to 1"),
        ("stay_id,risk\n1,0.5\n2,high\n", "line 3.*`risk`"),
        ("stay_id,score\n1,0.5\n", "no column `risk`"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, text, message):
    (tmp_path / "risks.csv").write_text(text)
    with pytest.raises(InputError, match=f"risks.csv.*{message}"):
        read_predictions(tmp_path / "risks.csv", False, ["observed", "complete"])


def test_a_file_without_scenarios_holds_the_observed_one(tmp_path):
    (tmp_path / "risks.csv").write_text("Stay_ID;Risk\n007;0,125\n8;0,5\n")
    [(scenario, rows)] = read_predictions(tmp_path / "risks.csv", False, ["observed", "complete"]).items()
    assert (scenario, rows.to_numpy().tolist()) == ("observed", [["007", 0.125], ["8", 0.5]])


def parse_settings(source_format="flat", **settings):
    return parse_study({"study": "missingness", "source": {"format": source_format}} | settings, Path("/a/study.yml"))


def test_an_external_model_gets_the_whole_audit_by_default():
    study = parse_settings(external_models=[{"name": "ews", "task": "Mortality", "callable": "m/scorer.py:predict"}])
    assert (study.shift.rates, study.indicator_reliance) == ([0.1, 0.3, 0.5], True)
    assert study.external_models[0].list_files() == [Path("/a/m/scorer.py")]


def test_only_published_data_sets_keep_whole_stay_tasks():
    assert parse_settings().window_hours == "auto"
    assert parse_settings("physionet2012").window_hours == "all"
    assert parse_settings("physionet2012", test_source={"format": "flat"}).window_hours == "auto"
    assert parse_settings(window_hours="48").window_hours == 48


def test_a_test_source_that_excludes_unknown_variables_excludes_them_from_training():
    for source_format, expected in (("flat", "keep"), ("eicu", "exclude")):
        variables = parse_settings(test_source={"format": source_format}).get_dbt_vars()
        assert variables["littlefox_unknown_variables"] == expected


@pytest.mark.parametrize(
    ("split", "expected"),
    [
        ({}, "auto"),
        ({"test_share": 0.2}, "holdout"),
        ({"test_from": "2020-01-01"}, "by_date"),
        ({"folds": 5}, "cross_validation"),
        ({"design": "by date", "test_share": "30%"}, "by_date"),
    ],
)
def test_a_setting_of_one_design_selects_it(split, expected):
    assert parse_settings(split=split).split.design == expected


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"models": []}, "`models` is empty"),
        ({"external_models": [{"name": "ews", "task": "a"}]}, "needs either `callable` or `predictions`"),
        ({"external_models": [{"name": "ews", "task": "a", "callable": "scorer"}]}, "such as scorer.py:predict"),
        ({"external_models": [{"name": "gru", "task": "a", "predictions": "a.csv"}]}, "has a model named gru"),
        ({"split": {"design": "holdout", "test_from": "2020-01-01"}}, "`test_from` has no effect"),
        ({"split": {"design": "cross_validation", "test": ["b"]}}, "takes no `test`"),
        ({"split": {"folds": 3}, "test_source": {"format": "flat"}}, "`split` takes only `train`"),
    ],
)
def test_conflicting_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        parse_settings(**settings)
