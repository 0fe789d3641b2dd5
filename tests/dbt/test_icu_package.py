"""The missingness study inside another dbt project, with no Python stage."""

import duckdb
import pytest

from littlefox.core.errors import InputError
from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from littlefox.storage.connections import open_warehouse
from tests.support.studies import run_dbt, write_host_project

FILES = {
    "dbt_project.yml": """
name: host
profile: host
vars:
  littlefox_stays: icu_stays
  littlefox_measurements: charted
  littlefox_labels: outcomes
  littlefox_site_roles: roles
""",
    "profiles.yml": "host: {target: dev, outputs: {dev: {type: duckdb, path: host.duckdb, schema: dev}}}",
    # One of the host's models has the name of a littlefox model.
    "models/icu_stays.sql": "from (values (1, 'East'), (2, 'West')) as t (stay_id, site)",
    "models/charted.sql": """
        from (values
            (1, 0.5, 'Pulse', '50', null), (2, 1.5, 'Pulse', '70 bpm', null), (2, 2, 'Pulse', 'artefact', null),
            (2, 3, 'Pulse', '90', '/min'), (2, 3, 'Pulse', '90', '/min')
        ) as t (stay_id, elapsed, variable, value, unit)
    """,
    "models/outcomes.sql": "from (values (1, 'died', true), (2, 'died', false)) as t (stay_id, task, label)",
    "models/roles.sql": "select 'west' as site, 'train' as split",
}


def test_a_host_project_builds_the_marts_from_its_own_models(tmp_path):
    write_host_project(tmp_path, FILES)
    built = run_dbt("build", "--warn-error", "--select", "package:host", "tag:missingness", cwd=tmp_path)
    assert built.returncode == 0, built.stdout[-3000:]
    with duckdb.connect(tmp_path / "host.duckdb") as connection:
        assert connection.sql("from dev_littlefox_marts.icu_model_inputs order by all").fetchall() == [
            ("1", 0, -3, 1),
            ("2", 1, -1, 1),
            ("2", 2, 0, 1),
            ("2", 3, 1, 1),
        ]
        assert connection.sql("from dev_littlefox_marts.icu_labels order by all").fetchall() == [
            ("1", "died", 1),
            ("2", "died", 0),
        ]

    settings = {"study": "missingness", "source": {"format": "dbt", "path": "host.duckdb", "database_schema": "dev"}}
    with pytest.raises(InputError, match="littlefox_icu_features: true"):
        run_study(parse_study(settings | {"models": ["xgboost"]}, tmp_path / "study.yml"), "build")
    run_study(study := parse_study(settings, tmp_path / "study.yml"), "build")
    with open_warehouse(study) as engine:
        assert engine.query_arrow("select label from marts.icu_labels order by stay_id")[0].to_pylist() == [1, 0]
