"""Run sqlfluff on the dbt models. It skips disabled models, so each pass enables other source formats."""

import json
import os
import subprocess
import sys
import tempfile
from itertools import zip_longest
from pathlib import Path

from littlefox.sources.formats import FORMATS

MODELS = Path("dbt_project/models")
ALL_FEATURES = {"littlefox_icu_features": True, "littlefox_shift_rates": [0.1], "littlefox_training_rates": [0.5]}


def list_passes() -> list[tuple[dict[str, object], list[Path]]]:
    """The vars and paths of each pass. staging/models is left out, because it needs a host project."""
    passes: list[tuple[dict[str, object], list[Path]]] = [
        (ALL_FEATURES, [path for path in MODELS.iterdir() if path.is_dir() and path.name != "staging"])
    ]
    staged = [[name for name in sorted(FORMATS[study]) if (MODELS / "staging" / name).is_dir()] for study in FORMATS]
    for names in zip_longest(*staged, fillvalue="none"):
        variables = {f"littlefox_{study}_source": name for study, name in zip(FORMATS, names, strict=True)}
        paths = [MODELS / "staging" / name for name in {*names} - {"none"}]
        passes.append((variables | {"littlefox_design": "paper"}, paths))
    passes[1][1].extend(MODELS.rglob("*__paper.sql"))
    return passes


def lint_models(variables: dict[str, object], paths: list[Path], directory: Path) -> int:
    config = directory / "vars.cfg"
    lines = [f"{name} = {value if isinstance(value, str) else json.dumps(value)}" for name, value in variables.items()]
    config.write_text("\n".join(["[sqlfluff:templater:dbt:context]", *lines]))
    command = [sys.executable, "-m", "sqlfluff", "lint", "--config", config, *paths]
    return subprocess.run(command, env=os.environ | {"LITTLEFOX_WAREHOUSE": str(directory / "lint.duckdb")}).returncode


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sys.exit(max([lint_models(variables, paths, Path(name)) for variables, paths in list_passes()]))
