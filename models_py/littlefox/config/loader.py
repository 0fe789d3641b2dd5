"""Reading a study file, with errors that name the setting and the fix."""

import json
import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.constructor import BaseConstructor, DuplicateKeyError
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from littlefox.config import Study
from littlefox.config.coercion import coerce_value, is_section, list_union_members
from littlefox.core.errors import InputError
from littlefox.core.names import normalize_name

_MAX_BYTES = 1 << 20


class TextConstructor(BaseConstructor):
    """Leaves every scalar as text but an unquoted null. YAML's own typing would turn the code 0010 into 8."""

    def construct_scalar(self, node: Any) -> str | None:
        return None if node.style is None and node.value in ("", "~", "null", "Null", "NULL") else node.value


def read_yaml(path: Path, constructor: type[BaseConstructor]) -> Any:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise InputError(f"{path}: over 1 MB, so not a study file; `littlefox init` writes one")
        content = path.read_bytes()
        text = _normalize_whitespace(content.decode(json.detect_encoding(content)))
        yaml = YAML(typ="safe", pure=True)
        yaml.Constructor = constructor
        return yaml.load(text)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except MarkedYAMLError as error:
        raise InputError(f"{path}, line {error.problem_mark.line + 1}: {_describe_yaml_error(error)}") from None
    except YAMLError, UnicodeError:
        raise InputError(f"{path}: not UTF-8 or UTF-16 text; save it as UTF-8") from None


def _normalize_whitespace(text: str) -> str:
    """YAML forbids tabs as indentation, and takes a no-break space for a letter."""
    text = text.replace("\u00a0", " ").rstrip("\x1a")
    return text.expandtabs(min(map(len, re.findall(r"(?m)^ +(?=\w)", text)), default=2))


def _describe_yaml_error(error: MarkedYAMLError) -> str:
    if isinstance(error, DuplicateKeyError):
        return "this setting is given twice; keep one"
    if "escape" in f"{error.context} {error.problem}":
        return "in double quotes a backslash is special; write the path with / or in single quotes"
    return f"{error.problem}; check the indentation, and that a space follows each colon"


def validate_study(
    settings: Any, path: Path, models: Mapping[str, type[Study]], get_defaults: Callable[[Study], Mapping[str, Any]]
) -> Study:
    """Validate `settings` with the model that its `study` key names. `get_defaults` gives the source's own defaults."""
    given = settings.items() if isinstance(settings, dict) else ()
    name = next((normalize_name(str(value)) for key, value in given if normalize_name(str(key)) == "study"), "")
    if name not in models:
        raise InputError(f"{path}: needs a line `study: noise` or `study: missingness`")
    model = models[name]
    try:
        settings = {"output": f"out/{path.stem}"} | coerce_value(settings, model)
        context = {"directory": path.parent}
        study = model.model_validate(settings, context=context)
        defaults = get_defaults(study)
        return model.model_validate(_merge_settings(defaults, settings), context=context) if defaults else study
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except ValidationError as error:
        problems = dict.fromkeys(_describe_error(problem, model) for problem in error.errors())
        raise InputError(f"{path}: " + "; ".join(problems)) from None


def _merge_settings(defaults: Any, given: Any) -> Any:
    if not (isinstance(defaults, Mapping) and isinstance(given, Mapping)):
        return given
    return {**defaults, **{name: _merge_settings(defaults.get(name), value) for name, value in given.items()}}


def _describe_error(problem: ErrorDetails, model: type[BaseModel]) -> str:
    setting = ".".join(part for part in problem["loc"] if isinstance(part, str) and "[" not in part)
    if problem["type"] == "missing":
        return f"`{setting}` is required"
    if problem["type"] in ("model_type", "dict_type"):
        return f"{setting}: expected `name: value` settings, indented on the lines below it"
    if problem["type"] != "extra_forbidden":
        is_share = problem.get("ctx", {}).get("lt", problem.get("ctx", {}).get("le")) == 1
        advice = ", such as 0.05 or 5%" if is_share else ""
        return f"{setting}: {problem['msg'].removeprefix('Value error, ')}{advice}".removeprefix(": ")
    if re.search(r"[:=]", str(problem["loc"][-1])):
        return f"`{setting}`: a setting is written `name: value`, with a space after the colon"
    known = _list_settings(model)
    same_word = [name for name in known if name.rpartition(".")[2] == normalize_name(str(problem["loc"][-1]))]
    nearest = same_word or get_close_matches(setting.lower(), known, n=1, cutoff=0)
    return f"unknown setting `{setting}`; did you mean `{nearest[0]}`?"


def _list_settings(section: type[BaseModel]) -> list[str]:
    names = list(section.model_fields)
    for name, field in section.model_fields.items():
        for model in filter(is_section, list_union_members(field.annotation)):
            names += [f"{name}.{inner}" for inner in _list_settings(model)]
    return names
