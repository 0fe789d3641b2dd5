"""The Spark Connect engine on small tables: uploads, failed writes, errors and sources in the catalogue."""

import socket
from dataclasses import replace
from datetime import date, datetime

import pyarrow as pa
import pytest

from littlefox.core.errors import InputError, QueryError, WarehouseError
from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from littlefox.sources import get_load_inputs
from littlefox.storage.connections import open_warehouse
from littlefox.storage.spark import connect
from tests.support.spark_cluster import TOKEN
from tests.support.studies import NOISE_DEMO

pytestmark = pytest.mark.spark


@pytest.fixture
def create_study(spark_cluster, tmp_path):
    def create(settings=NOISE_DEMO, cluster=spark_cluster):
        connection = cluster.write_profile(tmp_path) | {"schema_prefix": f"{tmp_path.name}_"}
        return parse_study(settings | {"dbt": connection}, tmp_path / "study.yml")

    return create


@pytest.fixture
def engine(create_study):
    with open_warehouse(create_study()) as engine:
        yield engine


def read_values(engine, relation):
    return engine.query_arrow(f"select value from {relation} order by value")[0].to_pylist()


def create_source(engine, schema, **tables):
    engine.execute_native(f"create schema if not exists {schema}")
    for name, rows in tables.items():
        engine.session.createDataFrame(pa.table(rows)).write.saveAsTable(f"{schema}.{name}", mode="overwrite")


def test_an_upload_is_split_into_batches_and_keeps_its_values(engine, monkeypatch):
    from littlefox.storage.spark import cluster

    text = "it's a \\ `é` ${x} %"
    columns = {"id": range(100), "text": [text, None] * 50, "time": [datetime(2020, 3, 8, 2, 30, 0, 1)] * 100}
    rows = pa.table(columns)
    monkeypatch.setattr(cluster, "UPLOAD_BATCH_BYTES", rows.nbytes // 2)
    assert [len(batch) for batch in cluster.split_upload(rows.to_reader())] in ([50, 50], [49, 49, 2])
    engine.write_table("raw", "rows", rows.to_reader())
    assert engine.query_arrow("select * from raw.rows order by id").to_pydict() == rows.to_pydict()
    assert len(engine.query_arrow("select id from raw.rows where text = ?", [text])) == 50


def test_a_connection_lost_during_a_write_leaves_the_previous_results(create_study):
    def write_results(engine, value, names):
        for name in names:
            engine.write_table("results", name, pa.table({"value": [value]}))

    with open_warehouse(study := create_study()) as engine:
        with engine.replace_schema("results"):
            write_results(engine, 1, ["first", "second"])
        with pytest.raises(WarehouseError, match="connection to Spark"), engine.replace_schema("results"):
            write_results(engine, 2, ["first"])
            engine.session.client.release_session()
            write_results(engine, 2, ["second"])
    with open_warehouse(study) as engine:
        assert [read_values(engine, f"results.{name}") for name in ("first", "second")] == [[1], [1]]
        with engine.replace_schema("results"):
            write_results(engine, 3, ["first"])
        assert engine.list_tables("results") == ["first"] and read_values(engine, "results.first") == [3]
        versions = [name.rpartition("_")[0] for name in engine.list_tables("storage")]
        assert versions == ["meta_relations", "results_first"]


def test_a_table_of_the_user_is_not_overwritten(engine):
    create_source(engine, f"{engine.schema_prefix}results", findings={"value": [7]})
    with pytest.raises(InputError, match="was not made by littlefox"):
        engine.write_table("results", "findings", pa.table({"value": [1]}))
    assert read_values(engine, "results.findings") == [7]


def test_an_error_names_a_missing_column_and_quotes_no_row(engine, capfd):
    create_source(engine, f"{engine.schema_prefix}raw", people={"name": ["Jane Roe"]})
    with pytest.raises(QueryError, match=r"UNRESOLVED_COLUMN.*`age`"):
        engine.query_arrow("select age from raw.people")
    with pytest.raises(QueryError, match="withheld") as error:
        engine.query_arrow("select raise_error(name) from raw.people")
    assert "Jane" not in str(error.value) + "".join(capfd.readouterr())


def test_a_failed_connection_quotes_no_token(create_study, spark_cluster, monkeypatch, capfd):
    monkeypatch.setattr(connect, "_MAX_RETRIES", 1)
    with socket.socket() as closed_socket:
        closed_socket.bind(("127.0.0.1", 0))
        clusters = {
            "connection to Spark failed": replace(spark_cluster, port=closed_socket.getsockname()[1]),
            "refused the credentials": replace(spark_cluster, token=f"{TOKEN}-expired"),
        }
        for message, cluster in clusters.items():
            with pytest.raises(WarehouseError, match=message) as error:
                run_study(create_study(cluster=cluster), "load")
            assert TOKEN not in str(error.value) + "".join(capfd.readouterr())


def test_a_source_in_the_catalogue_is_read_in_place(create_study, engine):
    people = {"person_id": [1, 2], "dob": [date(1940, 2, 3), date(1950, 1, 1)], "sex": ["M", "F"]}
    diagnoses = {"person_id": [1, 2], "date": [date(2016, 1, 1)] * 2, "dx1": ["I10", None], "dx2": ["G309", "-9"]}
    create_source(engine, "claims", people=people, diagnoses=diagnoses)
    study = create_study({"study": "noise", "source": {"format": "flat", "database_schema": "claims"}})
    run_study(study, "load")
    rows = engine.query_arrow("select person_id, birth_year, sex from raw.flat_people order by 1").to_pydict()
    assert list(rows.values()) == [["1", "2"], [1940, 1950], ["M", "F"]]
    rows = engine.query_arrow("select person_id, position, code from raw.flat_diagnoses order by 1, 2").to_pydict()
    assert list(rows.values()) == [["1", "1", "2"], ["1", "2", "1"], ["I10", "G309", None]]
    load_inputs = get_load_inputs(study)
    create_source(engine, "claims", people=people | {"sex": ["F", "F"]})
    assert read_values(engine, "(select sex as value from raw.flat_people)") == ["F", "F"]
    assert get_load_inputs(study) != load_inputs


def test_a_local_time_is_converted_to_utc(engine):
    sql = "select (cast('2020-07-01 12:00:00' as timestamp) at time zone 'America/New_York') at time zone 'UTC'"
    assert engine.query_arrow(sql)[0].to_pylist() == [datetime(2020, 7, 1, 16)]
