import pandas as pd
import pytest

from littlefox.core.errors import InputError, MissingRelationError
from littlefox.pipeline.settings import parse_study
from littlefox.storage.duckdb import open_duckdb

ROWS = pd.DataFrame({"n": [1]})


@pytest.fixture
def database(tmp_path):
    study = parse_study({"study": "noise", "source": {"format": "demo"}, "output": "."}, tmp_path / "study.yml")
    with open_duckdb(study) as database:
        with database.replace_schema("results"):
            database.write_table("results", "previous", ROWS)
        database.connection.execute("create table results.user_table as select 7 as n")
        yield database


def test_replacing_a_schema_drops_only_managed_tables(database):
    with database.replace_schema("results"):
        database.write_table("results", "current", ROWS)
    assert database.list_tables("results") == ["current", "user_table"]
    with database.replace_schema("results"):
        pass
    assert database.list_tables("results") == ["user_table"]


def test_a_users_table_is_not_overwritten(database):
    with pytest.raises(InputError, match=r"never overwritten.*user_table"), database.replace_schema("results"):
        database.write_table("results", "user_table", ROWS)
    assert database.list_tables("results") == ["previous", "user_table"]
    assert database.query_frame("select n from results.user_table").n.tolist() == [7]


def test_a_mistyped_relation_is_an_error(database):
    assert database.query_arrow(f"select * from {database.resolve_relation('results.previous')}").num_rows == 1
    with pytest.raises(MissingRelationError, match=r"results\.previos"):
        database.resolve_relation("results.previos")
