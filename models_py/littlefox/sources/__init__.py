"""The load stage: move a source's files into the `raw` schema."""

from pathlib import Path
from typing import Any

from littlefox.config import NoiseStudy, Study
from littlefox.core.errors import InputError
from littlefox.core.hashing import get_file_stamps, hash_source_files
from littlefox.core.paths import PACKAGE
from littlefox.sources import site_roles, user_tables
from littlefox.sources.file_names import mask_file_names
from littlefox.sources.formats import FORMATS
from littlefox.sources.input_files import hash_frame, record_input_files
from littlefox.sources.load_log import check_time_zones, list_loaded_inputs
from littlefox.sources.readers.layout import DATABASES, check_table_settings, get_table_stem
from littlefox.sources.unused_inputs import list_unused_files, record_unused_inputs
from littlefox.storage.connections import open_external_engine
from littlefox.storage.duckdb import open_duckdb
from littlefox.storage.engine import quote_identifier

_UPLOAD_ROW_COUNT = 100_000


def get_load_inputs(study: Study) -> Any:
    """Only what changes `raw`, so that a new noise rate or model does not reload the data."""
    if study.is_host_built:
        return None
    settings: list[Any]
    if isinstance(study, NoiseStudy):
        settings = [user_tables.get_file_settings(study), study.cohort.outcome, study.cohort.exclude_features]
        settings.append(study.list_person_attributes())
    else:
        settings = [study.split.train, study.split.test]
    if _is_linked(study):
        from littlefox.sources.linked_tables import LinkedSource

        with open_external_engine(study, read_only=True) as engine:
            settings.append(LinkedSource(study, engine).compute_checksums())
    paths = _list_input_files(study)
    code = hash_source_files(
        PACKAGE / "sources", *(PACKAGE / "core" / name for name in ("value_parsers.py", "rate_distribution.py"))
    )
    return [
        study.study,
        study.source.model_dump(mode="json"),
        settings,
        get_file_stamps(paths),
        # A new data file may be part of a table.
        [path for path in list_unused_files(study, paths) if get_table_stem(path)],
        {name: hash_frame(frame) for name, frame in study.source.tables.items()},
        code,
    ]


def load_source(study: Study) -> None:
    if study.is_host_built:
        with open_duckdb(study) as database:
            database.set_managed_relations("raw", [])
        return
    paths = _list_input_files(study)
    unused_paths = list_unused_files(study, paths)
    try:
        _fill_raw_schema(study, paths, unused_paths)
    except InputError as error:
        raise InputError(mask_file_names(str(error), paths + unused_paths)) from None
    if study.dbt:
        _publish_raw_schema(study)


def _is_linked(study: Study) -> bool:
    """Whether the source's tables are in the user's warehouse."""
    has_tables = bool(FORMATS[study.study][study.source.format].tables)
    return bool(study.dbt) and has_tables and not (study.source.path or study.source.tables)


def _publish_raw_schema(study: Study) -> None:
    """Move what was loaded from files into the user's warehouse, beside views on the tables that are already there."""
    with open_duckdb(study) as database, open_external_engine(study) as engine, engine.replace_schema("raw"):
        for name in database.list_tables("raw"):
            rows = database.connection.sql(f"from raw.{quote_identifier(name)}")
            # Models do not quote column names, and PostgreSQL reads an unquoted name as lower case.
            names = [quote_identifier(column) for column in rows.columns]
            rows = rows.select(", ".join(f"{column} as {column.lower()}" for column in names))
            engine.write_table("raw", name, rows.to_arrow_reader(_UPLOAD_ROW_COUNT))
        if _is_linked(study):
            from littlefox.sources.linked_tables import LinkedSource

            source = LinkedSource(study, engine)
            source.write_views()
            source.format.check_linked_tables(study, engine)
        database.set_managed_relations("raw", [])


def _fill_raw_schema(study: Study, paths: list[Path], unused_paths: list[Path]) -> None:
    source_format = FORMATS[study.study][study.source.format]
    with open_duckdb(study) as engine, engine.replace_schema("raw"):
        # Trying these methods takes a fifth of a load, and they are never the best for ids and codes.
        engine.connection.execute("set disabled_compression_methods = 'fsst,alprd,zstd'")
        # DuckDB then inserts on every core, and does not rewrite the row groups when it closes the file.
        engine.connection.execute("set preserve_insertion_order = false")
        # Settings come first, so that an error in a code list is reported before a long load.
        if isinstance(study, NoiseStudy):
            user_tables.load_user_tables(study, engine)
        else:
            site_roles.load_settings(study, engine)
        if _is_linked(study):
            return
        source_format.load(study, engine)
        loaded_inputs = list_loaded_inputs(engine)
        check_time_zones(loaded_inputs, study.source)
        record_unused_inputs(engine, study.source, source_format.tables, loaded_inputs, unused_paths)
        record_input_files(paths, study.source, source_format.tables, engine)


def _list_input_files(study: Study) -> list[Path]:
    source_format = FORMATS[study.study][study.source.format]
    check_table_settings(study.source, source_format.tables)
    data = [] if _is_linked(study) else source_format.list_files(study)
    paths = list({*data, *(user_tables.list_user_files(study) if isinstance(study, NoiseStudy) else [])})
    databases = [path for path in paths if path.suffix.lower() in DATABASES]
    if study.warehouse_path.exists() and any(map(study.warehouse_path.samefile, databases)):
        raise InputError(f"{study.warehouse_path} is an input, so it is left unchanged; set another `output`")
    return paths
