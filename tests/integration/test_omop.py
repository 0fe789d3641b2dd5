import duckdb
import pytest

from littlefox.core.errors import InputError
from littlefox.sources import get_load_inputs
from tests.support.sources import open_loaded_source, parse_noise_study, query_rows, write_files

CDM = {
    "person.csv": "person_id,gender_concept_id,year_of_birth\n-9007199254740993,8532,1940\n2,8507,1950\n3,0,1960\n",
    "death.csv": "person_id,death_date\n2,2012-06-01\n2,2012-05-01\n",
    "condition_occurrence.csv": (
        "person_id,condition_concept_id,condition_start_date,condition_source_value,condition_source_concept_id\n"
        "2,11,2010-01-01,local 17,1\n"
        "2,0,2010-01-02,0389  ,0\n"
        "2,13,2010-01-03,E11.9,999\n"
        "2,14,2010-01-04,4019,2\n"
        "2,15,2010-01-05,Sinus rhythm,\n"
        "2,16,2010-01-06,,\n"
    ),
    "observation.csv": (
        "person_id,observation_concept_id,observation_date,observation_source_value,observation_source_concept_id\n"
        "2,0,2011-01-01,V202,3\n2,0,2011-01-02,V5861,0\n2,0,2011-01-03,780.93,0\n2,0,2011-01-04,Z8673,0\n"
        "2,0,2011-01-05,80061,0\n2,0,2011-01-06,G0402,0\n2,0,2011-01-07,470,0\n"
    ),
    "visit_occurrence.csv": "person_id,visit_start_date\n2,2010-01-01\n",
    "observation_period.csv": (
        "person_id,observation_period_start_date,observation_period_end_date\n2,2009-01-01,2012-01-01\n"
    ),
    "CONCEPT.csv": (
        "concept_id\tconcept_name\tvocabulary_id\tconcept_code\n"
        "0\tNo matching concept\tNone\tNo matching concept\n"
        '1\t"Senile dementia\tICD9CM\t290.0\n'
        '2\tA 2" wound\tSNOMED\t38341003\n'
        "3\tInfant check\tICD9CM\tV20.2\n"
    ),
}
DIAGNOSES = [
    ("2010-01-01", "290.0", "ICD9CM", "11"),
    ("2010-01-02", "0389", None, None),
    ("2010-01-03", "E11.9", None, "13"),
    ("2010-01-04", "38341003", "SNOMED", "14"),
    ("2010-01-05", "Sinus rhythm", None, "15"),
    ("2010-01-06", "NONE", None, "16"),
    ("2011-01-01", "V20.2", "ICD9CM", None),
    ("2011-01-02", "V5861", None, None),
    ("2011-01-03", "780.93", None, None),
    ("2011-01-04", "Z8673", None, None),
    ("2011-01-05", "80061", None, None),
    ("2011-01-06", "G0402", None, None),
    ("2011-01-07", "470", None, None),
]


def assert_staged(study):
    with open_loaded_source(study) as connection:
        assert query_rows(connection, "select date, code, code_system, concept_id from diagnoses") == DIAGNOSES
        assert query_rows(connection, "select person_id, birth_year, sex, death_date from people") == [
            ("-9007199254740993", 1940, "F", None),
            ("2", 1950, "M", "2012-06-01"),
            ("3", 1960, None, None),
        ]
        undiagnosed = query_rows(connection, "select code from diagnoses where domain = 'observation'")
        assert undiagnosed == [("470",), ("80061",), ("G0402",)]
        assert query_rows(connection, "select person_id, date from visits") == [("2", "2010-01-01")]
        assert query_rows(connection, "select start_date, end_date from observation_periods") == [
            ("2009-01-01", "2012-01-01")
        ]


def database(folder, schemas):
    write_files(folder / "csv", CDM)
    with duckdb.connect(folder / "cdm.duckdb") as connection:
        for schema in schemas:
            connection.execute(f"create schema {schema}")
            for name in CDM:
                sql = f"create table {schema}.{name.removesuffix('.csv')} as from read_csv(?, quote = '')"
                connection.execute(sql, [str(folder / "csv" / name)])
    return folder / "cdm.duckdb"


def test_csv_files_with_an_athena_vocabulary(tmp_path):
    assert_staged(parse_noise_study(write_files(tmp_path, CDM), {"format": "omop", "path": "."}))


def test_parquet_files(tmp_path):
    (tmp_path / "parquet").mkdir()
    with duckdb.connect(database(tmp_path, ["v54"])) as connection:
        for name in CDM:
            connection.table(f"v54.{name[:-4]}").to_parquet(str(tmp_path / "parquet" / f"{name[:-4]}.parquet"))
    assert_staged(parse_noise_study(tmp_path, {"format": "omop", "path": "parquet"}))


def test_a_duckdb_schema_is_only_read(tmp_path):
    path = database(tmp_path, ["v53", "v54"])
    before = path.read_bytes()
    assert_staged(parse_noise_study(tmp_path, {"format": "omop", "path": path.name, "database_schema": "V54"}))
    assert path.read_bytes() == before
    with pytest.raises(InputError, match=r"in v53 and v54; choose one with `source\.database_schema`"):
        open_loaded_source(parse_noise_study(tmp_path, {"format": "omop", "path": path.name}))


def test_a_database_that_duckdb_cannot_open_suggests_parquet(tmp_path):
    with pytest.raises(InputError, match=r"newer DuckDB.*Parquet"):
        open_loaded_source(
            parse_noise_study(
                write_files(tmp_path, {"cdm.duckdb": "x" * 9000}), {"format": "omop", "path": "cdm.duckdb"}
            )
        )


def test_the_warehouse_cannot_be_the_input(tmp_path):
    database(tmp_path, ["v54"]).rename(tmp_path / "warehouse.duckdb")
    with pytest.raises(InputError, match="is an input"):
        get_load_inputs(parse_noise_study(tmp_path, {"format": "omop", "path": "warehouse.duckdb"}, output="."))


def test_the_all_of_us_dataset_builder_export(tmp_path):
    header = "person_id,condition_concept_id,condition_start_datetime,source_concept_code,source_vocabulary\n"
    files = {
        "person_123_000000000000.csv": (
            "person_id,gender_concept_id,date_of_birth,sex_at_birth_concept_id\n"
            "1,45880669,1940-06-15 00:00:00 UTC,45878463\n2,45880669,1950-06-15 00:00:00+00:00,903096\n"
        ),
        "condition_123_000000000000.csv": header + "1,378419,2016-01-01 23:00:00 UTC,G30.9,ICD10CM\n",
        "condition_123_000000000001.csv": header + "2,4182210,2016-01-02 00:00:00 UTC,No matching concept,None\n",
    }
    with open_loaded_source(
        parse_noise_study(write_files(tmp_path, files), {"format": "omop", "path": "."})
    ) as connection:
        assert query_rows(connection, "select birth_year, sex from people") == [(1940, "F"), (1950, "M")]
        assert query_rows(connection, "select date, code_system, concept_id from diagnoses") == [
            ("2016-01-01", "ICD10CM", "378419"),
            ("2016-01-02", None, "4182210"),
        ]


@pytest.mark.real_data
def test_cpt_codes_are_not_taken_for_icd9_even_without_a_concept_table(tmp_path, data):
    for table in ("person", "condition_occurrence", "observation"):
        (tmp_path / f"{table}.csv").symlink_to(data / "omop_synpuf_50" / f"{table}.csv")
    sql = "select source_row from diagnoses where source_file like 'obs%' and domain = 'diagnosis'"
    with open_loaded_source(
        parse_noise_study(tmp_path, {"format": "omop", "path": str(data / "omop_synpuf_50")})
    ) as connection:
        by_concept = set(query_rows(connection, sql))
    with open_loaded_source(parse_noise_study(tmp_path, {"format": "omop", "path": "."})) as connection:
        by_shape = set(query_rows(connection, sql))
    assert len(by_concept) == 484
    assert by_shape <= by_concept
    assert len(by_shape) > 0.9 * 484
