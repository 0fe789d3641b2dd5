"""A separate dbt project on PostgreSQL installs the package from a git URL, and reaches a report by the docs."""

import re
from pathlib import Path

import littlefox
from tests.support.postgres import create_source
from tests.support.studies import query_demo_tables, run_cli, run_dbt, write_host_project

ROOT = Path(__file__).parents[2]


def test_the_documented_steps_reach_a_report(postgres, run_shared_study, tmp_path):
    page = (ROOT / "docs" / "dbt-package.md").read_text(encoding="utf-8")
    packages, variables, study = re.findall(r"(?s)```yaml\n(.*?)```", page)[:3]
    create_source(postgres, "ehr", query_demo_tables(run_shared_study))
    postgres.write_profile(tmp_path)
    files = {
        "packages.yml": packages.replace("REPOSITORY_URL", ROOT.as_uri()).replace("RELEASE_TAG", "HEAD"),
        "dbt_project.yml": f"name: host\nprofile: hospital\n{variables}  littlefox_rates: [0.1]\n",
        "models/patients.sql": "select * from ehr.people",
        "models/claim_diagnoses.sql": "select * from ehr.diagnoses",
        "study.yml": study + "models: [logistic]",
    }
    write_host_project(tmp_path, files)
    for arguments in ["deps"], ["build", "--warn-error"]:
        completed = run_dbt(*arguments, cwd=tmp_path)
        assert completed.returncode == 0, completed.stdout[-3000:]
    completed = run_cli("run", "study.yml", cwd=tmp_path)
    assert completed.returncode == 0, completed.stderr
    results = littlefox.results(tmp_path / "study.yml")
    assert results.study.cohort.min_age == results.query("select min(age) as age from marts.cohort").age[0] == 65
    assert postgres.execute("select count(*) from dev_littlefox_study_results.findings") == [(285,)]
    assert "odds ratio" in results.report_path.read_text(encoding="utf-8")
