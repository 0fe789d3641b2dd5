"""Running one bundled check on a corrupted copy of a database."""

from littlefox.storage.duckdb import open_duckdb
from littlefox.validation.runner import run_suites
from littlefox.validation.suites import read_suites
from tests.support.studies import copy_study


def read_checks(study):
    """Each check as a suite of its own, by id."""
    return {
        check.id: suite.model_copy(update={"expectations": [check]})
        for suite in read_suites(study)
        for check in suite.expectations
    }


def run_check_after(corruption, suite, study, output_directory):
    study = copy_study(study, output_directory)
    with open_duckdb(study) as database:
        database.connection.execute(corruption)
        [outcome] = run_suites([suite], study, database)
    return outcome
