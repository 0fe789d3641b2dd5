"""Every count of stays that the report prints. They are declared together, because each bounds the others."""

from typing import Any

import pandas as pd

from littlefox.reporting.data import Query, ReportData, Warehouse, iter_rows
from littlefox.reporting.rules import Cell, Condition, Nested, Partition
from littlefox.stats.suppression import Count

SPLITS = {"train": "Training", "test": "Test"}

MIN_PAIRS = 1000
"""An AUROC with three digits reveals nothing about a denominator this large: positives times negatives."""
MIN_DENOMINATOR = 100
"""The same for a share with two digits."""

DESIGN = Query("select design, cast(test_from as string) as test_from, folds from marts.icu_design", public="folds")

_MAX_SITES = 4
_SHORT_STAY_DEATHS = """
    select sum(died.label) as deaths
    from marts.icu_examples as short inner join marts.icu_labels as died using (stay_id)
    inner join marts.icu_stays using (stay_id)
    where short.task = ? and short.label = 1 and died.task = 'mortality' and split = 'train'
"""
_OVERLAPS = """
    with positives as (select distinct task, stay_id from marts.icu_examples where label = 1)
    select split, one.task as one, other.task as other, count(*) as stays
    from positives as one inner join positives as other using (stay_id) inner join marts.icu_stays using (stay_id)
    group by split, one.task, other.task
"""


def has_folds(data: ReportData) -> bool:
    return bool(data.get_table(DESIGN)["folds"].iloc[0])


def get_subgroup_keys(names: Any) -> Any:
    """A sort key that puts the youngest first, the oldest after the other ages, and then the unknown and the others."""
    keys = names.astype(str).str.replace("≤", "0").str.replace(">", "9")
    return keys.str.replace("^unknown", "~", regex=True).str.replace("^other$", "~~", regex=True)


def query_sites(warehouse: Warehouse) -> pd.DataFrame:
    """By site: its `role` and `label`. Where sites are many or small, those of a role share its `pooled_label`."""
    rows = warehouse.query("select site, split, count(*) as stays from marts.icu_stays group by site, split")
    is_shared, roles = not rows["site"].is_unique, rows.groupby("site")["split"].first().map(SPLITS).str.lower()
    is_named = not is_shared and len(rows) <= _MAX_SITES and bool((rows["stays"] > warehouse.limit).all())
    sites = pd.DataFrame({"role": roles, "pooled_label": "Sites for " + roles, "is_shared": is_shared})
    if is_shared or has_folds(warehouse):
        sites = sites.assign(role="training and test", pooled_label="All stays")
    labels = [f"{_format_site(site)} ({role})" for site, role in sites["role"].items()]
    return sites.assign(label=labels if is_named else sites["pooled_label"], is_named=is_named)


def _format_site(site: Any) -> str:
    return f"Site {site.upper() if len(site) == 1 else site}"


def _query_attrition(warehouse: Warehouse) -> pd.DataFrame:
    steps, sites = warehouse.query("marts.icu_attrition"), query_sites(warehouse)
    is_by_site = sites["is_named"].all() and set(steps["site"]) == set(sites.index)
    steps["site"] = steps["site"].map(_format_site) if is_by_site else "Stays"
    wide = steps.pivot_table("stays", ["step", "description"], "site", aggfunc="sum", fill_value=0)
    return wide.reset_index().melt(["step", "description"], var_name="site", value_name="stays")


def _query_splits(warehouse: Warehouse) -> pd.DataFrame:
    rows = warehouse.query("select split, count(*) as stays from marts.icu_stays group by split").set_index("split")
    is_external = not (query_sites(warehouse)["is_shared"].any() or warehouse.source.is_single_hospital)
    rows = rows.reindex([_get_stored_split(warehouse, split) for split in SPLITS], fill_value=0)
    return rows.assign(split=list(SPLITS), is_external=is_external).reset_index(drop=True)


def _get_stored_split(warehouse: Warehouse, split: str) -> str:
    """With folds, the training stays are also the test stays."""
    return "train" if has_folds(warehouse) else split


def get_split_labels(data: ReportData) -> dict[str, str]:
    return {"train": "All stays"} if has_folds(data) else SPLITS


def _count_subgroups(warehouse: Warehouse, grouping: str, split: str) -> pd.Series:
    sql = f"select {grouping} as subgroup, count(*) as stays from marts.icu_stays where split = ? group by {grouping}"
    rows = warehouse.query(sql, _get_stored_split(warehouse, split))
    return rows.set_index("subgroup")["stays"].sort_index(key=get_subgroup_keys)


def list_pooled_types(warehouse: Warehouse, split: str) -> list[str]:
    """The ICU types that are counted as `other`. A rare type's name is itself one row's value."""
    sizes, limit = _count_subgroups(warehouse, "icu_type", split), warehouse.limit
    is_other = (sizes <= limit) | (sizes.index == "other")
    others, neighbour = sizes[is_other].sum(), sizes[~is_other].tail(1)
    # The neighbour's count becomes a range, and to name it would rule out the part of that range under the limit.
    is_narrowed = 0 < others <= limit and neighbour.sum() + others <= 2 * limit
    return [*sizes.index[sizes <= limit], *(neighbour.index if is_narrowed else [])]


def _query_subgroups(warehouse: Warehouse) -> pd.DataFrame:
    rows = []
    for grouping, split in ((grouping, split) for grouping in ("age_group", "icu_type") for split in SPLITS):
        pooled = list_pooled_types(warehouse, split) if grouping == "icu_type" else []
        sizes = _count_subgroups(warehouse, grouping, split).rename(dict.fromkeys(pooled, "other"))
        sizes = sizes.groupby(level=0).sum().sort_index(key=get_subgroup_keys)
        rows += [(grouping, split, subgroup, stays) for subgroup, stays in sizes.items()]
    return pd.DataFrame(rows, columns=["grouping", "split", "subgroup", "stays"])


def _query_labelled(warehouse: Warehouse) -> pd.DataFrame:
    rows = warehouse.query("""
        select task, 'train' as split, train_n as labelled, train_positives as positive from results.missingness_tasks
        union all select task, 'test', n, positives from results.missingness_tasks
    """)
    return rows.assign(total=rows["split"].map(get_split_sizes(warehouse)))


def _query_positives(warehouse: Warehouse) -> pd.DataFrame:
    """Tasks form a `family` if the positive stays of one are among those of another: their difference is a count."""
    rows = _query_labelled(warehouse).assign(labelled=warehouse.get_table(_LABELLED)["labelled"])
    overlaps = {(row.split, row.one, row.other): row.stays for row in iter_rows(warehouse.query(_OVERLAPS))}
    rows["family"] = rows["task"]
    for (split, one, other), stays in overlaps.items():
        if stays == overlaps[split, one, one]:
            families = rows.loc[rows["task"].isin([one, other]), "family"]
            rows.loc[rows["family"].isin(families), "family"] = families.min()
    for _, sizes in rows.groupby(["split", "family"])["labelled"]:
        bounds = Count(min(size.low for size in sizes), max(size.high for size in sizes))
        rows.loc[sizes.index, "total"] = pd.Series([bounds] * len(sizes), sizes.index)
    return rows


def _query_short_stay_deaths(warehouse: Warehouse) -> pd.DataFrame:
    sizes = get_task_sizes(warehouse, "train")
    tasks = [task for task in ("short_stay", "short_stay_paper") if (task, "positive") in sizes]
    if not tasks:
        return pd.DataFrame()
    rows, short = warehouse.query(_SHORT_STAY_DEATHS, tasks[0]).dropna(), sizes[tasks[0], "positive"]
    deaths = sizes.get(("mortality", "positive"))
    other_deaths = deaths.low - rows["deaths"] if deaths else None
    share = rows["deaths"] / max(short.low, 1)
    return rows.assign(short=short.low, other_deaths=other_deaths, share=share, is_exact=short.is_exact)


ATTRITION = Query(_query_attrition, Nested("stays", by="site"), public="step")
SPLIT_SIZES = Query(_query_splits, Partition("stays"))
SUBGROUP_SIZES = Query(_query_subgroups, Partition("stays", by="grouping split"))
_LABELLED = Query(_query_labelled, Nested("labelled", total="total", by="split"))
_TASK_SIZES = Query(_query_positives, Nested("positive", total="total", by="split family"))
SHORT_STAY_DEATHS = Query(
    _query_short_stay_deaths,
    Cell("deaths", "share", total="short"),
    Cell("other_deaths", "share"),
    Condition("is_exact", "share"),
)


def get_split_sizes(data: ReportData) -> dict[str, Count]:
    return {row.split: row.stays for row in iter_rows(data.get_table(SPLIT_SIZES))}


def get_subgroup_sizes(data: ReportData, split: str) -> dict[tuple[str, str], Count]:
    rows = iter_rows(data.get_table(SUBGROUP_SIZES))
    return {(row.grouping, row.subgroup): row.stays for row in rows if row.split == split}


def get_task_sizes(data: ReportData, split: str) -> dict[tuple[str, str], Count]:
    """By task, its `labelled` and `positive` stays."""
    rows = [row for row in iter_rows(data.get_table(_TASK_SIZES)) if row.split == split]
    return {(row.task, kind): getattr(row, kind) for row in rows for kind in ("labelled", "positive")}


def describe_tasks(data: ReportData) -> pd.DataFrame:
    """What each task's published counts allow. No true count is used, so what is omitted reveals nothing either."""
    tasks: dict[str, dict[str, Any]] = {}
    for row in iter_rows(data.get_table(_TASK_SIZES)):
        classes, is_exact = (row.positive, row.labelled - row.positive), row.positive.is_exact and row.labelled.is_exact
        task, pairs = tasks.setdefault(row.task, {"task": row.task, "is_shown": True}), classes[0].low * classes[1].low
        task["is_shown"] &= not data.limit or min(size.low for size in classes) > data.limit
        if row.split == "train":
            # About a tenth of the training stays is held out.
            task["has_validation_auroc"] = is_exact or pairs >= 100 * MIN_PAIRS
            continue
        task["is_shown"] &= is_exact or pairs >= MIN_PAIRS
        has_rates = all(size.is_exact or size.low >= MIN_DENOMINATOR for size in classes)
        task |= {"is_exact": is_exact, "has_rates": has_rates, "has_fine_auroc": is_exact or pairs >= 10 * MIN_PAIRS}
    flags = ["is_shown", "is_exact", "has_rates", "has_fine_auroc", "has_validation_auroc"]
    return pd.DataFrame(tasks.values(), columns=["task", *flags]).astype({"task": str} | dict.fromkeys(flags, bool))


def is_external(data: ReportData) -> bool:
    return bool(data.get_table(SPLIT_SIZES)["is_external"].all())
