"""OMOP CDM 5.3 and 5.4, and the All of Us Dataset Builder's export of it. Only the columns below are read."""

from pathlib import Path

from littlefox.config import NoiseStudy
from littlefox.core.errors import InputError
from littlefox.sources.person_attributes import add_attribute_columns
from littlefox.sources.readers.layout import Column, Table, add_wal_files, find_files
from littlefox.sources.source_format import DataSet, RemoteFile, SourceFormat
from littlefox.storage.duckdb import DuckDBEngine
from littlefox.storage.engine import Engine

_PERSON = Column("person_id", "id")


def _define_date(name: str, strict: bool = False) -> Column:
    return Column(f"{name}_date", "date", aliases=(f"{name}_datetime",), strict=strict)


def _define_event_columns(domain: str, date: str, *optional_ids: str, has_codes: bool = True) -> tuple[Column, ...]:
    return (
        _PERSON,
        _define_date(date),
        Column(f"{domain}_source_value", "code" if has_codes else "text", ("source_concept_code",), required=False),
        *(
            Column(name, "id", required=False)
            for name in (f"{domain}_concept_id", f"{domain}_source_concept_id", "visit_occurrence_id", *optional_ids)
        ),
        # The Dataset Builder has already looked the source concept up.
        Column("source_concept_code", "code" if has_codes else "text", required=False),
        Column("source_vocabulary", required=False),
    )


TABLES = (
    Table(
        "person",
        (
            _PERSON,
            Column("year_of_birth", "year", aliases=("date_of_birth", "birth_datetime")),
            Column("gender_concept_id", "id", aliases=("sex_at_birth_concept_id",)),
            Column("sex_at_birth_concept_id", "id", required=False),
        ),
    ),
    Table(
        "condition_occurrence",
        (
            *_define_event_columns(
                "condition", "condition_start", "condition_status_concept_id", "condition_type_concept_id"
            ),
            Column("condition_status_source_value", required=False),
            Column("condition_occurrence_id", required=False),
        ),
        aliases=("condition",),
    ),
    Table(
        "observation",
        (
            *_define_event_columns("observation", "observation", "value_as_concept_id"),
            Column("qualifier_source_value", required=False),
            Column("observation_id", required=False),
        ),
        required=False,
    ),
    # These tables' source values are mostly other codes, which may well be stored as numbers.
    *(
        Table(name, _define_event_columns(domain, date, has_codes=False), required=False, aliases=(domain,))
        for name, domain, date in (
            ("procedure_occurrence", "procedure", "procedure"),
            ("measurement", "measurement", "measurement"),
            ("drug_exposure", "drug", "drug_exposure_start"),
            ("device_exposure", "device", "device_exposure_start"),
        )
    ),
    Table(
        "visit_occurrence",
        (
            _PERSON,
            _define_date("visit_start"),
            Column("visit_occurrence_id", "id", required=False),
            Column("visit_concept_id", "id", required=False),
        ),
        required=False,
        aliases=("visit",),
    ),
    Table(
        "observation_period",
        (_PERSON, _define_date("observation_period_start"), _define_date("observation_period_end")),
        required=False,
    ),
    Table("death", (_PERSON, _define_date("death", strict=True)), required=False),
    Table(
        "concept",
        (
            Column("concept_id", "id"),
            Column("vocabulary_id"),
            Column("concept_code", "code"),
            Column("concept_name", required=False),
        ),
        required=False,
        unescaped_quotes=True,
    ),
    Table(
        "concept_ancestor", (Column("ancestor_concept_id", "id"), Column("descendant_concept_id", "id")), required=False
    ),
)

# The codes that staging will use: those of ICD-9 concepts, and the source values that no concept stands in for.
_CODES_IN_USE = """
    select source_file, concept_code as code from raw.omop_concept where vocabulary_id = 'ICD9CM'
    union all
    select source_file, coalesce(source_concept_code, condition_source_value) from raw.omop_condition_occurrence
    where coalesce(source_vocabulary, 'ICD9CM') = 'ICD9CM' and not exists (
        select 1 from raw.omop_concept where concept_id = condition_source_concept_id and concept_id != '0'
    )
"""


def _list_files(study: NoiseStudy) -> list[Path]:
    return add_wal_files({path for table in TABLES for path in find_files(study.source, table)})


def _define_tables(study: NoiseStudy) -> list[Table]:
    return [add_attribute_columns(TABLES[0], study, ("", "_concept_id", "_id")), *TABLES[1:]]


def _load_tables(study: NoiseStudy, engine: DuckDBEngine) -> None:
    from littlefox.sources.readers.tables import load_table

    for table in _define_tables(study):
        load_table(engine, f"omop_{table.name}", table, study.source)
    _check_codes(study, engine)


def _check_codes(study: NoiseStudy, engine: Engine) -> None:
    from littlefox.sources.code_validation import check_loaded_codes

    coded_rows = "condition_source_value is not null or condition_concept_id is not null"
    if not engine.query_arrow(f"select 1 from raw.omop_condition_occurrence where {coded_rows} limit 1"):
        raise InputError(
            f"{study.source.path or study.source.database_schema}: `condition_occurrence` has neither "
            "`condition_source_value` nor `condition_concept_id`; if they have other names, set "
            "`source.columns.condition_occurrence`"
        )
    check_loaded_codes(engine, _CODES_IN_USE)


_MIMIC_DEMO_URL = "https://physionet.org/files/mimic-iv-demo-omop/0.9/1_omop_data_csv/"
_MIMIC_DEMO_FILES = tuple(
    RemoteFile(f"{table}.csv", f"{_MIMIC_DEMO_URL}{table}.csv")
    for table in ("person", "condition_occurrence", "visit_occurrence", "observation_period", "death")
)

FORMAT = SourceFormat(
    name="omop",
    tables=TABLES,
    list_files=_list_files,
    load=_load_tables,
    define_linked_tables=_define_tables,
    check_linked_tables=_check_codes,
    name_pattern=r"condition(_occurrence)?(_?\d.*)?",
    downloads={
        "omop_mimic_demo": DataSet("omop_mimic_demo", "ODbL 1.0; cite Kallfelz et al. and PhysioNet", _MIMIC_DEMO_FILES)
    },
)
