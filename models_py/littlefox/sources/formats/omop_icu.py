"""The missingness study's `omop` format: `measurement`, and the ICU stays in `visit_detail`."""

from pathlib import Path

from littlefox.config import MissingnessStudy
from littlefox.core.errors import InputError
from littlefox.sources.readers.layout import Column, Table, add_wal_files, describe_table, find_files
from littlefox.sources.source_format import SourceFormat
from littlefox.storage.duckdb import DuckDBEngine

_PERSON = Column("person_id", "id")
_VISIT_DETAIL = Table(
    "visit_detail",
    (
        Column("visit_detail_id", "id"),
        _PERSON,
        Column("visit_detail_concept_id", "id"),
        Column("visit_detail_start_datetime", "timestamp"),
        Column("visit_detail_end_datetime", "timestamp", strict=True),
        Column("visit_occurrence_id", "id", required=False),
    ),
)
TABLES = (
    Table(
        "person",
        (
            _PERSON,
            Column("year_of_birth", "year"),
            Column("birth_datetime", "timestamp", required=False),
            Column("gender_concept_id", "id"),
        ),
    ),
    _VISIT_DETAIL,
    Table(
        "measurement",
        (
            _PERSON,
            Column("measurement_datetime", "timestamp"),
            Column("measurement_concept_id", "id"),
            Column("value_as_number", "number"),
            Column("measurement_source_value", "verbatim", required=False),
            Column("value_source_value", "verbatim", required=False),
            Column("value_as_concept_id", "id", required=False),
            Column("unit_concept_id", "id", required=False),
            Column("unit_source_value", required=False),
        ),
    ),
    Table(
        "visit_occurrence",
        (
            Column("visit_occurrence_id", "id"),
            Column("visit_start_datetime", "timestamp", required=False),
            Column("visit_end_datetime", "timestamp", required=False),
            Column("visit_end_date", "date", required=False),
            Column("care_site_id", "id", required=False),
            Column("discharged_to_concept_id", "id", aliases=("discharge_to_concept_id",), required=False),
        ),
        required=False,
    ),
    Table("death", (_PERSON, Column("death_date", "date", aliases=("death_datetime",), strict=True)), required=False),
    Table(
        "concept",
        (
            Column("concept_id", "id"),
            Column("vocabulary_id"),
            Column("concept_code"),
            Column("concept_name", "verbatim", required=False),
        ),
        required=False,
        unescaped_quotes=True,
    ),
)


def _list_files(study: MissingnessStudy) -> list[Path]:
    return add_wal_files({path for table in TABLES for path in find_files(study.source, table)})


def _load_tables(study: MissingnessStudy, engine: DuckDBEngine) -> None:
    from littlefox.sources.readers.tables import load_table

    for table in TABLES:
        load_table(engine, f"omop_{table.name}", table, study.source)
    sql = "from raw.omop_visit_detail where visit_detail_concept_id in ? limit 1"
    if not engine.connection.execute(sql, [list(map(str, study.source.icu_concepts))]).fetchall():
        raise InputError(
            f"{describe_table(study.source, _VISIT_DETAIL)}: no `visit_detail_concept_id` is a known concept of "
            "intensive care; list yours in `source.icu_concepts`"
        )


FORMAT = SourceFormat(
    name="omop",
    default_settings={"source": {"unknown_variables": "exclude"}},
    tables=TABLES,
    list_files=_list_files,
    load=_load_tables,
)
