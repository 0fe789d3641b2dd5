"""The warehouse format, and the upgrade from each earlier version."""

import json
from pathlib import Path

import duckdb
from ruamel.yaml import YAML

from littlefox.core.managed_files import hash_file, record_entries

CREATE_FORMAT_1 = """
    create schema meta;
    create table meta.format as select 1 as version;
    create table meta.stages (stage text, fingerprint text, finished_at timestamp);
    create table meta.fits (key text, arrays blob);
"""


def upgrade_to_format_2(connection: duckdb.DuckDBPyConnection, output_directory: Path) -> None:
    """Format 2 lists the relations and files that littlefox manages, so that it never removes a user's."""
    relations = YAML(typ="safe").load(Path(__file__).with_name("format_1_relations.yml"))
    connection.execute(
        """
        create table meta.relations as
        select table_schema as schema_name, table_name from information_schema.tables
        where concat(table_schema, '.', table_name) in ?
        """,
        [[f"{schema}.{name}" for schema, names in relations.items() for name in names.split()]],
    )
    if (old_manifest := output_directory / ".littlefox-exports.json").exists():
        record_entries(output_directory, "report", set(map(tuple, json.loads(old_manifest.read_bytes()))))
        old_manifest.unlink()
    if connection.execute("select 1 from meta.stages where stage = 'validate'").fetchone():
        names = [f"validation/{name}" for name in ("checks.json", "junit.xml", "data_docs.html")]
        checksums = {name: hash_file(output_directory / name) for name in names}
        record_entries(output_directory, "validation", {entry for entry in checksums.items() if entry[1]})


MIGRATIONS = [upgrade_to_format_2]
FORMAT_VERSION = 1 + len(MIGRATIONS)
