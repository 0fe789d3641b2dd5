"""Output files that littlefox may replace, kept apart from users' files in the same directories.

A file is managed while the output directory's manifest lists its name and its SHA-256. An export that a user has edited
is therefore the user's.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from littlefox.core.errors import InputError
from littlefox.core.files import write_atomically

# Not a dotfile, so that a copy of the output directory includes it.
MANIFEST = "littlefox-manifest.json"

type Entries = set[tuple[str, str]]


def replace_managed_files(output_directory: Path, group: str, files: Mapping[str, bytes]) -> None:
    """Make `files`, by relative path, the only managed files of `group`. Stops before it would overwrite a user's."""
    managed = _find_managed_entries(output_directory, group)
    new = {(name, hashlib.sha256(content).hexdigest()) for name, content in files.items()}
    for name in sorted(files.keys() - {name for name, _ in managed}):
        if (output_directory / name).exists() and (name, hash_file(output_directory / name)) not in new:
            raise InputError(
                f"{output_directory / name} is not as littlefox wrote it, so it is not overwritten; "
                "move or delete it, or set another `output`"
            )
    # Until the last file is written, either version of each is managed: the process may be killed in between.
    record_entries(output_directory, group, managed | new)
    for name, _ in managed:
        if name not in files:
            (output_directory / name).unlink()
    for name, _ in sorted(new - managed):
        write_atomically(output_directory / name, files[name])
    record_entries(output_directory, group, new)


def list_managed_files(output_directory: Path, group: str) -> list[Path]:
    return sorted(output_directory / name for name, _ in _find_managed_entries(output_directory, group))


def list_manifest_files(output_directory: Path) -> list[Path]:
    """The manifest and the files of all its groups, without verifying their checksums."""
    names = [name for entries in _read_manifest(output_directory).values() for name, _ in entries]
    return [output_directory / name for name in (MANIFEST, *names)]


def record_entries(output_directory: Path, group: str, entries: Entries) -> None:
    manifest = _read_manifest(output_directory)
    if entries != set(map(tuple, manifest.get(group, []))):
        write_atomically(output_directory / MANIFEST, json.dumps(manifest | {group: sorted(entries)}))


def hash_file(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def _read_manifest(output_directory: Path) -> dict[str, list[list[str]]]:
    path = output_directory / MANIFEST
    try:
        return json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError:
        raise InputError(f"{path} is not the JSON that littlefox wrote; restore or delete it") from None


def _find_managed_entries(output_directory: Path, group: str) -> Entries:
    return {
        (name, checksum)
        for name, checksum in _read_manifest(output_directory).get(group, [])
        if ".." not in Path(name).parts and not Path(name).is_absolute()
        if hash_file(output_directory / name) == checksum
    }
