"""Stage fingerprints and cached fits, in the `meta` schema of a study's DuckDB file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from littlefox.config.common import BaseStudy
from littlefox.storage.duckdb import DuckDBEngine, open_duckdb


class StateStore:
    def __init__(self, database: DuckDBEngine) -> None:
        self._execute = database.connection.execute

    def get_fingerprints(self) -> dict[str, str]:
        """The fingerprint of each finished stage."""
        return dict(self._execute("select stage, fingerprint from meta.stages").fetchall())

    def save_fingerprint(self, stage: str, fingerprint: str) -> None:
        self._execute("insert into meta.stages values (?, ?, now())", [stage, fingerprint])

    def delete_fingerprints(self, stages: Sequence[str]) -> None:
        self._execute("delete from meta.stages where stage in (select unnest(?::text[]))", [list(stages)])

    def list_fit_keys(self) -> set[str]:
        return {key for (key,) in self._execute("select key from meta.fits").fetchall()}

    def save_fit(self, key: str, content: bytes) -> None:
        self._execute("insert into meta.fits values (?, ?)", [key, content])

    def load_fit(self, key: str) -> bytes:
        return self._execute("select arrays from meta.fits where key = ? limit 1", [key]).fetchall()[0][0]


@contextmanager
def open_state(study: BaseStudy, read_only: bool = False) -> Iterator[StateStore]:
    with open_duckdb(study, read_only) as database:
        yield StateStore(database)
