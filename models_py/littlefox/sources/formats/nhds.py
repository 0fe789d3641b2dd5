"""The National Hospital Discharge Survey of 2010: one fixed-width line a discharge, which staging cuts into fields."""

from pathlib import Path

from littlefox.config import NoiseStudy
from littlefox.core.errors import InputError
from littlefox.sources.readers.layout import get_source_path, list_data_files
from littlefox.sources.source_format import DataSet, RemoteFile, SourceFormat
from littlefox.storage.duckdb import DuckDBEngine

_URL = "https://ftp.cdc.gov/pub/Health_Statistics/NCHS/Datasets/NHDS/nhds10/NHDS10.PU.txt"
# The survey year, the numeric fields up to the month, and the remaining fields up to the last diagnosis.
_RECORD = r"^10[\d ]{9}.{91}"


def _list_files(study: NoiseStudy) -> list[Path]:
    root = get_source_path(study.source)
    paths = [path for path in list_data_files(root) if path == root or path.name.lower().startswith("nhds10")]
    if not paths:
        raise InputError(f"{root} has no NHDS10.PU.txt; `littlefox fetch nhds2010` downloads it")
    # If the file is present both compressed and uncompressed, the uncompressed one sorts first.
    return paths[:1]


def _load_tables(study: NoiseStudy, engine: DuckDBEngine) -> None:
    import pyarrow as pa
    import pyarrow.compute as pc

    from littlefox.sources.readers.delimited import read_lines

    [path] = _list_files(study)
    lines = pa.array(read_lines(path, study.source, limit=256 << 20), pa.string())
    indices = pc.indices_nonzero(pc.match_substring_regex(lines, r"[^ \x1a]")).cast(pa.int64())
    records = lines.take(indices)
    if not len(records):
        raise InputError(f"{path} is empty")
    if (index := pc.index(pc.match_substring_regex(records, _RECORD), False).as_py()) >= 0:
        raise InputError(f"{path}, line {indices[index].as_py() + 1}: not a complete record of the 2010 survey")
    columns = {"record": records, "source_file": pa.repeat(path.name, len(records)), "source_row": pc.add(indices, 1)}
    engine.write_table("raw", "nhds_discharges", pa.table(columns))


FORMAT = SourceFormat(
    name="nhds",
    title="National Hospital Discharge Survey",
    default_settings={"cohort": {"history": "through_index"}},
    list_files=_list_files,
    load=_load_tables,
    name_pattern=r"nhds10.*",
    downloads={"nhds2010": DataSet("nhds2010", "public domain (CDC)", (RemoteFile("NHDS10.PU.txt", _URL),))},
)
