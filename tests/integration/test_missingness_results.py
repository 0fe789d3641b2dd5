"""Training and scoring on the synthetic demo's marts, with small networks."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from littlefox.config.missingness import MissingnessStudy
from littlefox.core.errors import InputError
from littlefox.storage.duckdb import open_duckdb
from littlefox.storage.state import StateStore
from littlefox.studies.missingness.dataset import open_reader
from littlefox.studies.missingness.estimators import GruEstimator
from littlefox.studies.missingness.models import predict_test_split
from littlefox.studies.missingness.results import compute_results
from littlefox.studies.missingness.tasks import read_tasks
from littlefox.studies.missingness.training import train_models
from tests.support.studies import (
    MISSINGNESS_DEMO,
    MISSINGNESS_SHIFTED,
    build_physionet_settings,
    copy_study,
    query_warehouse,
)

FAST_SETTINGS = {"gru": {"hidden_size": 8, "max_epochs": 2}, "bootstrap_replicates": 200, "resources": {"threads": 1}}
FAST_SETTINGS |= {"seeds": 1}
SEARCH_SETTINGS = FAST_SETTINGS | {
    "tasks": ["mortality"],
    "tuning": "cv",
    "grid": {"learning_rate": [0.00001, 0.03]},
    "seeds": 2,
}
TEST_STAYS = "stay_id in (select stay_id from marts.icu_stays where split = 'test')"


def update_study(study, settings):
    return MissingnessStudy.model_validate(study.model_dump() | settings)


def compute_tables(study, settings):
    study = update_study(study, settings)
    with open_duckdb(study) as engine:
        tables = compute_results(study, engine, StateStore(engine))
    return {name.removeprefix("missingness_"): table for name, table in tables.items()}


def predict_uncached(study, settings):
    """Each model with its log-odds on the test site, computed with an empty fit cache."""
    study = update_study(study, settings)
    with open_duckdb(study) as engine, open_reader(engine, study.output) as reader:
        engine.connection.execute("delete from meta.fits")
        state = StateStore(engine)
        models, _ = train_models(study, reader, state, read_tasks(engine, study.tasks))
        log_odds = predict_test_split(models, reader, state, "observed", study.resources.cores)
        return dict(zip(models, log_odds, strict=True))


def select_overall_rows(table, metric, **columns):
    columns = {"subgroup": "all", "metric": metric} | columns
    return table[(table[list(columns)] == pd.Series(columns)).all(axis=1)]


def assert_same_models(expected, actual):
    def get_parameters(model):
        members = [(member.weight, member.fitted) for member in model.predictor.members]
        return model.threshold, model.predictor.intercept, members

    np.testing.assert_equal(list(map(get_parameters, actual)), list(map(get_parameters, expected)))


@pytest.fixture
def demo_study(run_shared_study):
    return run_shared_study(MISSINGNESS_DEMO, "build")


@pytest.fixture(scope="module")
def search_run(run_shared_study):
    study = run_shared_study(MISSINGNESS_DEMO, "build")
    query_warehouse(study, "delete from meta.fits")  # Another test may have trained the shared study.
    return study, compute_tables(study, SEARCH_SETTINGS)


def test_the_search_selects_the_best_mean_and_refits_for_its_median_epochs(search_run):
    search, fits = search_run[1]["search"], search_run[1]["fits"].query("model == 'gru'")
    assert len(search) == 2 * 2 * 5
    assert set(search.query("is_chosen")["learning_rate"]) == {0.03}
    median = search.query("is_chosen").groupby("inputs")["epochs"].median()
    assert fits["epochs"].tolist() == median[fits["inputs"]].tolist()


def test_summaries_and_differences_follow_from_the_seeds(search_run):
    tables = {name: search_run[1][name].query("scenario == 'observed'") for name in ("metrics", "summary")}
    seeds = select_overall_rows(tables["metrics"], "auroc", model="gru").pivot(
        index="seed", columns="inputs", values="value"
    )
    summary = select_overall_rows(tables["summary"], "auroc", model="gru").set_index("inputs")
    [difference] = select_overall_rows(search_run[1]["differences"], "auroc").itertuples()
    by_seed = seeds["values+mask"] - seeds["values"]
    assert seeds["values"].nunique() == 2
    assert summary["value"].tolist() == pytest.approx(seeds.mean().tolist())
    assert (difference.value, difference.seed_low) == pytest.approx((by_seed.mean(), by_seed.min()))
    assert difference.ci_low < difference.value < difference.ci_high


def test_a_second_run_refits_nothing_and_an_interrupted_one_only_the_rest(search_run, tmp_path, monkeypatch):
    study, fit, calls = copy_study(search_run[0], tmp_path), GruEstimator.fit, []
    monkeypatch.setattr(GruEstimator, "fit", lambda *arguments: calls.append(1) or fit(*arguments))
    compute_tables(study, SEARCH_SETTINGS)
    assert not calls
    query_warehouse(
        study, "delete from meta.fits where rowid in (select rowid from meta.fits order by rowid limit 2 offset 3)"
    )
    for name, table in compute_tables(study, SEARCH_SETTINGS).items():
        pd.testing.assert_frame_equal(table, search_run[1][name])
    assert len(calls) == 2
    assert not (tmp_path / ".littlefox-training").exists()


def test_the_test_site_never_changes_a_model_or_a_threshold(demo_study):
    settings = FAST_SETTINGS | {"tasks": ["mortality", "sepsis_hourly"], "inputs": ["values+mask"], "tuning": "cv"}
    settings |= {"gru": {"hidden_size": 4, "max_epochs": 1}}
    before = predict_uncached(demo_study, settings)
    query_warehouse(demo_study, f"update marts.icu_hourly set hr = 2 * hr, lactate_observed = 1 where {TEST_STAYS}")
    query_warehouse(demo_study, f"update marts.icu_labels set label = 1 - label where {TEST_STAYS}")
    query_warehouse(demo_study, f"update marts.icu_hourly_labels set label = 1 - label where {TEST_STAYS}")
    after = predict_uncached(demo_study, settings)
    assert_same_models(before, after)
    assert not np.allclose(next(iter(before.values())), next(iter(after.values())))


def test_neither_workers_nor_row_order_change_a_result(demo_study):
    settings = FAST_SETTINGS | {"tasks": ["sepsis_hourly"], "inputs": ["values+mask"]}
    before = predict_uncached(demo_study, settings)
    for table in ("icu_hourly", "icu_hourly_labels", "icu_stays"):
        query_warehouse(
            demo_study, f"create or replace table marts.{table} as from marts.{table} as row order by hash(row)"
        )
    after = predict_uncached(demo_study, settings | {"resources": {"threads": 2}})
    assert_same_models(before, after)
    np.testing.assert_equal(list(before.values()), list(after.values()))


def test_later_hours_change_neither_earlier_nor_landmark_predictions(demo_study):
    settings = FAST_SETTINGS | {"tasks": ["sepsis_hourly", "sepsis_landmark"], "inputs": ["filled+mask+since"]}
    before = predict_uncached(demo_study, settings)
    query_warehouse(
        demo_study, f"update marts.icu_hourly set hr = 200, hr_observed = 1 where hour >= 12 and {TEST_STAYS}"
    )
    for (model, old), new in zip(before.items(), predict_uncached(demo_study, settings).values(), strict=True):
        is_early = model.task.test.hour < 12
        np.testing.assert_array_equal(old[is_early], new[is_early])
        assert np.array_equal(old, new) != (model.task.test.is_hourly and model.name == "gru")


def test_subgroups_are_scored_on_their_own_stays_and_one_class_gets_a_reason(demo_study):
    survivors = "stay_id in (select stay_id from marts.icu_labels where task = 'mortality' and label = 0)"
    query_warehouse(demo_study, f"update marts.icu_stays set age_group = 'unknown' where draw % 9 = 0 and {survivors}")
    query_warehouse(demo_study, "update marts.icu_stays set icu_type = 'unknown' where draw % 2 = 0")
    settings = FAST_SETTINGS | {"tasks": ["mortality"], "inputs": ["mask"]}
    log_odds = next(iter(predict_uncached(demo_study, settings).values()))
    metrics = compute_tables(demo_study, settings)["metrics"].query("model == 'gru' and scenario == 'observed'")
    metrics = metrics.set_index(["subgroup", "metric"])
    assert metrics.index.is_unique

    one_class = metrics.loc["unknown (age_group)"]
    assert one_class.loc["auroc", ["value", "ci_low"]].isna().all()
    assert one_class.loc["auroc", "reason"] == "every label is negative"
    assert one_class.loc["brier", "value"] > 0

    sql = "from marts.icu_stays join marts.icu_labels using (stay_id) where split = 'test' and task = 'mortality'"
    stays = (
        query_warehouse(demo_study, f"{sql} order by stay_id")
        .assign(risk=expit(log_odds))
        .query("icu_type == 'unknown'")
    )
    row = metrics.loc["unknown (icu_type)", "auroc"]
    assert (row["n"], row["positives"]) == (len(stays), stays["label"].sum())
    assert row["value"] == pytest.approx(roc_auc_score(stays["label"], stays["risk"]))


def test_a_task_that_cannot_be_trained_is_named(demo_study):
    with pytest.raises(InputError, match=r"no labels for mortalty; it has mortality, "):
        compute_tables(demo_study, {"tasks": ["mortalty"]})
    query_warehouse(demo_study, "update marts.icu_labels set label = 0 where task = 'mortality'")
    with pytest.raises(InputError, match="task mortality: the training site has too few positive stays"):
        compute_tables(demo_study, {})


def test_a_label_leak_through_an_indicator_or_the_record_length_is_detected(demo_study):
    labelled = "from marts.icu_labels as l where l.task = 'mortality' and l.stay_id = icu_hourly.stay_id"
    query_warehouse(demo_study, f"update marts.icu_hourly set ph_observed = l.label {labelled}")
    length = "(select hours between 20 and 35 from marts.icu_stays as s where s.stay_id = icu_labels.stay_id)"
    query_warehouse(demo_study, f"update marts.icu_labels set label = {length} where task = 'sepsis'")
    tables = compute_tables(
        demo_study, FAST_SETTINGS | {"tasks": ["mortality", "sepsis"], "inputs": ["mask"], "indicator_reliance": True}
    )
    top_indicator = tables["indicators"].query("task == 'mortality'").nlargest(1, "auroc_drop").iloc[0]
    assert top_indicator["variable"] == "ph"
    sql = f"select avg(ph_observed) from marts.icu_hourly where {TEST_STAYS}"
    assert top_indicator["test_rate"] == pytest.approx(query_warehouse(demo_study, sql).iloc[0, 0])
    assert tables["shortcuts"].set_index("task")["is_near"].to_dict() == {"mortality": False, "sepsis": True}


def test_the_ensemble_is_calibrated_and_thinning_lowers_the_risks_that_indicators_give(run_shared_study):
    study = run_shared_study(MISSINGNESS_SHIFTED, "build")
    tables = compute_tables(
        study, FAST_SETTINGS | {"tasks": ["mortality"], "models": ["gru", "xgboost", "ensemble"], "inputs": ["mask"]}
    )
    fits = tables["fits"].set_index("model")
    assert fits.loc["ensemble", ["gru_weight", "xgboost_weight"]].sum() > 0.5
    assert (
        select_overall_rows(tables["summary"], "calibration_slope", model="ensemble")["value"].between(0.6, 1.6).all()
    )
    risks = select_overall_rows(tables["summary"], "mean_risk").pivot(index="model", columns="scenario", values="value")
    assert (risks["random_0.3"] < risks["observed"]).to_dict() == {
        "ensemble": True,
        "gru": True,
        "xgboost": True,
        "record_length": False,
    }


def test_hourly_xgboost_rows_align_with_labels_that_have_gaps(run_shared_study):
    study = run_shared_study(MISSINGNESS_SHIFTED, "build")
    query_warehouse(study, "delete from marts.icu_hourly_labels where hash(stay_id, hour) % 10 > 0")
    model, log_odds = next(
        iter(predict_uncached(study, FAST_SETTINGS | {"tasks": ["sepsis_hourly"], "inputs": ["values"]}).items())
    )
    assert roc_auc_score(model.task.test.label, log_odds) > 0.85


@pytest.mark.real_data
def test_physionet_2012_mortality(run_shared_study, data):
    tables = compute_tables(
        run_shared_study(build_physionet_settings(data, 2012), "build"),
        {"tasks": ["mortality"], "inputs": ["values+mask"], "seeds": 1},
    )
    assert select_overall_rows(tables["metrics"], "auroc", model="gru")["value"].item() >= 0.82


@pytest.mark.real_data
def test_physionet_2019_sepsis_and_its_shortcut(run_shared_study, data):
    settings = {"tasks": ["sepsis"], "inputs": ["values+mask"], "bootstrap_replicates": 200, "seeds": 1}
    study = run_shared_study(build_physionet_settings(data, 2019), "build")
    [row] = compute_tables(study, settings)["shortcuts"].itertuples()
    assert row.model_auroc >= 0.88
    assert (row.shortcut_auroc, row.is_near) == (pytest.approx(0.82, abs=0.01), True)
