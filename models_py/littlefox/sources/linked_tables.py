"""Reading a source in place: each table of `raw` is a view on a table of the user's own warehouse."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import sqlglot

from littlefox.config import Study
from littlefox.config.source_files import FileSettings
from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.core.hashing import hash_values
from littlefox.core.names import normalize_name
from littlefox.sources.formats import FORMATS
from littlefox.sources.readers.headers import Header, Indices, check_unused_columns, find_header
from littlefox.sources.readers.layout import Column, Table, is_ignored
from littlefox.sources.readers.name_hints import suggests_table
from littlefox.storage.engine import quote_identifier, quote_literal

if TYPE_CHECKING:
    from littlefox.storage.external import ExternalEngine

_SQL_TYPES = {"year": "int", "date": "date", "timestamp": "timestamp", "number": "double", "result": "double"}
_CENSORED_NUMBER = r"^[<>=≤≥ ]*-?[0-9]{1,30}([.][0-9]{1,30})?$"


class LinkedSource:
    def __init__(self, study: Study, engine: ExternalEngine) -> None:
        self.source, self.engine = study.source, engine
        self.format = FORMATS[study.study][study.source.format]
        if not self.format.define_linked_tables:
            raise InputError(f"source.path: the format {self.format.name} is read from files, not from a warehouse")
        if not self.source.database_schema:
            raise InputError("source: give `database_schema` to read tables in the warehouse, or `path` to read files")
        self.schema = self.source.database_schema
        self.tables = self.format.define_linked_tables(study)
        self.relation_names = sorted(engine.list_native_relations(self.schema))
        self.unused: list[tuple[str, str | None, str]] = []
        self.time_zones: set[bool] = set()
        self.relations = {table.name: name for table in self.tables if (name := self._find_relation(table))}
        self.views = {table.name: self._build_view(table) for table in self.tables}
        if len(self.time_zones) == 2 and not self.source.time_zone:
            raise InputError(f"{self.schema} has timestamps with and without a time zone; set `source.time_zone`")

    def compute_checksums(self) -> dict[str, str]:
        """A checksum of the columns that are read from each table. The engine scans them."""
        return {
            f"{self.schema}.{relation}": hash_values(self.views[name], self.engine.compute_checksum(self.views[name]))
            for name, relation in self.relations.items()
        }

    def write_views(self) -> None:
        for name in sorted(set(self.relation_names) - set(self.relations.values())):
            if not is_ignored(name, self.source):
                self._check_unused_relation(name)
            self.unused.append(("table", self.schema, name))
        for name, query in self.views.items():
            self.engine.write_view("raw", f"{self.format.name}_{name}", query)
        checksums = self.compute_checksums()
        sizes = pa.nulls(len(checksums), pa.int64())
        files = {"file_name": list(checksums), "bytes": sizes, "sha256": list(checksums.values())}
        self.engine.write_table("raw", "input_files", pa.table(files))
        schema = pa.schema({"kind": pa.string(), "location": pa.string(), "name": pa.string(), "count": pa.int32()})
        rows = [dict(zip(schema.names, (*entry, 1), strict=True)) for entry in self.unused]
        self.engine.write_table("raw", "unused_inputs", pa.Table.from_pylist(rows, schema))
        for kind, location in dict.fromkeys(entry[:2] for entry in self.unused):
            names = [name for *group, name in self.unused if group == [kind, location]]
            progress.log_info(f"load: unused {kind}s of {location}: {', '.join(names)}")

    def _find_relation(self, table: Table) -> str | None:
        if table.is_skipped:
            return None
        configured = self.source.files.get(table.name)
        for candidate in [configured] if configured else (table.name, *table.aliases):
            for name in self.relation_names:
                if normalize_name(name) == normalize_name(candidate):
                    return name
        if table.required or configured:
            raise InputError(
                f"the schema {self.schema} has no table `{configured or table.name}` that this user may read; "
                f"if it has another name, set `source.files.{table.name}`"
            )
        return None

    def _check_unused_relation(self, name: str) -> None:
        for table in self.tables:
            is_similar = table.name in self.relations and suggests_table(name, table.name)
            if is_similar and self._read_schema(name).names == self._read_schema(self.relations[table.name]).names:
                raise InputError(
                    f"{self.schema}.{name} looks like a part or a copy of `{table.name}`, but is not read; name a "
                    f"view of all the parts in `source.files.{table.name}`, or list it in `source.ignore`"
                )

    def _quote_relation(self, name: str) -> str:
        return ".".join(map(quote_identifier, [*self.schema.split("."), name]))

    def _transpile_query(self, sql: str) -> str:
        return sqlglot.parse_one(sql, read="duckdb").transform(self.engine.rewrite_node).sql(self.engine.dialect)

    def _read_schema(self, name: str) -> pa.Schema:
        sql = f"select * from {self._quote_relation(name)} limit 0"
        return self.engine.query_native(self._transpile_query(sql)).schema

    def _build_view(self, table: Table) -> str:
        if table.name not in self.relations:
            return self._transpile_query(f"select {self._build_select_list(table, {}, [], '')} where false")
        relation = self.relations[table.name]
        location, fields = f"{self.schema}.{relation}", list(self._read_schema(relation))
        header = find_header([[field.name for field in fields]], table, self.source, location)
        check_unused_columns(header, table, self.source, location)
        self.unused += [("column", table.name, name) for name in header.list_unused_names()]
        selects = [
            f"select {self._build_select_list(table, indices, fields, location, position)} "
            f"from {self._quote_relation(relation)} {condition}"
            for position, indices, condition in _list_branches(header, fields)
        ]
        return self._transpile_query(" union all ".join(selects))

    def _build_select_list(
        self, table: Table, indices: Indices, fields: list[pa.Field], location: str, position: int | None = None
    ) -> str:
        expressions: dict[str, str] = {}
        for column in table.columns:
            expressions[column.name] = f"cast(null as {_SQL_TYPES.get(column.kind, 'text')})"
            expressions |= {column.text_name: "cast(null as text)"} if column.text_name else {}
            if column in indices:
                column_fields = [fields[index] for index in indices[column]]
                expressions |= _convert_column(column, column_fields, self.source, location)
                if column.kind == "timestamp":
                    self.time_zones.add(bool(getattr(column_fields[0].type, "tz", None)))
        if position:
            expressions["position"] = f"cast({position} as text)"
        expressions |= {"source_file": f"cast({quote_literal(location)} as text)", "source_row": "cast(null as bigint)"}
        if self.engine.dialect == "postgres":
            text_names = expressions.keys() - {column.name for column in table.columns if column.kind in _SQL_TYPES}
            expressions |= {name: f'({expressions[name]}) collate "C"' for name in text_names - {"source_row"}}
        return ", ".join(f"{expression} as {quote_identifier(name)}" for name, expression in expressions.items())


def _list_branches(header: Header, fields: list[pa.Field]) -> Iterator[tuple[int | None, Indices, str]]:
    """One branch of the view for each of DX1 to DXn. A row without any code stays in the first, to be counted."""
    if not header.repetitions:
        yield None, header.indices, ""
    has_code = [
        f"coalesce(not regexp_matches(trim({quote_identifier(fields[indices[0]].name)}), '^(-[-0-9]*)?$'), false)"
        for _, group in header.repetitions
        for column, indices in group.items()
        if column.repeats
    ]
    for number, (position, group) in enumerate(header.repetitions):
        condition = has_code[number] if number else f"{has_code[0]} or not ({' or '.join(has_code)})"
        yield position, header.indices | group, f"where {condition}"


def _convert_column(column: Column, fields: list[pa.Field], source: FileSettings, location: str) -> dict[str, str]:
    """SQL for the values of `column`, by name. A type that cannot hold its values faithfully stops the load."""
    data_type: Any = fields[0].type
    name = quote_identifier(fields[0].name)
    text = " || '-' || ".join(f"nullif(trim(cast({quote_identifier(field.name)} as text)), '')" for field in fields)
    is_number = pa.types.is_integer(data_type) or pa.types.is_floating(data_type) or pa.types.is_decimal(data_type)
    is_time = pa.types.is_temporal(data_type)
    match column.kind:
        case "code" if is_number:
            cause = "is stored as numbers, so it has lost its leading zeros"
        case "id" if pa.types.is_floating(data_type) and not (fields[0].metadata or {}).get(b"is_exact"):
            cause = "is a floating-point number, which rounds long ids"
        case "sex" if codes := source.sex_codes:
            words = (
                f"when {quote_literal(codes.female.lower())} then 'F' when {quote_literal(codes.male.lower())} then 'M'"
            )
            return {column.name: f"case lower({text}) {words} else {text} end"}
        case "sex" if is_number or pa.types.is_boolean(data_type):
            cause = "is coded; say what the codes mean, as in `source.sex_codes: {female: 2, male: 1}`"
        case "text" | "verbatim" | "id" | "code" | "sex":
            return {column.name: text}
        case _ if len(fields) > 1:
            cause = "is made of several columns"
        case "year" if is_time:
            return {column.name: f"cast(extract(year from {name}) as int)"}
        case "timestamp" if is_time and source.time_zone and not getattr(data_type, "tz", None):
            zoned = f"cast({name} as timestamp) at time zone {quote_literal(source.time_zone)}"
            return {column.name: f"({zoned}) at time zone 'UTC'"}
        case "timestamp" if getattr(data_type, "tz", None):
            return {column.name: f"{name} at time zone 'UTC'"}
        case "date" | "timestamp" if is_time:
            return {column.name: f"cast({name} as {column.kind})"}
        case "year" | "number" | "result" if is_number:
            return {column.name: f"cast({name} as {_SQL_TYPES[column.kind]})"}
        case "result":
            is_numeric = f"regexp_matches({text}, '{_CENSORED_NUMBER}')"
            number = f"case when {is_numeric} then cast(regexp_replace({text}, '^[^-0-9]*', '') as double) end"
            return {column.name: number, str(column.text_name): f"case when not {is_numeric} then {text} end"}
        case _:
            cause = f"has the type {data_type}, and must be a {column.kind}"
    raise InputError(f"{location}: `{fields[0].name}` {cause}. To convert it, name a view in `source.files`")
