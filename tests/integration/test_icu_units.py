"""Units, names, textual results, duplicates and leaked columns, on synthetic files with many cases in each build."""

import numpy as np
import pandas as pd
import pytest

from littlefox.core.errors import InputError
from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from tests.support.studies import query_warehouse

STAY_COUNT = 80
COLUMNS = ["stay_id", "hours", "variable", "value", "unit"]


def build_study(directory, rows, ages=(), **source):
    """Even stays are at the training site `a`. Every third stay dies."""
    stays = pd.DataFrame({"stay_id": [f"s{n}" for n in range(STAY_COUNT)], "site": ["a", "b"] * (STAY_COUNT // 2)})
    stays.assign(age=[*ages, *[60] * (STAY_COUNT - len(ages))]).to_csv(directory / "stays.csv", index=False)
    labels = stays[["stay_id"]].assign(task="mortality", label=[int(n % 3 == 0) for n in range(STAY_COUNT)])
    labels.to_csv(directory / "labels.csv", index=False)
    rows = [*rows, *((n, hour + 0.5, "Heart Rate", 70 + n, "") for n in range(STAY_COUNT) for hour in range(12))]
    pd.DataFrame([(f"s{n}", *cells) for n, *cells in rows], columns=COLUMNS).to_csv(
        directory / "measurements.csv", index=False
    )
    settings = {"study": "missingness", "source": {"format": "flat", "path": "."} | source, "models": ["xgboost"]}
    return parse_study(settings | {"shift": {"rates": [0.3]}, "output": "out"}, directory / "study.yml")


# The name, result and unit of a row, and the column and value that it must give.
CONVERSIONS = [
    ("Bilirubin", 171, "µmol/L", "bilirubin", 10),
    ("1975-2", 0.0171, "MMOL/L", "bilirubin", 1),
    ("LOINC/2823-3", 4.1, "mEq/L", "k", 4.1),
    ("Potassium", "5.9 H", "", "k", 5.9),
    ("K", "3.1 L", "", "k", 3.1),
    ("Creatinine (umol/L)", 176.8, "", "creatinine", 2),
    ("Temperature", 98.6, "[degF]", "temp", 37),
    ("Temperature", 36.5, "°F", "temp", 36.5),
    ("temp_f", 212 / 2, "", "temp", 41.1111),
    ("Temp", "36,6 °C", "", "temp", 36.6),
    ("FiO2", 0.5, "", "fio2", 0.5),
    ("FiO2", 35, "", "fio2", 0.35),
    ("FiO2", "45%", "", "fio2", 0.45),
    ("WBC", 7500, "cells/mm3", "wbc", 7.5),
    ("WBC", 7.5, "x10³/µL", "wbc", 7.5),
    ("Hemoglobin", 120, "g/L", "hgb", 12),
    ("pO2", 13.3322, "kPa", "pao2", 100),
    ("Urine Output", "1.2 L", "", "urine", 1200),
    ("CRP", 50, "mg/L", "crp", 50),
    ("CRP", 60, "mg/L", "crp", 60),
    ("CRP", 7, "mg/dL", "crp", 70),
    ("item 7", 3, "quarters", "lactate", 0.75),
]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    rows = [(2 * index, 0.5, *case[:3]) for index, case in enumerate(CONVERSIONS)]
    for n in range(STAY_COUNT):
        rows += [
            (n, 2.5, "Calcium", 9 if n % 2 == 0 else 2.2455, ""),
            (n, 3.5, "Sodium", "HEMOLYZED" if n % 5 == 0 else 130 + n % 20, ""),
            (n, 4.5, "Rhythm", ["Sinus", "sinus", "Sinus", "AF", "AF", "Paced", "SINUS"][n % 7], ""),
            (n, 5.5, "Culture", "sent", ""),
            (n, 5.5, "subject_id", 48100000 + n, ""),
        ]
    rows += [
        (1, 6.5, "Rhythm", "seen only in testing", ""),
        *[(0, 6, "Urine Output", 250, "")] * 2,
        (0, 6.5, "Urine Output", 250, ""),
        (0, 7, "Urine Output", 1200, ""),
        (0, 7, "Urine Output", -1000, ""),
        (0, 8, "FiO2", 1000, ""),
        (0, 9, "Sodium", "not done", ""),
        (0, 4000, "Heart Rate", 80, ""),
    ]
    variables = {
        "Calcium": {"site_units": {"B": "mmol/L"}},
        "item 7": {"variable": "Lactate", "conversions": {"quarters": 0.25}},
        "subject_id": {"include": False},
    }
    ages = ["300", "90+", "> 89", "90 or older", "64 years", "3 months", "999"]
    study = build_study(tmp_path_factory.mktemp("units"), rows, ages, variables=variables)
    run_study(study, "validate")
    return study


@pytest.fixture(scope="module")
def hourly(study):
    return query_warehouse(study, "from marts.icu_hourly").set_index(["stay_id", "hour"]).sort_index()


def test_results_are_converted_to_the_unit_of_their_variable(hourly):
    actual = [hourly.loc[f"s{2 * index}", 0][column] for index, (*_, column, _) in enumerate(CONVERSIONS)]
    assert actual == pytest.approx([expected for *_, expected in CONVERSIONS], rel=1e-4)
    assert hourly.calcium.dropna().tolist() == pytest.approx([9] * STAY_COUNT)


def test_a_result_that_is_no_number_is_observed(study, hourly):
    sodium = hourly.xs(3, level="hour")
    assert (sodium.na_observed.sum(), sodium.na.count()) == (STAY_COUNT, 0.8 * STAY_COUNT)
    sql = """
        select na, na_observed, na__since, mask__na__count_24, mask__na__since
        from marts.icu_scenario_inputs inner join marts.icu_hourly_features using (scenario, stay_id, hour)
        where scenario = 'observed' and stay_id = 's5' and hour = 3
    """
    assert query_warehouse(study, sql).values.tolist() == [[0, 1, 0, 1, 0]]
    sql = "select sum(hours_observed), sum(hours_without_value) from marts.icu_variable_sites where variable = 'na'"
    assert query_warehouse(study, sql).values.tolist() == [[STAY_COUNT, 0.2 * STAY_COUNT]]


def test_thinning_keeps_some_results_that_are_no_number(study):
    sql = """
        select count(*) from marts.icu_scenario_inputs
        where scenario = 'by_value_0.3' and na_observed = 1 and stay_id[2:]::int % 5 = 0
    """
    assert 0 < query_warehouse(study, sql).iloc[0, 0] <= 8


def test_categories_are_ranked_by_their_frequency_in_training(hourly):
    assert [hourly.rhythm[f"s{n}", 4] for n in range(7)] == [0, 0, 0, 1, 1, 2, 0]
    assert hourly.rhythm_observed["s1", 6] == 1 and np.isnan(hourly.rhythm["s1", 6])
    assert hourly.culture_observed.sum() == STAY_COUNT


def test_a_duplicate_is_counted_once_and_an_irrigant_is_subtracted(hourly):
    assert hourly.urine["s0"].dropna().to_dict() == {6: 500, 7: 200}


def test_rows_that_are_not_used_are_counted(study, hourly):
    counts = query_warehouse(study, "select reason_id, count(*) from marts.icu_rejected_rows group by all")
    assert dict(counts.values) == {
        "duplicate_row": 1,
        "implausible_value": 1,
        "invalid_value": 1,
        "after_stay": 1,
        "excluded_variable": STAY_COUNT,
    }
    assert len(hourly.loc["s0"]) == 12 and "subject_id" not in hourly


def test_ages_over_89_are_read(study):
    ages = query_warehouse(study, "select coalesce(age, -1) as age from marts.icu_stays order by stay_id[2:]::int").age
    assert ages[:7].tolist() == [90, 90, 89, 90, 64, -1, -1]


def test_suspect_variables_stop_the_build_with_their_cause(tmp_path):
    random, rows = np.random.default_rng(0), []
    for n in range(STAY_COUNT):
        results = {
            "Bilirubin": (random.uniform(6, 20), ""),
            "Magnesium": (random.uniform(1.7, 2.3) * (0.4114 if n % 2 else 1), ""),
            "Temp": (98.6 if n % 10 < 2 else 37, ""),
            "SBP": (0 if n % 10 < 2 else 120, ""),
            "Glucose": (100, "furlongs"),
            "Ferritin": (random.uniform(100, 200) * (1000 if n % 4 < 2 else 1), ""),
            "hospital_expire_flag": (0, ""),
            "flag 7": (int(n % 3 == 0), ""),
            "col 3": (48100000 + 37 * n, ""),
            # These are valid.
            "Dead space": (random.uniform(100, 200), ""),
            "Expired tidal volume": (random.uniform(300, 600), ""),
            "Lipid": (n % 2, ""),
        }
        rows.append((n, 1, "col 4", f"2020-03-{n % 28 + 1:02}", ""))
        rows += [(n, hour, name, round(value, 2), unit) for name, (value, unit) in results.items() for hour in (1, 2)]
    with pytest.raises(InputError) as error:
        run_study(build_study(tmp_path, rows), "build")
    messages = str(error.value).split("measurements.csv: the `value` of ")[1:]
    causes = {message.split("`")[1]: message for message in messages}
    expected = {
        "Bilirubin": "looks like µmol/L, not mg/dL; add a column `unit`, or set `source.variables: {Bilirubin: {unit",
        "Magnesium": "{Magnesium: {site_units: {b: mmol/L}}}",
        "Temp": "looks like °F in some stays",
        "SBP": "loses more than 3% of its values",
        "Glucose": "`furlongs`, which has no conversion to `mg/dL`",
        "Ferritin": "two scales",
        "hospital_expire_flag": "looks like a label",
        "flag 7": "looks like a label",
        "col 4": "looks like an identifier or a time",
        "col 3": "looks like an identifier",
    }
    assert sorted(causes) == sorted(expected) and "more" not in messages[-1][-6:]
    for name, cause in expected.items():
        assert cause in causes[name]
    assert "48100" not in str(error.value)
