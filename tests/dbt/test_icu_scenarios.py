"""Thinning, carried inputs and tabular features, on the synthetic demo."""

import duckdb
import numpy as np
import pytest

from tests.support.marts import list_differing_marts
from tests.support.studies import MISSINGNESS_DEMO, MISSINGNESS_SHIFTED, copy_study, query_warehouse


@pytest.fixture(scope="module")
def shifted_study(run_shared_study):
    return run_shared_study(MISSINGNESS_SHIFTED, "build")


def read_inputs(study, scenario):
    sql = f"from marts.icu_scenario_inputs where scenario = '{scenario}' and split = 'test' order by stay_id, hour"
    return query_warehouse(study, sql).set_index(["stay_id", "hour"])


def read_features(study, kind, split="train"):
    keys = ["stay_id", "hour"] if kind == "hourly" else ["stay_id"]
    sql = f"from marts.icu_{kind}_features where scenario = 'observed' and split = '{split}'"
    return query_warehouse(study, sql).set_index(keys).sort_index().filter(like="__").astype("float32")


def test_threads_and_scenarios_leave_the_other_marts_as_they_are(shifted_study, run_shared_study):
    differing = list_differing_marts(run_shared_study(MISSINGNESS_DEMO, "build"), shifted_study)
    assert differing == ["icu_scenario_inputs", "icu_scenario_observations", "icu_scenarios", "icu_settings"]


def test_the_demo_orders_more_tests_for_those_who_die(shifted_study):
    sql = """
        select avg(lactate_observed) from marts.icu_hourly inner join marts.icu_labels using (stay_id)
        where task = 'mortality' group by label order by label
    """
    [survived], [died] = query_warehouse(shifted_study, sql).values
    assert died > 1.5 * survived


@pytest.mark.parametrize("mechanism", ["random", "by_age", "by_value"])
def test_thinning_drops_its_share_and_is_nested(shifted_study, mechanism):
    recorded = query_warehouse(shifted_study, "from marts.icu_scenarios").set_index("scenario")
    unthinned = before = read_inputs(shifted_study, "observed").filter(like="_observed").values
    for rate in (0.1, 0.3):
        kept = read_inputs(shifted_study, f"{mechanism}_{rate}").filter(like="_observed").values
        assert (kept <= before).all()
        assert 1 - kept.sum() / unthinned.sum() == pytest.approx(rate, abs=0.01)
        assert unthinned.sum() - kept.sum() == recorded.observations_dropped[f"{mechanism}_{rate}"]
        before = kept


@pytest.mark.parametrize(
    ("mechanism", "young_share", "typical_share"),
    [("random", 0.3, 0.3), ("by_age", 0.45, 0.3), ("by_value", 0.3, 0.45)],
)
def test_each_mechanism_drops_what_it_names(shifted_study, mechanism, young_share, typical_share):
    """A weight that falls evenly from 2 to 0 averages 1.5 over its first half."""
    unthinned = read_inputs(shifted_study, "observed").query("hr_observed == 1")
    dropped = 1 - read_inputs(shifted_study, f"{mechanism}_0.3").hr_observed[unthinned.index].values
    ages = (
        query_warehouse(shifted_study, "from marts.icu_stays")
        .set_index("stay_id")
        .age[unthinned.index.get_level_values(0)]
        .values
    )
    distances = unthinned.hr.abs().values
    assert dropped[ages < np.median(ages)].mean() == pytest.approx(young_share, abs=0.02)
    assert dropped[distances < np.median(distances)].mean() == pytest.approx(typical_share, abs=0.02)


def test_features_equal_those_of_pandas(shifted_study):
    observed = read_inputs(shifted_study, "observed")
    hr = observed.hr.where(observed.hr_observed == 1)
    by_stay = hr.groupby("stay_id")
    hourly, stay = read_features(shifted_study, "hourly", "test"), read_features(shifted_study, "stay", "test")
    early = hr[hr.index.get_level_values("hour") < 12].groupby("stay_id")
    for actual, expected in [
        (observed.hr__filled, by_stay.ffill()),
        (hourly.value__hr__last, by_stay.ffill()),
        (hourly.value__hr__mean_6, by_stay.rolling(6, min_periods=1).mean()),
        (hourly.value__hr__max_24, by_stay.rolling(24, min_periods=1).max()),
        (hourly.mask__hr__count_24, by_stay.rolling(24, min_periods=1).count()),
        (stay.value__hr__change, by_stay.last() - by_stay.first()),
        (stay.value__hr__mean_24, by_stay.tail(24).groupby("stay_id").mean()),
        (stay.mask__hr__rate, by_stay.count() / by_stay.size()),
        (read_features(shifted_study, "landmark", "test").value__hr__last, early.last()),
    ]:
        np.testing.assert_allclose(actual.values, expected.fillna(0).values, atol=1e-5)


def test_later_hours_change_no_earlier_feature(shifted_study, tmp_path):
    truncated_study = copy_study(shifted_study, tmp_path)
    with duckdb.connect(truncated_study.warehouse_path) as connection:
        connection.execute("delete from marts.icu_hourly where hour >= 15")
        connection.execute("update marts.icu_hourly set hr = 200, hr_observed = 1 where hour >= 12")
    assert (
        read_features(truncated_study, "hourly")
        .query("hour < 12")
        .equals(read_features(shifted_study, "hourly").query("hour < 12"))
    )
    assert read_features(truncated_study, "landmark").equals(read_features(shifted_study, "landmark"))
    assert not read_features(truncated_study, "stay").equals(read_features(shifted_study, "stay"))
