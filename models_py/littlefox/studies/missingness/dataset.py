"""Reading model inputs from the marts.

Each matrix is written in chunks to a scratch file in the output directory, and every worker memory-maps that file.
Memory therefore does not grow with the number of workers or of input sets.
"""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from littlefox.core.errors import InputError
from littlefox.core.hashing import hash_values
from littlefox.storage.engine import Engine, quote_identifier
from littlefox.studies.missingness.tasks import Targets

OBSERVED = "observed"

_COLUMN_SUFFIXES = {"values": "", "filled": "__filled", "mask": "_observed", "since": "__since"}
# Tabular features always carry values forward, so `filled` equals `values`.
_FEATURE_FAMILIES = {"values": ["value", "stay"], "filled": ["value", "stay"], "mask": ["mask"], "since": []}
_CHUNK_ROW_COUNT = 400_000

type _Matrix = tuple[np.ndarray, list[str], str]
"""The values, the column names and the digest of the values."""


@dataclass(frozen=True)
class Examples:
    """An estimator's input. The matrix may be larger than memory, and may have rows that no example uses."""

    matrix: np.ndarray
    columns: list[str]
    matrix_digest: str
    row_index: np.ndarray
    """The matrix row at which each example is predicted."""
    step: np.ndarray
    """In a sequence matrix, the `step` rows before `row_index` are the same stay's history."""
    is_hourly: bool
    validation: tuple[Examples, np.ndarray] | None = None
    """Held-out examples and their labels, which `fit` may use for early stopping only."""
    version_count: int = 1
    """The matrix stacks this many versions of the same rows: as recorded, then thinned. Predictions use the first."""

    @cached_property
    def digest(self) -> str:
        return hash_values(self.matrix_digest, self.columns, self.row_index, self.step, self.is_hourly)

    def select_rows(self, mask: np.ndarray) -> Examples:
        return replace(self, row_index=self.row_index[mask], step=self.step[mask])


class DatasetReader:
    def __init__(self, engine: Engine, scratch_directory: Path) -> None:
        self.engine, self.scratch_directory = engine, scratch_directory
        sql = "select variable from marts.icu_variables where is_model_input order by position"
        self.variables: list[str] = engine.query_frame(sql)["variable"].tolist()
        self._matrices: dict[tuple[str, ...], _Matrix] = {}
        self._feature_rows: dict[tuple[str, ...], pd.Index] = {}

    def read_sequence_examples(self, inputs: str, targets: Targets, scenario: str = OBSERVED) -> Examples:
        """A matrix with one row for each hour of each stay."""
        key = (scenario, targets.split, "sequence", inputs)
        if key not in self._matrices:
            parts = inputs.split("+")
            columns = [variable + _COLUMN_SUFFIXES[part] for part in parts for variable in self.variables]
            self._store_matrix(key, columns, self._read_hourly_chunks(parts, columns, targets, scenario))
        row_index = _get_hourly_rows(targets.stays, targets.stay_index, targets.step)
        return Examples(*self._matrices[key], row_index, targets.step, targets.is_hourly)

    def read_thinned_examples(self, inputs: str, targets: Targets) -> Examples:
        """A sequence matrix as recorded, followed by its version under each training scenario."""
        data, sql = self.read_sequence_examples(inputs, targets), "select scenario from marts.icu_training_scenarios"
        scenarios = sorted(self.engine.query_frame(sql)["scenario"])
        if not scenarios:
            raise InputError("`models`: a model that trains on thinned stays needs `shift.training_rates`")
        if (key := (OBSERVED, targets.split, "thinned", inputs)) not in self._matrices:
            thinned = (self._read_hourly_chunks(inputs.split("+"), data.columns, targets, name) for name in scenarios)
            self._store_matrix(key, data.columns, chain(split_matrix(data.matrix), *thinned))
        matrix, _, digest = self._matrices[key]
        return replace(data, matrix=matrix, matrix_digest=digest, version_count=1 + len(scenarios))

    def read_tabular_examples(self, inputs: str, targets: Targets, scenario: str = OBSERVED) -> Examples:
        """A matrix of summary features. The engine computes them once for all input sets."""
        base_key = (scenario, targets.split, "tabular", targets.kind)
        if base_key not in self._matrices:
            self._store_all_features(base_key, targets, scenario)
        if (key := (*base_key, inputs)) not in self._matrices:
            values, names, _ = self._matrices[base_key]
            indices = find_feature_columns(names, inputs)
            self._store_matrix(key, [names[i] for i in indices], (chunk[:, indices] for chunk in split_matrix(values)))
        hourly_rows = _get_hourly_rows(targets.stays, targets.stay_index, targets.step if targets.is_hourly else 0)
        row_index = self._feature_rows[base_key].get_indexer(pd.Index(hourly_rows))
        if (row_index < 0).any():
            raise RuntimeError(f"marts.icu_{targets.kind}_features lacks labelled rows of split {targets.split}")
        return Examples(*self._matrices[key], row_index, targets.step, targets.is_hourly)

    def release_scenario(self, scenario: str) -> None:
        for key in [key for key in self._matrices if key[0] == scenario]:
            del self._matrices[key]
            self._feature_rows.pop(key, None)
            # Windows cannot remove a file that a worker still maps.
            with suppress(PermissionError):
                (self.scratch_directory / hash_values(key)).unlink()

    def _store_matrix(self, key: tuple[str, ...], columns: list[str], chunks: Iterable[np.ndarray]) -> None:
        path, digest = self.scratch_directory / hash_values(key), hashlib.sha256()
        with path.open("wb") as file:
            for chunk in chunks:
                buffer = np.ascontiguousarray(chunk, np.float32).data
                file.write(buffer)
                digest.update(buffer)
        self._matrices[key] = np.memmap(path, np.float32, "r").reshape(-1, len(columns)), columns, digest.hexdigest()

    def _read_hourly_chunks(
        self, parts: list[str], columns: list[str], targets: Targets, scenario: str
    ) -> Iterator[np.ndarray]:
        if scenario == OBSERVED and targets.split in ("train", "test") and set(parts) <= {"values", "mask"}:
            # This join returns the same values as icu_scenario_inputs, in half the time.
            source = "icu_model_inputs as hourly inner join marts.icu_stays as stays on hourly.stay_id = stays.stay_id"
            condition, parameters = "stays.split = ?", [targets.split]
        else:
            source = "icu_scenario_inputs as hourly"
            condition, parameters = "hourly.split = ? and hourly.scenario = ?", [targets.split, scenario]
        sql = f"""
            select {", ".join(f"cast(hourly.{quote_identifier(column)} as float)" for column in columns)}
            from marts.{source} where {condition} and hourly.stay_id between ? and ?
            order by hourly.stay_id, hourly.hour
        """
        for id_range in _list_id_ranges(targets):
            table = self.engine.query_arrow(sql, [*parameters, *id_range])
            chunk = np.stack([column.to_numpy() for column in table.columns])
            if "since" in parts:
                # Rescale hours to the range of the standardised inputs.
                chunk[-len(self.variables) :] = np.log1p(chunk[-len(self.variables) :]) / 2
            yield chunk.T

    def _store_all_features(self, key: tuple[str, ...], targets: Targets, scenario: str) -> None:
        relation, keys = f"marts.icu_{targets.kind}_features", ["stay_id", "hour"] if targets.is_hourly else ["stay_id"]
        available = self.engine.query_arrow(f"select * from {relation} limit 0").column_names
        names = [available[index] for index in find_feature_columns(available, "values+mask")]
        casts = [f"cast({name} as float) as {name}" for name in map(quote_identifier, names)]
        sql = f"""
            select {", ".join(keys + casts)} from {relation}
            where scenario = ? and split = ? and stay_id between ? and ?
        """
        key_frames = []

        def read_chunk(id_range: tuple[str, str]) -> np.ndarray:
            table = self.engine.query_arrow(sql, [scenario, targets.split, *id_range])
            # Sorting only the keys is faster than an `order by` that moves every column.
            key_frames.append(table.select(keys).to_pandas().sort_values(keys))
            return np.stack([table[name].to_numpy()[key_frames[-1].index] for name in names]).T

        self._store_matrix(key, names, map(read_chunk, _list_id_ranges(targets)))
        rows, stays = pd.concat(key_frames), targets.stays
        stay_index = pd.Index(stays["stay_id"]).get_indexer(rows["stay_id"])
        step = rows["hour"].to_numpy() - stays["first_hour"].to_numpy()[stay_index] if targets.is_hourly else 0
        self._feature_rows[key] = pd.Index(_get_hourly_rows(stays, stay_index, step))


@contextmanager
def open_reader(engine: Engine, output_directory: Path) -> Iterator[DatasetReader]:
    """The scratch directory has a fixed name, so that the next run removes the files of a killed one."""
    scratch_directory = output_directory / ".littlefox-training"
    shutil.rmtree(scratch_directory, ignore_errors=True)
    scratch_directory.mkdir(mode=0o700)
    try:
        yield DatasetReader(engine, scratch_directory)
    finally:
        shutil.rmtree(scratch_directory, ignore_errors=True)


def find_feature_columns(names: list[str], inputs: str) -> list[int]:
    """The indices of an input set's features, named `<family>__<variable>__<statistic>` or `<family>__<statistic>`."""
    prefixes = tuple(f"{family}__" for part in inputs.split("+") for family in _FEATURE_FAMILIES[part])
    return [index for index, name in enumerate(names) if name.startswith(prefixes)]


def find_indicator_columns(columns: list[str], variable: str) -> list[int]:
    """The indices of the columns that encode only when `variable` was measured."""
    names = [variable + _COLUMN_SUFFIXES["mask"], variable + _COLUMN_SUFFIXES["since"]]
    return [index for index, name in enumerate(columns) if name in names or name.startswith(f"mask__{variable}__")]


def split_matrix(matrix: np.ndarray) -> list[np.ndarray]:
    return np.array_split(matrix, 1 + matrix.size // 2**22)


def _list_id_ranges(targets: Targets) -> list[tuple[str, str]]:
    chunks = targets.stays["stay_id"].groupby(targets.stays["hours"].cumsum() // _CHUNK_ROW_COUNT)
    return list(zip(chunks.first(), chunks.last(), strict=True))


def _get_hourly_rows(stays: pd.DataFrame, stay_index: np.ndarray, step: np.ndarray | int) -> np.ndarray:
    hours = stays["hours"].to_numpy(int)
    return (np.cumsum(hours) - hours)[stay_index] + step
