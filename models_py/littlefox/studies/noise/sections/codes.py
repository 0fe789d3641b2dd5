"""How the diagnosis codes mapped. No code from the data is named: a code is a row's value."""

from collections.abc import Iterable
from functools import partial

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.charts.style import RULE
from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_percent, format_quantity
from littlefox.reporting.rules import ROW, Band, Guard
from littlefox.studies.noise.sections.common import NoiseData, get_block_names

_MAPPINGS = {
    "icd10": "ICD-10",
    "gem": "ICD-9, one block",
    "gem_children": "ICD-9, by its subdivisions",
    "fanned_out": "ICD-9, several blocks",
    "no_map": "ICD-9, mapped to no block",
    "unknown": "Unknown code",
    "not_icd": "Not ICD",
    "listed": "Not ICD, in a block",
    "no_block": "In no block of the feature set",
}
_COLOURS = dict(zip(_MAPPINGS.values(), [*(charts.PALETTE[i] for i in (0, 5, 2, 3, 4, 1, 7, 6)), RULE], strict=True))
_RULES = {"data": "Stated in the data", "shape": "By the code's shape", "date": "Ambiguous, so by the date"}
_MAX_UNMATCHED_SHARE = 0.1
_USAGE = """
    select year, mapping, decided_by, blocks, is_diagnosis, has_outcome_system, sum(records) as records
    from marts.code_usage where mapping <> 'placeholder' and (is_diagnosis or mapping <> 'listed')
    group by year, mapping, decided_by, blocks, is_diagnosis, has_outcome_system
"""


def _count_records(keys: list[str], warehouse: Warehouse) -> pd.DataFrame:
    usage = warehouse.query(_USAGE)
    is_unmatched = (usage["mapping"] == "not_icd") & usage["is_diagnosis"] & ~usage["has_outcome_system"]
    mapping = usage["mapping"].mask(
        usage["mapping"].isin(["gem", "gem_children"]) & (usage["blocks"] > 1), "fanned_out"
    )
    is_common = usage.groupby("year")["records"].transform("sum") > warehouse.limit
    usage = usage.assign(mapping=mapping, is_unmatched=is_unmatched)
    usage["year"] = usage["year"].astype(str).where(is_common, "Other")
    return usage.groupby(keys, as_index=False)[["records"]].sum()


def _query_prevalence(warehouse: Warehouse) -> pd.DataFrame:
    """Two significant digits, and no step finer than one person: a finer one would determine `people_observed`."""
    rows = warehouse.query("select * from marts.block_prevalence where people > 0")
    digits = [len(str(size)) - 1 if warehouse.limit else 9 for size in rows["people_observed"]]
    shares = map(round, rows["people"] / rows["people_observed"], digits, strict=True)
    return rows.assign(share=[float(f"{share:.2g}") for share in shares]).query("share > 0")


_BY_MAPPING = Query(partial(_count_records, ["mapping", "is_unmatched"]), Band("records"))
_BY_YEAR = Query(partial(_count_records, ["year", "mapping"]), Band("records"))
_BY_RULE = Query(partial(_count_records, ["year", "decided_by"]), Band("records"))
_PREVALENCE = Query(_query_prevalence, Guard("people", ROW, total="people_observed"), public="share")
_DISAGREEMENTS = Query("select icd9_code, icd10_code, listed_in from marts.outcome_gem_disagreements")


def build_section(data: NoiseData) -> Section | None:
    totals = data.get_table(_BY_MAPPING)
    if totals.empty:
        return None
    records = pd.Series([(band.low + band.high) / 2 for band in totals["records"]])
    shares = (records / records.sum()).groupby(totals["mapping"]).sum().reindex(list(_MAPPINGS), fill_value=0)
    unmatched = records[totals["is_unmatched"]].sum() / records.sum()
    warning = (
        f"About {format_percent(unmatched)} of diagnoses have no ICD code. They give no features, and a person "
        "whose outcome is recorded only that way counts as a control unless the outcome list has its concept id."
    )
    note = "Counts are given as bands." if data.limit else ""
    by_year = data.get_table(_BY_YEAR).replace({"mapping": _MAPPINGS})
    by_rule = data.get_table(_BY_RULE).replace({"decided_by": _RULES})
    items: Items = [
        f"{'About ' if data.limit else ''}{format_percent(shares['fanned_out'], 1)} of diagnoses are ICD-9 codes that "
        f"map to more than one block. {format_percent(shares['no_map'] + shares['unknown'], 1)} are codes that map to "
        f"none, and {format_percent(shares['not_icd'] + shares['listed'], 1)} are not ICD.",
        _plot_years(by_year, data.limit),
        _plot_prevalence(data),
        Table("codes_by_year", "Diagnoses by year and mapping", _pivot_years(by_year, "mapping", _COLOURS), note),
        Table(
            "code_systems_by_year",
            "How each diagnosis's code system was decided",
            _pivot_years(by_rule, "decided_by", _RULES.values()),
            f"Undotted E and V codes can belong to either system; ICD-10 is assumed from 2015-10-01. {note}",
        ),
        _tabulate_disagreements(data),
    ]
    answers = [Answer("Codes", warning, "warning")] if unmatched > _MAX_UNMATCHED_SHARE else []
    return Section("codes", "Diagnosis codes", items, answers)


def _pivot_years(rows: pd.DataFrame, column: str, order: Iterable[str]) -> pd.DataFrame:
    wide = rows.astype(str).pivot(index="year", columns=column, values="records").fillna("0")
    return wide[[*wide.filter(list(order)), *wide.columns.difference(list(order))]].reset_index(names="Year")


def _plot_years(rows: pd.DataFrame, limit: int) -> Figure:
    marks = pd.DataFrame(
        {"label": year, "series": mapping, "y": (band.low + band.high) / 2, "tip": f"{mapping}, {year}: {band}"}
        for year, part in rows.groupby("year")
        for mapping, band in part.set_index("mapping")["records"].filter(list(_COLOURS)).items()
    )
    plot = charts.plot_columns(marks, "Year", charts.Axis("Diagnoses", "~s"), colours=_COLOURS)
    caption = "Each count is drawn at the middle of its band." if limit else ""
    return Figure(
        "codes_by_year", "Diagnoses by year and by how they mapped", plot, caption, rows["year"].nunique() < 2
    )


def _plot_prevalence(data: NoiseData) -> Figure | None:
    rows, names = data.get_table(_PREVALENCE), get_block_names(data)
    both = rows[~rows["after_switch"]].merge(rows[rows["after_switch"]], on="block_id")
    if both.empty:
        return None
    tips = [
        f"{row.block_id} {names.get(row.block_id)}: {100 * row.share_x:.2g}% before, {100 * row.share_y:.2g}% after"
        for row in iter_rows(both)
    ]
    ticks = [0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]
    x, y = (charts.Axis(f"Prevalence {when}", ".2~%", log=True, ticks=ticks) for when in ("before", "after"))
    marks = pd.DataFrame({"x": both["share_x"], "y": both["share_y"], "tip": tips})
    plot = charts.plot_lines(marks, x, y, marks="points", diagonal=True)
    title = "Each block's prevalence before and after the change to ICD-10"
    caption = "The two years either side of 2015-10-01. A block far from the dashed line changed with the code system."
    return Figure("prevalence_at_switch", title, plot, caption, collapsed=True)


def _tabulate_disagreements(data: NoiseData) -> Table:
    rows = data.get_table(_DISAGREEMENTS).replace({"ICD9CM": "The ICD-9 code", "ICD10CM": "The ICD-10 code"})
    return Table(
        "outcome_list_against_gem",
        f"Where the outcome list's ICD-9 and ICD-10 halves disagree ({format_quantity(len(rows), 'GEM link')})",
        rows.set_axis(["ICD-9-CM", "ICD-10-CM", "The list has only"], axis="columns"),
        "The GEM links each pair, but the list has one of the two. The same patient could be a case under one code "
        "system and a control under the other.",
    )
