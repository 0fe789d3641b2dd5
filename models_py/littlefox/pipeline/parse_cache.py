"""Sharing dbt's parsed project between studies, since parsing takes nearly half of a small build.

The file holds the project's own models and the graph vars, and nothing of a study's data. dbt checks it before use, and
parses again if it does not apply.
"""

import os
import shutil
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from littlefox.config import Study
from littlefox.core.files import write_atomically
from littlefox.core.hashing import hash_source_files, hash_values
from littlefox.core.paths import DBT_PROJECT

_MAX_ENTRIES = 64


def hash_dbt_project() -> str:
    return hash_source_files(
        *(DBT_PROJECT / name for name in ("dbt_project.yml", "macros", "models", "seeds", "tests"))
    )


class ParseCache:
    def __init__(self, study: Study) -> None:
        directory = Path(os.environ.get("LITTLEFOX_CACHE") or user_cache_path("littlefox")) / "dbt"
        resources = study.resources.cores, study.resources.memory
        key = hash_values(hash_dbt_project(), DBT_PROJECT, version("dbt-core"), study.get_dbt_vars("graph"), resources)
        self.shared_path = directory / f"{key}.msgpack"
        self.study_path = study.output / "dbt" / "target" / "partial_parse.msgpack"

    def restore(self) -> None:
        with suppress(OSError):
            self.study_path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.shared_path, self.study_path)

    def save(self) -> None:
        with suppress(OSError):
            if not self.shared_path.exists():
                write_atomically(self.shared_path, self.study_path.read_bytes())
                for path in sorted(self.shared_path.parent.glob("*.msgpack"), key=os.path.getmtime)[:-_MAX_ENTRIES]:
                    path.unlink()
