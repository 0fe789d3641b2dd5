"""Reading the files of an archive, or of the directory it was unpacked to. Nothing is ever unpacked to disk."""

import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from littlefox.core.errors import InputError

ARCHIVE_SUFFIX = r"(?:\.zip|\.tar|\.tar\.gz|\.tgz)?"

# A PhysioNet record is under 100 kB, and the larger challenge 0.3 GB in all.
MAX_MEMBER_BYTES = 16 * 2**20
MAX_TOTAL_BYTES = 32 * 2**30
MAX_MEMBERS = 2_000_000

_ARCHIVE_ERRORS = (EOFError, OSError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error)


def list_member_files(path: Path, suffix: str) -> list[Path]:
    """The files on disk that `read_members` reads."""
    if not path.is_dir():
        return [path]
    directories = sorted((Path(directory), names) for directory, _, names in os.walk(path))
    return [directory / name for directory, names in directories for name in sorted(names) if _is_member(name, suffix)]


def read_members(path: Path, suffix: str) -> Iterator[tuple[str, bytes]]:
    """The name, without its directories, and the content of each file that ends in `suffix`."""
    read = _read_directory if path.is_dir() else _read_zip if path.suffix.lower() == ".zip" else _read_tar
    try:
        yield from read(path, suffix)
    except PermissionError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except _ARCHIVE_ERRORS:
        raise InputError(f"{path}: the archive is truncated, damaged or encrypted; download it again") from None


def _read_directory(path: Path, suffix: str) -> Iterator[tuple[str, bytes]]:
    paths = list_member_files(path, suffix)
    sizes = [file.stat().st_size for file in paths]
    _check_limits(path, len(sizes), max(sizes, default=0), sum(sizes))
    for file in paths:
        yield file.name, file.read_bytes()


def _read_zip(path: Path, suffix: str) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive:
        sizes = [entry.file_size for entry in archive.infolist()]
        _check_limits(path, len(sizes), max(sizes, default=0), sum(sizes))
        for entry in archive.infolist():
            if _is_member(name := entry.filename.rpartition("/")[2], suffix):
                with archive.open(entry) as file:
                    # The length bounds decompression, whatever size the entry declares.
                    yield name, file.read(entry.file_size + 1)


def _read_tar(path: Path, suffix: str) -> Iterator[tuple[str, bytes]]:
    total_size = 0
    with tarfile.open(path) as archive:
        for member_count, entry in enumerate(archive, 1):
            total_size += entry.size
            _check_limits(path, member_count, entry.size, total_size)
            name = PurePosixPath(entry.name).name
            if entry.isfile() and _is_member(name, suffix) and (file := archive.extractfile(entry)):
                yield name, file.read()
        # tarfile stops without an error at a missing or damaged header, and gzip verifies its checksum last.
        assert archive.fileobj
        padding = archive.fileobj.read(MAX_MEMBER_BYTES)
        if not padding or padding.strip(b"\0"):
            raise EOFError


def _is_member(name: str, suffix: str) -> bool:
    # macOS adds a hidden ._ companion of each file to its archives.
    return name.lower().endswith(suffix) and not name.startswith(".")


def _check_limits(path: Path, member_count: int, largest_size: int, total_size: int) -> None:
    if largest_size > MAX_MEMBER_BYTES:
        raise InputError(f"{path}: contains a file over the limit of {MAX_MEMBER_BYTES >> 20} MiB for one record")
    if total_size > MAX_TOTAL_BYTES:
        raise InputError(f"{path}: unpacks to more than the limit of {MAX_TOTAL_BYTES >> 30} GiB")
    if member_count > MAX_MEMBERS:
        raise InputError(f"{path}: contains more than the limit of {MAX_MEMBERS:,} files")
