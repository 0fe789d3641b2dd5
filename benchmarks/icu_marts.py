"""ICU marts for the benchmarks that start from them. The build is not timed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from littlefox.storage.duckdb import open_duckdb
from littlefox.studies.missingness.dataset import DatasetReader, open_reader

_DEMO_STAYS = {"small": 4_000, "large": 100_000}


@contextmanager
def build_marts(data: Path, size: str) -> Iterator[DatasetReader]:
    """PhysioNet 2019 at size `real`, otherwise the synthetic demo."""
    if size == "real":
        source = {"format": "physionet2019", "path": str(data / "physionet2019")}
    else:
        source = {"format": "demo", "stays": _DEMO_STAYS[size]}
    with TemporaryDirectory() as directory:
        study = parse_study({"study": "missingness", "source": source}, Path(directory) / "study.yml")
        run_study(study, "build")
        with open_duckdb(study) as engine, open_reader(engine, study.output) as reader:
            yield reader
