"""The findings that depend on how ICD-9 codes are mapped."""

import pandas as pd

from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.formatting import format_label, format_number, format_quantity, join_words
from littlefox.reporting.rules import Nested
from littlefox.studies.noise.sections.common import POLICIES, NoiseData, get_block_names
from littlefox.studies.noise.sections.counts import add_finding_size

# A stricter policy keeps some of the same people, so the policies' counts can be subtracted from each other.
_FINDINGS = Query(
    add_finding_size("results.gem_policy_findings"),
    Nested("cases", "odds_ratio", total="all_cases", by="block_id"),
    Nested("controls", "odds_ratio", total="all_controls", by="block_id"),
)


def build_section(data: NoiseData) -> Section | None:
    rows = data.get_table(_FINDINGS)
    if rows.empty:
        return None
    # Where no block has a code through the GEM, every policy gives the same counts.
    if (
        not rows["differs"].any()
        and len(rows.drop_duplicates(["block_id", "cases", "controls"])) == rows["block_id"].nunique()
    ):
        return None
    names, policy = get_block_names(data), data.study.cohort.gem_policy
    changed = rows[rows["block_id"].isin(rows.loc[rows["differs"], "block_id"])]
    table: dict[str, dict[str, str]] = {}
    for row in iter_rows(changed):
        cells = {"Block": row.block_id, "Diagnoses": names[row.block_id]} | {format_label(key): "" for key in POLICIES}
        estimate = f" ({format_number(row.odds_ratio)})" if pd.notna(row.odds_ratio) else ""
        table.setdefault(row.block_id, cells)[format_label(row.gem_policy)] = format_label(row.finding) + estimate
    is_finding = (changed["gem_policy"] == policy) & changed["finding"].isin(["risk", "protective"])
    findings = changed.loc[is_finding, "block_id"]
    lost = changed[changed["differs"] & changed["block_id"].isin(findings)]["gem_policy"].value_counts()
    text = "No finding depends on how ICD-9 codes are mapped to ICD-10."
    if len(lost):
        changes = join_words(f"{lost[key]} with {label}" for key, label in POLICIES.items() if key in lost)
        text = f"{format_quantity(len(findings), 'finding')} {'depend' if len(findings) > 1 else 'depends'} on how "
        text += f"ICD-9 codes are mapped to ICD-10: the result changes for {changes}."
    note = f"Odds ratios are in brackets. This study's policy is “{format_label(policy)}”."
    items: Items = [
        "Some noise is already in the data: the General Equivalence Mappings (GEM) give many ICD-9 codes several "
        f"ICD-10 targets. The analysis was repeated keeping every target, one target, and exact matches only. {text}",
        Table("gem_policies", "Blocks whose result depends on the mapping policy", pd.DataFrame(table.values()), note),
    ]
    return Section("policies", "Mapping policy", items, [Answer("Code mapping", text)] if len(lost) else [])
