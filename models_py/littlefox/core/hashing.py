"""Hashes for stage fingerprints and cache keys."""

import ast
import hashlib
import inspect
import json
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from littlefox.core.paths import PACKAGE

_DISTRIBUTIONS = {"sklearn": "scikit-learn"}
# These layers move data and settings, which a cache key holds as values.
_INFRASTRUCTURE = ("littlefox.config", "littlefox.core", "littlefox.storage")


def hash_values(*values: Any) -> str:
    """The SHA-256 of settings, bytes and NumPy arrays, nested in lists and dicts."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=_serialize_value).encode()).hexdigest()


def _serialize_value(value: Any) -> str:
    if hasattr(value, "tobytes"):
        return f"{value.dtype}{value.shape}{_serialize_value(value.tobytes())}"
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    return str(value)


def hash_source_files(*paths: Path) -> str:
    """A hash of the content of files, and of all files under directories."""
    files = [file for path in paths for file in (path, *sorted(path.rglob("*")))]
    return hash_values([file.read_bytes() for file in files if file.is_file() and file.suffix != ".pyc"])


@cache
def hash_implementation(definition: Any) -> str:
    """A hash of the module of a class or function, of the modules that it imports, and of their libraries' versions."""
    paths, libraries = [Path(inspect.getfile(definition))], set()
    for path in paths:
        for name in _list_imports(path):
            library, *parts = name.split(".")
            module = PACKAGE.joinpath(*parts)
            if library != "littlefox":
                libraries.add(_DISTRIBUTIONS.get(library, library))
            elif not name.startswith(_INFRASTRUCTURE):
                # The last part of `name` is a module, a package, or an attribute of either.
                candidates = [file for stem in (module, module.parent) for file in (f"{stem}.py", stem / "__init__.py")]
                imported_path = next(path for path in map(Path, candidates) if path.is_file())
                paths += [imported_path] * (imported_path not in paths)
    versions = {library: version(library) for library in libraries - sys.stdlib_module_names}
    return hash_values([path.read_bytes() for path in paths], versions)


@cache
def _list_imports(path: Path) -> list[str]:
    """The dotted names that a source file imports, at any depth."""
    names = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return names


def get_file_stamps(paths: Iterable[Path]) -> list[tuple[str, int, int, int]]:
    """The path, size and modification times of each data file, which change when its content does."""
    return sorted((str(path), (stat := path.stat()).st_size, stat.st_mtime_ns, stat.st_ctime_ns) for path in paths)
