import os
from pathlib import Path

import pytest
from filelock import FileLock

from littlefox.core.hashing import hash_values
from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from tests.support.studies import copy_study

TESTS = Path(__file__).parent

# The default of `resources.threads`. Tests run in parallel, so more would only start workers that compete with them.
os.environ.setdefault("LOKY_MAX_CPU_COUNT", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`make test` runs the unit tests that need no build and no public data, and one small run of each study."""
    for item in items:
        is_unit = item.path.is_relative_to(TESTS / "unit") and not {"data", "run_shared_study"} & {*item.fixturenames}
        if not is_unit and not item.path.name.startswith("test_small_"):
            item.add_marker("slow")


def get_directory_or_skip(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable]).resolve()


@pytest.fixture(scope="session")
def data():
    """The directory of public data sets."""
    return get_directory_or_skip("LITTLEFOX_DATA")


@pytest.fixture(scope="session")
def released_directory():
    """The directory of studies that earlier releases stored."""
    return get_directory_or_skip("LITTLEFOX_RELEASED")


@pytest.fixture(scope="session")
def run_shared_study(tmp_path_factory):
    """Run settings up to a stage, once for all tests and workers, and return a private copy of the study.

    A build costs seconds, so tests share the settings in tests/support/studies.py wherever they can.
    """
    root = tmp_path_factory.getbasetemp()
    root = root.parent if os.environ.get("PYTEST_XDIST_WORKER") else root

    def run(settings, until):
        name = hash_values(settings)[:12]
        study = parse_study(settings, root / f"{name}.yml")
        with FileLock(root / f"{name}.lock"):
            run_study(study, until)
            return copy_study(study, tmp_path_factory.mktemp("study"))

    return run


@pytest.fixture(scope="session")
def postgres():
    from tests.support.postgres import start_postgres

    with start_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def spark_cluster(tmp_path_factory):
    from tests.support.spark_cluster import start_spark_cluster

    with start_spark_cluster(tmp_path_factory.mktemp("spark")) as cluster:
        yield cluster
