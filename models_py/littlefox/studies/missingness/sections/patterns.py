"""How often each variable is measured, and on what scale, by site, age group and ICU type."""

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.content import Items, Section, Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import BLANK, format_estimate, format_percent, lower_first
from littlefox.reporting.rules import ROW, Condition, Guard, Minimum, Partition
from littlefox.studies.missingness.sections import counts
from littlefox.studies.missingness.sections.common import GROUPINGS, IcuData

_MAX_SUBGROUPS = 10
_MAX_PLOTTED_VARIABLES = 80

# The name of a variable that few stays have could be a stray value from their rows.
VARIABLES = Query(
    """select variable, name, sum(stays_observed) as stays
    from marts.icu_variables inner join marts.icu_variable_sites using (variable) group by variable, name""",
    Minimum("stays", ROW),
)


def add_rate_cells(rows: pd.DataFrame) -> pd.DataFrame:
    """The other counts that a rate determines. Where no stay has two values, its hours with a value count stays."""
    unobserved = (rows["stays"] - rows["stays_observed"]).where(rows["hours_observed"] == rows["stays_observed"], 0)
    return rows.assign(hours_missing=rows["hours"] - rows["hours_observed"], stays_unobserved=unobserved)


def declare_rate_rules(derived: str, by: str) -> list[Partition]:
    """The rates of a partition add up to that of the whole, so one null rate needs another beside it."""
    return [Partition(name, derived, by=by) for name in ("stays_observed", "hours_missing", "stays_unobserved")]


def _query_rates(warehouse: Warehouse) -> pd.DataFrame:
    sites = counts.query_sites(warehouse)
    rows = warehouse.query("marts.icu_missingness_rates").merge(warehouse.get_table(VARIABLES)).join(sites, on="site")
    is_subgroup = rows["grouping"] != "all"
    # Rates determine their denominators, and subgroup sizes are published by split, not by site.
    is_pooled = is_subgroup & rows["role"].isin(sites.loc[sites["role"].duplicated(), "role"]) & bool(warehouse.limit)
    rows["site"] = rows["label"].mask(is_pooled, rows["pooled_label"])
    for split, role in counts.SPLITS.items():
        sizes, pooled = counts.get_subgroup_sizes(warehouse, split), counts.list_pooled_types(warehouse, split)
        exact = [key for key, size in sizes.items() if size.is_exact and not (pooled and key == ("icu_type", "other"))]
        is_listed = pd.MultiIndex.from_frame(rows[["grouping", "subgroup"]]).isin(exact)
        is_withheld = is_subgroup & ~is_listed | (not counts.get_split_sizes(warehouse)[split].is_exact)
        rows.loc[is_withheld & rows["role"].str.contains(role.lower()) & bool(warehouse.limit), "subgroup"] = ""
    columns = ["stays", "stays_observed", "hours", "hours_observed"]
    rows = rows.groupby(["grouping", "role", "site", "subgroup", "name"], as_index=False)[columns].sum()
    rows["size_rank"] = rows.groupby(["grouping", "subgroup"])["stays"].transform("sum").rank()
    rows["share"] = (rows["hours_observed"] / rows["hours"]).round(3)
    rows["weight"] = rows["hours"] / rows["hours"].max()
    return add_rate_cells(rows).assign(is_listed=rows["subgroup"] != "")


def _query_scales(warehouse: Warehouse) -> pd.DataFrame:
    sites = counts.query_sites(warehouse)
    rows = warehouse.query("marts.icu_variable_sites").merge(warehouse.get_table(VARIABLES)).dropna(subset="median")
    rows["values"] = rows["hours_observed"] + rows["implausible"] - rows["hours_without_value"]
    rows["outside"] = (rows["share_outside_training"] * rows["values"]).round()
    return rows.assign(site=rows["site"].map(sites["label"])) if sites["is_named"].all() else pd.DataFrame()


_RATES = Query(
    _query_rates,
    Condition("is_listed", ROW),
    *declare_rate_rules(ROW, by="grouping role name"),
    public="share size_rank weight",
)
_SCALES = Query(
    _query_scales,
    Minimum("stays_observed", ROW),
    Guard("outside", "share_outside_training", total="values"),
    public="median p25 p75",
)


def build_section(data: IcuData) -> Section | None:
    rows = data.get_table(_RATES)
    if not (rows["grouping"] == "all").any():
        return None
    rows["rank"] = -rows.groupby("name")["share"].transform("mean")
    rows = rows.sort_values(["rank", "name", "site"], kind="stable")
    overall = rows[rows["grouping"] == "all"]
    plotted = rows[rows["name"].isin(rows["name"].unique()[:_MAX_PLOTTED_VARIABLES])]
    items: Items = [
        f"{1 - overall['share'] @ overall['weight'] / overall['weight'].sum():.0%} of the hourly values are missing. "
        "What is measured, and how often, follows how sick a patient seems and the habits of the unit.",
        f"The figures show the {_MAX_PLOTTED_VARIABLES} most measured variables." * (len(plotted) < len(rows)),
        _plot_sites(plotted[plotted["grouping"] == "all"]),
        *(_plot_subgroups(plotted[plotted["grouping"] == grouping], grouping) for grouping in GROUPINGS),
        _tabulate_rates(rows),
        _tabulate_scales(data.get_table(_SCALES)),
    ]
    return Section("patterns", "What is measured", items)


def _plot_sites(rows: pd.DataFrame) -> Figure:
    tips = [f"{row.name}, {row.site}: measured in {row.share:.1%} of hours" for row in iter_rows(rows)]
    marks = pd.DataFrame({"label": rows["name"], "series": rows["site"], "x": rows["share"], "tip": tips})
    plot = charts.plot_intervals(marks, charts.Axis("Hours with a measurement", ".0%", (0, 1)))
    return Figure("measuring_by_site", "How often each variable is measured, by site", plot)


def _plot_subgroups(rows: pd.DataFrame, grouping: str) -> Figure | None:
    largest = rows.groupby("subgroup")["size_rank"].max().nlargest(_MAX_SUBGROUPS).index
    if len(largest) < 2:
        return None
    rows = rows[rows["subgroup"].isin(largest)].sort_values("subgroup", key=counts.get_subgroup_keys, kind="stable")
    marks = rows[["site", "name", "subgroup", "share"]].set_axis(["panel", "label", "column", "share"], axis="columns")
    marks["text"] = [f"{100 * share:.0f}" for share in rows["share"]]
    marks["tip"] = [f"{row.name}, {row.subgroup}: missing in {1 - row.share:.1%} of hours" for row in iter_rows(rows)]
    title = f"How often each variable is measured, by {lower_first(GROUPINGS[grouping])}"
    caption = "Each cell is the percentage of hours with a measurement."
    return Figure(f"measuring_by_{grouping}", title, charts.plot_heatmap(marks), caption, collapsed=True)


def _tabulate_rates(rows: pd.DataFrame) -> Table:
    rows = rows.sort_values("subgroup", key=counts.get_subgroup_keys, kind="stable")
    rows = rows.sort_values("grouping", key=lambda names: names.replace("all", ""), kind="stable")
    group = (rows["grouping"].map(GROUPINGS) + ": " + rows["subgroup"]).fillna("All stays")
    cells = rows.assign(group=group, cell=[format_percent(1 - share, 1) for share in rows["share"]])
    wide = cells.pivot(index=["name", "site"], columns="group", values="cell")[group.unique()].fillna(BLANK)
    note = "The share of hours with no measurement. A cell is blank where it would reveal a small count."
    return Table("missingness_rates", "Missingness rates", wide.reset_index(names=["Variable", "Site"]), note)


def _tabulate_scales(rows: pd.DataFrame) -> Table:
    table = pd.DataFrame(
        {
            "Variable": row.name,
            "Site": row.site,
            "Median (quartiles)": format_estimate(row.median, row.p25, row.p75, 2 if abs(row.median) < 10 else 1),
            "Outside the training range": format_percent(row.share_outside_training),
        }
        for row in iter_rows(rows)
    )
    note = "The training range holds the middle 98% of training values. Far over 2% outside it suggests another unit."
    return Table("variable_scales", "Each variable's scale at each site", table, note)
