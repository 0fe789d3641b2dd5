"""`littlefox load` on both PhysioNet challenges, and `build` on 2019, against tsdb, the loader of the PyPOTS project.

Each is a fresh process, start-up included. tsdb reads only unpacked files, so for archives its time includes unpacking
them. It is given local files, and never downloads. `small` is 200 stays a set, and `large` is each stay three times.
For 2012 tsdb also averages by hour, which littlefox leaves to `build`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import duckdb
import numpy as np
import pandas as pd

from benchmarks.commands import study_file, timed
from littlefox.sources.readers.archives import read_members
from littlefox.sources.readers.stay_records import find_sets

# For each set: the directory that tsdb expects, and the key under which it returns the set.
_SETS = {
    2012: {"a": ("set-a", "set-a"), "b": ("set-b", "set-b")},
    2019: {"a": ("training", "training_setA"), "b": ("training_setB", "training_setB")},
}
_SIZES = {"small": {"limit": 200}, "large": {"copies": 3}}
_TSDB = """
import pickle, sys, time
from tsdb import loading_funcs
loaded = getattr(loading_funcs, f"load_physionet{sys.argv[1]}")(sys.argv[2])
print(time.time())
pickle.dump(loaded, open(sys.argv[3], "wb"))
"""


def measure(data: Path, size: Literal["small", "real", "large"]) -> list[dict[str, Any]]:
    results = []
    for year in _SETS:
        with tempfile.TemporaryDirectory() as name:
            work_directory = Path(name)
            archives = data / f"physionet{year}"
            if size != "real":
                archives = resize_archives(archives, work_directory / "archives", year, **_SIZES[size])
            unpacking = _unpack_archives(archives, work_directory / "unpacked", year)
            baseline_seconds, expected = _run_tsdb(work_directory, year)
            for layout, directory, extra in (
                ("archives", archives, unpacking),
                ("unpacked", work_directory / "unpacked", 0),
            ):
                for command in ("load", "build") if (year, layout) == (2019, "archives") else ("load",):
                    source = {"format": f"physionet{year}", "path": str(directory)}
                    timing = timed(command, study_file(work_directory, {"study": "missingness", "source": source}))
                    results.append(
                        timing
                        | {
                            "name": f"{command} PhysioNet {year}, {layout}",
                            "baseline_seconds": baseline_seconds + extra,
                            "agreement": _check_agreement(work_directory / "out" / "warehouse.duckdb", expected, year),
                        }
                    )
                    shutil.rmtree(work_directory / "out")
    return results


def _find_archives(directory: Path, year: int) -> dict[str, Path]:
    return find_sets(directory, "set-([ab])" if year == 2012 else "training_set([ab])")


def resize_archives(source: Path, target: Path, year: int, copies: int = 1, limit: int | None = None) -> Path:
    """Archives with the first `limit` stays of each set, each `copies` times."""
    suffix = ".txt" if year == 2012 else ".psv"
    for site, archive in _find_archives(source, year).items():
        directory = target / "loose" / _SETS[year][site][0]
        directory.mkdir(parents=True)
        for name, content in islice(read_members(archive, suffix), limit):
            for copy in range(copies):
                (directory / name.replace(suffix, f"{copy}{suffix}")).write_bytes(content)
        archive_base = target / archive.name.partition(".")[0]
        shutil.make_archive(str(archive_base), "gztar" if year == 2012 else "zip", directory.parent, directory.name)
    shutil.rmtree(target / "loose")
    for path in source.glob("Outcomes-[ab].txt"):
        shutil.copy(path, target)
    return target


def _unpack_archives(archives: Path, target: Path, year: int) -> float:
    started = time.perf_counter()
    for archive in _find_archives(archives, year).values():
        shutil.unpack_archive(archive, target, filter="data" if year == 2012 else None)
    seconds = time.perf_counter() - started
    for path in archives.glob("Outcomes-[ab].txt"):
        shutil.copy(path, target)
    if (target / "training_setA").exists():
        (target / "training_setA").rename(target / "training")
    return seconds


def _run_tsdb(work_directory: Path, year: int) -> tuple[float, dict[str, Any]]:
    directory = work_directory / "tsdb"
    (directory / "set-c").mkdir(parents=True)
    for path in (work_directory / "unpacked").iterdir():
        (directory / path.name).symlink_to(path)
    if year == 2012:
        # tsdb insists on set C, so it gets one of a single stay.
        shutil.copy(min((directory / "set-a").iterdir()), directory / "set-c")
        shutil.copy(directory / "Outcomes-a.txt", directory / "Outcomes-c.txt")
    started = time.time()
    # Importing tsdb writes a configuration file to the home directory.
    command = [sys.executable, "-c", _TSDB, str(year), str(directory), str(work_directory / "tsdb.pickle")]
    finished = subprocess.run(
        command, check=True, capture_output=True, text=True, env=os.environ | {"HOME": str(work_directory)}
    )
    return float(finished.stdout.split()[-1]) - started, pd.read_pickle(work_directory / "tsdb.pickle")


def _check_agreement(warehouse: Path, expected: dict[str, Any], year: int) -> str:
    """Assert that every value that tsdb has for a stay, hour and variable is littlefox's too."""
    compared = 0
    with duckdb.connect(warehouse, read_only=True) as connection:
        for site, (_, key) in _SETS[year].items():
            reference = expected[key].astype({"RecordID": str})
            if year == 2012:
                sql = """
                    select stay_id as RecordID, split_part(Time, ':', 1)::int as Time, Parameter, avg(Value) as value
                    from raw.physionet2012_records where site = ? and Parameter is not null group by all
                """
                long = connection.execute(sql, [site]).df().query("Parameter != 'RecordID'")
                actual = long.pivot_table("value", ["RecordID", "Time"], "Parameter")
                # tsdb drops stays with a single hour, and copies age and height to every hour.
                actual = actual[actual.groupby("RecordID")["Age"].transform("size") > 1].drop(columns=["Age", "Height"])
                reference = reference.set_index(["RecordID", "Time"]).drop(columns=["Age", "Height"])
            else:
                sql = """
                    select stay_id as RecordID, * exclude (site, stay_id, source_file, source_row)
                    from raw.physionet2019_records where site = ?
                """
                actual = connection.execute(sql, [site]).df().astype({"ICULOS": int}).set_index(["RecordID", "ICULOS"])
                reference = reference.set_index(["RecordID", "ICULOS"])
            assert actual.shape == reference.shape, (actual.shape, reference.shape)
            np.testing.assert_allclose(actual.loc[reference.index, reference.columns], reference, rtol=1e-12)
            compared += int(reference.count().sum())
    return f"the same {compared:,} values by stay, hour and variable"
