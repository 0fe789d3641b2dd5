"""Running dbt as a subprocess, because it keeps the warehouse locked for as long as its process lives."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from littlefox.config import Study
from littlefox.config.common import DbtConnection
from littlefox.core import progress
from littlefox.core.errors import CheckError, InputError, LittlefoxError, WarehouseError
from littlefox.core.paths import DBT_PROJECT, PROFILES
from littlefox.pipeline.parse_cache import ParseCache
from littlefox.storage.connections import open_warehouse
from littlefox.storage.profiles import get_profiles_path, read_target
from littlefox.storage.spark import connect, exchange

_PLAIN_DBT = ("-c", "from dbt.cli.main import cli; cli()")
_SUPERVISED_DBT = ("-m", "littlefox.pipeline.dbt_process")


def write_parameters(study: Study) -> None:
    """Write raw.parameters, from which the macro get_parameter reads every value that leaves the graph unchanged."""
    import pyarrow as pa

    parameters = study.get_dbt_vars("cohort", "variants")
    rows = pa.table({"name": list(parameters), "value": [json.dumps(value) for value in parameters.values()]})
    with open_warehouse(study) as engine:
        engine.write_table("raw", "parameters", rows)


def build_command(study: Study, arguments: Sequence[str], program: Sequence[str] = _PLAIN_DBT) -> list[str]:
    if study.is_host_built:
        raise InputError("with `source.format: dbt` your own project builds the marts; run dbt there")
    variables = study.get_dbt_vars("graph") | {"littlefox_owns_warehouse": True}
    if study.dbt:
        variables["littlefox_schema_prefix"] = read_target(study).schema_prefix
    if study.engine == "spark":
        program = ["-m", "littlefox.storage.spark"]
    # -P keeps the working directory off sys.path, where a user's directory named `icu` would shadow a library.
    return [sys.executable, "-P", *program, *arguments, "--vars", json.dumps(variables)]


def build_environment(study: Study) -> dict[str, str]:
    """The caller's environment, without the DBT_ variables that belong to their own dbt projects."""
    return {name: value for name, value in os.environ.items() if not name.startswith("DBT_")} | {
        "DBT_PROJECT_DIR": str(DBT_PROJECT),
        "DBT_PROFILES_DIR": str(PROFILES),
        "DBT_TARGET_PATH": str(study.output / "dbt" / "target"),
        "DBT_LOG_PATH": str(study.output / "dbt" / "logs"),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        "LITTLEFOX_WAREHOUSE": str(study.warehouse_path),
        "LITTLEFOX_THREADS": str(study.resources.cores),
        "LITTLEFOX_FREE_BYTES": str(shutil.disk_usage(study.output).free if study.engine == "duckdb" else 0),
        "LITTLEFOX_MEMORY": study.resources.memory,
        **(exchange.build_environment(study) if study.engine == "spark" else {}),
        **(_build_profile_environment(study.dbt) if study.dbt else {}),
    }


def _build_profile_environment(connection: DbtConnection) -> dict[str, str]:
    """dbt reads the user's profile itself, with the environment variables that it names."""
    path = get_profiles_path(connection)
    names = set(re.findall(r"\w+", path.read_text(encoding="utf-8")))
    return {name: os.environ[name] for name in names & os.environ.keys()} | {
        "DBT_PROFILES_DIR": str(path.parent),
        "DBT_PROFILE": connection.profile,
        **({"DBT_TARGET": connection.target} if connection.target else {}),
        # The warehouse's free space is unknown.
        "LITTLEFOX_FREE_BYTES": "0",
    }


@dataclass(frozen=True)
class DbtBuild:
    """A `dbt build` that parses the project at once, and opens the warehouse only when `finish` is called."""

    process: subprocess.Popen[bytes]
    log_path: str

    def finish(self) -> set[tuple[str, str]]:
        """Run the build, and return the schema and name of each relation that it made."""
        relations = set()
        assert self.process.stdin and self.process.stdout
        # If dbt has failed already, its output has the cause.
        with suppress(BrokenPipeError):
            os.write(self.process.stdin.fileno(), b"\n")
        failure: LittlefoxError | None = None
        with progress.show_progress("dbt build", total=1) as advance:
            for line in self.process.stdout:
                if line.startswith(b"{"):
                    event = json.loads(line)
                    if event["info"]["name"] in ("LogModelResult", "LogSeedResult", "LogTestResult"):
                        advance(1 / (event["data"].get("total") or event["data"]["num_models"]))
                    if event["info"]["name"] in ("LogModelResult", "LogSeedResult"):
                        relation = event["data"]["node_info"]["node_relation"]
                        relations.add((relation["schema"], relation["alias"]))
                    failure = failure or self._parse_failure(event)
        if status := self.process.wait():
            raise failure or InputError(f"dbt stopped with status {status}; see {self.log_path}")
        return relations

    def _parse_failure(self, event: dict[str, Any]) -> LittlefoxError | None:
        name, data = event["info"]["name"], event["data"]
        if name == "LogTestResult" and data["status"] == "fail":
            return CheckError(f"the dbt test {data['name']} failed; see {self.log_path}")
        if name in ("RunResultError", "MainEncounteredError"):
            message = event["info"]["msg"]
            # The macro raise_error marks the part of dbt's message that is written for the user.
            if cause := re.search(r"littlefox: (.+)", message):
                return InputError(cause[1])
            if re.search(r"RETRIES_EXCEEDED|StatusCode\.UNAVAILABLE|INVALID_HANDLE\.SESSION", message):
                return WarehouseError("the connection to Spark was lost. The previous results are kept; run again")
            return InputError(f"dbt: {' '.join(message.split())[:400]}; see {self.log_path}")
        return None


@contextmanager
def start_build(study: Study, selector: str, *options: str) -> Iterator[DbtBuild]:
    arguments = ["build", "--select", selector, "--exclude-resource-type", "unit_test", "--no-write-json", *options]
    logging = ["--log-format", "json", "--log-format-file", "text", "--log-level-file", "info"]
    environment = build_environment(study)
    if study.dbt and (target := read_target(study)).adapter == "spark":
        environment["LITTLEFOX_SPARK_CONNECT"] = json.dumps(connect.build_connect_properties(target))
        # After a lost connection, every remaining model would wait for its own retries.
        arguments.append("--fail-fast")
    cache = ParseCache(study) if study.engine == "duckdb" and not study.dbt else None
    if cache:
        # dbt reuses a parsed project only for the same connection settings, so the path must not name the study.
        environment["LITTLEFOX_WAREHOUSE"] = study.warehouse_path.name
        cache.restore()
    with subprocess.Popen(
        build_command(study, [*arguments, *logging], _SUPERVISED_DBT),
        env=environment,
        cwd=study.output if cache else None,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        try:
            yield DbtBuild(process, str(study.output / "dbt" / "logs" / "dbt.log"))
        finally:
            # A killed dbt may have written only part of the file.
            if cache and process.poll() is not None:
                cache.save()
            process.kill()
