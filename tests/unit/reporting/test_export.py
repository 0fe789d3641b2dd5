import csv
import io

import duckdb
import pandas as pd
import pytest

from littlefox.reporting import export
from littlefox.reporting.content import Section, Table


def export_cells(*cells, delimiter=","):
    table = Table("t", "", pd.DataFrame({"=heading": cells}))
    [content] = export.render_files([Section("s", "", [table])]).values()
    return [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter) for cell in row]


def test_numbers_are_plain_and_other_cells_are_as_printed():
    cells = ["1,234", "\N{MINUS SIGN}0.25", "\N{EM DASH}", "≤20", 'a "b", c\nd', "A00-A09"]
    assert export_cells(*cells)[1:] == ["1234", "-0.25", "", *cells[3:]]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_cell_is_a_formula(delimiter):
    cells = export_cells("=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "a;=1", "a\n=1", delimiter=delimiter)
    assert not [cell for cell in cells if cell.strip().startswith(("=", "+", "-", "@"))]


def export_sql(sql, delimiter=","):
    [content] = export.render_files([Section("s", "", [Table("t", "", pd.DataFrame({"SQL": [sql]}))])]).values()
    return [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter) for cell in row]


def test_sql_with_comments_is_unchanged():
    sql = "select 1 -- the first\n-- a whole line\n    -- indented, too\nfrom range(1)"
    assert export_sql(sql) == ["SQL", sql]


def test_sql_that_starts_like_a_formula_is_guarded_and_still_runs():
    sql = "-- first\nselect 1\n  + abs(2)\n-- see (this)\n- 4\n= -1"
    assert duckdb.sql(export_sql(sql)[1]).fetchall() == [(True,)]
    for delimiter in ",;\t":
        assert not [cell for cell in export_sql(sql, delimiter) if cell.strip().startswith(("=", "+", "-", "@"))]


def test_a_numeric_csv_has_each_number_and_bound_in_its_own_column():
    rows = {
        "Code": ["290\N{EN DASH}294", "038.9", "311", "=1"],
        "Cases": ["1,234 (5.6%)", "≤20", "21\N{EN DASH}40", "2015.5 (8.1)"],
        "Gain (95% CI)": ["0.10 (\N{MINUS SIGN}0.05 to 0.25)", "1.70 (1.52\N{EN DASH}1.90)", "\N{EM DASH}", "<0.001"],
    }
    assert export.render_numeric_csv(Table("t", "", pd.DataFrame(rows))).decode("utf-8-sig").splitlines() == [
        "code,cases,cases_sd,cases_percent,cases_low,cases_high,gain,gain_low,gain_high",
        "290\N{EN DASH}294,1234,,5.6,,,0.10,-0.05,0.25",
        "038.9,,,,0,20,1.70,1.52,1.90",
        "311,,,,21,40,,,",
        "'=1,2015.5,8.1,,,,,,0.001",
    ]
