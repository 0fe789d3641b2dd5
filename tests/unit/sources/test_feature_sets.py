"""The bundled feature sets, phecode maps, and blocks of drugs, procedures and labs."""

import pytest

from littlefox.core.errors import InputError
from tests.support.sources import parse_noise_study, write_files
from tests.support.sql_models import ModelBuilder

PEOPLE = "person_id,birth_year,sex\n" + "".join(f"{person_id},1940,F\n" for person_id in range(30))


def build_records(people_by_cells, header="code"):
    """A table in which the given number of people have each row, on two dates."""
    rows = (
        f"{person_id},{year}-06-01,{cells}\n"
        for cells, person_count in people_by_cells.items()
        for person_id in range(person_count)
        for year in (2016, 2017)
    )
    return f"person_id,date,{header}\n" + "".join(rows)


def create_builder(directory, files, **settings):
    write_files(directory, {"data/people.csv": PEOPLE, "data/diagnoses.csv": build_records({"I10": 1})} | files)
    return ModelBuilder(parse_noise_study(directory, {"format": "flat", "path": "data"}, **settings))


def get_feature_blocks(builder):
    """The blocks of each written code that is a feature."""
    codes = dict(builder.query_rows("int_codes", "code_number, written_code", "is_history"))
    blocks = {}
    for code_number, block_id in builder.query_rows("int_chosen_code_blocks", "code_number, block_id"):
        if code_number in codes:
            blocks.setdefault(codes[code_number], set()).add(block_id)
    return blocks


def test_bundled_sets_read_both_icd_systems(tmp_path):
    diagnoses = build_records(dict.fromkeys(["I50.9", "428.0", "S72.001A", "S72.001D", "C441021"], 1))
    features = ["icd10_categories", "ccsr", "charlson", "elixhauser"]
    builder = create_builder(tmp_path, {"data/diagnoses.csv": diagnoses}, features=features)
    heart_failure = {"I50", "CIR019", "charlson_heart_failure", "elixhauser_heart_failure"}
    assert get_feature_blocks(builder) == {
        "I50.9": heart_failure,
        "428.0": heart_failure,
        "S72.001A": {"S72", "INJ006"},
        "S72.001D": {"S72", "INJ043"},
        "C441021": {"C44", "NEO028"},
    }
    assert builder.query_rows("code_blocks", "name", "block_id in ('I50', 'CIR019')") == [("Heart failure",)] * 2


def test_default_build_reads_no_optional_seed(tmp_path):
    builder = create_builder(tmp_path, {})
    assert builder.query_rows("code_blocks", "count(*)") == [(285,)]
    assert builder.built.isdisjoint({"ccsr_codes", "ccsr_categories", "charlson", "elixhauser", "icd10_category_names"})


def test_phecode_map_has_whole_codes_and_names_a_malformed_one(tmp_path, capsys):
    phecodes = """phecode,ICD,flag,phecode_string,phecode_category
CV_424,I50,10,Heart failure,Cardiovascular
CV_424,I50.9,10,Heart failure,Cardiovascular
CV_424,51.692,9,Heart failure,Cardiovascular
CV_424,428.0,9,Heart failure,Cardiovascular
"""
    files = {"map.csv": phecodes, "data/diagnoses.csv": build_records(dict.fromkeys(["I509", "I50.1", "4280"], 1))}
    builder = create_builder(tmp_path, files, features="map.csv")
    assert "skipped 1 of 4 codes as malformed: `51.692` on line 4" in "".join(capsys.readouterr())
    assert get_feature_blocks(builder) == {"I509": {"CV_424"}, "4280": {"CV_424"}}
    assert builder.query_rows("code_blocks") == [("CV_424", "Heart failure", "Cardiovascular", 0)]


def test_phecode_map_without_leading_zeros_is_rejected(tmp_path):
    phecodes = "phecode,ICD,flag\n" + "".join(f"ID_001,38.{digit},9\n" for digit in (1, 2, 3, 4, 8, 9))
    with pytest.raises(InputError, match="leading zeros"):
        create_builder(tmp_path, {"map.csv": phecodes}, features="map.csv")


EVENT_FILES = {
    "data/drugs.csv": build_records(
        {"Metformin": 25, "METFORMIN": 3, "Rare drug": 20, "-15": 25, "Donepezil 5 mg": 25, "Insulin glargine": 2}
    ),
    "data/procedures.csv": build_records({"81.54,9": 21, "0SRC0J9,10": 2, "290,CPT": 2}, "icd_code,icd_version"),
    "data/labs.csv": build_records({"4548-4,http://loinc.org": 22}, "code,code_system"),
}


@pytest.mark.parametrize(
    ("small_count", "expected"),
    [
        (0, {"DRUG:METFORMIN", "ICD9PROC:8154", "LOINC:4548-4"}),
        (22, {"DRUG:METFORMIN"}),
    ],
)
def test_each_common_drug_procedure_and_lab_is_a_block(tmp_path, small_count, expected):
    builder = create_builder(tmp_path, EVENT_FILES, features=["drugs", "procedures", "labs"], small_count=small_count)
    assert set().union(*get_feature_blocks(builder).values()) == expected
    # A drug for the outcome has a block, which stays empty. No rare code is named.
    assert {block_id for (block_id,) in builder.query_rows("code_blocks", "block_id")} == expected | {
        "DRUG:DONEPEZIL5MG"
    }
    assert builder.query_rows("int_outcomes") == []


def test_feature_file_names_drugs_procedures_and_labs(tmp_path):
    blocks = """block_id,code_system,code
diabetes_care,DRUG,insulin
diabetes_care,LOINC,4548-4
knee,ICD9PROC,81.5
knee,ICD10PCS,0SRC
"""
    builder = create_builder(tmp_path, EVENT_FILES | {"blocks.csv": blocks}, features="blocks.csv")
    assert get_feature_blocks(builder) == {
        "Insulin glargine": {"diabetes_care"},
        "4548-4": {"diabetes_care"},
        "81.54": {"knee"},
        "0SRC0J9": {"knee"},
    }


def test_event_tables_that_no_feature_uses_are_listed_as_unused(tmp_path):
    builder = create_builder(tmp_path, EVENT_FILES | {"data/labs.csv": "other,columns\n1,2\n"})
    unused = builder.connection.sql("select name from raw.unused_inputs order by name").fetchall()
    assert unused == [("drugs.csv",), ("labs.csv",), ("procedures.csv",)]
    assert builder.query_rows("input_diagnoses", "distinct domain") == [("diagnosis",)]


def test_feature_set_needs_its_table(tmp_path):
    with pytest.raises(InputError, match="has no `drugs` table"):
        create_builder(tmp_path, {}, features="drugs")


@pytest.mark.parametrize(
    ("icd_people", "features", "has_block"),
    [(1, "icd10_sections", True), (30, "icd10_sections", False), (30, "conditions", True)],
)
def test_snomed_codes_are_blocks_by_default_only_where_icd_is_rare(tmp_path, icd_people, features, has_block):
    diagnoses = build_records({"44054006 noted by Dr Smith": 25, "38341003": 20, "free text": 25, "I10": icd_people})
    builder = create_builder(tmp_path, {"data/diagnoses.csv": diagnoses}, features=features)
    expected = [("SNOMED:44054006", "SNOMED:44054006")] if has_block else []
    assert builder.query_rows("code_blocks", "block_id, name", "chapter = 'Conditions'") == expected


def test_identical_rows_count_once(tmp_path):
    files = {
        "data/diagnoses.csv": "person_id,date,code,position\n"
        + "1,2016-01-01,I10,1\n" * 3
        + "1,2016-01-01,I10,2\n1,2016-01-02,I10,1\n2,2016-01-01,I10,1\n"
        + "99,2016-01-01,I10,1\n" * 2,
        "data/visits.csv": "person_id,date\n1,2016-01-01\n1,2016-01-01\n1,2016-01-02\n",
    }
    builder = create_builder(tmp_path, files)
    assert builder.query_rows("row_counts", condition="input_table in ('diagnoses', 'visits')") == [
        ("diagnoses", 8, 4, 4, 2),
        ("visits", 3, 2, 1, 1),
    ]
    assert builder.query_rows("rejected_rows", "input_table, source_row", "reason = 'duplicate'") == [
        ("diagnoses", 3),
        ("diagnoses", 4),
        ("visits", 3),
    ]
    assert builder.query_rows("code_usage", "code, records, duplicates") == [("I10", 4, 2)]
    assert builder.query_rows("block_usage", "people, records, squared_records") == [(2, 4, 10)]


def test_omop_rows_are_duplicates_only_with_the_same_id(tmp_path):
    files = {
        "person.csv": "person_id,year_of_birth,gender_concept_id\n1,1940,8532\n",
        "condition_occurrence.csv": "condition_occurrence_id,person_id,condition_start_date,condition_source_value\n"
        + "".join(f"{record_id},1,2016-01-01,I10\n" for record_id in (7, 8, 7)),
        "visit_occurrence.csv": "visit_occurrence_id,person_id,visit_start_date\n"
        + "".join(f"{record_id},1,2016-01-01\n" for record_id in (7, 7, 8)),
    }
    write_files(tmp_path / "data", files)
    builder = ModelBuilder(parse_noise_study(tmp_path, {"format": "omop", "path": "data"}))
    assert builder.query_rows("rejected_rows", "input_table, source_row") == [("diagnoses", 4), ("visits", 3)]
