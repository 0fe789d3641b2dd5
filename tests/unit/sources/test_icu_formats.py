"""The staging of eICU, MEDS and OMOP, on a few synthetic rows."""

import pandas as pd
import pytest

from littlefox.core.errors import InputError
from littlefox.pipeline.settings import parse_study
from tests.support.sources import write_files
from tests.support.sql_models import ModelBuilder

EICU = {
    "patient.csv": """patientunitstayid,uniquepid,hospitalid,age,gender,unitdischargeoffset,hospitaldischargestatus
1,a,7,> 89,Female,120,Expired
2,b,8,50,Male,60,
""",
    "hospital.csv": "hospitalid,region\n7,West\n8,\n",
    "vitalPeriodic.csv": "patientunitstayid,observationoffset,sao2,temperature\n1,30,97,\n1,60,,98.6\n",
    "lab.csv": """patientunitstayid,labresultoffset,labname,labresult,labresulttext,labmeasurenamesystem
1,90,potassium,,hemolyzed,mmol/L
""",
    "intakeOutput.csv": """patientunitstayid,intakeoutputoffset,cellpath,celllabel,cellvaluenumeric
2,6,I&O|Output (ml)|Foley cath,Foley cath,80
2,6,I&O|Output (ml)|Urine Count,Urine Count,1
2,6,I&O|Intake (ml)|Potassium,Potassium,100
""",
}
MEDS = {
    "data/0.csv": """subject_id,time,code,numeric_value
1,,GENDER//F,
1,1950-01-02,MEDS_BIRTH,
1,2020-01-01 06:00,HOSPITAL_ADMISSION,
1,2020-01-01 08:00,ICU_ADMISSION//MICU,
1,2020-01-01 09:00,LAB//1//mg/dL,7.38
1,2020-01-01 12:00,ICU_DISCHARGE,
1,2020-01-01 13:00,LAB//1//mg/dL,2
1,2020-01-02 08:00,HOSPITAL_DISCHARGE//HOME,
1,2020-01-02 08:00,DIAGNOSIS//ICD//9//0414,
1,2020-03-01 08:00,ICU_ADMISSION//SICU,
1,2020-03-01 08:30,VITAL//Heart Rate,
1,2020-03-01 08:30,MEDICATION//Albumin,25
1,2020-03-01 09:00,LOCAL//dementia,
1,2020-03-01 09:00,PROCEDURE//ICD//9//7975,
1,2020-03-02 00:00,MEDS_DEATH,
1,2020-03-02 08:00,HOSPITAL_DISCHARGE//UNK,
"""
}
OMOP = {
    "person.csv": "person_id,year_of_birth,gender_concept_id\n1,1950,8532\n2,1960,8507\n",
    "visit_detail.csv": """visit_detail_id,person_id,visit_detail_concept_id,visit_detail_start_datetime,\
visit_detail_end_datetime,visit_occurrence_id
10,1,8870,2020-01-01 04:00,2020-01-01 08:00,5
11,1,32037,2020-01-01 08:00,2020-01-01 12:00,5
12,1,4305366,2020-01-01 12:00,2020-01-01 18:00,5
13,1,32037,2020-06-01 08:00,2020-06-01 10:00,6
""",
    "visit_occurrence.csv": "visit_occurrence_id,visit_end_date\n5,2020-01-09\n6,2020-06-03\n",
    "death.csv": "person_id,death_date\n1,2020-06-03\n",
    "concept.csv": """concept_id,vocabulary_id,concept_code,concept_name
1,LOINC,2345-7,Glucose in serum
2,LOINC,2350-7,Glucose in urine
3,UCUM,mmol/L,millimole per liter
""",
    "measurement.csv": """person_id,measurement_datetime,measurement_concept_id,measurement_source_value,\
value_as_number,unit_concept_id
1,2020-01-01 13:00,1,Glucose,5,3
1,2020-01-01 14:00,2,Glucose,,0
1,2020-06-01 09:00,0,Pulse,80,0
2,2020-06-01 09:00,0,Pulse,90,0
""",
}
MEASUREMENT_COLUMNS = "stay_id, elapsed, variable, value, value_text, unit, is_outside_stay"


@pytest.fixture
def load_source(tmp_path):
    def create_builder(source_format, files, study_name="missingness"):
        source = {"format": source_format, "path": str(write_files(tmp_path / "source", files))}
        return ModelBuilder(parse_study({"study": study_name, "source": source}, tmp_path / "study.yml"))

    return create_builder


def test_eicu_stays_have_a_region_and_its_measurements_a_bundled_name(load_source):
    builder = load_source("eicu", EICU)
    assert builder.query_rows("stg_eicu__admissions", "stay_id, site, age, end_hour, died") == [
        ("1", "West", 89, 2, True),
        ("2", "unknown", 50, 1, None),
    ]
    assert builder.query_rows("stg_eicu__measurements", "elapsed, variable, value, value_text, unit") == [
        (0.1, "9187-6 Foley cath", 80, None, None),
        (0.1, "intake or output: Potassium", 100, None, None),
        (0.1, "intake or output: Urine Count", 1, None, None),
        (0.5, "spo2", 97, None, None),
        (1, "temperature", 98.6, None, "°F"),
        (1.5, "K", None, "hemolyzed", "mmol/L"),
    ]


@pytest.fixture
def meds_files():
    codes = pd.DataFrame(
        {"code": ["LAB//1//mg/dL", "LOCAL//dementia"], "parent_codes": [["LOINC/2160-0"], ["ICD10CM/F03.90"]]}
    )
    return MEDS | {"metadata/codes.parquet": codes.to_parquet()}


def test_meds_events_belong_to_the_stay_that_contains_them(load_source, meds_files):
    builder = load_source("meds", meds_files)
    assert builder.query_rows("stg_meds__stays", "stay_id, age, sex, icu_type, end_hour") == [
        ("1-1", 69, "F", "MICU", 4),
        ("1-2", 70, "F", "SICU", 24),
    ]
    labels = builder.query_rows("stg_meds__labels", "task, stay_id, label")
    assert labels[:2] == [("mortality", "1-1", 0), ("mortality", "1-2", 1)]
    rows = builder.query_rows("stg_meds__measurements", MEASUREMENT_COLUMNS)
    assert rows[:3] == [
        ("1-1", 1, "LOINC/2160-0 LAB//1", 7.38, None, "mg/dL", False),
        ("1-2", 0.5, "Heart Rate", None, "recorded", None, False),
        ("1-2", 0.5, "MEDICATION//Albumin", 25, None, None, False),
    ]
    assert [is_outside_stay for *_, is_outside_stay in rows[3:]] == [False, False, True, True]


def test_meds_diagnoses_come_from_codes_and_their_parents(load_source, meds_files):
    builder = load_source("meds", meds_files, "noise")
    assert builder.query_rows("stg_meds__people", "birth_year, sex, death_date::text") == [(1950, "F", "2020-03-02")]
    assert builder.query_rows("stg_meds__diagnoses", "date::text, code_system, code") == [
        ("2020-01-02", "ICD9", "0414"),
        ("2020-03-01", "ICD10CM", "F03.90"),
    ]


def test_omop_merges_adjacent_icu_rows_and_prefers_concepts(load_source):
    builder = load_source("omop", OMOP)
    assert builder.query_rows("stg_omop__stays", "stay_id, age, end_hour") == [("11", 70, 10), ("13", 70, 2)]
    assert builder.query_rows("stg_omop__admissions", "stay_id, died") == [("11", False), ("13", True)]
    assert builder.query_rows("stg_omop__measurements", MEASUREMENT_COLUMNS) == [
        ("11", 5, "2345-7 Glucose", 5, None, "mmol/L", False),
        ("11", 6, "Glucose in urine", None, "recorded", None, False),
        ("13", 1, "Pulse", 80, None, None, False),
        (None, None, "Pulse", 90, None, None, True),
    ]


def test_omop_without_deaths_has_no_mortality_label(load_source):
    builder = load_source("omop", {name: text for name, text in OMOP.items() if name != "death.csv"})
    assert builder.query_rows("stg_omop__admissions", "count(*), count(died)") == [(2, 0)]


@pytest.mark.parametrize(
    ("source_format", "files", "message"),
    [
        ("eicu", {"patient.csv": EICU["patient.csv"]}, "has no measurements"),
        ("meds", {"data/0.csv": MEDS["data/0.csv"].replace("ICU_", "WARD_")}, "starts with ICU_ADMISSION"),
        ("meds", MEDS | {"metadata/codes.parquet": "text"}, "codes.parquet is not a Parquet file"),
        (
            "omop",
            OMOP | {"visit_detail.csv": OMOP["visit_detail.csv"].replace("32037", "1").replace("4305366", "1")},
            "source.icu_concepts",
        ),
    ],
)
def test_an_unusable_source_is_explained(load_source, source_format, files, message):
    with pytest.raises(InputError, match=message):
        load_source(source_format, files)


def test_the_seeds_have_unambiguous_names_and_known_units(load_source):
    builder = load_source("eicu", EICU)
    macros = builder.context["littlefox"]
    for seed, key in [
        ("icu_variable_names", macros.normalize_variable_name("name")),
        ("icu_units", macros.normalize_unit("unit")),
    ]:
        keys = builder.query_rows(seed, key)
        assert len(keys) == len(set(keys))
    units = set(builder.query_rows("icu_units", macros.normalize_unit("unit")))
    variables = set(builder.query_rows("icu_variable_ranges", "variable"))
    for seed in ("icu_variable_ranges", "icu_unit_conversions"):
        assert set(builder.query_rows(seed, macros.normalize_unit("unit"))) <= units
    assert set(builder.query_rows("icu_variable_names", "variable")) == variables
