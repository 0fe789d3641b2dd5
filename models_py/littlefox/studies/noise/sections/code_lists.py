"""The study's code lists, the recorded codes behind each finding, and the terms by which a reader finds a block."""

import csv
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from littlefox.reporting.content import Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.formatting import BLANK, DASH
from littlefox.reporting.rules import ROW, Band, Minimum
from littlefox.studies.noise.sections.common import NoiseData, get_block_names
from littlefox.studies.noise.sections.findings import get_findings, select_featured

_MAX_LISTED_FINDINGS = 50
_LISTS = {
    "outcome_codes": "Outcome",
    "related_codes": "Related to the outcome",
    "excluded_codes": "Left out of history",
}
_SYSTEMS = {"ICD9CM": "ICD-9-CM", "ICD10CM": "ICD-10-CM", "CONCEPT": "OMOP concept", "WORD": "Word in a description"}
_NAMES = list(csv.reader(Path(__file__).with_name("everyday_names.csv").read_text("utf-8").splitlines()))[1:]


def _get_block_roles(data: NoiseData) -> dict[str, str]:
    """The blocks that the study names, and then its strongest findings."""
    study, findings = data.study, get_findings(data)
    featured = [] if findings.empty else list(select_featured(data, findings)["block_id"].head(_MAX_LISTED_FINDINGS))
    groups = {
        "Exposure": study.exposures,
        "Covariate": study.covariates or [],
        "Negative control": study.findings.negative_controls,
        "Finding": featured,
    }
    roles: dict[str, str] = {}
    for role, block_ids in groups.items():
        roles |= {block_id: role for block_id in block_ids if block_id not in roles}
    return roles


def _query_entries(warehouse: Warehouse) -> pd.DataFrame:
    block_ids = ["", *_get_block_roles(warehouse)]
    condition = f"list_name <> 'feature_codes' or block_id in ({', '.join('?' * len(block_ids))})"
    return warehouse.query(f"select * from marts.code_list_counts where {condition}", *block_ids)


# Entries are as the lists have them. marts.block_codes expands a range to the codes in the data, which may be rare.
_ENTRIES = Query(_query_entries, Band("cases"), Band("controls"), requires="marts.code_list_counts")
_RECORDED = Query(
    "select *, greatest(cases, controls) as people from marts.finding_code_counts",
    Minimum("people", ROW),
    Band("cases"),
    Band("controls"),
    requires="marts.finding_code_counts",
)
# A long list is searched by its categories, which keeps the page small.
_SEARCHED = Query(
    """
    select distinct block_id, code_system, coalesce(last_code, '') as last_code,
        case when code_system in ('ICD9CM', 'ICD10CM') and count(*) over (partition by block_id) > 20
            then substr(code, 1, 3) else code end as code
    from marts.code_list_counts where list_name = 'feature_codes' and not is_excluded
    """,
    requires="marts.code_list_counts",
)


def tabulate_code_lists(data: NoiseData) -> Table:
    names, roles = get_block_names(data), _get_block_roles(data)
    order = {key: index for index, key in enumerate([*_LISTS, *roles])}
    entries = sorted(
        iter_rows(data.get_table(_ENTRIES)),
        key=lambda row: (order[_get_list_key(row)], "ICD" not in str(row.code_system)),
    )
    table = pd.DataFrame(
        {
            "Role": _LISTS.get(row.list_name) or roles[row.block_id],
            "Block": "" if row.list_name in _LISTS else row.block_id,
            "Name": "" if row.list_name in _LISTS else names[row.block_id],
            **_format_code_cells(row, *filter(pd.notna, [row.code, row.last_code])),
            "Matches": "Removed from the list"
            if row.is_excluded
            else f"This code{' and those below it' if row.include_descendants else ' only'}",
            **_format_count_cells(row),
        }
        for row in entries
    )
    note = (
        "Counts are of people with a code that the entry matches: on the index date for the outcome, and otherwise in "
        "their history. They omit ICD-9 codes that reach a block through the General Equivalence Mappings. "
        f"{'They are given as bands. ' if data.limit else ''}The blocks are those that the study names and up to "
        f"{_MAX_LISTED_FINDINGS} findings; marts.code_list_counts has every block."
    )
    return Table("code_lists", "The code lists", table, note, is_printed=False)


def tabulate_finding_codes(data: NoiseData) -> Table | None:
    findings, codes = get_findings(data), data.get_table(_RECORDED)
    if findings.empty or codes.empty:
        return None
    codes = codes.sort_values("cases", key=lambda bands: bands.map(lambda band: -band.high), kind="stable")
    table = pd.DataFrame(
        {"Block": row.block_id, "Name": row.name, **_format_code_cells(row, row.code), **_format_count_cells(row)}
        for row in iter_rows(select_featured(data, findings)[["block_id", "name"]].merge(codes))
    )
    note = "The codes as recorded, with the people who have each in their history. A person may have several."
    if data.limit:
        note += f" Counts are bands, and a code is named only if more than {data.limit} cases or controls have it."
    return Table("finding_codes", "The codes behind each finding", table, note, is_printed=False)


def build_search_terms(data: NoiseData) -> dict[str, list[str]]:
    """By block: its everyday names, and its listed and common codes."""
    names: dict[str, set[str]] = {}
    codes: dict[str, set[str]] = {}
    for row in iter_rows(data.get_table(_SEARCHED)):
        codes.setdefault(row.block_id, set()).add(f"{row.code}~{row.last_code}".removesuffix("~"))
        if row.code_system == "ICD10CM":
            names.setdefault(row.block_id, set()).update(_find_names(row.code[:3], (row.last_code or row.code)[:3]))
    for row in iter_rows(data.get_table(_RECORDED)):
        listed = codes.setdefault(row.block_id, set())
        if not any(row.code[:length] in listed for length in range(len(row.code))):
            listed.add(row.code)
    return {block: [" ".join(sorted(names.get(block, ()))), " ".join(sorted(codes[block]))] for block in codes}


@cache
def _find_names(first_category: str, last_category: str) -> list[str]:
    return [names for first, last, names in _NAMES if first_category <= last and first <= f"{last_category}~"]


def _get_list_key(row: Any) -> str:
    return row.list_name if row.list_name in _LISTS else row.block_id


def _format_code_cells(row: Any, *bounds: str) -> dict[str, str]:
    system = "Either ICD" if pd.isna(row.code_system) else row.code_system
    return {"System": _SYSTEMS.get(system, system), "Code": DASH.join(_insert_dot(system, code) for code in bounds)}


def _format_count_cells(row: Any) -> dict[str, str]:
    counts = {"Cases": row.cases, "Controls": row.controls}
    return {group: BLANK if pd.isna(count) else str(count) for group, count in counts.items()}


def _insert_dot(system: str, code: str) -> str:
    index = 4 if system == "ICD9CM" and code.startswith("E") else 3
    return f"{code[:index]}.{code[index:]}" if system in ("ICD9CM", "ICD10CM") and code[index:] else code
