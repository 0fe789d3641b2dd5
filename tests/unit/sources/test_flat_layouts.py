"""The `flat` format as hospitals and surveys export it: wide diagnoses, ages, composite keys and short years."""

import pytest

from littlefox.core.errors import InputError
from tests.support.sources import open_loaded_source, parse_noise_study, query_rows, write_files

PEOPLE = "person_id,birth_year,sex\n1,1940,F\n"
DIAGNOSES = "person_id,date,code\n1,2015-03-04,I10\n"


def load_tables(directory, sql, people=PEOPLE, diagnoses=DIAGNOSES, **source):
    write_files(directory, {"people.csv": people, "diagnoses.csv": diagnoses})
    with open_loaded_source(parse_noise_study(directory, {"format": "flat", "path": "."} | source)) as connection:
        return query_rows(connection, sql)


@pytest.mark.parametrize(
    ("header", "mapping"),
    [
        ("DX1,DX2,DX3", None),
        ("DX1,DX2,DX3", "DX1"),
        ("code,code_2,code_3", None),
        ("ICD9_DGNS_CD_1,ICD9_DGNS_CD_2,ICD9_DGNS_CD_3", None),
        ("diag01_code,diag02_code,diag03_code", None),
        ("Principal Diagnosis,Secondary Diagnosis 1,Secondary Diagnosis 2", None),
        ("PRIMARY_DX,DX2,DX3", "PRIMARY_DX"),
        ("cause1,cause2,cause3", "cause1"),
        ("LINHAA,LINHAB,LINHAII", ["LINHAA", "LINHAB", "LINHAII"]),
    ],
)
def test_wide_diagnoses_become_rows_with_their_positions(tmp_path, header, mapping):
    diagnoses = f"person_id,date,{header}\n1,2015-03-04,I10,,G309\n\n1,2016-01-01,-9,E119,-9\n1,2017-01-01,,,\n"
    columns = {"diagnoses": {"code": mapping}} if mapping else {}
    sql = "select source_row, position, code from raw.flat_diagnoses"
    expected = [(2, "1", "I10"), (2, "3", "G309"), (4, "2", "E119"), (5, "1", None)]
    assert load_tables(tmp_path, sql, diagnoses=diagnoses, columns=columns) == expected


def test_numbered_dates_and_systems_stay_with_their_codes(tmp_path):
    diagnoses = (
        "person_id,dx1,dx1_date,code_system1,dx2,dx2_date,code_system2\n1,V202,2010-01-01,9,V202,2020-01-01,10\n"
    )
    columns = {"diagnoses": {"date": "dx1_date", "code_system": "code_system1"}}
    rows = load_tables(
        tmp_path, "select date, code_system from raw.flat_diagnoses", diagnoses=diagnoses, columns=columns
    )
    assert rows == [("2010-01-01", "9"), ("2020-01-01", "10")]


def test_another_code_column_stops_the_load_unless_the_columns_are_listed(tmp_path):
    def load_codes(code):
        diagnoses = "person_id,date,icd9_code,icd10_code\n1,2010-01-01,3310,\n1,2020-01-01,,G309\n"
        columns = {"diagnoses": {"code": code}}
        return load_tables(tmp_path, "select code from raw.flat_diagnoses", diagnoses=diagnoses, columns=columns)

    with pytest.raises(InputError, match="`icd9_code` looks like `code`"):
        load_codes("icd10_code")
    assert load_codes(["icd9_code", "icd10_code"]) == [("3310",), ("G309",)]


def test_a_two_digit_birth_year_precedes_the_records(tmp_path):
    people = "person_id,dob,sex\n1,03/14/41,F\n2,03/14/20,F\n3,03/14/10,M\n4,03/14/1719,M\n"
    diagnoses = DIAGNOSES + "2,2015-01-01,I10\n2,1900-01-01,I10\n2,2016-01-01,I10\n"
    rows = load_tables(tmp_path, "select birth_year from raw.flat_people", people, diagnoses, date_order="mdy")
    assert rows == [(1719,), (1920,), (1941,), (2010,)]


def test_a_survey_with_ages_and_composite_keys(tmp_path):
    survey = "YEAR,HOSP,PAT,MONTH,AGE,SEX,DIAG1,DIAG2\n2018,1,11,3,70,F,I10,F03\n2018,11,1,12,90+,M,E11,\n"
    key = {"person_id": ["YEAR", "HOSP", "PAT"]}
    columns = {"people": key, "diagnoses": key | {"date": ["YEAR", "MONTH"]}}
    sql = "select person_id, birth_year, date, code from raw.flat_people join raw.flat_diagnoses using (person_id)"
    assert load_tables(tmp_path, sql, survey, survey, columns=columns) == [
        ("2018-1-11", 1948, "2018-03-01", "F03"),
        ("2018-1-11", 1948, "2018-03-01", "I10"),
        ("2018-11-1", 1928, "2018-12-01", "E11"),
    ]


def test_an_age_is_rejected_where_records_span_years(tmp_path):
    with pytest.raises(InputError, match="the date of that age is unknown"):
        load_tables(tmp_path, "", "person_id,age,sex\n1,70,F\n", DIAGNOSES + "1,2020-01-01,I10\n")


def test_a_blank_end_date_differs_from_an_invalid_one(tmp_path):
    periods = "person_id,start_date,end_date\n" + "".join(
        f"1,2010-01-01,{end}\n" for end in ("2011-01-01", "2012-01-01", "", "2013-02-30")
    )
    write_files(tmp_path, {"observation_periods.csv": periods})
    rows = load_tables(tmp_path, "select source_row, start_date from observation_periods where end_date is null")
    assert rows == [(4, "2010-01-01"), (5, None)]


@pytest.mark.parametrize("name", ["primary_dx", "DX_STATUS"])
def test_a_flag_beside_the_code_is_neither_read_as_a_code_nor_skipped(tmp_path, name):
    diagnoses = f"person_id,date,code,{name}\n1,2015-03-04,I10,Y\n"
    with pytest.raises(InputError, match=f"`{name}` looks like"):
        load_tables(tmp_path, "", diagnoses=diagnoses)
    assert load_tables(tmp_path, "select code from raw.flat_diagnoses", diagnoses=diagnoses, ignore=[name]) == [
        ("I10",)
    ]
