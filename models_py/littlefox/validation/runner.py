"""Running each check, and keeping only what may leave the warehouse: GX's own results quote cell values."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import great_expectations as gx
from great_expectations.core import ExpectationValidationResult
from great_expectations.data_context import AbstractDataContext
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)
from great_expectations.datasource.fluent.interfaces import Batch
from great_expectations.expectations import ExpectTableRowCountToEqual
from great_expectations.expectations.expectation import Expectation
from great_expectations.expectations.registry import get_expectation_impl

from littlefox.config import Study
from littlefox.core import progress
from littlefox.core.errors import QueryError, WarehouseError
from littlefox.modeling.result_schema import define_schema
from littlefox.storage.engine import Engine, quote_identifier
from littlefox.validation.rare_names import compile_rare_names
from littlefox.validation.suites import Check, Suite
from littlefox.validation.templates import build_template_variables, render_check

type BatchFactory = Callable[[str], Batch]

CHECKS_SCHEMA = define_schema(
    "check_id:text table_name:text category:text severity:text description:text status:text failing_rows:int "
    "total_rows:int threshold detail:text sql:text person_level:bool stops_training:bool withhold_count:bool "
    "full_sql:text"
)

_COUNTS_ONLY = {"result_format": "BASIC", "partial_unexpected_count": 0, "return_unexpected_index_query": True}
_DETAIL_ITEMS = 40
_TYPE_EXPECTATIONS = ("expect_column_values_to_be_of_type", "expect_column_values_to_be_in_type_list")

# These messages are made from the query's text and the schema, before any row is read. Others can quote a cell.
_SAFE_MESSAGE = re.compile(
    r"(?:Binder|Catalog|Parser) Error: .*|The column \S+ in BatchData does not exist"
    r"|psycopg2\.errors\.(?:Undefined|Syntax).*"
)
_ERROR_KIND = re.compile(r"\b(?:Conversion|Invalid Input|Out of Range|Out of Memory|IO) Error")


@dataclass
class Outcome:
    """A row of validation.checks."""

    check_id: str
    table_name: str
    category: str
    severity: str
    description: str
    threshold: float
    person_level: bool
    status: str = "broken"
    failing_rows: int | None = None
    total_rows: int | None = None
    detail: str | None = None
    sql: str | None = None
    stops_training: bool = True
    withhold_count: bool = False
    full_sql: str | None = None


class _SuiteError(Exception):
    """A fault in a check's own text, whose message therefore holds no data."""


def run_suites(suites: list[Suite], study: Study, engine: Engine) -> list[Outcome]:
    # GX logs the database's errors, which quote cells.
    logging.getLogger("great_expectations").setLevel(logging.CRITICAL + 1)
    create_batch = partial(engine.create_gx_batch, _create_gx_context())
    variables = build_template_variables(study, engine)
    checks = [(suite.table, check) for suite in suites for check in suite.expectations]
    outcomes = [
        _run_check(table, check, variables, engine, create_batch)
        for table, check in progress.track_progress(checks, "checks", len(checks))
    ]
    for outcome in outcomes if study.validation.fail_on_warnings else []:
        outcome.stops_training |= (outcome.severity, outcome.status) == ("warning", "failed")
    if rare_names := compile_rare_names(study, engine):
        for outcome in outcomes:
            outcome.detail = outcome.detail and rare_names.sub("a rare variable", outcome.detail)
            if outcome.sql and rare_names.search(outcome.sql):
                lookup = f"select full_sql from validation.checks where check_id = '{outcome.check_id}'"
                outcome.full_sql, outcome.sql = outcome.sql, lookup
    return outcomes


def _create_gx_context() -> AbstractDataContext:
    config = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(),
        analytics_enabled=False,
        progress_bars=ProgressBarsConfig(globally=False),
    )
    return gx.get_context(mode="ephemeral", project_config=config)


def _run_check(
    table: str, check: Check, variables: dict[str, Any], engine: Engine, create_batch: BatchFactory
) -> Outcome:
    outcome = Outcome(
        check.id, table, check.category, check.severity, check.description, check.threshold, check.person_level
    )
    outcome.withhold_count = check.withhold_count
    # A threshold is a parameter of the query that names it, and otherwise the share of rows that may fail.
    tolerance = 0 if re.search(r"\{\{[^}]*\bthreshold\b", check.query or "") else check.threshold
    try:
        check = _render_or_raise(check, variables)
        if check.type in _TYPE_EXPECTATIONS:
            check = check.model_copy(update={"query": _build_type_query(table, check)})
        outcome.description, outcome.sql = check.description, check.query
        passed = _evaluate_check(check, outcome, engine, create_batch)
        if outcome.failing_rows and outcome.total_rows:
            passed = passed or outcome.failing_rows <= tolerance * outcome.total_rows
        if check.detail and (outcome.failing_rows or not passed):
            outcome.detail = _query_detail(check, engine)
        outcome.status = "passed" if passed else "failed"
        outcome.stops_training = not passed and check.severity == "error"
    except WarehouseError:
        raise
    except Exception as error:
        outcome.failing_rows = outcome.total_rows = None
        outcome.detail = _describe_exception(error)
    return outcome


def _render_or_raise(check: Check, variables: dict[str, Any]) -> Check:
    try:
        return render_check(check, variables)
    except Exception as error:
        raise _SuiteError(f"its template cannot be filled in: {error}") from None


def _evaluate_check(check: Check, outcome: Outcome, engine: Engine, create_batch: BatchFactory) -> bool:
    """Fill in the outcome's counts, and say whether GX found the expectation met."""
    all_rows = f"select * from {outcome.table_name}"
    if check.query:
        # Counting the query's rows runs it once and fetches none; UnexpectedRowsExpectation runs it twice.
        offending = f"select * from (\n{check.query}\n) as offending"
        result = _validate_query(create_batch, offending, ExpectTableRowCountToEqual(value=0))
        outcome.failing_rows = result.result["observed_value"]
        if check.weight:
            # A row stands for several records, so the SQL also returns the count that the report shows.
            outcome.sql = f"select *, sum({check.weight}) over () as failing_rows from (\n{check.query}\n) as offending"
        outcome.sql = engine.translate_query(str(outcome.sql))
        if check.weight and outcome.failing_rows:
            outcome.failing_rows = _query_count(engine, f"select sum({check.weight}) from ({offending}) as weighted")
    else:
        result = _validate_query(create_batch, all_rows, _build_expectation(check))
        outcome.failing_rows = result.result.get("unexpected_count")
        if listing := result.result.get("unexpected_index_query"):
            # GX selects only the checked column, which does not identify the rows.
            native_rows = engine.translate_query(all_rows)
            listing = listing.replace(f"FROM {native_rows}", f"FROM {native_rows.split(maxsplit=3)[3]}")
            outcome.sql = re.sub(r"(?s)^SELECT .*?\nFROM ", "SELECT *\nFROM ", listing).rstrip(";")
        elif query := check.kwargs.get("unexpected_rows_query"):
            outcome.failing_rows, outcome.sql = result.result["observed_value"], query.format(batch=outcome.table_name)
    total = check.total or f"select sum({check.weight or 1}) from {outcome.table_name}"
    outcome.total_rows = _query_count(engine, total)
    return bool(result.success)


def _build_expectation(check: Check) -> Expectation:
    try:
        return get_expectation_impl(str(check.type))(**check.kwargs)
    except Exception as error:
        raise _SuiteError(f"GX does not accept its type or kwargs: {' '.join(str(error).split())}") from None


def _build_type_query(table: str, check: Check) -> str:
    """The rows whose column has none of the expected types. GX cannot reflect the column types of a query."""
    kwargs = _build_expectation(check).configuration.kwargs
    column_type = f"typeof({quote_identifier(kwargs['column'])})"
    names = [name.removesuffix("Type") for name in kwargs.get("type_list") or [kwargs["type_"]]]
    expected_types = ", ".join(f"typeof(cast(null as {name}))" for name in names)
    return f"select {column_type} as column_type from {table} where {column_type} not in ({expected_types})"


def _validate_query(create_batch: BatchFactory, query: str, expectation: Expectation) -> ExpectationValidationResult:
    result = create_batch(query).validate(expectation, result_format=_COUNTS_ONLY)
    # GX reports its own exceptions as unmet expectations, either directly or under the metric that raised.
    for caught in result.exception_info, *result.exception_info.values():
        if hasattr(caught, "get") and caught.get("raised_exception"):
            raise RuntimeError(caught["exception_message"])
    return result


def _query_count(engine: Engine, query: str) -> int:
    return int(engine.query_arrow(query)[0][0].as_py() or 0)


def _query_detail(check: Check, engine: Engine) -> str | None:
    offending = f"with offending as (\n{check.query}\n)\n" if check.query else ""
    items = [str(item) for item in engine.query_arrow(f"{offending}{check.detail}")[0].to_pylist() if item is not None]
    return ", ".join(items[:_DETAIL_ITEMS] + ["and more"] * (len(items) > _DETAIL_ITEMS)) or None


def _describe_exception(error: Exception) -> str:
    if isinstance(error, _SuiteError | QueryError):
        return str(error)
    if safe := _SAFE_MESSAGE.search(str(error).splitlines()[0] if str(error) else ""):
        return safe[0]
    kind = found[0] if (found := _ERROR_KIND.search(str(error))) else "an error"
    return f"running it raised {kind}, whose text is withheld because it can quote a row"
