"""Running a study's stages in order, and skipping those that are up to date."""

import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import duckdb
from filelock import FileLock, Timeout

from littlefox import validation
from littlefox.config import Study
from littlefox.core import progress
from littlefox.core.errors import CheckError, InputError
from littlefox.pipeline import dbt_runner
from littlefox.pipeline.schema_ownership import check_schema_owner, claim_schemas
from littlefox.pipeline.stages import (
    COHORT,
    STUDIES,
    BuildStage,
    LoadStage,
    ReportStage,
    Stage,
    TrainStage,
    ValidateStage,
)
from littlefox.storage.connections import open_warehouse
from littlefox.storage.state import open_state

_READ_ONLY_DBT_COMMANDS = {"compile", "debug", "docs", "list", "ls", "parse", "show", "test"}


class Pipeline:
    def __init__(self, study: Study, read_only: bool = False) -> None:
        self.study = study
        self.read_only = read_only
        self.load = LoadStage(study)
        self.build = BuildStage(study, self.load)
        self.validate = ValidateStage(study, self.build)
        # Training does not depend on validation, so that a changed threshold leaves the results current.
        self.train = TrainStage(study, self.build)
        self.report = ReportStage(study, self.validate, self.train)
        self.stages = [self.load, self.build, self.validate, self.train, self.report]

    def run(self, until: str = "report") -> None:
        names = [stage.name for stage in self.stages]
        if until not in names:
            raise InputError(f"until: {until!r} is not a stage; the stages are {', '.join(names)}")
        stages = self.stages[: names.index(until) + 1]
        with translate_resource_errors(self.study), lock_output_directory(self.study), ExitStack() as resources:
            self._check_inputs()
            resources.enter_context(claim_schemas(self.study))
            for stage in stages:
                resources.enter_context(stage.resources)
            for stage in stages:
                self._run_stage(stage, [later for later in stages if later.dependencies[:1] == (stage,)])
                if stage is self.validate:
                    self._enforce_checks(write_report=stage is stages[-1])

    def run_dbt(self, arguments: Sequence[str]) -> int:
        """Run a dbt command on the study's loaded data, and return its exit status."""
        if any(argument.startswith("--vars") for argument in arguments):
            raise InputError("the study file gives dbt its vars; change the setting there instead of passing --vars")
        command = dbt_runner.build_command(self.study, arguments)
        with lock_output_directory(self.study), claim_schemas(self.study):
            self._run_stage(self.load)
            if arguments[0] not in _READ_ONLY_DBT_COMMANDS:
                self.invalidate_stage(self.build, COHORT)
            dbt_runner.write_parameters(self.study)
            return subprocess.run(command, env=dbt_runner.build_environment(self.study)).returncode

    def get_stored_fingerprint(self, stage: Stage) -> str:
        """The release and the hash of the stage's last finished run, or an empty string."""
        with open_state(self.study, read_only=self.read_only) as state:
            return state.get_fingerprints().get(stage.name, "")

    def is_current(self, stage: Stage) -> bool:
        return self.get_stored_fingerprint(stage) == stage.fingerprint and all(
            path.exists() for path in stage.list_outputs()
        )

    def invalidate_stage(self, stage: Stage, *other_entries: str) -> None:
        """Mark `stage`, and every stage that depends on it, as unfinished."""
        outdated = [stage]
        outdated += (later for later in self.stages if any(earlier in outdated for earlier in later.dependencies))
        with open_state(self.study) as state:
            state.delete_fingerprints([*(outdated_stage.name for outdated_stage in outdated), *other_entries])
        for outdated_stage in outdated:
            outdated_stage.invalidate()

    def _check_inputs(self) -> None:
        """Report a missing or invalid input before any stage runs. The stored report then no longer matches."""
        try:
            _ = self.report.fingerprint
        except InputError:
            if self.study.report_path.exists():
                self.invalidate_stage(self.report)
            raise

    def _run_stage(self, stage: Stage, dependents: Sequence[Stage] = ()) -> None:
        if self.is_current(stage):
            progress.log_info(f"{stage.name}: up to date")
            return
        start_time = time.perf_counter()
        self.invalidate_stage(stage, *[COHORT] * (stage is self.load))
        with ThreadPoolExecutor(1) as executor:
            for dependent in dependents:
                executor.submit(dependent.prepare)
            stage.run()
        check_schema_owner(self.study)
        if stage in (self.validate, self.train):
            self._record_history(with_results=stage is self.train)
        with open_state(self.study) as state:
            state.save_fingerprint(stage.name, stage.fingerprint)
        progress.log_info(f"{stage.name}: done in {time.perf_counter() - start_time:.1f} s")

    def _record_history(self, with_results: bool) -> None:
        from littlefox.history.recording import record_run

        results_key = self.train.fingerprint if with_results else None
        with open_warehouse(self.study) as engine:
            record_run(engine, self.study, STUDIES[self.study.study].history, self.build.fingerprint, results_key)

    def _enforce_checks(self, write_report: bool) -> None:
        """Stop at failed checks, after writing a report that shows them."""
        failures = validation.describe_failures(self.study)
        if write_report and not failures and self.is_current(self.train):
            self._run_stage(self.report)
        elif write_report or failures:
            self.invalidate_stage(self.report)
            self.report.run(with_results=False)
        if failures:
            raise CheckError(f"{'; '.join(failures)}. See {self.study.report_path}")


def run_study(study: Study, until: str = "report") -> None:
    Pipeline(study).run(until)


@contextmanager
def lock_output_directory(study: Study) -> Iterator[None]:
    study.output.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(study.output / ".littlefox.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"another littlefox run is using {study.output}; wait for it, or set another `output`"
        ) from None
    with lock:
        yield


@contextmanager
def translate_resource_errors(study: Study) -> Iterator[None]:
    """Turn a full disk, an unwritable directory or exhausted memory into an InputError."""
    try:
        yield
    except (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"{study.output}: {cause}. Finished work is kept, and the next run resumes") from None
    except duckdb.OutOfMemoryException:
        raise InputError(
            f"DuckDB ran out of memory or of disk to spill to in {study.output}; see `resources.memory`"
        ) from None
