"""From diagnoses as hospitals write them to outcome evidence and blocks. Each row of a table is one person."""

import csv

import pytest

from littlefox.core.errors import InputError
from tests.support.sources import parse_noise_study, write_files
from tests.support.sql_models import ModelBuilder

CASE, NEITHER, CONTROL = "case", "neither", "control"
FLAT_COLUMNS = ("person_id", "date", "code", "code_system", "status", "position", "visit_type")


def create_flat_builder(directory, records, **settings):
    people = "".join(f"{person_id},1940,F\n" for person_id in {record["person_id"] for record in records})
    write_files(directory, {"data/people.csv": "person_id,birth_year,sex\n" + people})
    with (directory / "data" / "diagnoses.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, FLAT_COLUMNS)
        writer.writeheader()
        writer.writerows({"date": "2017-06-01"} | record for record in records)
    return ModelBuilder(parse_noise_study(directory, {"format": "flat", "path": "data"}, **settings))


def get_role(builder, person_id):
    rows = builder.query_rows("int_outcomes", "first_outcome", f"person_id = '{person_id}'")
    return CONTROL if not rows else CASE if rows[0][0] else NEITHER


def get_blocks(builder, person_id):
    numbers = f"select code_number from {builder.build_relation('int_coded_diagnoses')} where is_history"
    condition = f"code_number in ({numbers} and person_id = '{person_id}')"
    return " ".join(block for (block,) in builder.query_rows("int_chosen_code_blocks", "distinct block_id", condition))


def classify_cells(directory, cells, **settings):
    """The role and blocks of one person for each (code, code_system, status)."""
    records = [
        dict(zip(("person_id", "code", "code_system", "status"), (index, *cell), strict=False))
        for index, cell in enumerate(cells)
    ]
    builder = create_flat_builder(directory, records, **settings)
    return {cell: (get_role(builder, index), get_blocks(builder, index)) for index, cell in enumerate(cells)}


def test_system_names(tmp_path):
    icd10 = "0 10 10.0 I10 ICD-10-CM ICD10GM CID-10 icd_10_am 2.16.840.1.113883.6.90 urn:oid:2.16.840.1.113883.6.3"
    uris = "http://hl7.org/fhir/sid/icd-10-cm http://hl7.org/fhir/sid/icd-10 http://fhir.de/CodeSystem/bfarm/icd-10-gm"
    icd9 = "9 09 9.0 I9 I9C I9CDX ICD-9-CM http://hl7.org/fhir/sid/icd-9-cm 2.16.840.1.113883.6.103"
    procedures = "ICD9Proc CPT4 HCPCS ICD-10-PCS I10P OPCS-4 http://www.cms.gov/Medicare/Coding/ICD10 Read"
    # V76.2 and E030 are in both systems, so only the name can decide.
    expected = (
        {("V76.2", name): (CONTROL, "V70-V79") for name in f"{icd10} {uris}".split()}
        | {("V76.2", name): (CONTROL, "Z00-Z13") for name in icd9.split()}
        | {("G30.9", name): (CONTROL, "") for name in procedures.split()}
        | {("G30.9", name): (NEITHER, "") for name in ("Epic EDG", "OT", "SNOMED")}
        | {("G30.9", "ICD9"): (CASE, ""), ("331.0", "ICD10"): (CASE, ""), ("26929004", "SCT"): (CASE, "")}
    )
    assert classify_cells(tmp_path, expected) == expected


def test_notations_procedures_and_related_codes(tmp_path):
    expected = {
        ("I10, F03.90",): (CASE, "I10-I1A"),
        ("I48.91;E11.9 | 428.0",): (CONTROL, "E08-E13 I30-I5A"),
        ("4019 3310",): (CASE, "I10-I1A"),
        ("*I10X*E149",): (CONTROL, "E08-E13 I10-I1A"),
        ("I10\nG30.1† F00.1*",): (CASE, "I10-I1A"),
        ('["I64","g309"]',): (CASE, "I60-I69"),
        ("F03.90, H25.9",): (CASE, "H25-H28"),
        ("G30.9; R05; O99.0",): (CASE, "O94-O9A R00-R09"),
        ("G30.9; H52.7 Refractive error",): (CASE, "H49-H52"),
        ("G30.9; family history of I10",): (NEITHER, ""),
        ("Family history of G30.9",): (CONTROL, ""),
        ("-9", "ICD10"): (CONTROL, ""),
        ("G30,9",): (CASE, ""),
        ("F03-",): (CASE, ""),
        ("331.00",): (CASE, ""),
        ("Hypertension (I10), seen in room 290",): (CONTROL, "I10-I1A"),
        ("26929004",): (CASE, ""),
        ("290123006",): (CONTROL, ""),
        ("Senile dementia",): (NEITHER, ""),
        ("79.75", "ICD9"): (CONTROL, ""),
        ("7975", "ICD9"): (NEITHER, ""),
        ("29075", "local"): (CONTROL, ""),
        ("F02Z0ZZ", "ICD10"): (CONTROL, ""),
        ("G31",): (NEITHER, ""),
        ("G312",): (CONTROL, "G30-G32"),
        ("F102",): (CONTROL, "F10-F19"),
        ("F10.27",): (NEITHER, ""),
        ("331.83",): (NEITHER, ""),
        ("R41.3",): (CONTROL, ""),
        ("V58.61",): (CONTROL, "Z77-Z99"),
        ("E8490", ""): (CONTROL, "Y90-Y99"),
        ("E8342",): (CONTROL, "E70-E88"),
        ("G30.9", "", "Ruled out"): (CONTROL, ""),
        ("G30.9", "", "entered-in-error"): (CONTROL, ""),
        ("I10", "", "Family history"): (CONTROL, ""),
        ("Z82.0", "", "Family history"): (CONTROL, "Z77-Z99"),
        ("G30.9", "", "provisional"): (NEITHER, ""),
        ("r/o G30.9",): (NEITHER, ""),
        ("G30.9?",): (NEITHER, ""),
        ("G30.9", "", "Confirmed"): (CASE, ""),
    }
    assert classify_cells(tmp_path, expected) == expected


def test_paper_design_keeps_related_codes_as_features(tmp_path):
    expected = {("F10.27",): (CONTROL, "F10-F19"), ("R41.3",): (CONTROL, "R40-R46")}
    assert classify_cells(tmp_path, expected, cohort={"design": "paper"}) == expected


def test_ranges_wildcards_exclusions_and_truncated_codes(tmp_path):
    blocks = """block_id,code_system,code,include_descendants,is_excluded
arthritis,,M05 - M14,,
not_subdural,,I60-64,,
not_subdural,,I62.0,,yes
part,ICD10CM,I63.0-I63.4,,
whole_codes,ICD10CM,I4891,no,
whole_codes,ICD10CM,I4892,no,
casts,CPT,29000-29099,,
drug,RxNorm,1191,,
"""
    write_files(tmp_path, {"blocks.csv": blocks})
    expected = {
        ("433.11",): (CASE, ""),
        ("433.10",): (CONTROL, ""),
        ("433",): (NEITHER, ""),
        ("G45.9",): (CASE, ""),
        ("M1A.00X0",): (CONTROL, "arthritis"),
        ("M15.0",): (CONTROL, ""),
        ("I64",): (CONTROL, "not_subdural"),
        ("I62.01",): (CONTROL, ""),
        ("I62.1",): (CONTROL, "not_subdural"),
        ("I63.412",): (CONTROL, "not_subdural part"),
        ("I63.9",): (CONTROL, "not_subdural"),
        ("I63",): (CONTROL, "not_subdural"),
        ("431",): (CONTROL, "not_subdural"),
        ("I489",): (CONTROL, "whole_codes"),
        ("I48.911",): (CONTROL, ""),
        ("29075", "CPT4"): (CONTROL, "casts"),
        ("1191", "rxnorm"): (CONTROL, "drug"),
        ("11912", "rxnorm"): (CONTROL, ""),
    }
    settings = {"features": "blocks.csv", "cohort": {"outcome": ["433.x1", "G45-G46"]}}
    assert classify_cells(tmp_path, expected, **settings) == expected


def test_outcome_dates_are_spaced(tmp_path):
    days = {"close": ["01-01", "01-30"], "greedy": ["01-01", "01-20", "01-31", "03-02"], "ends": ["01-01", "12-01"]}
    records = [{"person_id": name, "date": f"2017-{day}", "code": "G30"} for name in days for day in days[name]]
    builder = create_flat_builder(tmp_path, records, cohort={"min_outcome_codes": 3, "outcome_interval_days": 30})
    assert dict(builder.query_rows("int_outcomes", "person_id, outcome_dates")) == {"close": 1, "greedy": 3, "ends": 2}


def test_outcome_position_and_visit_type(tmp_path):
    expected = {
        ("G30.9", "1", "Inpatient"): CASE,
        ("G30.9", "Principal", "ER"): CASE,
        ("G30.9", "2", "IP"): NEITHER,
        ("I10, G30.9", "1", "IP"): NEITHER,
        ("G30.9", "1", "office visit"): NEITHER,
        ("G30.9", "", "IP"): NEITHER,
    }
    records = [
        {"person_id": index, "code": code, "position": position, "visit_type": visit_type}
        for index, (code, position, visit_type) in enumerate(expected)
    ]
    cohort = {"max_outcome_position": 1, "outcome_visit_types": ["inpatient", "emergency"]}
    builder = create_flat_builder(tmp_path, records, cohort=cohort)
    assert {cell: get_role(builder, index) for index, cell in enumerate(expected)} == expected


@pytest.mark.parametrize("cohort", [{"max_outcome_position": 1}, {"outcome_visit_types": "inpatient"}])
def test_restriction_without_its_column_stops(tmp_path, cohort):
    with pytest.raises(InputError, match=f"cohort.{next(iter(cohort))}: no outcome record has"):
        create_flat_builder(tmp_path, [{"person_id": 1, "code": "G30"}], cohort=cohort).query_rows("int_outcomes")


@pytest.mark.parametrize(("outcome", "coded_role"), [({}, CONTROL), ({"outcome": "adrd"}, NEITHER)])
def test_outcome_events_define_the_cases(tmp_path, outcome, coded_role):
    write_files(tmp_path, {"events.csv": "person_id,date\n1,2018-01-01\n2,\n9,2018-01-01\n"})
    records = [{"person_id": index, "code": "G30" if index == 3 else "I10"} for index in range(1, 5)]
    builder = create_flat_builder(tmp_path, records, cohort={"outcome_events": "events.csv"} | outcome)
    assert [get_role(builder, index) for index in range(1, 5)] == [CASE, NEITHER, coded_role, CONTROL]
    assert builder.query_rows("rejected_rows", "source_file, source_row") == [("events.csv", 3), ("events.csv", 4)]


def format_events(prefix, date_column, extra_columns, rows):
    header = f"{date_column},person_id,{prefix}_concept_id,{prefix}_source_value,{prefix}_source_concept_id"
    return f"{header},{extra_columns}\n" + "".join(f"2017-06-01,{row}\n" for row in rows)


CDM = {
    "person.csv": "person_id,year_of_birth,gender_concept_id\n" + "".join(f"{n},1940,8532\n" for n in range(1, 19)),
    "concept.csv": """concept_id,vocabulary_id,concept_code,concept_name
101,ICD9CM,V58.61,Anticoagulants
102,ICD9Proc,79.75,Reduction
103,ICD10CM,R73.09,Abnormal glucose
104,ICD10CM,G31.83,Lewy bodies
201,SNOMED,111111,A rare dementia
202,SNOMED,222222,Family history of neurological disorder
""",
    "concept_ancestor.csv": "ancestor_concept_id,descendant_concept_id\n4182210,301\n4182210,302\n400,401\n400,402\n",
    "condition_occurrence.csv": format_events(
        "condition",
        "condition_start_date",
        "condition_status_concept_id,condition_status_source_value",
        [
            "1,378419,,0,0,",
            "2,301,local,0,0,",
            "3,302,F10.27,0,0,",
            "4,378419,G30.9,0,0,Ruled out",
            "5,378419,G30.9,0,32899,",
            "6,201,,0,0,",
            "7,500,,104,0,",
            "8,500,,0,0,",
            "17,401,,0,0,",
            "18,402,,0,0,",
        ],
    ),
    "observation.csv": format_events(
        "observation",
        "observation_date",
        "value_as_concept_id",
        ["9,4167217,G30.9,0,378419", "10,202,G30.9,0,378419", "11,4167217,Z82.0,0,378419", "12,1340204,,0,378419"],
    ),
    "procedure_occurrence.csv": format_events(
        "procedure", "procedure_date", "quantity", ["13,0,,101,", "14,0,7975,102,", "15,0,29040,0,"]
    ),
    "measurement.csv": format_events("measurement", "measurement_date", "value_as_number", ["16,0,,103,"]),
}


def create_omop_builder(directory, files, **settings):
    write_files(directory / "data", files)
    return ModelBuilder(parse_noise_study(directory, {"format": "omop", "path": "data"}, **settings))


def test_omop_concepts_statuses_and_routed_codes(tmp_path):
    builder = create_omop_builder(tmp_path, CDM)
    roles = {person_id: get_role(builder, person_id) for person_id in range(1, 19)}
    assert [person_id for person_id in roles if roles[person_id] == CASE] == [1, 2, 7]
    assert [person_id for person_id in roles if roles[person_id] == NEITHER] == [3, 5, 6, 8, 12]
    blocks = {person_id: get_blocks(builder, person_id) for person_id in roles}
    assert {key: value for key, value in blocks.items() if value} == {11: "Z77-Z99", 13: "Z77-Z99", 16: "R70-R79"}


ATLAS_EXPORTS = {
    "set.json": """{"items": [
        {"concept": {"CONCEPT_ID": 400, "CONCEPT_CODE": "400400", "VOCABULARY_ID": "SNOMED"},
            "includeDescendants": true},
        {"concept": {"CONCEPT_ID": 402}, "isExcluded": true},
        {"concept": {"CONCEPT_ID": 4182210}, "includeDescendants": false}
    ]}""",
    "set.csv": """Concept Set ID,Name,Concept ID,Concept Code,Concept Name,Vocabulary,Exclude,Descendants,Mapped
1,Set,400,400400,A,SNOMED,false,true,false
1,Set,402,400402,B,SNOMED,true,false,false
1,Set,4182210,52448006,C,SNOMED,false,false,false
""",
}


@pytest.mark.parametrize("name", ATLAS_EXPORTS)
def test_atlas_concept_set(tmp_path, name):
    write_files(tmp_path, ATLAS_EXPORTS)
    builder = create_omop_builder(tmp_path, CDM, cohort={"outcome": name})
    assert builder.query_rows("int_outcomes", "person_id, first_outcome is not null") == [("17", True)]


def test_requested_descendants_need_concept_ancestor(tmp_path):
    write_files(tmp_path, ATLAS_EXPORTS)
    files = {name: text for name, text in CDM.items() if name != "concept_ancestor.csv"}
    with pytest.raises(InputError, match=r"set\.json, item 1: .*concept_ancestor"):
        create_omop_builder(tmp_path, files, cohort={"outcome": "set.json"}).query_rows("outcome_codes")


def test_omop_outcome_position_and_visit_type(tmp_path):
    # The condition's status concept and type concept, the visit's concept, and the role.
    records = [
        (32902, 32817, 9201, CASE),
        (0, 38000199, 262, CASE),
        (0, 44786627, 9203, CASE),
        (32908, 32817, 9201, NEITHER),
        (0, 38000201, 9201, NEITHER),
        (0, 32817, 9201, NEITHER),
        (32902, 32817, 9202, NEITHER),
        (32902, 32817, 0, NEITHER),
    ]
    tables = {
        "person": ("year_of_birth,gender_concept_id", "1940,8532"),
        "condition_occurrence": (
            "condition_start_date,condition_source_value,visit_occurrence_id,condition_status_concept_id,"
            "condition_type_concept_id",
            "2017-06-01,G30.9,10{index},{0},{1}",
        ),
        "visit_occurrence": ("visit_start_date,visit_occurrence_id,visit_concept_id", "2017-06-01,10{index},{2}"),
    }
    for name, (header, row) in tables.items():
        rows = "".join(f"{index},{row.format(*record, index=index)}\n" for index, record in enumerate(records))
        write_files(tmp_path, {f"data/{name}.csv": f"person_id,{header}\n{rows}"})
    cohort = {"max_outcome_position": 1, "outcome_visit_types": ["inpatient", "emergency"]}
    builder = ModelBuilder(parse_noise_study(tmp_path, {"format": "omop", "path": "data"}, cohort=cohort))
    assert [get_role(builder, index) for index in range(len(records))] == [record[-1] for record in records]
