"""Code lists and feature files, from the file through the SQL that interprets them."""

import pytest

from littlefox.core.errors import InputError
from littlefox.pipeline.settings import parse_study
from tests.support.sql_models import ModelBuilder


def create_builder(directory, files, source_format="flat", **settings):
    defaults = {
        "people.csv": "person_id,birth_year,sex\n1,1940,F\n",
        "diagnoses.csv": "person_id,date,code\n1,2016-01-01,I10\n",
    }
    (directory / "data").mkdir()
    for name, text in (defaults | files).items():
        (directory / ("data" if name in defaults else "") / name).write_text(text)
    source = {"format": source_format, "path": "data"}
    return ModelBuilder(parse_study({"study": "noise", "source": source} | settings, directory / "study.yml"))


def read_outcome(directory, text):
    return set(
        create_builder(directory, {"list.csv": text}, cohort={"outcome": "list.csv"}).query_rows(
            "outcome_codes", "code_system, code"
        )
    )


@pytest.mark.parametrize(
    "text",
    [
        "code_system,code\nICD9CM,428\nICD9CM,0188\nICD10CM,I50\n",
        "Heart failure\n\nCode;System;Name\n428.x;icd9;a\n018.8;ICD-9-CM;b\ni50*;10;c\n428;9;again\n",
        "code\n428\n018.8 \nI50%\n",
        "# heart failure\n428\n0188\nI50  # ICD-10\n",
        "428, 018.8, I50",
    ],
)
def test_code_list_notations_are_equivalent(tmp_path, text):
    assert read_outcome(tmp_path, text) == {("ICD9CM", "428"), ("ICD9CM", "0188"), ("ICD10CM", "I50")}


def test_shape_decides_the_system_of_an_entry(tmp_path):
    codes = ["E11.9", "E85", "E1165", "E850.0", "E030", "v76.2", "W19.XXXA"]
    builder = create_builder(tmp_path, {}, cohort={"exclude_features": codes})
    assert set(builder.query_rows("int_code_list_entries", "code_system, code", "location like 'cohort.%'")) == {
        ("ICD10CM", "E119"),
        ("ICD10CM", "E85"),
        ("ICD10CM", "E1165"),
        ("ICD9CM", "E8500"),
        (None, "E030"),
        (None, "V762"),
        ("ICD10CM", "W19XXXA"),
    }


def test_concept_id_stands_for_a_code_that_is_not_icd(tmp_path):
    text = "concept_id,concept_code,vocabulary_id\n4182210,52448006,SNOMED\n44826537,331.0,ICD9CM\n,378419,concept\n"
    assert read_outcome(tmp_path, text) == {
        ("CONCEPT", "4182210"),
        ("SNOMED", "52448006"),
        ("CONCEPT", "378419"),
        ("ICD9CM", "3310"),
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("code\n", "lists no codes"),
        ("code\n428\n42\n", "leading zeros"),
        ("code\n18.82\n", "leading zeros"),
        ("code\n428\nV202\n", "line 3: this E or V code could be ICD-9 or ICD-10"),
        ("code\nF03-F01\n", "line 2: the range ends before it starts"),
        ("code\nF03-428\n", "line 2: not a code, prefix or range of ICD10CM"),
        ("code,exclude\nF03,maybe\n", "line 2: `is_excluded` is not true or false"),
        ("person_id,date,code\n1,2010-01-01,F03\n", "cohort.outcome_events"),
        ("code_system,code\nICD10CM,428\n", "line 2: not a code, prefix or range of ICD10CM"),
        ("code_system,code\nICD10CM,\n", "line 2: not a code, prefix or range of ICD10CM"),
        ("code_system,code\nIDC10,G30\n", "line 2: the code system is not"),
        ("Concept ID,name\n4182210,Dementia\n", "only concept ids"),
        ("diagnosis\n428\n", "needs a header with a column `code`"),
        ("code\n428'); drop table raw.gem; --\n", "line 2: not a code"),
        ("code\n{{ 428 }}<script>\n", "line 2: not a code"),
    ],
)
def test_invalid_code_list_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_outcome(tmp_path, text)


def test_feature_file_maps_codes_directly_and_through_the_gem(tmp_path):
    blocks = """block_id,code_system,code,name
NA,ICD10CM,I48,"It's {{ af }}"
cardiac,ICD10CM,I4,
cardiac,ICD10CM,I50,
own_icd9,ICD10CM,I48,
own_icd9,ICD9CM,428,
"""
    codes = ["I48.91", "427.31", "428.0", "E11.9", "999.97"]
    diagnoses = "person_id,date,code\n" + "".join(f"1,2016-01-01,{code}\n" for code in codes)
    builder = create_builder(tmp_path, {"blocks.csv": blocks, "diagnoses.csv": diagnoses}, features="blocks.csv")
    assert builder.query_rows("code_blocks", "position, block_id, name") == [
        (0, "NA", "It's {{ af }}"),
        (1, "cardiac", "cardiac"),
        (2, "own_icd9", "own_icd9"),
    ]
    code_by_number = dict(builder.query_rows("int_codes", "code_number, code"))
    pairs = builder.query_rows("int_chosen_code_blocks", "code_number, block_id")
    assert {(code_by_number[number], block_id) for number, block_id in pairs} == {
        *(("I4891", block_id) for block_id in ("NA", "cardiac", "own_icd9")),
        *(("42731", block_id) for block_id in ("NA", "cardiac")),
        *(("4280", block_id) for block_id in ("cardiac", "own_icd9")),
    }
    mappings = dict(builder.query_rows("code_usage", "code, mapping"))
    assert (mappings["E119"], mappings["99997"]) == ("no_block", "unknown")


@pytest.mark.parametrize(
    ("line", "cause"), [(",ICD10CM,I48", "is empty"), ("outcome,ICD10CM,I48", "reserved"), ("B20,10,I48", "same")]
)
def test_invalid_block_id_is_refused(tmp_path, line, cause):
    files = {"blocks.csv": f"block_id,code_system,code\n{line}\n"}
    with pytest.raises(InputError, match=rf"blocks\.csv, line 2: .*{cause}"):
        create_builder(tmp_path, files, features=["icd10_sections", "blocks.csv"]).query_rows("code_blocks")
