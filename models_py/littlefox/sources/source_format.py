"""SourceFormat: everything that Python knows about one value of `source.format`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from littlefox.sources.readers.layout import Table
from littlefox.storage.duckdb import DuckDBEngine
from littlefox.storage.engine import Engine


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    sha256: str | None = None
    """The checksum of the bytes at `url`."""
    is_zip_member: bool = False
    """Whether `url` is a zip archive that contains this file."""
    bucket_prefix: str = ""
    """If set, `url` is an S3 bucket, and this file is a zip archive of the objects under the prefix."""
    unpacked_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class DataSet:
    directory: str
    terms: str
    files: tuple[RemoteFile, ...]


@dataclass(frozen=True, kw_only=True)
class SourceFormat:
    name: str
    title: str | None = None
    """The source's name in a report. None for users' own data, which is named after `source.path`."""
    is_synthetic: bool = False
    is_single_hospital: bool = False
    """Whether all sites are samples of one hospital, so that a test site is not an external validation."""
    default_settings: Mapping[str, Any] = field(default_factory=dict)
    """Nested as in a study file, which overrides them."""
    tables: tuple[Table, ...] = ()
    """The tables that `source.files` and `source.columns` may name."""
    list_files: Callable[[Any], list[Path]] = lambda study: []
    """The files that `load` reads. It is called on every run, so it opens no file and imports no slow library."""
    load: Callable[[Any, DuckDBEngine], None] = lambda study, engine: None
    """Fills the `raw` schema."""
    define_linked_tables: Callable[[Any], Sequence[Table]] | None = None
    """For a format that can be read in the user's warehouse: the tables, each of which becomes raw.<name>_<table>."""
    check_linked_tables: Callable[[Any, Engine], None] = lambda study, engine: None
    name_pattern: str | None = None
    """For `littlefox init`: matches the normalized name of a file, directory or sheet that only this format has."""
    downloads: Mapping[str, DataSet] = field(default_factory=dict)
    """For `littlefox fetch`, by name."""
