"""Reading the user's dbt profile. A rendered target holds credentials, so it stays in memory and out of messages."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment
from ruamel.yaml.constructor import SafeConstructor

from littlefox.config.common import BaseStudy, DbtConnection
from littlefox.config.loader import read_yaml
from littlefox.core.errors import InputError
from littlefox.core.names import normalize_name

# dbt's own renderer would add its 3 s import to every command.
_JINJA = SandboxedEnvironment(undefined=StrictUndefined)
_JINJA.filters |= dict.fromkeys(["as_bool", "as_native", "as_number", "as_text"], str)


@dataclass(frozen=True)
class Target:
    adapter: str
    schema_prefix: str
    """Precedes `marts`, `results` and the names of littlefox's other schemas."""
    settings: Mapping[str, Any] = field(repr=False)


def get_profiles_path(connection: DbtConnection) -> Path:
    directory = connection.profiles_dir or Path(os.environ.get("DBT_PROFILES_DIR", "~/.dbt")).expanduser()
    return directory.resolve() / "profiles.yml"


def read_target(study: BaseStudy) -> Target:
    assert study.dbt
    path = get_profiles_path(study.dbt)
    profile = _get_entry(read_yaml(path, SafeConstructor), study.dbt.profile, f"dbt.profile: {path}")
    name = study.dbt.target or _render_value(profile.get("target", "default"), path)
    settings = _render_value(_get_entry(profile.get("outputs"), name, f"dbt.target: {path}"), path)
    schema = normalize_name(str(settings.get("schema", "main")))
    prefix = study.dbt.schema_prefix or f"{schema}_littlefox_{normalize_name(study.output.name)}_"
    if len(prefix.encode()) > DbtConnection.MAX_PREFIX_LENGTH or not (prefix.isascii() and prefix.isidentifier()):
        raise InputError(f"dbt.schema_prefix: the default, {prefix}, is too long or not a plain name; set another")
    return Target(str(settings.get("type")), prefix, settings)


def _get_entry(entries: Any, name: str, location: str) -> dict[str, Any]:
    names = [key for key, value in entries.items() if isinstance(value, dict)] if isinstance(entries, dict) else []
    if name not in names:
        raise InputError(f"{location} has no `{name}`; it has {', '.join(names) or 'none'}")
    return entries[name]


def _render_value(value: Any, path: Path) -> Any:
    def get_variable(name: str, default: str | None = None) -> str:
        if (text := os.environ.get(name, default)) is None:
            raise InputError(f"{path} reads the environment variable {name}, which is not set")
        return text

    if isinstance(value, dict):
        return {key: _render_value(item, path) for key, item in value.items()}
    if isinstance(value, list):
        return [_render_value(item, path) for item in value]
    try:
        return _JINJA.from_string(value).render(env_var=get_variable) if isinstance(value, str) else value
    except TemplateError:
        raise InputError(f"{path}: a value of the target has Jinja other than env_var, which is not read") from None
