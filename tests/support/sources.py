"""Loading small files, and reading them through the staging models."""

import io

import duckdb
import openpyxl

from littlefox.config.source_files import FileSettings
from littlefox.pipeline.settings import parse_study
from littlefox.sources.readers.tables import load_table
from littlefox.storage.duckdb import DuckDBEngine
from tests.support.sql_models import ModelBuilder


def write_files(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return directory


def create_workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def read_table(directory, table, select="* exclude (source_file, source_row)", **settings):
    """The rows that the table reader loads from a table's files."""
    with duckdb.connect() as connection:
        connection.execute("create schema meta; create table meta.relations (schema_name text, table_name text)")
        load_table(DuckDBEngine(connection), "t", table, FileSettings(path=directory, **settings))
        return connection.execute(f"select {select} from raw.t order by source_file, source_row").fetchall()


def parse_noise_study(directory, source, **settings):
    return parse_study({"study": "noise", "source": source} | settings, directory / "study.yml")


def open_loaded_source(study):
    """A connection to the study's `raw` schema, with a view of each noise staging model of its format."""
    builder = ModelBuilder(study)
    if study.study == "noise" and study.source.format != "demo":
        for table in ("people", "diagnoses", "visits", "observation_periods"):
            model = builder.build_relation(f"stg_{study.source.format}__{table}")
            builder.connection.execute(f"create temp view {table} as from {model}")
    return builder.connection


def query_rows(connection, sql):
    """Sorted rows, with dates as text."""
    rows = connection.execute(f"from ({sql}) order by all").fetchall()
    return [tuple(cell.isoformat() if hasattr(cell, "isoformat") else cell for cell in row) for row in rows]
