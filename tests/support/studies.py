"""Settings that many tests share, and helpers to run and read a study."""

import os
import shutil
import subprocess
import sys

import duckdb

from littlefox.core.paths import DBT_PROJECT

# tests/conftest.py gives every other study one thread. These are compared with their one-thread copies.
TWO_THREADS = {"threads": 2}

NOISE_DEMO = {
    "study": "noise",
    "source": {"format": "demo"},
    "noise": {"rates": [0.05, 0.3], "replicates": 2},
    "resources": TWO_THREADS,
}
MISSINGNESS_DEMO = {"study": "missingness", "source": {"format": "demo"}, "resources": TWO_THREADS}
MISSINGNESS_SHIFTED = MISSINGNESS_DEMO | {
    "models": ["xgboost"],
    "shift": {"rates": [0.1, 0.3]},
    "resources": {"threads": 1},
}


def build_nhds_settings(data):
    return {
        "study": "noise",
        "source": {"format": "nhds", "path": str(data / "nhds2010")},
        "cohort": {"design": "paper"},
        "noise": {"rates": [0.05, 0.1, 0.3], "replicates": 1},
        "small_count": 0,
    }


def build_synpuf_settings(data):
    return build_nhds_settings(data) | {"source": {"format": "synpuf", "path": str(data / "synpuf")}}


def build_physionet_settings(data, year):
    name = f"physionet{year}"
    return {
        "study": "missingness",
        "source": {"format": name, "path": str(data / name)},
        "small_count": 0,
        "resources": TWO_THREADS,
    }


def copy_study(study, directory):
    shutil.copytree(study.output, directory, dirs_exist_ok=True, ignore=shutil.ignore_patterns("dbt", "*.lock"))
    return study.model_copy(update={"output": directory})


def query_warehouse(study, sql):
    with duckdb.connect(study.warehouse_path) as connection:
        return connection.execute(sql).df()


def run_cli(*arguments, **options):
    """Run the command as a user does."""
    command = [sys.executable, "-P", "-m", "littlefox", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def write_host_project(directory, files):
    """Write a dbt project, with the link that `dbt deps` makes for littlefox as a local package."""
    for name, content in files.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(content)
    if "packages.yml" not in files:
        (directory / "packages.yml").write_text("packages: [{local: littlefox}]")
        (directory / "dbt_packages").mkdir()
        (directory / "dbt_packages" / "littlefox").symlink_to(DBT_PROJECT)


def run_dbt(*arguments, cwd, **environment):
    """Run dbt as a user does, with no littlefox command."""
    command = [sys.executable, "-c", "from dbt.cli.main import cli; cli()", *map(str, arguments)]
    environment = os.environ | {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false"} | environment
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def query_demo_tables(run_shared_study):
    """About a seventh of the demo's people and their diagnoses, as flat tables."""
    demo = run_shared_study(NOISE_DEMO, "build")
    columns = {"people": "birth_year, sex", "diagnoses": "date, code, code_system"}
    sql = "select person_id, {} from input.input_{} where person_id < 'demo-12'"
    return {name: query_warehouse(demo, sql.format(selected, name)) for name, selected in columns.items()}
