"""Reading suites: the bundled ones in expectations/<study>/, then the user's own."""

from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails
from ruamel.yaml.constructor import SafeConstructor

from littlefox.config import Study
from littlefox.config.coercion import coerce_value
from littlefox.config.loader import read_yaml
from littlefox.config.validation import Severity
from littlefox.core.errors import InputError
from littlefox.core.paths import EXPECTATIONS


class Check(BaseModel):
    """One expectation of a suite. docs/validation.md describes each key."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    id: str = Field(pattern=r"^[A-Za-z0-9_]+$")
    description: str
    category: Literal["conformance", "completeness", "plausibility"] = "plausibility"
    severity: Severity = "error"
    threshold: float = Field(0, ge=0)
    query: str | None = None
    type: str | None = None
    kwargs: dict[str, Any] = {}
    weight: str | None = None
    total: str | None = None
    detail: str | None = None
    person_level: bool = True
    withhold_count: bool = False

    @model_validator(mode="after")
    def _check_one_test(self) -> Self:
        if (self.query is None) == (self.type is None):
            raise ValueError("needs either `query` or `type`")
        return self


class Suite(BaseModel):
    model_config = ConfigDict(extra="forbid")

    table: str = Field(pattern=r"^\w+(\.\w+)+$")
    expectations: list[Check]


def list_suite_files(study: Study) -> list[Path]:
    files = _list_yaml_files(EXPECTATIONS / study.study)
    if directory := study.validation.expectations:
        if not (user_files := _list_yaml_files(directory)):
            raise InputError(f"validation.expectations: {directory} is not a directory with .yml files in it")
        files += user_files
    return files


def read_suites(study: Study) -> list[Suite]:
    """Every suite of a study, with the study file's thresholds and severities applied."""
    suites = {path: _read_suite(path) for path in list_suite_files(study)}
    checks: dict[str, Check] = {}
    for path, suite in suites.items():
        for check in suite.expectations:
            if checks.setdefault(check.id, check) is not check:
                raise InputError(f"{path}: another check already has the id `{check.id}`")
    for setting, key in ("thresholds", "threshold"), ("severities", "severity"):
        for check_id, value in getattr(study.validation, setting).items():
            if check_id not in checks:
                [nearest] = get_close_matches(check_id, checks, n=1, cutoff=0)
                raise InputError(f"validation.{setting}: unknown check `{check_id}`; did you mean `{nearest}`?")
            setattr(checks[check_id], key, value)
    return list(suites.values())


def _list_yaml_files(directory: Path) -> list[Path]:
    return sorted(path for path in directory.glob("[!.]*") if path.suffix.lower() in (".yml", ".yaml"))


def _read_suite(path: Path) -> Suite:
    try:
        return Suite.model_validate(coerce_value(read_yaml(path, SafeConstructor), Suite))
    except ValidationError as error:
        raise InputError(f"{path}: " + "; ".join(map(_describe_error, error.errors()))) from None


def _describe_error(error: ErrorDetails) -> str:
    if not error["loc"]:
        return "a suite needs the keys `table` and `expectations`"
    location = " ".join(str(part + 1) if isinstance(part, int) else part for part in error["loc"])
    location = location.replace("expectations ", "expectation ")
    if error["type"] != "extra_forbidden":
        return f"{location}: {error['msg'].removeprefix('Value error, ')}"
    known = (Suite if len(error["loc"]) == 1 else Check).model_fields
    return f"{location}: unknown key; did you mean `{get_close_matches(str(error['loc'][-1]), known, 1, 0)[0]}`?"
