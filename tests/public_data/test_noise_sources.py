"""From real files to the marts, through dbt."""

import subprocess
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from littlefox.core.errors import CheckError
from littlefox.pipeline import dbt_runner
from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study, read_study
from tests.support.sources import write_files
from tests.support.studies import build_nhds_settings, query_warehouse

pytestmark = pytest.mark.real_data

STUDIES = Path(__file__).parents[2] / "studies"
AWKWARD = 'it\'s "ours" {{ 1 + x }} {% x %} <script>é'


def build_models(study, *models):
    run_study(study, "load")
    dbt_runner.write_parameters(study)
    command = dbt_runner.build_command(study, ["build", "--resource-type", "model", "seed", "--select", *models])
    finished = subprocess.run(command, env=dbt_runner.build_environment(study), capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout[-2000:]


def bundled(name, data, folder):
    study = read_study(STUDIES / f"{name}.yml")
    study.source.path = data / study.source.path.name
    study.output = folder
    return study


def test_the_mimic_demo_has_its_non_icd_rows_counted_and_is_too_small_to_model(tmp_path, data):
    study = bundled("omop_mimic_demo", data, tmp_path)
    with pytest.raises(CheckError, match="cohort_size"):
        run_study(study)
    usage = query_warehouse(
        study, "select mapping = 'not_icd' as other, sum(records) as n from marts.code_usage group by all"
    )
    assert dict(usage.values) == {True: 12_608, False: 16_441 - 12_608}


def test_the_synpuf_sample_uses_the_icd_codes_in_observation_and_takes_concepts_as_its_outcome(tmp_path, data):
    conditions = pd.read_csv(data / "omop_synpuf_50" / "condition_occurrence.csv", dtype=str)
    concept = "443597"
    study = bundled("omop_synpuf_50", data, tmp_path)
    study.cohort.outcome = write_files(tmp_path, {"list.csv": f"concept_id\n{concept}\n"}) / "list.csv"
    run_study(study, "build")
    icd = query_warehouse(study, "select sum(records) from marts.code_usage where code_system = 'ICD9CM'").iloc[0, 0]
    assert icd == len(conditions) + 484
    cases = query_warehouse(study, "select max(cases) from marts.cohort_attrition").iloc[0, 0]
    assert cases == conditions.query("condition_concept_id == @concept").person_id.nunique() > 0


def rewrite_as_omop(flat, folder):
    """Dotted ICD-9 concepts behind source values that say nothing, with V and E codes filed as observations."""
    folder.mkdir()
    with duckdb.connect() as connection:
        for name in ("people", "diagnoses"):
            connection.read_csv(str(flat / f"{name}.csv.gz"), all_varchar=True).create(name)
        connection.execute("create table codes as select code, row_number() over () as id from diagnoses group by code")
        events = """
            select person_id::bigint as person_id, date::date as {date}, 'x' as {domain}_source_value,
                id as {domain}_source_concept_id, row_number() over () as {key}
            from diagnoses inner join codes using (code) where {rows}
        """
        tables = {
            "person": """
                select person_id::bigint as person_id, birth_year::int as year_of_birth,
                    if(sex = 'F', 8532, 8507) as gender_concept_id from people
            """,
            "concept": r"""
                select id as concept_id, 'ICD9CM' as vocabulary_id,
                    rtrim(regexp_replace(code, '^(E...|...)', '\1.'), '.') as concept_code from codes
            """,
            "condition_occurrence": events.format(
                date="condition_start_date", domain="condition", key="condition_occurrence_id", rows="code < 'A'"
            ),
            "observation": events.format(
                date="observation_date", domain="observation", key="observation_id", rows="code >= 'A'"
            ),
        }
        for name, sql in tables.items():
            connection.sql(sql).to_parquet(str(folder / f"{name}.parquet"))


def test_nhds_rewritten_as_omop_in_an_awkward_folder_gives_the_same_marts(tmp_path, data, run_shared_study):
    original = run_shared_study(build_nhds_settings(data), "build")
    rewrite_as_omop(data / "nhds2010_flat", tmp_path / AWKWARD)
    changes = {
        "source": {"format": "omop", "path": AWKWARD},
        "cohort": {"design": "paper", "history": "through_index"},
        "output": f"out {AWKWARD}",
    }
    study = parse_study(build_nhds_settings(data) | changes, tmp_path / "study.yml")
    run_study(study, "build")
    for mart in ("cohort", "cohort_attrition", "block_features", "noise_variants", "noisy_features", "code_usage"):
        sql = f"from marts.{mart} order by all"
        pd.testing.assert_frame_equal(query_warehouse(study, sql), query_warehouse(original, sql), obj=mart)


def test_heart_failure_from_a_code_list_and_a_study_file(tmp_path, data):
    study = bundled("nhds_heart_failure", data, tmp_path)
    listed = study.cohort.outcome.read_text().replace("Heart failure", AWKWARD)
    study.cohort.outcome = write_files(tmp_path, {"{{ 1 }} '<script>.csv": listed}) / "{{ 1 }} '<script>.csv"
    build_models(study, "+block_features")

    prefixes = tuple(pd.read_csv(study.cohort.outcome).query("code_system == 'ICD9CM'").code.str.replace(".", ""))
    people = pd.read_csv(data / "nhds2010_flat" / "people.csv.gz", index_col="person_id")
    diagnoses = pd.read_csv(data / "nhds2010_flat" / "diagnoses.csv.gz", dtype={"code": str})
    has_failure = diagnoses.code.str.startswith(prefixes).groupby(diagnoses.person_id).any()
    eligible = has_failure[has_failure].index.intersection(people.query("birth_year <= 2010 - 55").index)

    cohort = query_warehouse(study, "select person_id::int as person_id, is_case from marts.cohort").set_index(
        "person_id"
    )
    assert (cohort.is_case == has_failure[cohort.index]).all()
    assert 0.9 * len(eligible) < cohort.is_case.sum() <= len(eligible)
