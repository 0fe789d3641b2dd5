"""The public eICU and MEDS demos, as they are published."""

import pytest

from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from tests.support.sql_models import ModelBuilder
from tests.support.studies import query_warehouse

pytestmark = pytest.mark.real_data


def test_eicu_gives_its_published_counts(data, tmp_path):
    """The two largest tables are left out, for speed."""
    source = {"format": "eicu", "path": str(data / "eicu_demo"), "ignore": ["vitalPeriodic*", "intakeOutput*"]}
    run_study(study := parse_study({"study": "missingness", "source": source}, tmp_path / "study.yml"), "build")
    sql = "select (select count(*) from input.input_stays), sum(label) from input.input_labels where task = 'mortality'"
    assert query_warehouse(study, sql).values.tolist() == [[2520, 212]]
    means = dict(query_warehouse(study, "select variable, mean from marts.icu_variables where is_model_input").values)
    assert {"k", "mg", "gcs", "sbp", "platelets", "sao2", "weight"} <= set(means)
    assert 0.3 < means["fio2"] < 0.7 and 36 < means["temp"] < 38


def test_the_meds_demo_gives_its_stays_and_diagnoses(data, tmp_path):
    source = {"format": "meds", "path": str(data / "meds_mimic_demo")}
    builder = ModelBuilder(parse_study({"study": "noise", "source": source}, tmp_path / "study.yml"))
    assert builder.query_rows("stg_meds__admissions", "count(*), count(discharged_at)") == [(27, 27)]
    assert builder.query_rows("stg_meds__people", "count(birth_year), count(death_date)") == [(20, 4)]
    systems = builder.query_rows("stg_meds__diagnoses", "code_system")
    assert len(systems) == 541 and set(systems) == {("ICD9",), ("ICD10",)}
