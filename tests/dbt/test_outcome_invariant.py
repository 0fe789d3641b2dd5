"""A seeded property-based test: no person with evidence of the outcome is a control, and no other person is a case."""

import random
from datetime import date, timedelta

import pandas as pd

from littlefox.pipeline.runner import run_study
from tests.support.sources import parse_noise_study
from tests.support.studies import query_warehouse

PERSON_COUNT = 4000
SYSTEM_NAMES = {
    9: [
        "",
        "9",
        "09",
        "I9",
        "ICD-9-CM",
        "http://hl7.org/fhir/sid/icd-9-cm",
        "urn:oid:2.16.840.1.113883.6.103",
        "ICD10",
    ],
    10: ["", "0", "10", "I10", "ICD10GM", "http://hl7.org/fhir/sid/icd-10", "2.16.840.1.113883.6.90", "ICD9"],
}
OUTCOME_CODES = {9: ["331.0", "290.40", "294.21", "331.82", "797"], 10: ["G30.9", "F00.1", "F03", "F02.81", "G31.83"]}
OTHER_CODES = {
    9: ["401.9", "250.00", "428.0", "332.0"],
    10: ["I10", "E14.9", "I64", "G35", "G31.2", "F05", "H25.9", "R05", "O99.0"],
}


def generate_date(generator):
    return str(date(2012, 1, 1) + timedelta(generator.randrange(3000)))


def generate_diagnosis(generator, codes):
    """One of `codes` in a random notation, among other codes, under a random name of a system."""
    version = generator.choice([9, 10])
    cell = [generator.choice(codes[version]), *generator.sample(OTHER_CODES[version], generator.randrange(3))]
    generator.shuffle(cell)
    notations = [str, str.lower, lambda code: code.replace(".", ""), "{}†".format, "*{}".format, " {} ".format]
    separator = generator.choice([", ", ";", "|", " ", " / ", "+"])
    return {
        "date": generate_date(generator),
        "code": separator.join(generator.choice(notations)(code) for code in cell),
        "code_system": generator.choice(SYSTEM_NAMES[version]),
        "status": generator.choice(["", "", "confirmed", "Final", "active"]),
    }


def generate_record(generator, kind):
    record = generate_diagnosis(generator, OUTCOME_CODES)
    changes = {
        "confirmed": [{}, {"code": "26929004", "code_system": "SCT"}, {"code": "", "concept_id": "378419"}],
        "evidence": [
            *({"date": day} for day in ("", "1900-01-01", "unknown")),
            *({"code_system": name} for name in ("Epic", "LOCAL-7", "OT")),
            *({"status": status} for status in ("Suspected", "rule out", "provisional")),
            *({"code": code, "code_system": ""} for code in ("F10.27", "G31.84", "G31", "294", "Dementia NOS")),
        ],
        "decoy": [
            *({"status": status} for status in ("Ruled out", "refuted", "Family History", "FH")),
            *({"code": code, "code_system": "9"} for code in ("79.75", "29.0", "33.1")),
            {"code": "29075", "code_system": "CPT"},
            {"code": "F02Z0ZZ", "code_system": ""},
        ],
    }
    return record | generator.choice(changes[kind])


def test_evidence_excludes_controls_and_decoys_make_no_case(tmp_path):
    generator = random.Random(12)
    kinds, records = {}, []
    for person_id in map(str, range(PERSON_COUNT)):
        kinds[person_id] = generator.choices(["confirmed", "evidence", "decoy"], [2, 3, 5], k=generator.randrange(3))
        history = [generate_diagnosis(generator, OTHER_CODES) for _ in range(5)]
        outcomes = [generate_record(generator, kind) for kind in kinds[person_id]]
        records += [record | {"person_id": person_id} for record in history + outcomes]
    (tmp_path / "data").mkdir()
    pd.DataFrame(records).to_csv(tmp_path / "data" / "diagnoses.csv", index=False)
    people = pd.DataFrame({"person_id": list(kinds), "birth_year": 1940, "sex": "F"})
    people.to_csv(tmp_path / "data" / "people.csv", index=False)
    noise = {"mechanisms": ["ncar"], "rates": [0.05], "replicates": 1}
    run_study(study := parse_noise_study(tmp_path, {"format": "flat", "path": "data"}, noise=noise), "build")

    def query_people(sql):
        return set(query_warehouse(study, sql).person_id)

    confirmed = {person_id for person_id in kinds if "confirmed" in kinds[person_id]}
    unconfirmed = {person_id for person_id in kinds if "evidence" in kinds[person_id]} - confirmed
    assert query_people("from intermediate.int_candidates where is_case") == confirmed
    eligible = query_people("from intermediate.int_candidates where not is_case and left_at_step is null")
    assert eligible == set(kinds) - confirmed - unconfirmed
    assert len(unconfirmed) > 500 and not query_people("from marts.cohort") & unconfirmed

    # A later case may be a control, but only before their first record of the outcome, and never with an undated one.
    controls = query_warehouse(study, "select person_id, index_date from marts.cohort where not is_case")
    assert len(controls) > 300
    first_dates = {}
    for person_id in confirmed:
        own = [record["date"] for record in records if record["person_id"] == person_id][5:]
        dates = [
            day if day[:1] == "2" else "" for day, kind in zip(own, kinds[person_id], strict=True) if kind != "decoy"
        ]
        first_dates[person_id] = min(dates)
    assert all(str(day)[:10] < first_dates.get(person_id, "9999") for person_id, day in controls.to_numpy())
