"""The noise study inside another dbt project, worked by hand."""

from functools import partial
from types import SimpleNamespace

import duckdb
import pytest

from littlefox.core.errors import CheckError, InputError
from littlefox.core.paths import DBT_PROJECT
from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from tests.support.sql_models import MacroReturn, call_macro, compile_template, raise_exception, read_yaml
from tests.support.studies import query_warehouse, run_dbt, write_host_project

FILES = {
    "dbt_project.yml": """
name: host
profile: host
vars:
  littlefox_people: cohort
  littlefox_diagnoses: claims
  littlefox_design: paper
  littlefox_min_age: 60
  littlefox_lookback_days: 1000
  littlefox_replicates: 1
  littlefox_outcome: own
  littlefox_outcome_codes: dementia
  littlefox_feature_codes: blocks
  littlefox_excluded_codes: exclusions
  littlefox_error_rates: rates
models:
  host:
    +schema: marts
""",
    "profiles.yml": "host: {target: dev, outputs: {dev: {type: duckdb, path: warehouse.duckdb, schema: dev}}}",
    "macros/schemas.sql": """
        {% macro generate_schema_name(name, node) %}{{ generate_schema_name_for_env(name, node) }}{% endmacro %}
    """,
    "models/blocks.sql": """
        from (values ('I10-I1A', 'ICD10CM', 'I1'), ('E08-E13', 'ICD10CM', 'E11'), ('mood', 'ICD9CM', '311'))
        as t (block_id, code_system, code)
    """,
    "models/exclusions.sql": "select 'ICD9CM' as code_system, '311' as code",
    "models/rates.sql": "select 'I10-I1A' as block_id, 0.8 as sensitivity, 0.99 as specificity",
    # This model has the name, and the schema, of a littlefox model.
    "models/cohort.sql": """
        from (values
            (1, 1930, 'female'), (2, 1940, 'M'), (3, 1955, 'F'), (4, 1930, 'F'), (4, 1930, 'F'), (5, 1930, 'F')
        ) as t (person_id, birth_year, sex)
    """,
    "models/dementia.sql": "from (values ('ICD9CM', '331.0'), ('ICD9CM', '290')) as t (code_system, code)",
    "models/claims.sql": """
        from (values
            (1, '2009-01-01', '401.9'), (1, '2001-01-01', '250.00'),
            (1, '2010-01-01', '331.0'), (1, '2010-01-01', '311'),
            (2, '2016-01-01', 'E11.9'), (2, '2017-01-01', 'I10'),
            (3, '2009-01-01', '401.9'), (3, '2010-01-01', '401.9'),
            (4, '1999-01-01', '290.0'), (4, '2005-01-01', '401.9'), (4, '2006-01-01', '401.9'),
            (5, '2001-01-01', '401.9'), (5, '2010-01-01', '401.9'), (5, 'unknown', '401.9'), (9, '2010-01-01', '401.9')
        ) as t (person_id, date, code)
    """,
}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    directory = tmp_path_factory.mktemp("host")
    write_host_project(directory, FILES)
    built = run_dbt("build", "--warn-error", cwd=directory)
    assert built.returncode == 0, built.stdout[-4000:]
    assert "unit_test" not in built.stdout
    return directory


def test_a_host_project_builds_the_noise_study_from_its_own_models(host):
    with duckdb.connect(host / "warehouse.duckdb") as connection:

        def query_rows(columns, table):
            return connection.sql(f"select {columns} from dev.littlefox_{table} order by all").fetchall()

        assert query_rows("person_id, is_case, age, sex", "cohort") == [("1", True, 80, "F"), ("2", False, 77, "M")]
        assert query_rows("person_id, block_id", "block_features") == [("1", "I10-I1A"), ("2", "E08-E13")]
        assert query_rows("step, cases, controls", "cohort_attrition") == [
            (1, 2, 3),
            (2, 1, 3),
            (3, 1, 2),
            (4, 1, 1),
            (5, 1, 1),
        ]
        assert query_rows("input_table, reason", "rejected_rows") == [
            ("diagnoses", "date missing or unreadable"),
            ("diagnoses", "person not in people, or rejected there"),
            ("people", "duplicate"),
        ]
        assert query_rows("block_id, is_case, sensitivity", "error_rates") == [
            ("I10-I1A", False, 0.8),
            ("I10-I1A", True, 0.8),
        ]
        assert query_rows("count(*)", "feature_codes where code = '311'") == [(0,)]
        assert connection.sql("select count(*) from dev.cohort").fetchall() == [(6,)]
        assert not connection.sql("from information_schema.tables where table_name like '%icu%'").fetchall()


def test_the_python_stages_use_its_marts_and_settings_in_place(host):
    def run(until, **changes):
        settings = {"study": "noise", "source": {"format": "dbt", "path": "warehouse.duckdb"}}
        run_study(study := parse_study(settings | changes, host / "study.yml"), until)
        return study

    before = (host / "warehouse.duckdb").read_bytes()
    with pytest.raises(InputError, match=r"`noise\.replicates: 1`, `seed: 1`"):
        run("build", noise={"replicates": 2}, seed=2)
    with pytest.raises(InputError, match="other codes"):
        run("build", cohort={"outcome": ["428"]})
    with pytest.raises(InputError, match="prod has no littlefox marts"):
        run("build", source={"format": "dbt", "path": "warehouse.duckdb", "database_schema": "prod"})
    with pytest.raises(InputError, match=r"cohort\.exclude_features: no effect.*littlefox_excluded_codes"):
        run("build", cohort={"exclude_features": ["R41"]})
    study = run("build", cohort={"outcome": ["331.0", "290"], "min_age": 60})
    assert (study.cohort.design, study.cohort.lookback_days, study.noise.replicates) == ("paper", 1000, 1)
    with pytest.raises(CheckError, match="cohort"):
        run("validate")
    assert set(query_warehouse(study, "select status from validation.checks").status) == {"passed", "failed"}
    assert "marts" not in set(query_warehouse(study, "from information_schema.tables").table_schema)
    assert (host / "warehouse.duckdb").read_bytes() == before

    with duckdb.connect(host / "warehouse.duckdb") as connection:
        connection.execute("create or replace view dev.exclusions as select 'ICD9CM' as code_system, '312' as code")
    with pytest.raises(InputError, match="older than the models exclusions"):
        run("build")


def test_the_package_is_inert_on_another_adapter_until_a_study_is_enabled():
    def is_enabled(**variables):
        defaults = read_yaml(DBT_PROJECT / "dbt_project.yml")["vars"]
        macros = SimpleNamespace(raise_error=partial(raise_exception, InputError))
        context = {"var": (defaults | variables).get, "project_name": "host", "target": {"type": "bigquery"}}
        context |= {"littlefox": macros, "return": partial(raise_exception, MacroReturn)}
        module = compile_template(DBT_PROJECT / "macros" / "project" / "sources.sql").make_module(context)
        macros.get_source_format = partial(call_macro, module.get_source_format)
        return call_macro(module.is_enabled, "noise")

    assert is_enabled() is False
    with pytest.raises(InputError, match="the adapter bigquery is not supported"):
        is_enabled(littlefox_people="patients")
