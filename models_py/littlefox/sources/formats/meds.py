"""The Medical Event Data Standard: shards of events in `data`, and optional files in `metadata`."""

import glob
from dataclasses import replace
from pathlib import Path

from littlefox.config import Study
from littlefox.core.errors import InputError
from littlefox.sources.readers.layout import Column, Table, describe_table, find_files
from littlefox.sources.source_format import SourceFormat
from littlefox.storage.duckdb import DuckDBEngine

_SUBJECT = Column("subject_id", "id", aliases=("patient_id",))
EVENTS = Table(
    "data",
    (
        _SUBJECT,
        Column("time", "timestamp"),
        Column("code", "verbatim"),
        Column("numeric_value", "number", required=False),
        Column("text_value", "verbatim", required=False),
        Column("unit", required=False),
        Column("icustay_id", "id", aliases=("stay_id",), required=False),
    ),
)
_SPLITS = Table("subject_splits", (_SUBJECT, Column("split")), required=False)


def _find_metadata(study: Study, name: str) -> list[Path]:
    path = study.source.path / "metadata" / f"{name}.parquet" if study.source.path else None
    return [path] if path and path.is_file() else []


def _list_files(study: Study) -> list[Path]:
    return [*find_files(study.source, EVENTS), *_find_metadata(study, "codes"), *_find_metadata(study, _SPLITS.name)]


def _load_tables(study: Study, engine: DuckDBEngine) -> None:
    from littlefox.sources.readers.tables import load_table

    load_table(engine, "meds_data", EVENTS, study.source)
    load_table(engine, "meds_subject_splits", _SPLITS, study.source, _find_metadata(study, _SPLITS.name))
    _load_codes(study, engine)
    admissions = "from raw.meds_data where regexp_matches(code, '(?i)^(ICU|UNIT)_ADMISSION') limit 1"
    if study.study == "missingness" and not engine.connection.sql(admissions).fetchall():
        raise InputError(f"{describe_table(study.source, EVENTS)}: no `code` starts with ICU_ADMISSION")


def _load_codes(study: Study, engine: DuckDBEngine) -> None:
    """The table reader has no list columns, so `parent_codes` is unnested here."""
    import duckdb

    engine.connection.execute("create table raw.meds_codes (code text, description text, parent_code text)")
    for path in _find_metadata(study, "codes"):
        sql = """
            insert into raw.meds_codes
            select code, description, unnest(list_append(parent_codes, null))
            from (
                from read_parquet(?)
                union all by name select null::text as description, null::text[] as parent_codes where false
            )
        """
        try:
            engine.connection.execute(sql, [glob.escape(str(path))])
        except duckdb.Error:
            raise InputError(f"{path} is not a Parquet file with `code` and a list of `parent_codes`") from None


FORMAT = SourceFormat(name="meds", tables=(EVENTS,), list_files=_list_files, load=_load_tables)
ICU_FORMAT = replace(FORMAT, is_single_hospital=True, default_settings={"source": {"unknown_variables": "exclude"}})
