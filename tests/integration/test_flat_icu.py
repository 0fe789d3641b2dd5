"""A team's own ICU files: one site, dates and times, and names with special characters of SQL, Jinja and HTML."""

import pandas as pd
import pytest

from littlefox.core.errors import InputError
from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from tests.support.studies import query_warehouse

NAMES = [
    'it\'s "quoted"',
    "{{ 1 / 0 }}",
    "<script>alert(1)</script>",
    "a b",
    "a-b",
    "a_b",
    "select",
    "hour",
    "HR",
    "hr observed",
    "体温",
    "NA",
]
TASK = "re'admitted {% x %}"


def build_study(directory, source=None, **settings):
    source = {"format": "flat", "path": "."} | (source or {})
    return parse_study({"study": "missingness", "source": source} | settings, directory / "study.yml")


@pytest.fixture(scope="module")
def special_names_study(tmp_path_factory):
    """Stay n is patient n // 2's. Each variable is 100 + n at 0:30, and 2 more at 0:45 and at 3:00."""
    directory = tmp_path_factory.mktemp("it's {{ flat }}")
    ids = [f"{n:04}" for n in range(60)]
    stays = pd.DataFrame({"Visit": ids, "Patient ID": [n // 2 for n in range(60)], "admitted_at": "25/03/2020 23:00"})
    stays.to_excel(directory / "stays.xlsx", index=False)
    times = {"25/03/2020 23:30": 0, "25/03/2020 23:45": 2, "26/03/2020 02:00": 2}
    rows = [(ids[n], time, name, 100 + n + more) for n in range(60) for name in NAMES for time, more in times.items()]
    rows += [
        ("0000", "26/03/2020 00:10", "hr", 999),
        ("0000", "26/03/2020 00:10", "HR", "not taken"),
        ("0000", "25/03/2020 22:00", "HR", 80),
        ("0000", "", "HR", 80),
        ("0", "26/03/2020 00:10", "HR", 80),
    ]
    measurements = pd.DataFrame(rows, columns=["stay_id", "time", "variable", "value"])
    measurements.to_csv(directory / "measurements.tsv", sep="\t", index=False)
    labels = pd.DataFrame({"stay_id": ids, "Died": ["yes", "No"] * 30, TASK: ["TRUE", "", "0"] * 20})
    labels.to_csv(directory / "labels.csv", sep=";", index=False)
    source = {"columns": {"stays": {"stay_id": "Visit"}}, "wide": ["labels"], "variables": {"A B": {"hourly": "sum"}}}
    study = build_study(directory, source, models=["xgboost"], split={"test_share": 0.3})
    run_study(study, "build")
    return study


def test_every_name_stays_text_and_has_its_own_columns(special_names_study):
    columns = dict(query_warehouse(special_names_study, "select name, variable from marts.icu_variables").values)
    assert sorted(columns) == sorted(NAMES)
    assert [columns[name] for name in ("a_b", "select", "HR", "NA")] == ["a_b", "select", "hr", "na"]
    hourly = query_warehouse(special_names_study, "from marts.icu_hourly where stay_id = '0007' order by hour")
    assert hourly.hour.tolist() == [0, 1, 2, 3]
    for name, column in columns.items():
        assert hourly[column].dropna().tolist() == [107 + 109 if name == "a b" else 108, 109]
        assert hourly[f"{column}_observed"].tolist() == [1, 0, 0, 1]
    assert len(query_warehouse(special_names_study, "from marts.icu_model_inputs")) == 60 * 4
    for relation in ("scenario_inputs", "hourly_features"):
        assert (
            len(query_warehouse(special_names_study, f"from marts.icu_{relation} where scenario = 'observed'"))
            == 60 * 4
        )


def test_a_stay_runs_from_admission_to_discharge_and_a_censored_result_is_observed(tmp_path):
    stays = pd.DataFrame({"stay_id": range(30), "admitted_at": "2020-03-25 10:00", "discharged_at": "2020-03-25 16:00"})
    stays.to_csv(tmp_path / "stays.csv", index=False)
    measurements = stays[["stay_id"]].assign(time="2020-03-25 13:10", variable="Bili", value=["<0.5", "2", "> 9"] * 10)
    measurements.to_csv(tmp_path / "measurements.csv", index=False)
    stays[["stay_id"]].assign(task="died", label=[0, 1] * 15).to_csv(tmp_path / "labels.csv", index=False)
    run_study(study := build_study(tmp_path), "build")
    assert query_warehouse(study, "select distinct first_hour, hours from marts.icu_stays").values.tolist() == [[0, 6]]
    observed = query_warehouse(
        study, "select hour, value, count(*) from marts.icu_observations group by all order by all"
    )
    assert observed.values.tolist() == [[3, 0.5, 10], [3, 2, 10], [3, 9, 10]]


def test_wide_labels_become_tasks(special_names_study):
    actual = query_warehouse(
        special_names_study, "select task, count(*), sum(label) from marts.icu_labels group by all order by task"
    )
    assert actual.values.tolist() == [["died", 60, 30], [TASK, 40, 20]]


def test_one_site_is_split_by_patient(special_names_study):
    stays = query_warehouse(special_names_study, "from marts.icu_stays")
    assert 6 <= (stays.split == "test").sum() <= 30
    assert (stays.groupby("person_id")[["split", "draw"]].nunique() == 1).all(axis=None)


def test_statistics_equal_those_of_the_training_stays(special_names_study):
    joined = "marts.icu_model_inputs inner join marts.icu_stays using (stay_id)"
    values = query_warehouse(
        special_names_study, f"select hr from {joined} where split = 'train' and hr_observed = 1"
    ).hr
    assert (values.mean(), values.std(ddof=0)) == pytest.approx((0, 1))


def test_rejected_rows_are_listed_and_add_up(special_names_study):
    first = 60 * len(NAMES) * 3 + 2
    rejected = query_warehouse(
        special_names_study, "select source_file, source_row, reason from marts.icu_rejected_rows order by 2"
    )
    reasons = ["implausible value", "no readable value", "before the stay", "no readable time", "no such stay"]
    assert rejected.values.tolist() == [["measurements.tsv", first + n, reason] for n, reason in enumerate(reasons)]
    assert query_warehouse(special_names_study, "from marts.icu_row_counts order by input_table").values.tolist() == [
        ["labels", 100, 100, 0],
        ["measurements", first + 3, first - 2, 5],
        ["stays", 60, 60, 0],
    ]


@pytest.fixture
def small_source(tmp_path):
    (tmp_path / "stays.csv").write_text("stay_id,site\n1,north\n2,south\n")
    (tmp_path / "measurements.csv").write_text("stay_id,minutes,variable,value\n1,90,HR,70\n2,30,HR,80\n")
    (tmp_path / "labels.csv").write_text("stay_id,task,label\n1,died,0\n2,died,1\n")
    return tmp_path


def test_wide_measurements_load_as_long_ones(small_source):
    (small_source / "measurements.csv").write_text('stay_id,hour,HR,"Na ""x"""\n1,1.5,70,\n2,3,80,140\n')
    study = build_study(small_source, {"wide": ["measurements"]})
    run_study(study, "load")
    actual = query_warehouse(
        study, "select stay_id, hours, variable, value, source_row from raw.flat_measurements order by all"
    )
    assert actual.values.tolist() == [["1", 1.5, "HR", 70, 2], ["2", 3, "HR", 80, 3], ["2", 3, 'Na "x"', 140, 3]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("measurements", "stay_id,offset,variable,value\n1,1,HR,70\n", "has no column `time`"),
        ("measurements", "stay_id,time,variable,value\n1,2020-01-01 10:00,HR,70\n", "has no column `admitted_at`"),
        ("measurements", "stay_id,time,variable,value\n1,1.5,HR,70\n", "source.columns.measurements.hours"),
        ("measurements", "stay_id,hours,variable,value\n", "has a header but no rows"),
        (
            "measurements",
            "stay_id,hours,minutes,variable,value\n1,8,30,HR,70\n",
            "`hours` and `minutes` give different",
        ),
        (
            "measurements",
            "stay_id,time,hour,variable,value\n1,2020-01-01 23:00,23,HR,70\n1,2020-01-02 01:00,1,HR,70\n",
            "`time` and `hours` give different times.*source.columns.measurements.time",
        ),
        (
            "stays",
            "stay_id,admitted_at,discharged_at,end_hour\n1,2020-01-01 08:00,2020-01-03 08:00,2\n",
            "`discharged_at` and `end_hour` give different times",
        ),
        (
            "stays",
            "stay_id,admitted_at,discharged_at\n"
            + "".join(f"{n},2020-01-01 {n:02}:30,2020-01-03\n" for n in range(24)),
            "`discharged_at` has dates without a time of day",
        ),
        ("labels", "stay_id,died\n1,0\n", r"set `source.wide: \[labels\]`"),
    ],
)
def test_an_unusable_file_is_explained(small_source, name, content, message):
    (small_source / f"{name}.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        run_study(build_study(small_source), "load")


def test_a_time_column_that_the_study_names_replaces_the_others(small_source):
    (small_source / "measurements.csv").write_text("stay_id,hour,minutes,variable,value\n1,8,30,HR,70\n")
    run_study(study := build_study(small_source, {"columns": {"measurements": {"minutes": "minutes"}}}), "load")
    assert query_warehouse(study, "select count(hours), sum(minutes) from raw.flat_measurements").values.tolist() == [
        [0, 30]
    ]


def test_wide_columns_keep_their_text_and_units(small_source):
    (small_source / "measurements.csv").write_text(
        "stay_id,hours,Neut %,Neut #,Temp,temp_unit,Rhythm\n1,0,70,7,98.6,F,Sinus\n2,0,,clotted,,C,\n"
    )
    run_study(study := build_study(small_source, {"wide": ["measurements"]}), "load")
    sql = "select concat_ws('|', stay_id, variable, value, value__text, unit) as cell from raw.flat_measurements"
    assert sorted(query_warehouse(study, sql).cell) == [
        "1|Neut #|7.0",
        "1|Neut %|70.0",
        "1|Rhythm|Sinus",
        "1|Temp|98.6|F",
        "2|Neut #|clotted",
    ]


def test_a_site_that_is_not_in_the_data_is_named(small_source):
    with pytest.raises(InputError, match=r"names the site `\{\{ east \}\}`, which no usable stay has"):
        run_study(build_study(small_source, split={"test": ["{{ East }}"]}), "build")
