import re
from pathlib import Path

import duckdb

from littlefox.pipeline.settings import read_study
from littlefox.sources.scaffold import write_study_file
from tests.support.sources import open_loaded_source, parse_noise_study, query_rows, write_files

DOCS = Path(__file__).parents[3] / "docs"


def read_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_the_ten_minute_guide(tmp_path):
    people, diagnoses, outcome = read_code_blocks("your-data.md", "csv")
    plain, renamed, cohort = read_code_blocks("your-data.md", "yaml")
    write_files(
        tmp_path, {"export/people.csv": people, "export/diagnoses.csv": diagnoses, "heart_failure.csv": outcome}
    )
    write_study_file(tmp_path / "export", target := tmp_path / "study.yml")
    written = read_study(target)
    target.write_text(plain + cohort)
    assert read_study(target).source == written.source
    with open_loaded_source(read_study(target)) as connection:
        assert query_rows(connection, "select code from diagnoses") == [("038.9",), ("G30.9",)]
        assert query_rows(connection, "select code from raw.outcome_codes") == [("428",), ("I50",)]
    target.write_text("study: noise\n" + renamed)
    assert read_study(target).source.columns["diagnoses"]["code"] == "DX_CODE"


def test_the_all_of_us_queries_and_the_example_lists(tmp_path):
    with duckdb.connect() as cdm:
        cdm.execute(
            """
            create table person as from (values (1, timestamp '1940-06-15', 903096, 45878463))
                as t(person_id, birth_datetime, gender_concept_id, sex_at_birth_concept_id);
            create table condition_occurrence as from (values (1, 378419, timestamp '2016-01-01', 'local', 7))
                as t(person_id, condition_concept_id, condition_start_datetime, condition_source_value,
                    condition_source_concept_id);
            create table concept as from (values (7, 'G30.9', 'ICD10CM')) as t(concept_id, concept_code, vocabulary_id)
            """
        )
        for name, query in zip(("person", "condition"), read_code_blocks("formats.md", "sql"), strict=True):
            cdm.sql(query).to_csv(str(tmp_path / f"{name}.csv"))
    write_files(tmp_path, dict(zip(("outcome.csv", "rates.csv"), read_code_blocks("formats.md", "csv"), strict=True)))
    settings = {"cohort": {"outcome": "outcome.csv"}, "noise": {"error_rates": "rates.csv"}}
    with open_loaded_source(parse_noise_study(tmp_path, {"format": "omop", "path": "."}, **settings)) as connection:
        sql = "select birth_year, sex, date, code, code_system from people inner join diagnoses using (person_id)"
        assert query_rows(connection, sql) == [(1940, "F", "2016-01-01", "G30.9", "ICD10CM")]
        assert query_rows(connection, "select count(*) from raw.error_rates") == [(4,)]
        assert ("concept", "378419") in query_rows(connection, "select code_system, code from raw.outcome_codes")
