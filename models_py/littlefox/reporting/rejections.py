"""The input rows that were rejected, in either study."""

from littlefox.reporting.content import Items, Section, Table
from littlefox.reporting.data import Query, ReportData
from littlefox.reporting.formatting import BLANK, format_label
from littlefox.reporting.rules import Band

_HEADINGS = {"input_table": "Table", "rows_in": "Rows in", "rows_kept": "Kept", "rows_rejected": "Rejected"}
_MART_PREFIXES = {"noise": "", "missingness": "icu_"}
_PERSON_TABLES = ["people", "observation_periods", "stays", "labels"]


def build_section(data: ReportData) -> Section | None:
    prefix = _MART_PREFIXES[data.study.study]
    counts = data.get_table(Query(f"marts.{prefix}row_counts", *map(Band, ("rows_in", "rows_kept", "rows_rejected"))))
    if counts.empty:
        return None
    sql = f"select input_table, reason, count(*) as n from marts.{prefix}rejected_rows group by input_table, reason"
    reasons = data.get_table(Query(sql, Band("n"))).astype(str).set_axis(["Table", "Reason", "Rows"], axis="columns")
    reasons["Reason"] = reasons["Reason"].map(format_label)
    totals, note = counts[list(_HEADINGS)].rename(columns=_HEADINGS).astype(str), ""
    if data.limit:
        totals.loc[totals["Table"].isin(_PERSON_TABLES), ["Rows in", "Kept"]] = BLANK
        note = "Totals of people are only in the attrition table, so that they cannot be subtracted from each other."
    text = f"marts.{prefix}rejected_rows gives the file, line and reason of each row that could not be used."
    items: Items = [
        text if len(reasons) else "No input row was rejected.",
        Table("row_counts", "Rows read, kept and rejected", totals, note, collapsed=reasons.empty),
        Table("rejected_rows", "Rejected rows by reason", reasons, collapsed=False),
    ]
    return Section("rejections", "Rejected rows", items)
