"""The Spark configuration, without starting Spark."""

import re

import pytest

from littlefox.core.errors import InputError
from littlefox.core.paths import DBT_PROJECT, PACKAGE
from littlefox.pipeline.settings import parse_study
from littlefox.storage.profiles import Target
from littlefox.storage.spark import connect, exchange, session
from tests.support.studies import NOISE_DEMO


def parse_spark_study(tmp_path, **properties):
    resources = {"threads": 3, "memory": "1.5GiB", "spark": properties}
    return parse_study(NOISE_DEMO | {"engine": "spark", "resources": resources}, tmp_path / "study.yml")


def test_spark_stays_on_this_machine_unless_given_a_master(tmp_path):
    local = session.build_spark_config(parse_spark_study(tmp_path))
    assert (local["spark.master"], local["spark.driver.host"]) == ("local[3]", "127.0.0.1")
    assert local["spark.driver.memory"] == "1536m"
    cluster = session.build_spark_config(parse_spark_study(tmp_path, **{"spark.master": "yarn"}))
    assert cluster["spark.master"] == "yarn"
    assert "spark.driver.host" not in cluster


def test_a_shared_metastore_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"spark\.hadoop\.hive\.metastore\.uris"):
        session.build_spark_config(
            parse_spark_study(tmp_path, **{"spark.hadoop.hive.metastore.uris": "thrift://shared"})
        )


def test_a_missing_extra_is_named_before_anything_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"littlefox\[spark\]"):
        exchange.get_build_inputs(parse_spark_study(tmp_path))


def test_every_view_that_the_report_reads_is_exported():
    models = (DBT_PROJECT / "models" / "marts").rglob("*.sql")
    views = {f"marts.{path.stem}" for path in models if re.search(r"materialized ?= ?.view", path.read_text())}
    paths = [*PACKAGE.glob("studies/*/sections/*.py"), *PACKAGE.glob("studies/*/history.py")]
    relations = {name for path in paths for name in re.findall(r"marts\.\w+", path.read_text())}
    assert views & relations == set(exchange.REPORT_VIEWS)


def test_the_connect_url_comes_from_the_profile_or_else_the_environment(monkeypatch):
    def build_properties(**settings):
        return connect.build_connect_properties(Target("spark", "dev_", {"method": "session"} | settings))

    monkeypatch.setenv("SPARK_REMOTE", "sc://localhost:1")
    assert build_properties()["spark.remote"] == "sc://localhost:1"
    parameters = {"spark.remote": "sc://localhost:2", "spark.sql.session.timeZone": "Asia/Tokyo"}
    properties = build_properties(server_side_parameters=parameters)
    assert (properties["spark.remote"], properties["spark.sql.session.timeZone"]) == ("sc://localhost:2", "UTC")
    for settings in {"method": "thrift"}, {"server_side_parameters": {"spark.remote": "localhost/;token=zq81"}}:
        with pytest.raises(InputError, match="needs `method: session`") as error:
            build_properties(**settings)
        assert "zq81" not in str(error.value)
