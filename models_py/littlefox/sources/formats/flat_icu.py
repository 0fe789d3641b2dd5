"""The missingness study's `flat` format: one table each of stays, measurements and labels."""

from dataclasses import replace
from pathlib import Path

from littlefox.config import MissingnessStudy
from littlefox.core.errors import InputError
from littlefox.sources.readers.layout import (
    Column,
    InvalidColumnError,
    MissingColumnError,
    Table,
    describe_table,
    find_files,
)
from littlefox.sources.source_format import SourceFormat
from littlefox.sources.time_checks import TIME_COLUMNS, check_icu_times
from littlefox.storage.duckdb import DuckDBEngine
from littlefox.storage.engine import Engine, quote_identifier, quote_literal

_STAY = Column("stay_id", "id", aliases=("icustay_id",))
_TIMES = (
    Column("time", "timestamp", aliases=("timestamp", "datetime", "charttime"), required=False),
    Column("hours", "number", aliases=("hour",), required=False),
    Column("minutes", "number", aliases=("minute",), required=False),
)
_UNIT_ALIASES = ("units", "uom", "valueuom", "value_unit", "result_unit", "result_units", "unit_of_measure")
_SITE_ALIASES = ("hospital", "hospital_id", "site_id", "hospital_name", "facility", "facility_id")

STAYS = Table(
    "stays",
    (
        _STAY,
        Column("person_id", "id", aliases=("patient_id", "subject_id"), required=False),
        Column("site", "verbatim", aliases=_SITE_ALIASES, required=False),
        Column("sex", "sex", aliases=("gender",), required=False),
        Column("icu_type", required=False),
        Column("age", "result", required=False),
        *(Column(name, "number", required=False) for name in ("height", "prior_hours", "length_of_stay")),
        Column("admitted_at", "timestamp", aliases=("intime",), required=False),
        Column("discharged_at", "timestamp", aliases=("outtime",), required=False, strict=True),
        *(Column(name, "number", required=False, strict=True) for name in ("start_hour", "end_hour")),
    ),
)
# Each of these ends in a name and its value, which a wide file holds as a column for each name.
MEASUREMENTS = Table(
    "measurements",
    (
        _STAY,
        *_TIMES,
        Column("unit", aliases=_UNIT_ALIASES, required=False),
        Column("value_text", "verbatim", aliases=("text_value", "result_text"), required=False),
        Column("variable", "verbatim"),
        Column("value", "result"),
    ),
)
LABELS = Table("labels", (_STAY, *_TIMES, Column("task", "verbatim"), Column("label")))
TABLES = (STAYS, MEASUREMENTS, LABELS)

_NULL = "null::text"
_UNIT_SUFFIXES = [separator + name for separator in ("_", " ", ".") for name in ("unit", "units", "uom")]


def _list_tables(study: MissingnessStudy) -> tuple[Table, ...]:
    return STAYS, MEASUREMENTS, replace(LABELS, required=study.needs_labels)


def _list_files(study: MissingnessStudy) -> list[Path]:
    return [path for table in _list_tables(study) for path in find_files(study.source, table)]


def _load_tables(study: MissingnessStudy, engine: DuckDBEngine) -> None:
    from littlefox.sources.readers.tables import load_table

    load_table(engine, "flat_stays", STAYS, study.source)
    for table in _list_tables(study)[1:]:
        try:
            if table.name in study.source.wide:
                _load_wide(study, engine, table)
            else:
                load_table(engine, f"flat_{table.name}", table, study.source)
        except MissingColumnError as error:
            if table.name in study.source.wide:
                raise
            advice = f"if each {table.columns[-2].name} has a column of its own, set `source.wide: [{table.name}]`"
            raise InputError(f"{error}; {advice}") from None
        except InvalidColumnError as error:
            if error.column.name != "time":
                raise
            advice = f"if it counts from admission, set `source.columns.{table.name}.hours` (or `minutes`) to its name"
            raise InputError(f"{error}; {advice}") from None
        # A time column that `source.columns` names replaces those that it does not.
        if configured_names := set(TIME_COLUMNS) & set(study.source.columns.get(table.name, {})):
            for name in set(TIME_COLUMNS) - configured_names:
                engine.connection.execute(f"update raw.flat_{table.name} set {name} = null where {name} is not null")
    _check_times(study, engine)


def _define_linked_tables(study: MissingnessStudy) -> tuple[Table, ...]:
    if study.source.wide:
        raise InputError("source.wide: a table in the warehouse must be long; name a view of it in `source.files`")
    return TABLES


def _check_times(study: MissingnessStudy, engine: Engine) -> None:
    check_icu_times(engine, {table.name: describe_table(study.source, table) for table in _list_tables(study)})


def _load_wide(study: MissingnessStudy, engine: DuckDBEngine, table: Table) -> None:
    """Load a table that has a column for each name, and unpivot it. A column `<name>_unit` has that name's units."""
    from littlefox.sources.readers.tables import load_table

    name, value = table.columns[-2:]
    keys = (_STAY, *_TIMES)
    load_table(engine, "wide", replace(table, columns=keys, other_columns=value.kind), study.source)
    key_names = [*(column.name for column in keys), "source_file", "source_row"]
    columns = {column.casefold(): column for column in engine.connection.sql("from raw.wide").columns}
    names = [
        column
        for key, column in columns.items()
        if column not in key_names and not (key.endswith("__text") and key.removesuffix("__text") in columns)
    ]
    cells = {column: {name.name: quote_literal(column), value.name: quote_identifier(column)} for column in names}
    if table is MEASUREMENTS:
        for column in names:
            cells[column] |= {"value__text": quote_identifier(f"{column}__text"), "unit": _NULL, "value_text": _NULL}
        for column in names:
            for suffix in _UNIT_SUFFIXES:
                if (unit_column := columns.get(column.casefold() + suffix)) in cells and column in cells:
                    cells[column]["unit"] = cells.pop(unit_column)["value__text"]
    if not cells:
        raise InputError(f"{describe_table(study.source, table)} has no column for any {name.name}")
    fields = next(iter(cells.values()))
    unnested = [f"unnest([{', '.join(cell[field] for cell in cells.values())}]) as {field}" for field in fields]
    is_filled = " or ".join(f"{field} is not null" for field in (value.name, value.text_name) if field)
    engine.connection.execute(
        f"""
        create table raw.flat_{table.name} as
        from (select {", ".join(key_names + unnested)} from raw.wide) where {is_filled};
        drop table raw.wide
        """
    )


FORMAT = SourceFormat(
    name="flat",
    tables=TABLES,
    list_files=_list_files,
    load=_load_tables,
    define_linked_tables=_define_linked_tables,
    check_linked_tables=_check_times,
    name_pattern=r"measurements(_.*)?",
)
