"""The eICU Collaborative Research Database. Its offsets are minutes from ICU admission."""

from pathlib import Path

from littlefox.config import MissingnessStudy
from littlefox.core.errors import InputError
from littlefox.sources.readers.layout import Column, Table, add_wal_files, find_files
from littlefox.sources.source_format import SourceFormat
from littlefox.storage.duckdb import DuckDBEngine

_STAY = Column("patientunitstayid", "id")


def _define_numbers(names: str) -> list[Column]:
    return [Column(name, "number", required=False) for name in names.split()]


def _define_events(name: str, offset: str, *columns: Column) -> Table:
    return Table(name, (_STAY, Column(offset, "number"), *columns), required=False)


_MEASUREMENT_TABLES = (
    _define_events(
        "lab",
        "labresultoffset",
        Column("labname", "verbatim"),
        Column("labresult", "number"),
        Column("labresulttext", required=False),
        Column("labmeasurenamesystem", required=False),
    ),
    _define_events(
        "vitalperiodic",
        "observationoffset",
        # The monitor's `sao2` is pulse oximetry.
        Column("spo2", "number", aliases=("sao2",), required=False),
        *_define_numbers("heartrate respiration temperature etco2 systemicsystolic systemicdiastolic systemicmean"),
    ),
    _define_events(
        "vitalaperiodic",
        "observationoffset",
        *_define_numbers("noninvasivesystolic noninvasivediastolic noninvasivemean"),
    ),
    _define_events(
        "nursecharting",
        "nursingchartoffset",
        Column("nursingchartcelltypevalname", "verbatim"),
        Column("nursingchartvalue", "result"),
    ),
    _define_events(
        "intakeoutput",
        "intakeoutputoffset",
        Column("cellpath"),
        Column("celllabel"),
        Column("cellvaluenumeric", "number"),
    ),
)
TABLES = (
    Table(
        "patient",
        (
            _STAY,
            Column("uniquepid", "id"),
            Column("hospitalid", "id"),
            Column("age", "result"),
            Column("gender"),
            Column("unittype", required=False),
            Column("hospitaldischargestatus", required=False),
            *_define_numbers("unitdischargeoffset hospitaladmitoffset hospitaldischargeoffset"),
            *_define_numbers("admissionheight admissionweight"),
        ),
    ),
    Table("hospital", (Column("hospitalid", "id"), Column("region")), required=False),
    *_MEASUREMENT_TABLES,
)


def _list_files(study: MissingnessStudy) -> list[Path]:
    return add_wal_files({path for table in TABLES for path in find_files(study.source, table)})


def _load_tables(study: MissingnessStudy, engine: DuckDBEngine) -> None:
    from littlefox.sources.readers.tables import load_table

    for table in TABLES:
        load_table(engine, f"eicu_{table.name}", table, study.source)
    if not any(
        engine.connection.sql(f"from raw.eicu_{table.name} limit 1").fetchall() for table in _MEASUREMENT_TABLES
    ):
        names = ", ".join(f"`{table.name}`" for table in _MEASUREMENT_TABLES)
        raise InputError(f"{study.source.path} has no measurements; it needs at least one of {names}")


FORMAT = SourceFormat(
    name="eicu",
    default_settings={"source": {"unknown_variables": "exclude"}},
    tables=TABLES,
    list_files=_list_files,
    load=_load_tables,
    name_pattern=r"vital_?a?periodic",
)
