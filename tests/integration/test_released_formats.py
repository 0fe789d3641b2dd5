"""Studies that earlier releases stored open unchanged, and run again."""

import json
import tarfile

import pytest

import littlefox
from littlefox.storage.migrations import FORMAT_VERSION
from tests.support.studies import query_warehouse


@pytest.fixture
def format_1(released_directory, tmp_path):
    with tarfile.open(released_directory / "format-1" / "studies.tar.xz") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def open_stored_results(study_file):
    with pytest.warns(UserWarning, match="other data, settings or code"):
        return littlefox.results(study_file)


def get_mortality_aurocs(results):
    rows = results.table("missingness_summary").query("task == 'mortality' and model == 'gru' and grouping == 'all'")
    return rows.query("metric == 'auroc' and scenario == 'observed'").set_index("inputs").value.to_dict()


def test_format_1_opens_whole_and_unchanged(format_1):
    checksums = {path: path.read_bytes() for path in format_1.rglob("*.duckdb")}
    noise, missingness = (open_stored_results(format_1 / f"{name}.yml") for name in ("noise", "missingness"))
    verdicts = noise.table("findings").verdict.value_counts().to_dict()
    assert verdicts == {"fragile": 3, "no_evidence": 49, "not_estimable": 233}
    assert len(noise.query("from marts.noisy_block_features")) == 21_546
    assert get_mortality_aurocs(missingness) == pytest.approx({"values": 0.6440, "values+mask": 0.6978}, abs=5e-5)
    for results in noise, missingness:
        assert all(len(results.table(name).columns) for name in results.tables())
        figures = results.figures()
        assert len(figures) == len(list((results.study.output / "figures").glob("*.png"))) > 5
        assert all("<svg" in figure.svg() and figure.png().startswith(b"\x89PNG") for figure in figures.values())
    assert {path: path.read_bytes() for path in checksums} == checksums


@pytest.mark.parametrize("name", ["noise", "missingness"])
def test_format_1_is_upgraded_by_a_run_that_keeps_users_tables_and_files(format_1, name):
    study = open_stored_results(format_1 / f"{name}.yml").study
    user_tables = [f"{schema}.user_table" for schema in ("raw", "marts", "results", "validation")]
    query_warehouse(study, ";".join(f"create table {table} as select 7 as n" for table in user_tables))
    (study.output / "tables" / "user_notes.csv").write_text("note")

    results = littlefox.run(format_1 / f"{name}.yml")

    assert results.query("from meta.format").version.tolist() == [FORMAT_VERSION]
    assert [results.query(f"from {table}").n[0] for table in user_tables] == [7] * 4
    assert (study.output / "tables" / "user_notes.csv").read_text() == "note"
    assert json.loads(results.table("provenance").versions[0])["littlefox"] == littlefox.__version__
    assert "out of date" not in results.report_path.read_text(encoding="utf-8")
    # Format 1 had this view, and no later format does.
    assert "stg_demo__lives" not in set(results.query("from information_schema.tables").table_name)
