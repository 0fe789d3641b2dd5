"""WHO ICD-10 and SNOMED-only public data."""

import pandas as pd
import pytest

from tests.support.sources import parse_noise_study
from tests.support.sql_models import ModelBuilder

pytestmark = pytest.mark.real_data


def test_brazilian_death_certificates(tmp_path, data):
    deaths = pd.read_csv(data / "brazil_sim" / "deaths.csv.gz", dtype=str)
    deaths = deaths.assign(person_id=deaths.ID, date=deaths.YEAR_MONTH + "-01", birth_year=1940, sex="F")
    lines = ["LINHAA", "LINHAB", "LINHAC", "LINHAD", "LINHAII"]
    diagnoses = deaths.melt(["person_id", "date"], lines, value_name="code").dropna()
    (tmp_path / "data").mkdir()
    deaths[["person_id", "birth_year", "sex"]].to_csv(tmp_path / "data" / "people.csv", index=False)
    diagnoses[["person_id", "date", "code"]].to_csv(tmp_path / "data" / "diagnoses.csv", index=False)
    builder = ModelBuilder(parse_noise_study(tmp_path, {"format": "flat", "path": "data"}))

    def find_people(pattern):
        return set(diagnoses.person_id[diagnoses.code.str.contains(pattern)])

    cases = {person_id for (person_id,) in builder.query_rows("int_outcomes", "person_id", "first_outcome is not null")}
    assert len(find_people("F0[0-3]|G30")) == 644
    assert cases == find_people("F0[0-4]|G30|G31[01]")
    [(mention_count, in_block_count)] = builder.query_rows("code_usage", "sum(records), sum(records * sign(blocks))")
    assert mention_count == pytest.approx(diagnoses.code.str.count(r"[A-Z]\d\d").sum(), rel=0.002)
    assert in_block_count / mention_count > 0.995


def test_adrd_on_eunomia(tmp_path, data):
    conditions = pd.read_csv(data / "omop_eunomia" / "CONDITION_OCCURRENCE.csv.gz", dtype=str)
    expected = set(conditions.PERSON_ID[conditions.CONDITION_CONCEPT_ID.isin(["378419", "4043241"])])
    builder = ModelBuilder(parse_noise_study(tmp_path, {"format": "omop", "path": str(data / "omop_eunomia")}))
    cases = builder.query_rows("int_outcomes", "person_id", "first_outcome is not null")
    assert len(expected) > 100 and {person_id for (person_id,) in cases} == expected
