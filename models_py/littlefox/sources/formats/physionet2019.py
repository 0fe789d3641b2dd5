"""PhysioNet/CinC Challenge 2019: a set per hospital, a pipe-separated file per stay, a row per hour."""

from pathlib import Path

from littlefox.config import MissingnessStudy
from littlefox.core.errors import InputError
from littlefox.sources.readers import archives
from littlefox.sources.readers.layout import get_source_path
from littlefox.sources.readers.stay_records import RecordLayout, find_sets, load_records
from littlefox.sources.source_format import DataSet, RemoteFile, SourceFormat
from littlefox.storage.duckdb import DuckDBEngine

_HEADER = (
    "HR|O2Sat|Temp|SBP|MAP|DBP|Resp|EtCO2|BaseExcess|HCO3|FiO2|pH|PaCO2|SaO2|AST|BUN|Alkalinephos|Calcium|Chloride|"
    "Creatinine|Bilirubin_direct|Glucose|Lactate|Magnesium|Phosphate|Potassium|Bilirubin_total|TroponinI|Hct|Hgb|PTT|"
    "WBC|Fibrinogen|Platelets|Age|Gender|Unit1|Unit2|HospAdmTime|ICULOS|SepsisLabel"
)
LAYOUT = RecordLayout(".psv", "|", dict.fromkeys(_HEADER.split("|"), "double"))


def _list_files(study: MissingnessStudy) -> list[Path]:
    return [file for path in _find_sites(study).values() for file in archives.list_member_files(path, LAYOUT.suffix)]


def _load_tables(study: MissingnessStudy, engine: DuckDBEngine) -> None:
    load_records(engine, "physionet2019_records", _find_sites(study), LAYOUT)


def _find_sites(study: MissingnessStudy) -> dict[str, Path]:
    directory = get_source_path(study.source)
    # `training` is set A as its zip unpacks, and the parent of both sets as PhysioNet serves them.
    nested = find_sets(directory / "training", "training_set([a-z])") if (directory / "training").is_dir() else {}
    if sets := nested or find_sets(directory, "training(?:_set([a-z]))?"):
        return sets
    if not study.needs_labels:
        return {"new": directory}
    raise InputError(f"{directory}: contains no training_setA or training_setB, as a zip or a directory")


_BUCKET_URL = "https://physionet-open.s3.amazonaws.com/"
_PREFIX = "challenge-2019/1.0.0/training/training_set"
_DATA_SET = DataSet(
    "physionet2019",
    "CC BY 4.0 or ODbL 1.0 (sources differ); cite Reyna et al. and PhysioNet",
    (
        RemoteFile("training_setA.zip", _BUCKET_URL, bucket_prefix=f"{_PREFIX}A/", unpacked_names=("training",)),
        RemoteFile("training_setB.zip", _BUCKET_URL, bucket_prefix=f"{_PREFIX}B/"),
    ),
)

FORMAT = SourceFormat(
    name="physionet2019",
    title="PhysioNet Challenge 2019",
    default_settings={"window_hours": "all", "shift": {"rates": []}},
    list_files=_list_files,
    load=_load_tables,
    name_pattern=r"training(_set[a-z])?",
    downloads={"physionet2019": _DATA_SET},
)
