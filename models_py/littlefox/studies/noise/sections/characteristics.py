"""Table 1: the people from whom the odds ratios are estimated, with their covariates and exposures."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from littlefox.core.names import normalize_name
from littlefox.reporting.content import Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.formatting import format_count, format_label, format_number, format_share_difference
from littlefox.reporting.rules import ROW, Condition, Guard, Minimum, Partition, Subset
from littlefox.studies.noise.associations.attributes import MISSING_LEVEL, POOLED_LEVEL, encode_attribute
from littlefox.studies.noise.sections import counts
from littlefox.studies.noise.sections.common import NoiseData, get_block_names, get_cohort_size
from littlefox.studies.noise.sections.findings import get_findings

_GROUPS = {"cases": True, "controls": False}
_PEOPLE = """
    select
        person_id,
        is_case,
        avg(age) as age,
        avg(visit_count) as visit_count,
        max(case when sex = 'F' then 1 else 0 end) as is_female
    from marts.finding_cohort group by person_id, is_case
"""
_SEXES = f"""
    select is_case, sum(is_female) as female, count(*) - sum(is_female) as other from ({_PEOPLE}) as people
    group by is_case
"""
_BASELINE_SEXES = """
    select is_case, count(case when sex = 'F' then 1 end) as female, count(*) - count(case when sex = 'F' then 1 end)
        as other
    from marts.cohort group by is_case
"""


def _load_attributes(warehouse: Warehouse) -> tuple[pd.Series, pd.DataFrame]:
    """By person: whether they are a case, and the covariates that are columns of people, as the model encodes them."""
    study, people = warehouse.study, warehouse.query(_PEOPLE)
    names = {"age": "Age, years", "visit_count": "Visits in the look-back window"}
    columns = people[list(names)].rename(columns=names).astype(float)
    values = warehouse.query("select person_id, attribute, value from marts.member_attributes")
    values = values.pivot(index="person_id", columns="attribute", values="value").reindex(people["person_id"].unique())
    categorical = set(map(normalize_name, study.findings.categorical))
    for name in values.filter(list(dict.fromkeys(map(normalize_name, study.covariates or [])))):
        encoded = encode_attribute(values[name], name in categorical)
        columns[format_label(name)] = encoded.loc[people["person_id"]].reset_index(drop=True)
    return people["is_case"], columns


def _query_attributes(warehouse: Warehouse) -> pd.DataFrame:
    """A row for each numeric attribute, and one for each level of a categorical attribute."""
    is_case, columns = _load_attributes(warehouse)
    rows: list[dict[str, Any]] = []
    for name, values in columns.items():
        if isinstance(values.dtype, pd.CategoricalDtype):
            rows += [{"name": name} | level for level in _count_levels(values.astype(str), is_case, warehouse.limit)]
        elif values.nunique() > 1:
            cases, controls = values[is_case], values[~is_case]
            pooled_sd = ((cases.var() + controls.var()) / 2) ** 0.5
            moments = {"cases_mean": cases.mean(), "cases_sd": cases.std()}
            moments |= {"controls_mean": controls.mean(), "controls_sd": controls.std()}
            moments["difference"] = (cases.mean() - controls.mean()) / pooled_sd if pooled_sd else None
            rows.append({"name": name, "people": min(cases.count(), controls.count())} | moments)
    [size] = iter_rows(warehouse.get_table(counts.FINDING_SIZE))
    table = pd.DataFrame(rows, columns=["name", "level", "people", *_GROUPS, *_MOMENTS.split()]).astype({"level": str})
    # The levels add up to the total, which may be suppressed.
    return table.assign(has_cases=size.all_cases.is_exact, has_controls=size.all_controls.is_exact)


def _count_levels(levels: pd.Series, is_case: pd.Series, limit: int) -> Iterator[dict[str, Any]]:
    """The name of a rare level may be one row's value, so it is pooled."""
    sizes = pd.DataFrame({group: levels[is_case == value].value_counts() for group, value in _GROUPS.items()}).fillna(0)
    is_rare = (sizes.max(axis="columns") <= limit) & (sizes.index != MISSING_LEVEL)
    sizes = sizes.groupby(sizes.index.where(~is_rare, POOLED_LEVEL)).sum()
    for level in sorted(sizes.index, key=lambda name: (name == MISSING_LEVEL, name == POOLED_LEVEL, name)):
        yield {"level": level} | {group: sizes.loc[level, group] for group in _GROUPS}


def _query_female(warehouse: Warehouse) -> pd.DataFrame:
    """The report also counts the women of marts.cohort, so the two counts must not differ by a small one."""
    sexes, baseline = (
        warehouse.query(sql).set_index("is_case").reindex([True, False], fill_value=0)
        for sql in (_SEXES, _BASELINE_SEXES)
    )
    gaps, cohort = (sexes - baseline).abs(), warehouse.study.cohort
    is_distant = ((gaps == 0) | (gaps > warehouse.limit)).all(axis="columns")
    [size] = iter_rows(warehouse.get_table(counts.FINDING_SIZE))
    # Within a sex, on which sets are matched, the two counts give the incomplete sets.
    ratio = 1 if cohort.design == "paper" else max(cohort.finding_control_ratio, cohort.control_ratio)
    ratio = cohort.control_ratio if gaps.max(axis=None) == 0 and cohort.design != "paper" else ratio
    shortfalls = (ratio * sexes.iloc[0] - sexes.iloc[1]).abs()
    row = {
        "cases": sexes["female"].iloc[0],
        "controls": sexes["female"].iloc[1],
        "all_cases": size.all_cases,
        "all_controls": size.all_controls,
        "has_cases": is_distant.iloc[0],
        "has_controls": is_distant.iloc[1] and size.all_controls.is_exact and get_cohort_size(warehouse)[1].is_exact,
        "shortfall": min(shortfalls[shortfalls > 0], default=0),
        "scale": ratio - 1,
    }
    return pd.DataFrame([row])


def _query_covariate_blocks(warehouse: Warehouse) -> pd.DataFrame:
    """The covariates that have no row among the findings, unless their counts are near those of a nested block."""
    rows = counts.add_finding_size("select block_id, cases, controls from marts.finding_block_counts")(warehouse)
    is_finding = rows["block_id"].isin(warehouse.query("select block_id from results.findings")["block_id"])
    is_covariate = rows["block_id"].isin(warehouse.study.covariates or []) & ~is_finding
    if not (is_covariate.any() and warehouse.limit):
        return rows[is_covariate].assign(is_distinct=True)
    near_wholes = counts.find_near_wholes(warehouse, rows[is_finding | is_covariate])
    # A covariate may be the part of a finding's block, whose counts are already published.
    is_part = near_wholes.intersection(rows.loc[is_finding, "block_id"]) and (
        near_wholes - set(rows.loc[is_covariate, "block_id"]) != counts.find_near_wholes(warehouse, rows[is_finding])
    )
    return rows.assign(is_distinct=~rows["block_id"].isin(near_wholes) & (not is_part))[is_covariate]


_MOMENTS = "cases_mean cases_sd controls_mean controls_sd difference"
_TOTAL_RULES = [Condition(f"has_{group}", group) for group in _GROUPS]
_ATTRIBUTES = Query(
    _query_attributes,
    Minimum("people", ROW),
    *(Partition(group, by="name") for group in _GROUPS),
    *_TOTAL_RULES,
    public=_MOMENTS,
)
_FEMALE = Query(
    _query_female,
    *(Subset(group, total=f"all_{group}") for group in _GROUPS),
    *_TOTAL_RULES,
    Guard("shortfall", "controls", scale="scale"),
)
_COVARIATE_BLOCKS = Query(
    _query_covariate_blocks, *counts.declare_block_rules(""), Condition("is_distinct", "cases controls")
)


def tabulate_characteristics(data: NoiseData) -> Table | None:
    findings, [size] = get_findings(data), iter_rows(data.get_table(counts.FINDING_SIZE))
    if findings.empty or min(size.all_cases.low, size.all_controls.low) <= data.limit:
        return None

    def format_counts(label: str, row: Any) -> tuple[str, ...]:
        cells = format_count(row.cases, size.all_cases), format_count(row.controls, size.all_controls)
        difference = format_share_difference(row.cases, size.all_cases, row.controls, size.all_controls)
        return f"{label}, n (%)", *cells, difference

    rows: list[tuple[str, ...]] = [("People, n", str(size.all_cases), str(size.all_controls), "")]
    rows += [format_counts("Female", row) for row in iter_rows(data.get_table(_FEMALE))]
    rows += [
        _format_means(row) if pd.isna(row.level) else format_counts(f"{row.name}: {row.level}", row)
        for row in iter_rows(data.get_table(_ATTRIBUTES))
    ]
    names = get_block_names(data)
    blocks = {row.block_id: row for table in (findings, data.get_table(_COVARIATE_BLOCKS)) for row in iter_rows(table)}
    block_ids = dict.fromkeys([*data.study.exposures, *(data.study.covariates or [])])
    rows += [format_counts(names[block_id], blocks[block_id]) for block_id in block_ids if block_id in blocks]
    note = (
        "The people from whom the odds ratios are estimated, each counted once in a group. Means are over those with a "
        "value. The standardised difference is the difference between groups over their pooled standard deviation; "
        "beyond 0.1 it is usually called an imbalance."
    )
    note += " A range or a dash replaces a figure from which a small count could be derived." * bool(data.limit)
    table = pd.DataFrame(rows, columns=["Characteristic", "Cases", "Controls", "Standardised difference"])
    return Table("table_1", "Characteristics of cases and controls", table, note, collapsed=False)


def _format_means(row: Any) -> tuple[str, ...]:
    # A covariate on a small scale needs more decimals.
    digits = 1 + sum(max(abs(row.cases_mean), row.cases_sd) < bound for bound in (1, 0.1, 0.01))
    moments = (row.cases_mean, row.cases_sd), (row.controls_mean, row.controls_sd)
    cells = [f"{format_number(mean, digits)} ({format_number(sd, digits)})" for mean, sd in moments]
    return f"{row.name}, mean (SD)", *cells, format_number(row.difference)
