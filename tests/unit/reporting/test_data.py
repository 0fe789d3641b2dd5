import duckdb
import pandas as pd
import pytest

from littlefox.core.errors import MissingRelationError
from littlefox.pipeline.settings import parse_study
from littlefox.reporting.data import Query, ReportData
from littlefox.reporting.rules import ROW, Band, Cell, Condition, Guard, Minimum, Nested, Partition, Subset
from littlefox.sources.formats import FORMATS
from littlefox.stats.suppression import Count
from littlefox.storage.duckdb import DuckDBEngine

ROWS = "('a', 'x', 3, 0.03), ('b', 'x', 50, 0.5), ('c', 'y', 47, 0.47), ('d', 'y', 0, 0.0)"


@pytest.fixture
def open_data(tmp_path):
    connection = duckdb.connect()
    connection.execute(f"""
        create schema marts; create schema results;
        create table marts.groups as select *, 100 as total from (values {ROWS}) as rows (name, site, people, share);
        create table results.scores as select 0.7::double as auroc
    """)
    study = parse_study({"study": "noise", "source": {"format": "demo"}}, tmp_path / "study.yml")
    return lambda with_results=True: ReportData(study, FORMATS["noise"]["demo"], with_results, DuckDBEngine(connection))


def test_a_derived_figure_is_null_where_its_count_is_suppressed(open_data):
    table = open_data().get_table(Query("marts.groups", Subset("people", "share", total="total")))
    assert list(table["people"]) == [Count(0, 20), Count(50, 50), Count(47, 47), Count(0, 0)]
    assert list(table["share"].isna()) == [True, False, False, False]


def test_undeclared_numbers_and_guard_counts_do_not_reach_a_section(open_data):
    assert list(open_data().get_table(Query("marts.groups"))) == ["name", "site"]
    assert list(open_data().get_table(Query("marts.groups", Guard("people", "share")))) == ["name", "site", "share"]


@pytest.mark.parametrize(
    ("rule", "names"),
    [(Guard("people", ROW), "bcd"), (Minimum("people", ROW), "bc"), (Cell("people", ROW, "total"), "bc")],
)
def test_a_rule_can_remove_rows(open_data, rule, names):
    assert list(open_data().get_table(Query("marts.groups", rule))["name"]) == list(names)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (Nested("people"), "≤20 47-67 47 0"),
        (Nested("people", by="site"), "≤20 50 47 0"),
        (Partition("people"), "≤20 33-53 47 0"),
        (Band("people"), "≤20 41-60 41-60 0"),
    ],
)
def test_each_kind_of_count(open_data, rule, expected):
    counts = open_data().get_table(Query("marts.groups", rule))["people"]
    assert " ".join(map(str, counts)).replace("\N{EN DASH}", "-") == expected


def test_a_cell_is_withheld_just_beyond_the_small_counts_too(open_data):
    rows = pd.DataFrame({"people": [0, 21, 22, 78, 79, 100], "total": 100, "share": 0.5})
    table = open_data().get_table(Query(lambda _: rows, Cell("people", "share", total="total")))
    assert list(table["share"].notna()) == [False, False, True, True, False, False]


def test_a_condition_can_withhold_a_published_count(open_data):
    query = Query("select *, site = 'y' as is_safe from marts.groups", Condition("is_safe", "people"), Subset("people"))
    assert list(open_data().get_table(query)["people"].isna()) == [True, True, False, False]


def test_a_query_function_is_suppressed_too(open_data):
    query = Query(lambda warehouse: pd.DataFrame({"people": [7]}), Subset("people"))
    assert list(open_data().get_table(query)["people"]) == [Count(0, 20)]


@pytest.mark.parametrize("source", ["marts.grups", "select * from results.scors"])
def test_a_mistyped_relation_is_an_error(open_data, source):
    with pytest.raises(MissingRelationError):
        open_data().get_table(Query(source, requires="marts.groups"))


def test_an_optional_relation_and_stale_results_are_empty(open_data):
    assert open_data().get_table(Query("marts.absent", requires="marts.absent")).empty
    scores = Query("results.scores", public="auroc")
    assert (len(open_data().get_table(scores)), len(open_data(with_results=False).get_table(scores))) == (1, 0)
