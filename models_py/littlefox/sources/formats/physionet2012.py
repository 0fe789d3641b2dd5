"""PhysioNet/CinC Challenge 2012: sets a, b and c, each a file per stay and a file of outcomes."""

from dataclasses import replace
from pathlib import Path

from littlefox.config import MissingnessStudy
from littlefox.core.errors import InputError
from littlefox.sources.readers import archives
from littlefox.sources.readers.layout import Column, Table, get_source_path
from littlefox.sources.readers.stay_records import RecordLayout, find_sets, load_records
from littlefox.sources.source_format import DataSet, RemoteFile, SourceFormat
from littlefox.storage.duckdb import DuckDBEngine

LAYOUT = RecordLayout(".txt", ",", {"Time": "string", "Parameter": "string", "Value": "double"})
OUTCOMES = Table(
    "",
    (
        Column("RecordID", "id"),
        Column("Length_of_stay", "number", strict=True),
        Column("In_hospital_death", "number"),
    ),
)


def _list_files(study: MissingnessStudy) -> list[Path]:
    sets = _find_sites(study)
    records = [file for path in sets.values() for file in archives.list_member_files(path, LAYOUT.suffix)]
    return records + _list_outcomes_files(study)


def _load_tables(study: MissingnessStudy, engine: DuckDBEngine) -> None:
    from littlefox.sources.readers.tables import load_table

    outcomes = replace(OUTCOMES, required=study.needs_labels)
    load_table(engine, "physionet2012_outcomes", outcomes, study.source, _list_outcomes_files(study))
    load_records(engine, "physionet2012_records", _find_sites(study), LAYOUT)


def _list_outcomes_files(study: MissingnessStudy) -> list[Path]:
    return [_find_outcomes_file(study, site) for site in _find_sites(study) if study.needs_labels]


def _find_sites(study: MissingnessStudy) -> dict[str, Path]:
    if sets := find_sets(get_source_path(study.source), "set-([a-z])"):
        return sets
    if not study.needs_labels:
        return {"new": get_source_path(study.source)}
    raise InputError(f"{study.source.path}: contains no set-a, set-b or set-c, as an archive or a directory")


def _find_outcomes_file(study: MissingnessStudy, site: str) -> Path:
    name = f"Outcomes-{site}.txt"
    for path in get_source_path(study.source).iterdir():
        if path.name.lower() == name.lower():
            return path
    raise InputError(f"{study.source.path}: contains set-{site} but not its {name}")


_URL = "https://physionet.org/files/challenge-2012/1.0.0/"
_CHECKSUMS = {
    "a": "8cb250f179cd0952b4b9ebcf8954b63d70383131670fac1cfee13deaa13ca920",
    "b": "b1637a2a423a8e76f8f087896cfc5fdf28f88519e1f4e874fbda69b2a64dac30",
    "c": "a4a56b95bcee4d50a3874fe298bf2998f2ed0dd98a676579573dc10419329ee1",
}


def _define_data_set(sites: str) -> DataSet:
    records = [RemoteFile(f"set-{site}.tar.gz", f"{_URL}set-{site}.tar.gz", _CHECKSUMS[site]) for site in sites]
    outcomes = [RemoteFile(f"Outcomes-{site}.txt", f"{_URL}Outcomes-{site}.txt") for site in sites]
    return DataSet("physionet2012", "ODC-By 1.0; cite Silva et al. 2012 and PhysioNet", (*records, *outcomes))


FORMAT = SourceFormat(
    name="physionet2012",
    title="PhysioNet Challenge 2012",
    is_single_hospital=True,
    default_settings={"window_hours": "all", "shift": {"rates": []}},
    list_files=_list_files,
    load=_load_tables,
    name_pattern=r"set_[a-z](_tar)?",
    downloads={"physionet2012": _define_data_set("ab"), "physionet2012_c": _define_data_set("c")},
)
