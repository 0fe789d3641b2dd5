"""A whole run on flawed files, as a user would make it."""

import json

import pytest

from littlefox.pipeline.settings import read_study
from tests.support.studies import query_warehouse, run_cli

SECRETS = ["zq81secret", "QX77SECRET", "1873-04-05"]


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    """Single-visit data without the setting for it, and a few bad rows with an id and values found nowhere else."""
    folder = tmp_path_factory.mktemp("flawed")
    person, code, day = SECRETS
    people = [f"p{n},1930,F" for n in range(200)] + [f"{person},1930,F"] * 2
    diagnoses = [f"p{n},2010-03-04,{given},ICD9CM" for n in range(200) for given in ("4019", ("3310", "4280")[n % 2])]
    diagnoses += [
        f"{person},{day},4019,ICD9CM",
        f"{person},2010-03-04,{code},ICD10CM",
        f"{person},2010-03-04,{code},{code}",
        f"{person},,{code},ICD9CM",
        f"{person},2010-03-04,,ICD9CM",
        f"{person}2,2010-03-04,4019,ICD9CM",
    ]
    (folder / "people.csv").write_text("\n".join(["person_id,birth_year,sex", *people]))
    (folder / "diagnoses.csv").write_text("\n".join(["person_id,date,code,code_system", *diagnoses]))
    (folder / "study.yml").write_text(
        """
        study: noise
        source: {format: flat, path: .}
        validation: {data_docs: true, thresholds: {unknown_codes: 0.1%}, severities: {no_icd_code: info}}
        """
    )
    return read_study(folder / "study.yml"), run_cli("run", folder / "study.yml")


def test_a_failure_names_its_cause_stops_training_and_still_writes_the_report(stopped):
    study, run = stopped
    assert run.returncode == 1, run.stderr
    message = run.stderr.splitlines()[-1]
    assert "no cases are left at step" in message
    assert "`cohort.history: through_index`" in message
    assert "cohort_size" in study.report_path.read_text()
    assert query_warehouse(study, "select * from information_schema.tables where table_schema = 'results'").empty


def test_each_flaw_is_counted_once_and_its_sql_lists_it(stopped):
    study, _ = stopped
    checks = query_warehouse(study, "select * from validation.checks").set_index("check_id")
    assert "broken" not in set(checks.status)
    assert list(checks.index[checks.stops_training]) == ["unknown_codes", "cohort_size"]
    flaws = ["duplicate_people", "orphans", "unreadable_dates", "impossible_dates", "missing_codes", "no_icd_code"]
    for check in checks.loc[[*flaws, "unknown_codes"]].itertuples():
        assert (check.Index, check.failing_rows, len(query_warehouse(study, check.sql))) == (check.Index, 1, 1)


def test_no_planted_id_or_value_is_in_any_output_or_log(stopped):
    study, run = stopped
    files = [path for path in study.output.rglob("*") if path.is_file() and path != study.warehouse_path]
    assert {"report.html", "checks.json", "junit.xml", "data_docs.html", "dbt.log"} <= {path.name for path in files}
    texts = {str(path): path.read_bytes() for path in files} | {"the terminal": (run.stdout + run.stderr).encode()}
    assert [name for name, text in texts.items() for secret in SECRETS if secret.lower().encode() in text.lower()] == []
    exported = json.loads((study.output / "validation" / "checks.json").read_text())["checks"]
    assert next(check["failing_rows"] for check in exported if check["check_id"] == "orphans") == "≤20"
