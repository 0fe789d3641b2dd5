"""The counts that the challenges and Singh et al. publish."""

import tarfile

import duckdb
import pandas as pd
import pytest

from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from tests.support.conversions import convert_physionet_2012
from tests.support.marts import list_differing_marts
from tests.support.studies import build_physionet_settings, query_warehouse

pytestmark = pytest.mark.real_data

AGE_GROUPS = ["≤35", "35-45", "45-55", "55-65", "65-75", ">75"]


@pytest.fixture(scope="module")
def study_2012(run_shared_study, data):
    return run_shared_study(build_physionet_settings(data, 2012), "build")


@pytest.fixture(scope="module")
def study_2019(run_shared_study, data):
    return run_shared_study(build_physionet_settings(data, 2019), "build")


def query_rows(study, sql):
    return query_warehouse(study, sql).values.tolist()


def count_labels(study, task, table="icu_labels"):
    """Positives and rows at each site."""
    sql = f"""
        select sum(label), count(*) from marts.{table} inner join marts.icu_stays using (stay_id)
        where task = '{task}' group by site order by site
    """
    return query_rows(study, sql)


def count_site_b_stays(study, column):
    return dict(query_rows(study, f"select {column}, count(*) from marts.icu_stays where site = 'b' group by all"))


def list_excluded_variables(study):
    assert query_warehouse(study, "from marts.icu_hourly limit 0").shape[1] == 2 + 2 * 33
    return query_rows(study, "select name from marts.icu_variables where not is_model_input")


def test_2012_counts(study_2012):
    assert query_rows(study_2012, "select site, split, count(*) from marts.icu_stays group by all order by site") == [
        ["a", "train", 3997],
        ["b", "test", 3993],
    ]
    assert query_rows(study_2012, "select stays from marts.icu_attrition where step = 1") == [[4000], [4000]]
    assert list_excluded_variables(study_2012) == [["MechVent"]]
    assert count_labels(study_2012, "mortality") == [[554, 3997], [568, 3993]]
    assert count_labels(study_2012, "short_stay") == [[198, 3940], [226, 3945]]
    assert count_labels(study_2012, "short_stay_paper") == [[255, 3997], [274, 3993]]
    assert count_site_b_stays(study_2012, "age_group") == dict(
        zip(AGE_GROUPS, [268, 309, 569, 708, 845, 1294], strict=True)
    )
    assert count_site_b_stays(study_2012, "icu_type") == {
        "coronary": 587,
        "cardiac surgery": 780,
        "medical": 1434,
        "surgical": 1192,
    }
    short = "select round(sum(deaths) / sum(stays), 2) from marts.icu_length_of_stay where site = 'a' and days <= 3"
    assert query_rows(study_2012, short) == [[0.29]]


def test_2019_counts(study_2019):
    assert list_excluded_variables(study_2019) == [["EtCO2"]]
    assert count_labels(study_2019, "sepsis") == [[1790, 20336], [1142, 20000]]
    assert count_labels(study_2019, "sepsis_hourly", "icu_hourly_labels") == [[17136, 790215], [10780, 761995]]
    assert query_rows(study_2019, "select count(*) from marts.icu_hourly") == [[790215 + 761995]]
    assert count_site_b_stays(study_2019, "age_group") == dict(
        zip(AGE_GROUPS, [1742, 1949, 3334, 4581, 4768, 3626], strict=True)
    )
    assert count_site_b_stays(study_2019, "icu_type") == {"medical": 6923, "surgical": 6982, "unknown": 6095}
    septic_at_once = """
        select count(*) from marts.icu_hourly_labels inner join marts.icu_stays using (stay_id)
        where site = 'b' and hour = first_hour and label = 1
    """
    assert query_rows(study_2019, septic_at_once) == [[223]]


def test_2019_sites_differ_in_calcium_and_etco2(study_2019):
    sites = query_warehouse(study_2019, "from marts.icu_variable_sites").set_index(["variable", "site"])
    assert sites.share_outside_training["calcium", "a"] < 0.03 < 0.2 < sites.share_outside_training["calcium", "b"]
    assert sites.measuring_rate["etco2", "a"] == 0 < sites.measuring_rate["etco2", "b"]


def test_2012_hours_equal_those_of_pandas(study_2012, data):
    with tarfile.open(data / "physionet2012" / "set-a.tar.gz") as archive:
        archive.next()
        records = {(entry := archive.next()).name[-10:-4]: pd.read_csv(archive.extractfile(entry)) for _ in range(40)}
    lines = pd.concat(records, names=["stay_id", "line"]).reset_index()
    lines["hour"] = lines.Time.str[:2].astype(int).clip(upper=47)
    hourly = query_warehouse(study_2012, f"from marts.icu_hourly where stay_id <= '{max(records)}'").set_index(
        ["stay_id", "hour"]
    )
    for column, names, plausible, combine in [
        ("sbp", ["SysABP", "NISysABP"], (20, 320), "mean"),
        ("urine", ["Urine"], (0, 5000), "sum"),
        ("weight", ["Weight"], (0.3, 450), "mean"),
    ]:
        kept = lines[lines.Parameter.isin(names) & lines.Value.between(*plausible)]
        expected = kept.groupby(["stay_id", "hour"]).Value.agg(combine)
        assert hourly[column].dropna().to_dict() == pytest.approx(expected.to_dict())


def test_2012_as_shuffled_flat_files_on_one_thread_gives_the_same_marts(study_2012, tmp_path):
    tables = {
        "stays": """
            select * exclude (person_id, source_file, source_row), timestamp '2001-03-25 00:30' as admitted_at
            from input.input_stays
        """,
        "measurements": """
            select
                stay_id, variable, value,
                timestamp '2001-03-25 00:30' + to_minutes(round(elapsed * 60)::bigint) as time
            from input.input_measurements
        """,
        "labels": "select stay_id, task, label from input.input_labels",
    }
    with duckdb.connect(study_2012.warehouse_path) as connection:
        for name, sql in tables.items():
            connection.sql(f"from ({sql}) as kept order by hash(kept)").to_parquet(str(tmp_path / f"{name}.parquet"))
    settings = {"study": "missingness", "source": {"format": "flat", "path": "."}, "resources": {"threads": 1}}
    settings |= {"window_hours": study_2012.window_hours, "shift": {"rates": []}}
    flat = parse_study(settings, tmp_path / "flat.yml")
    run_study(flat, "build")
    # Rejected rows name their own files, and icu_scenario_inputs is a costly view of tables compared here.
    assert list_differing_marts(study_2012, flat, {"icu_rejected_rows", "icu_scenario_inputs"}) == ["icu_settings"]


@pytest.mark.parametrize("source_format", ["meds", "omop"])
def test_2012_in_another_format_gives_the_same_hourly_table(study_2012, source_format, tmp_path):
    convert_physionet_2012(study_2012.warehouse_path, source_format, tmp_path / "source", step=20)
    settings = {"study": "missingness", "source": {"format": source_format, "path": "source"}}
    run_study(converted := parse_study(settings, tmp_path / "study.yml"), "build")
    for sql in [
        "from marts.icu_hourly where {} order by stay_id, hour",
        "select stay_id, split, age, sex, hours from marts.icu_stays where {} order by stay_id",
        "from marts.icu_labels where task = 'mortality' and {} order by stay_id",
    ]:
        expected = query_warehouse(study_2012, sql.format("stay_id::int % 20 = 0"))
        assert len(expected) > 300
        pd.testing.assert_frame_equal(query_warehouse(converted, sql.format("true")), expected, check_exact=True)
