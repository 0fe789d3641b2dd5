"""A study in place on PostgreSQL: permissions, credentials, refreshes, concurrent runs and a lost server."""

import json
import subprocess
import sys
import time

import pandas as pd
import pytest

import littlefox
from littlefox.pipeline.runner import Pipeline
from littlefox.pipeline.schema_ownership import claim_schemas, is_schema_owner
from littlefox.pipeline.settings import parse_study
from littlefox.sources import get_load_inputs, load_source
from littlefox.storage.connections import open_warehouse
from littlefox.storage.postgres import PostgresEngine
from tests.support.postgres import PASSWORD, create_source
from tests.support.studies import NOISE_DEMO, query_demo_tables, query_warehouse

SETTINGS = {
    "study": "noise",
    "source": {"format": "flat", "database_schema": "Claims"},
    "noise": {"mechanisms": ["ncar"], "rates": [0.1], "replicates": 1},
    "models": ["logistic"],
}
FINDINGS = "select block_id, odds_ratio, verdict from results.findings order by block_id"


@pytest.fixture(scope="module")
def source_tables(run_shared_study):
    return query_demo_tables(run_shared_study)


@pytest.fixture(scope="module")
def study_file(postgres, source_tables, tmp_path_factory):
    """A finished study of tables that its user may only read."""
    directory = tmp_path_factory.mktemp("in_place")
    create_source(postgres, "Claims", source_tables)
    path = directory / "claims.yml"
    path.write_text(json.dumps(SETTINGS | {"dbt": postgres.write_profile(directory)}))
    littlefox.run(path)
    return path


def read_findings(study_file):
    return littlefox.results(study_file).query(FINDINGS)


def test_the_source_is_read_in_place_and_gives_the_findings_of_files(study_file, source_tables, postgres, tmp_path):
    relations = dict(postgres.execute("select table_name, table_type from information_schema.tables"))
    assert (relations["flat_diagnoses"], relations["findings"]) == ("VIEW", "BASE TABLE")
    study = littlefox.results(study_file).study
    assert set(query_warehouse(study, "from information_schema.tables").table_schema) == {"meta"}
    local = SETTINGS | {"source": {"format": "flat", "tables": source_tables}, "output": tmp_path}
    expected = littlefox.run(local, until="train").query(FINDINGS)
    assert expected.odds_ratio.count() > 5
    pd.testing.assert_frame_equal(read_findings(study_file), expected, rtol=1e-6)


def test_no_credential_is_stored(study_file):
    results = littlefox.results(study_file)
    assert "hospital" in results.table("provenance").settings[0]
    assert PASSWORD not in results.table("provenance").to_csv()
    paths = [path for path in results.study.output.rglob("*") if path.is_file()]
    assert len(paths) > 20 and not [path for path in paths if PASSWORD.encode() in path.read_bytes()]


def test_a_changed_source_row_outdates_the_load(study_file, postgres):
    study = littlefox.results(study_file).study
    before = get_load_inputs(study)
    update = """update "Claims".people set birth_year = birth_year {} 1 where person_id = 'demo-1'"""
    postgres.execute(update.format("+"))
    assert get_load_inputs(study) != before
    postgres.execute(update.format("-"))
    assert get_load_inputs(study) == before


def test_two_runs_on_one_schema_do_not_mix(study_file, postgres, tmp_path):
    connection = postgres.write_profile(tmp_path) | {"schema_prefix": "shared_"}
    first, second = (parse_study(NOISE_DEMO | {"dbt": connection}, tmp_path / f"{name}.yml") for name in "ab")
    Pipeline(first).run("load")
    with claim_schemas(first), pytest.raises(littlefox.InputError, match="another littlefox run is using"):
        Pipeline(second).run("load")
    Pipeline(second).run("load")
    assert not is_schema_owner(first)
    with claim_schemas(first):
        assert not (pipeline := Pipeline(first)).is_current(pipeline.load)


def test_a_denied_permission_names_the_table(study_file, postgres):
    postgres.execute('revoke select on "Claims".people from analyst; grant insert on "Claims".people to analyst')
    try:
        with pytest.raises(littlefox.InputError, match="permission denied for table people"):
            littlefox.run(study_file)
    finally:
        postgres.execute('grant select on "Claims".people to analyst')
    assert read_findings(study_file).odds_ratio.count() > 5


def test_wide_diagnoses_and_unfaithful_types_are_handled_in_place(postgres, tmp_path):
    people = pd.DataFrame({"person_id": [1, 2], "dob": pd.to_datetime(["1940-02-03", "1950-01-01"]), "sex": [1, 2]})
    dates = pd.to_datetime(["2016-01-01", "2017-01-01"])
    wide = pd.DataFrame({"person_id": [1, 2], "date": dates, "dx1": ["I10", None], "dx2": ["G309", "-9"]})
    create_source(postgres, "wide", {"people": people, "diagnoses": wide, "numeric_dx": wide.assign(dx1=401, dx2=42)})

    def load(**source):
        source = {"format": "flat", "database_schema": "wide", "ignore": ["numeric_dx"]} | source
        study = parse_study(SETTINGS | {"source": source, "dbt": postgres.write_profile(tmp_path)}, tmp_path / "w.yml")
        study.output.mkdir(parents=True, exist_ok=True)
        load_source(study)
        return study

    with pytest.raises(littlefox.InputError, match=r"wide\.people: `sex` is coded"):
        load()
    codes = {"sex_codes": {"female": "2", "male": "1"}}
    with pytest.raises(littlefox.InputError, match=r"wide\.numeric_dx: `dx1` is stored as numbers"):
        load(**codes, files={"diagnoses": "numeric_dx"})
    with open_warehouse(load(**codes)) as engine:
        rows = engine.query_arrow("select person_id, birth_year, sex from raw.flat_people order by 1").to_pydict()
        assert list(rows.values()) == [["1", "2"], [1940, 1950], ["M", "F"]]
        rows = engine.query_arrow("select person_id, position, code from raw.flat_diagnoses order by 1, 2").to_pydict()
        assert list(rows.values()) == [["1", "1", "2"], ["1", "2", "1"], ["I10", "G309", None]]


def test_drugs_are_linked_only_for_features_that_use_them(postgres, tmp_path):
    people = pd.DataFrame({"person_id": [1], "birth_year": [1940], "sex": ["F"]})
    diagnoses = pd.DataFrame({"person_id": [1], "date": pd.to_datetime(["2016-01-01"]), "code": ["I10"]})
    create_source(postgres, "rx", {"people": people, "diagnoses": diagnoses, "drugs": diagnoses.assign(code=6809)})
    for features, expected in (("icd10_sections", []), ("drugs", ["6809"])):
        source = {"format": "flat", "database_schema": "rx"}
        settings = SETTINGS | {"source": source, "features": features, "dbt": postgres.write_profile(tmp_path)}
        study = parse_study(settings, tmp_path / "rx.yml")
        study.output.mkdir(parents=True, exist_ok=True)
        load_source(study)
        with open_warehouse(study) as engine:
            assert engine.query_arrow("select code from raw.flat_drugs")["code"].to_pylist() == expected


def test_stopping_the_server_loses_nothing(study_file, postgres, monkeypatch):
    findings, study = read_findings(study_file), littlefox.results(study_file).study
    postgres.execute("create view public.dashboard as select * from dev_littlefox_claims_results.findings")
    study_file.write_text(study_file.read_text().replace("[0.1]", "[0.2]"))

    def assert_previous_results_are_whole():
        postgres.start()
        with pytest.warns(UserWarning, match="run the study again"):
            results = littlefox.results(study_file)
        pd.testing.assert_frame_equal(results.query(FINDINGS), findings)
        assert set(results.table("noise_metrics").variant_id) == {"clean", "ncar_0.1_r1"}

    (log := study.output / "dbt" / "logs" / "dbt.log").unlink()
    command = [sys.executable, "-m", "littlefox", "run", study_file]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (log.exists() and "OK created" in log.read_text()):
            time.sleep(0.02)
        postgres.stop()
        stderr = process.communicate()[1]
    assert process.returncode == 2 and "connection" in stderr and "Traceback" not in stderr, stderr
    assert_previous_results_are_whole()

    replace_rows = PostgresEngine.replace_rows

    def stop_after_metrics(engine, table, rows):
        replace_rows(engine, table, rows)
        if table.name == "noise_metrics":
            postgres.stop()

    with monkeypatch.context() as patch, pytest.raises(littlefox.InputError, match="connection to PostgreSQL was lost"):
        patch.setattr(PostgresEngine, "replace_rows", stop_after_metrics)
        littlefox.run(study_file)
    assert_previous_results_are_whole()

    assert "ncar_0.2_r1" in set(littlefox.run(study_file, until="train").table("noise_metrics").variant_id)
    assert postgres.execute("select count(*) from public.dashboard") == [(len(findings),)]
