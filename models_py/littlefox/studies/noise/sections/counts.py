"""The counts of the findings' cohort, whose size is nested with the attrition steps."""

from collections.abc import Callable

import pandas as pd

from littlefox.reporting.data import Query, ReportData, Warehouse, iter_rows
from littlefox.reporting.rules import Subset
from littlefox.stats.suppression import Count, suppress_count, suppress_relative_count
from littlefox.studies.noise.sections.common import ATTRITION, get_cohort_size
from littlefox.studies.noise.thresholds import COUNT_THRESHOLD

_SIZE = """
    select
        count(distinct case when is_case then person_id end) as cases,
        count(distinct case when not is_case then person_id end) as controls,
        count(case when not is_case and match_id is not null then 1 end) as matched_controls
    from marts.finding_cohort
"""
# Each code of `part` is a code of `whole`, or begins with one.
_NESTED_BLOCKS = """
    with prefixes as (
        select distinct block_id, code_system, code, substr(code, 1, prefix_length) as prefix
        from marts.block_codes cross join (values (1), (2), (3), (4), (5), (6), (99)) as lengths (prefix_length)
    ),
    covered as (
        select distinct part.block_id as part, whole.block_id as whole, part.code_system, part.code
        from prefixes as part inner join marts.block_codes as whole
            on part.code_system = whole.code_system and part.prefix = whole.code and part.block_id <> whole.block_id
        where whole.is_prefix or part.code = whole.code
    ),
    sizes as (select block_id as part, count(*) as codes from prefixes where prefix = code group by block_id)
    select part, whole from covered inner join sizes using (part) group by part, whole, codes having count(*) = codes
"""


def _query_size(warehouse: Warehouse) -> pd.DataFrame:
    [size], limit = iter_rows(warehouse.query(_SIZE)), warehouse.limit
    steps, published = warehouse.query("marts.cohort_attrition"), warehouse.get_table(ATTRITION)
    cases, controls = (
        suppress_relative_count(getattr(size, group), limit, dict(zip(steps[group], published[group], strict=True)))
        for group in ("cases", "controls")
    )
    has_crude = cases.is_exact and controls.is_exact
    cohort = warehouse.study.cohort
    if size.matched_controls and cohort.design == "matched":
        ratio = max(cohort.finding_control_ratio, cohort.control_ratio)
        shortfall = suppress_count(ratio * size.cases - size.matched_controls, limit * (ratio - 1))
        has_crude = cases.is_exact and shortfall.is_exact
    return pd.DataFrame([{"all_cases": cases, "all_controls": controls, "has_crude": has_crude}])


FINDING_SIZE = Query(_query_size)
"""`all_cases` and `all_controls` as they may be published, and whether figures that determine them may be."""


def add_finding_size(sql: str) -> Callable[[Warehouse], pd.DataFrame]:
    """A query's source: the rows of `sql`, with the columns of FINDING_SIZE."""
    return lambda warehouse: warehouse.query(sql).merge(warehouse.get_table(FINDING_SIZE), how="cross")


class _BlockCount(Subset):
    def suppress(self, rows: pd.DataFrame, limit: int) -> list[Count]:
        # A block with a verdict has more than COUNT_THRESHOLD people, which must not leave a single small count.
        return super().suppress(rows, limit + (limit == COUNT_THRESHOLD + 1))


def declare_block_rules(derived: str) -> list[Subset]:
    """The rules of a table that has a block's `cases` and `controls`, from add_finding_size."""
    return [_BlockCount(group, derived, total=f"all_{group}") for group in ("cases", "controls")]


def find_near_wholes(warehouse: Warehouse, rows: pd.DataFrame) -> set[str]:
    """The blocks of `rows` that contain another, and have only a few more cases or controls than it."""
    counts = {row.block_id: (row.cases, row.controls) for row in iter_rows(rows)}
    return {
        whole
        for part, whole in iter_rows(warehouse.query(_NESTED_BLOCKS))
        if part in counts and whole in counts
        for smaller, larger in zip(counts[part], counts[whole], strict=True)
        if smaller and larger > warehouse.limit and 0 < larger - smaller <= warehouse.limit
    }


def get_analysed_size(data: ReportData) -> tuple[Count, Count]:
    """The published cases and controls of the findings' cohort, or of the classifiers' in a study without findings."""
    [size] = iter_rows(data.get_table(FINDING_SIZE))
    return (size.all_cases, size.all_controls) if "findings" in data.study.analyses else get_cohort_size(data)
