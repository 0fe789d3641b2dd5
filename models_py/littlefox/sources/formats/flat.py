"""The noise study's `flat` format: people, diagnoses, and optional visits, periods, drugs, procedures and labs."""

from dataclasses import replace
from pathlib import Path

from littlefox.config import NoiseStudy
from littlefox.core.errors import InputError
from littlefox.sources.person_attributes import add_attribute_columns
from littlefox.sources.readers.layout import Column, Table, describe_table, find_files
from littlefox.sources.source_format import SourceFormat
from littlefox.storage.duckdb import DuckDBEngine
from littlefox.storage.engine import Engine

_PERSON = Column("person_id", "id")
_CODE_SYSTEM = Column("code_system", aliases=("icd_version", "coding_system", "vocabulary_id"), required=False)


def _define_event_table(name: str, aliases: tuple[str, ...], *code_names: str) -> Table:
    """A table that is read only for a study whose features can name its codes. These may be stored as numbers."""
    code_aliases = tuple(code_name + suffix for suffix in ("_code", "_name", "") for code_name in code_names)
    columns = (
        _PERSON,
        Column("date", "date"),
        Column("code", aliases=(*code_aliases, "name")),
        _CODE_SYSTEM,
        Column("concept_id", "id", required=False),
    )
    return Table(name, columns, required=False, aliases=aliases, is_skipped=True)


TABLES = (
    Table(
        "people",
        (
            _PERSON,
            Column("birth_year", "year", aliases=("year_of_birth", "birth_date", "date_of_birth", "dob", "yob")),
            Column("age", "result", required=False, fallback_for="birth_year"),
            Column("sex", "sex", aliases=("gender",)),
            Column(
                "death_date",
                "date",
                aliases=("date_of_death", "death_dt", "death_datetime", "dod"),
                required=False,
                strict=True,
            ),
        ),
    ),
    Table(
        "diagnoses",
        (
            _PERSON,
            Column("date", "date"),
            Column("code", "code", repeats=True),
            _CODE_SYSTEM,
            Column("position", aliases=("seq_num",), required=False),
            Column("concept_id", "id", required=False),
            Column("status", required=False, aliases=("diagnosis_status", "verification_status", "condition_status")),
            Column("visit_type", required=False, aliases=("encounter_type", "enc_type", "patient_class")),
        ),
    ),
    Table("visits", (_PERSON, Column("date", "date")), required=False),
    Table(
        "observation_periods",
        (_PERSON, Column("start_date", "date"), Column("end_date", "date", keeps_text=True)),
        required=False,
    ),
    _define_event_table("drugs", ("medications", "prescriptions"), "drug", "medication"),
    _define_event_table("procedures", (), "procedure", "icd"),
    _define_event_table("labs", ("lab_results",), "lab", "test"),
)

# The median is not moved by a placeholder date. A person without records takes the year of the whole source.
_CREATE_RECORD_YEARS = """
    create or replace temporary table record_years as
    select
        person_id,
        year(coalesce(quantile_disc(date, 0.5), (select quantile_disc(date, 0.5) from raw.flat_diagnoses))) as year,
        max(year(date)) - min(year(date)) as year_span
    from (select distinct person_id from raw.flat_people) left join raw.flat_diagnoses using (person_id)
    group by person_id
"""
_UPDATE_BIRTH_YEARS = """
    update raw.flat_people as people
    set birth_year = case
        when birth_year < 100 then year - (year - birth_year) % 100
        else year - floor(coalesce(age, try_cast(rtrim(age__text, '+') as double)))
    end
    from record_years
    where people.person_id = record_years.person_id
        and (birth_year < 100 or coalesce(age, try_cast(rtrim(age__text, '+') as double)) between 0 and 130)
"""


def _define_tables(study: NoiseStudy) -> list[Table]:
    has_feature_file = any(isinstance(feature_set, Path) for feature_set in study.features)
    return [
        replace(table, is_skipped=False, required=table.name in study.features)
        if table.is_skipped and (has_feature_file or table.name in study.features)
        else table
        for table in TABLES
    ]


def _list_files(study: NoiseStudy) -> list[Path]:
    return [path for table in _define_tables(study) for path in find_files(study.source, table)]


def _load_tables(study: NoiseStudy, engine: DuckDBEngine) -> None:
    from littlefox.sources.readers.tables import load_table

    for table in (add_attribute_columns(TABLES[0], study), *_define_tables(study)[1:]):
        load_table(engine, f"flat_{table.name}", table, study.source)
    _check_codes(study, engine)
    _complete_birth_years(study, engine)


def _define_linked_tables(study: NoiseStudy) -> list[Table]:
    people = replace(TABLES[0], columns=tuple(column for column in TABLES[0].columns if not column.fallback_for))
    return [add_attribute_columns(people, study), *_define_tables(study)[1:]]


def _check_codes(study: NoiseStudy, engine: Engine) -> None:
    from littlefox.sources.code_validation import ICD9_SYSTEM_HINT, check_loaded_codes

    may_be_icd9 = f"regexp_matches(coalesce(code_system, '9'), '{ICD9_SYSTEM_HINT}')"
    check_loaded_codes(engine, f"select source_file, code from raw.flat_diagnoses where {may_be_icd9}")


def _complete_birth_years(study: NoiseStudy, engine: DuckDBEngine) -> None:
    """An age, or a two-digit birth year, denotes a year only together with the date of the person's records."""
    execute = engine.connection.execute
    [(has_ages, has_short_years)] = execute(
        "select count(age) > 0, min(birth_year) < 100 from raw.flat_people"
    ).fetchall()
    if has_ages or has_short_years:
        execute(_CREATE_RECORD_YEARS)
        if has_ages and execute("from record_years where year_span > 1 limit 1").fetchall():
            raise InputError(
                f"{describe_table(study.source, TABLES[0])} has `age` but no `birth_year`, and diagnoses span several "
                "years, so the date of that age is unknown; add `birth_year`, or set `source.columns.people.birth_year`"
            )
        execute(_UPDATE_BIRTH_YEARS)
    execute("alter table raw.flat_people drop column age; alter table raw.flat_people drop column age__text")


FORMAT = SourceFormat(
    name="flat",
    tables=TABLES,
    list_files=_list_files,
    load=_load_tables,
    define_linked_tables=_define_linked_tables,
    check_linked_tables=_check_codes,
    name_pattern=r"diagnoses(_.*)?",
)
