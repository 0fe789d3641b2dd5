"""One small study, run to completion and then through every kind of failure."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import psutil
import pytest

import littlefox
from littlefox.pipeline.runner import lock_output_directory
from littlefox.pipeline.settings import read_study
from tests.support.studies import NOISE_DEMO, query_warehouse, run_cli

SETTINGS = {
    "study": "noise",
    "source": {"format": "flat", "path": "données de l'étude"},
    "output": "my résults",
    "noise": {"mechanisms": ["ncar"], "rates": [0.1], "replicates": 1},
    "models": ["logistic"],
}
METRICS = "from results.noise_metrics order by all"
STAGES = ["load", "build", "validate", "train", "report"]

# Every Python process of a run imports this, which logs any attempt to reach or look up a host.
NETWORK_AUDIT = """
import os, sys

def log_network_event(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        with open(os.path.join(os.path.dirname(__file__), "network.log"), "a") as log:
            print(event, arguments, file=log)
        raise OSError("no network")

sys.addaudithook(log_network_event)
open(os.path.join(os.path.dirname(__file__), f"{os.getpid()}.audited"), "w").close()
"""

# The command line, which sends itself SIGKILL just after the first call of a function, when that has written something.
KILLED_CLI = """
import os, pkgutil, signal, sys
from littlefox.cli import main

owner, name, schema = pkgutil.resolve_name(sys.argv.pop(1)), sys.argv.pop(1), sys.argv.pop(1)
function = getattr(owner, name)

def call_and_kill(*arguments, **options):
    result = function(*arguments, **options)
    if not schema or arguments[1] == schema:
        os.kill(os.getpid(), signal.SIGKILL)
    return result

setattr(owner, name, call_and_kill)
main()
"""
# The owner and name of a method, and the schema that it must be called with, if any.
KILL_POINTS = {
    "load": ["littlefox.storage.duckdb:DuckDBEngine", "set_managed_relations", ""],
    "validate": ["littlefox.storage.duckdb:DuckDBEngine", "write_table", "validation"],
    "train": ["littlefox.storage.state:StateStore", "save_fit", ""],
    "report": ["littlefox.reporting.figure:Figure", "png", ""],
}


@pytest.fixture(scope="module")
def completed_run(tmp_path_factory, run_shared_study):
    directory = tmp_path_factory.mktemp("completed")
    (source := directory / SETTINGS["source"]["path"]).mkdir()
    demo = run_shared_study(NOISE_DEMO, "build")
    for name, columns in {"people": "birth_year, sex", "diagnoses": "date, code, code_system"}.items():
        rows = query_warehouse(demo, f"select person_id, {columns} from input.input_{name} where person_id < 'demo-13'")
        rows.to_csv(source / f"{name}.csv", index=False)
    (directory / "study.yml").write_text(json.dumps(SETTINGS))
    (directory / "audit").mkdir()
    (directory / "audit" / "sitecustomize.py").write_text(NETWORK_AUDIT)
    # dbt's dependencies try to import a module of this name.
    (directory / "icu").mkdir()
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(directory / "audit"), *sys.path])}
    environment["LITTLEFOX_CACHE"] = str(directory / "cache")
    completed = run_cli("run", "study.yml", env=environment, cwd=directory)
    assert completed.returncode == 0, completed.stderr
    return directory


@pytest.fixture
def study_file(completed_run, tmp_path):
    """A copy of the completed run. Its source files are new, so every stage is out of date."""
    shutil.copytree(completed_run, tmp_path, dirs_exist_ok=True)
    return tmp_path / "study.yml"


def wait_until(condition, timeout=120):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_exited(process):
    """A process holds its file locks until its last thread has ended."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


def kill_during_build(study_file):
    """Kill only the parent process once dbt has built a model, and check that dbt ends with it."""
    log = read_study(study_file).output / "dbt" / "logs" / "dbt.log"
    log.unlink()
    with subprocess.Popen([sys.executable, "-m", "littlefox", "run", study_file]) as process:
        wait_until(lambda: log.exists() and "OK created" in log.read_text())
        [dbt_process] = psutil.Process(process.pid).children()
        process.kill()
    wait_until(lambda: has_exited(dbt_process))
    assert "Completed successfully" not in log.read_text()


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))


def test_a_run_opens_no_connection(completed_run):
    assert len(list((completed_run / "audit").glob("*.audited"))) >= 2
    assert not (completed_run / "audit" / "network.log").exists()


def test_a_second_run_does_nothing_and_imports_no_slow_library(completed_run):
    stderr = run_cli("run", completed_run / "study.yml", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert stderr.count("up to date") == 5
    modules = {line.split()[-1] for line in stderr.splitlines()}
    assert "duckdb" in modules and not {"sklearn", "torch", "xgboost", "great_expectations"} & modules


def test_a_kill_or_a_full_disk_in_any_stage_loses_nothing(study_file):
    study = read_study(study_file)
    (study.output / "notes.txt").write_text("note")
    query_warehouse(study, "delete from meta.fits")
    report_body, metrics = study.report_path.read_bytes().split(b"<body>")[1], query_warehouse(study, METRICS)
    inputs = {path: path.read_bytes() for path in study.source.path.iterdir()}
    for index, stage in enumerate(STAGES):
        if stage == "build":
            kill_during_build(study_file)
        else:
            killed = subprocess.run([sys.executable, "-c", KILLED_CLI, *KILL_POINTS[stage], "run", study_file])
            assert killed.returncode == -signal.SIGKILL, stage
        assert set(query_warehouse(study, "from meta.stages").stage) & set(STAGES) == set(STAGES[:index])
        disk_full = run_cli("run", study_file, preexec_fn=limit_file_size)
        assert disk_full.returncode == 2 and "Traceback" not in disk_full.stderr, (stage, disk_full.stderr)
        assert study.report_path.read_bytes().endswith(report_body)
        assert b"This report is out of date" in study.report_path.read_bytes()
        assert (study.output / "tables" / "OUT_OF_DATE.txt").exists()
        assert query_warehouse(study, METRICS).equals(metrics)
        assert query_warehouse(study, "from results.provenance").is_current[0] == (stage == "report")
        if stage == "validate":
            assert not (study.output / "validation" / "checks.json").exists()
    assert run_cli("run", study_file).returncode == 0
    assert query_warehouse(study, METRICS).equals(metrics)
    assert b"out of date" not in study.report_path.read_bytes() and not list(study.output.rglob("OUT_OF_DATE.txt"))
    assert (study.output / "notes.txt").read_text() == "note"
    assert {path: path.read_bytes() for path in study.source.path.iterdir()} == inputs


def test_a_rerun_without_its_source_marks_the_report_as_out_of_date(study_file):
    study = read_study(study_file)
    (study.source.path / "people.csv").unlink()
    assert run_cli("run", study_file).returncode == 2
    assert b"This report is out of date" in study.report_path.read_bytes()


def test_a_new_model_or_rate_reuses_the_parsed_project_the_cohort_and_the_finished_fits(completed_run):
    study_file = completed_run / "study.yml"
    study = read_study(study_file)
    fit_keys = set(query_warehouse(study, "select key from meta.fits").key)
    log = study.output / "dbt" / "logs" / "dbt.log"
    assert "full parse" in log.read_text() and " marts.cohort " in log.read_text()
    log.unlink()

    study_file.write_text(json.dumps(SETTINGS | {"models": ["logistic", "svm"]}))
    with pytest.warns(UserWarning, match="other data, settings or code"):
        littlefox.results(study_file)
    assert run_cli("train", study_file).stderr.count("up to date") == 3
    keys = query_warehouse(study, "select key from meta.fits").key
    assert keys.is_unique and len(set(keys) - fit_keys) == 2

    study_file.write_text(json.dumps(SETTINGS | {"noise": SETTINGS["noise"] | {"rates": [0.1, 0.2]}}))
    results = littlefox.run(study_file)
    assert set(results.table("noise_metrics").variant_id) == {"clean", "ncar_0.1_r1", "ncar_0.2_r1"}
    assert " marts.noise_variants " in log.read_text()
    assert "full parse" not in log.read_text() and " marts.cohort " not in log.read_text()


def test_another_study_of_the_same_shape_reuses_the_parsed_project(completed_run, tmp_path):
    (study_file := completed_run / "other.yml").write_text(json.dumps(SETTINGS | {"output": str(tmp_path), "seed": 2}))
    assert (
        run_cli("build", study_file, env=os.environ | {"LITTLEFOX_CACHE": str(completed_run / "cache")}).returncode == 0
    )
    log = (tmp_path / "dbt" / "logs" / "dbt.log").read_text()
    assert " marts.cohort " in log and "full parse" not in log
    assert query_warehouse(read_study(study_file), "from marts.noise_settings where name like '%seed'").value[0] == "2"


def test_a_busy_output_gets_a_message(completed_run):
    study_file = completed_run / "study.yml"
    with lock_output_directory(read_study(study_file)):
        assert "another littlefox run" in run_cli("run", study_file).stderr
    with duckdb.connect(read_study(study_file).warehouse_path):
        assert "open in another program" in run_cli("run", study_file).stderr


def test_a_foreign_or_newer_warehouse_is_refused(study_file):
    query_warehouse(read_study(study_file), "update meta.format set version = 99")
    assert "newer littlefox" in run_cli("run", study_file).stderr
    query_warehouse(read_study(study_file), "drop schema meta cascade")
    assert "not made by littlefox" in run_cli("run", study_file).stderr


def test_variants_that_cannot_fit_on_the_disk_are_refused(study_file):
    study_file.write_text(json.dumps(SETTINGS | {"noise": {"replicates": 100_000_000}}))
    refused = run_cli("build", study_file)
    assert refused.returncode == 2
    assert "variants need about" in refused.stderr and " 18000000" in refused.stderr


def test_the_python_api_gives_tables_and_figures(completed_run):
    results = littlefox.run(completed_run / "study.yml")
    assert results.query("select count(*) as n from marts.code_blocks").n[0] == 285
    assert results.figure(next(iter(results.figures()))).svg().startswith("<svg")
    with pytest.raises(littlefox.InputError, match="noise_metrics"):
        results.table("metrics")


def test_dbt_runs_with_the_studys_settings(completed_run):
    stdout = run_cli("dbt", completed_run / "study.yml", "show", "--select", "int_variants").stdout
    assert "ncar_0.1_r1" in stdout and "nar_0.05" not in stdout


def test_the_documented_python_example_runs(completed_run, capsys):
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    example = page.split("```python")[1].split("```")[0]
    variables = {}
    exec(example.replace("studies/demo_noise.yml", str(completed_run / "study.yml")), variables)
    assert len(variables["findings"]) == 285 and set(variables["cohort"].sex) == {"F", "M"}
    assert capsys.readouterr().out
