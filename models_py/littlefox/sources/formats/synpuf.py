"""CMS DE-SynPUF: yearly beneficiary files, and inpatient, outpatient and carrier claims, of any number of samples."""

import re
from pathlib import Path

from littlefox.config import NoiseStudy
from littlefox.core.errors import InputError
from littlefox.sources.person_attributes import add_attribute_columns
from littlefox.sources.readers.layout import (
    Column,
    Table,
    get_source_path,
    get_table_stem,
    list_data_files,
)
from littlefox.sources.source_format import DataSet, RemoteFile, SourceFormat
from littlefox.storage.duckdb import DuckDBEngine

_PERSON = Column("desynpuf_id", "id")
_CODES = [f"icd9_dgns_cd_{number}" for number in range(1, 11)]

_BENEFICIARIES = Table(
    "beneficiaries",
    (
        _PERSON,
        Column("bene_birth_dt", "date"),
        Column("bene_death_dt", "date", strict=True),
        Column("bene_sex_ident_cd"),
    ),
)
_CLAIMS = Table(
    "claims",
    (
        _PERSON,
        Column("clm_from_dt", "date"),
        Column("clm_admsn_dt", "date", required=False),
        *(Column(name, "code", required=name == _CODES[0]) for name in _CODES),
    ),
)
_FILE_PATTERNS = {_BENEFICIARIES: r"20\d\d_beneficiary_summary", _CLAIMS: r"(inpatient|outpatient|carrier)_claims"}


def _find_table_files(study: NoiseStudy, table: Table) -> list[Path]:
    root = get_source_path(study.source)
    # CMS ships each file in a zip of the same name, which users often keep beside it: only one of the two is read.
    paths = {
        get_table_stem(path): path
        for path in reversed(list_data_files(root))
        if re.search(_FILE_PATTERNS[table], get_table_stem(path) or "")
    }
    if not paths:
        raise InputError(f"{root} has no DE1_0_* files of {table.name}; `littlefox fetch synpuf` downloads them")
    return sorted(paths.values())


def _list_files(study: NoiseStudy) -> list[Path]:
    return _find_table_files(study, _BENEFICIARIES) + _find_table_files(study, _CLAIMS)


def _load_tables(study: NoiseStudy, engine: DuckDBEngine) -> None:
    from littlefox.sources.code_validation import check_loaded_codes
    from littlefox.sources.readers.tables import load_table

    for table in _FILE_PATTERNS:
        extended = add_attribute_columns(table, study) if table is _BENEFICIARIES else table
        load_table(engine, f"synpuf_{table.name}", extended, study.source, _find_table_files(study, table))
    check_loaded_codes(engine, f"select source_file, unnest([{', '.join(_CODES)}]) as code from raw.synpuf_claims")


_URL = "https://www.cms.gov/Research-Statistics-Data-and-Systems/Downloadable-Public-Use-Files/SynPUFs/Downloads/"
_PARTS = (*(f"{year}_Beneficiary_Summary_File" for year in (2008, 2009, 2010)), "2008_to_2010_Inpatient_Claims")
_SAMPLE_FILES = tuple(RemoteFile(f"DE1_0_{part}_Sample_2.zip", f"{_URL}DE1_0_{part}_Sample_2.zip") for part in _PARTS)

FORMAT = SourceFormat(
    name="synpuf",
    title="CMS DE-SynPUF",
    is_synthetic=True,
    list_files=_list_files,
    load=_load_tables,
    name_pattern=r"de1_0_.*",
    downloads={"synpuf": DataSet("synpuf", "CMS public use file; the data is synthetic", _SAMPLE_FILES)},
)
