"""Nothing in a source is left out without being named, and no name reveals an id."""

import gzip

import duckdb
import pytest

from littlefox.core.errors import InputError
from littlefox.sources import get_load_inputs
from tests.support.sources import create_workbook, open_loaded_source, parse_noise_study, query_rows, write_files

HEADER = "person_id,date,code\n"
FLAT = {"people.csv": "person_id,birth_year,sex\n1,1940,F\n", "diagnoses.csv": HEADER + "1,2010-03-04,4019\n"}
OTHER_ROWS = HEADER + "1,2020-01-01,G309\n"


def load_files(directory, files, sql="select code from raw.flat_diagnoses", **source):
    study = parse_noise_study(write_files(directory, files), {"format": "flat", "path": "."} | source)
    with open_loaded_source(study) as connection:
        return query_rows(connection, sql)


@pytest.mark.parametrize("suffix", ["_2020_H1", "-FY20-Q3", "_jan2020", " 2015 to 2019", "_part2of2"])
def test_a_shard_named_after_a_period_is_read(tmp_path, suffix):
    assert load_files(tmp_path, FLAT | {f"diagnoses{suffix}.csv": OTHER_ROWS}) == [("4019",), ("G309",)]


LOOKALIKES = {
    "diagnoses_old.csv": OTHER_ROWS,
    "late arrivals.txt": OTHER_ROWS.replace(",", "\t"),
    "2020/diagnoses.csv": OTHER_ROWS,
    "inpatient_dx.csv": "MRN,SERVICE_DT,DX_CODE\n1,2020-01-01,G309\n",
    "enrollment.csv": "person_id,start_date,end_date\n1,2010-01-01,2011-01-01\n",
    "deaths.csv": "patient_id,date_of_death\n1,2021-01-01\n",
    "diagnoses_2020.json": "[]",
    "diagnoses (1).csv": OTHER_ROWS,
}


@pytest.mark.parametrize("name", LOOKALIKES)
def test_a_file_that_looks_like_part_of_a_table_stops_the_load_until_it_is_ignored(tmp_path, name):
    with pytest.raises(InputError, match=r"source\.ignore") as raised:
        load_files(tmp_path, FLAT | {name: LOOKALIKES[name]})
    assert name in str(raised.value)
    assert load_files(tmp_path, {}, "select name from raw.unused_inputs", ignore=[name]) == [(name,)]


def test_a_copy_is_found_in_another_format_and_row_order(tmp_path):
    files = {
        "diagnoses.csv": HEADER + "1,2010-03-04,4019\n1,2020-01-01,G309\n",
        "diagnoses_2.tsv.gz": gzip.compress(b"code;person_id;date\nG309;1;01JAN2020\n4019;1;04MAR2010\n"),
    }
    with pytest.raises(InputError, match="two copies"):
        load_files(tmp_path, FLAT | files)


def test_unused_files_sheets_and_columns_are_listed(tmp_path, capfd):
    sheets = {"people": [["person_id", "birth_year", "sex", "Nickname"], [1, 1940, "F", "x"]], "Notes": [["read me"]]}
    files = {
        "people.xlsx": create_workbook(**sheets),
        "diagnoses.csv": ",person_id,date,code,diagnosis\n0,1,2010-03-04,4019,Hypertension\n",
        "diagnoses_dictionary.csv": "code,description\n4019,Hypertension\n",
        "README.md": "",
        ".DS_Store": "",
    }
    expected = [
        ("column", "diagnoses", "(column 1)"),
        ("column", "diagnoses", "diagnosis"),
        ("column", "people", "Nickname"),
        ("file", None, "README.md"),
        ("file", None, "diagnoses_dictionary.csv"),
        ("sheet", "people.xlsx", "Notes"),
    ]
    assert load_files(tmp_path, files, "select kind, location, name from raw.unused_inputs") == expected
    log = capfd.readouterr().err
    assert [name for *_, name in expected if name not in log] == []


def test_sheets_are_read_as_shards_or_stop_the_load(tmp_path):
    def load_sheets(second_name):
        sheets = {
            "People": [["person_id", "birth_year", "sex"], [1, 1940, "F"]],
            "Diagnoses": [["person_id", "date", "code"], [1, "2010-03-04", "I10"]],
            second_name: [["person_id", "date", "code"], [1, "2020-01-01", "G309"]],
        }
        return load_files(tmp_path, {"export.xlsx": create_workbook(**sheets)}, path="export.xlsx")

    assert load_sheets("Diagnoses 2") == [("G309",), ("I10",)]
    with pytest.raises(InputError, match="Sheet3 looks like a part or a copy of `diagnoses`"):
        load_sheets("Sheet3")


def test_database_tables_are_listed_or_stop_the_load(tmp_path):
    def load_database(sql):
        with duckdb.connect(tmp_path / "export.duckdb") as database:
            database.execute(sql)
        return load_files(tmp_path, {}, "select kind, name from raw.unused_inputs", path="export.duckdb")

    write_files(tmp_path, FLAT)
    tables = "; ".join(
        f"create table {name[:-4]} as from read_csv('{tmp_path / name}', all_varchar=true)" for name in FLAT
    )
    assert load_database(f"{tables}; create table costs as select 1 as amount") == [("table", "costs")]
    with pytest.raises(InputError, match="diagnoses_2020 looks like a part"):
        load_database("create table diagnoses_2020 as from diagnoses")


def test_an_optional_column_under_another_name_is_read_or_stops_the_load(tmp_path):
    def load_people(name, **source):
        people = f"person_id,birth_year,sex,{name}\n1,1940,F,2021-06-01\n"
        return load_files(tmp_path, FLAT | {"people.csv": people}, "select death_date from raw.flat_people", **source)

    assert load_people("Date of Death") == [("2021-06-01",)]
    with pytest.raises(InputError, match=r"`BENE_DEATH_DT` looks like.*source\.columns\.people\.death_date"):
        load_people("BENE_DEATH_DT")
    assert load_people("BENE_DEATH_DT", columns={"people": {"death_date": "BENE_DEATH_DT"}}) == [("2021-06-01",)]
    assert load_people("BENE_DEATH_DT", ignore=["bene_death_dt"]) == [(None,)]


def test_no_id_in_a_file_name_reaches_a_table_a_log_or_a_message(tmp_path, capfd):
    files = {"diagnoses_770017.csv": OTHER_ROWS, "scan_ZQX770017.pdf": ""} | {f"notes/s{n}.txt": "x" for n in range(4)}
    sql = "select file_name, 1 from raw.input_files union all select name, count from raw.unused_inputs"
    expected = [("diagnoses*", 1), ("notes/*.txt", 4), ("people.csv", 1), ("scan_*.pdf", 1)]
    assert load_files(tmp_path, FLAT | files, sql) == expected
    assert "770017" not in capfd.readouterr().err
    with pytest.raises(InputError, match=r"diagnoses_\*\.csv \(file 2 of 2 by name\), line 2"):
        load_files(tmp_path, {"diagnoses_770018.csv": HEADER + "1,never,4019\n"})


def test_a_new_data_file_invalidates_the_load_but_output_does_not(tmp_path):
    study = parse_noise_study(write_files(tmp_path, FLAT), {"format": "flat", "path": "."})
    inputs = get_load_inputs(study)
    write_files(tmp_path, {"out/study/tables/findings.csv": "", "run.log": ""})
    assert get_load_inputs(study) == inputs
    write_files(tmp_path, {"late.csv": OTHER_ROWS})
    assert get_load_inputs(study) != inputs
