"""A user's error rates per block, as validation studies report them: shares, counts, ranges or distributions."""

import re
from itertools import product
from pathlib import Path
from typing import Any

import pyarrow as pa

from littlefox.config.source_files import FileSettings
from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.core.names import normalize_name
from littlefox.core.rate_distribution import RateDistribution, parse_rate
from littlefox.sources.readers.layout import Column, Table
from littlefox.sources.readers.tables import read_rows

type Row = dict[str, Any]

_RATES = {
    "sensitivity": ("sens",),
    "specificity": ("spec",),
    "ppv": ("positive_predictive_value",),
    "npv": ("negative_predictive_value",),
}
_QUALIFIERS = {
    "n": ("n", "total"),
    "low": ("low", "lower", "ci_low", "ci_lower"),
    "high": ("high", "upper", "ci_high", "ci_upper"),
    "min": ("min",),
    "max": ("max",),
}
_CELLS = {"tp": "true_positives", "fn": "false_negatives", "fp": "false_positives", "tn": "true_negatives"}
_LAYOUT = Table(
    "",
    (
        Column("block_id", "verbatim", aliases=("block",)),
        Column("applies_to", aliases=("group",), required=False),
        Column("subgroup", required=False),
        Column("level", "verbatim", required=False),
        Column("n", aliases=("sample_size", "charts", "n_charts", "n_reviewed"), required=False),
        *(Column(name, aliases=(alias, alias[:-1]), required=False) for name, alias in _CELLS.items()),
        *(Column(name, aliases=aliases, required=False) for name, aliases in _RATES.items()),
        *(
            Column(
                f"{rate}_{name}",
                aliases=tuple(text for word in words for text in (f"{rate}_{word}", f"{word}_{rate}")),
                required=False,
            )
            for rate, (name, words) in product(_RATES, _QUALIFIERS.items())
        ),
    ),
    other_columns="text",
)
_GROUPS = {"all": "all", "case": "cases", "cases": "cases", "control": "controls", "controls": "controls"}
_SCHEMA = pa.schema(
    dict.fromkeys(["location", "block_id", "applies_to", "subgroup", "level"], pa.string())
    | dict.fromkeys(["sensitivity", "specificity", "ppv"], pa.float64())
    | {f"{name}_distribution": pa.string() for name in _RATES}
)


def read_error_rates(path: Path, text: FileSettings) -> pa.Table:
    rows = read_rows(path, _LAYOUT, text)
    if not rows:
        raise InputError(f"{path} lists no error rates")
    _check_other_columns(path, rows[0].keys() - {"source_file", "source_row", *(each.name for each in _LAYOUT.columns)})
    by_key: dict[tuple[str, str, str | None, str], Row] = {}
    for row in rows:
        rates = _parse_row(row, f"{path}, line {row['source_row']}")
        key = rates["subgroup"].lower(), rates["level"].lower(), rates["block_id"], rates["applies_to"]
        if (earlier := by_key.setdefault(key, rates)) is not rates:
            raise InputError(
                f"{rates['location']}: line {earlier['line']} already gives the rates of this block and group"
            )
    for (subgroup, level, block_id, group), rates in by_key.items():
        other = {"cases": "controls", "controls": "cases"}.get(group, "all")
        if not by_key.keys() & product([subgroup], [level], [block_id, None], [other, "all"]):
            # Taking the other group as free of errors would itself make an association.
            raise InputError(f"{rates['location']}: gives rates for {group} only; add a row for {other}, or use `all`")
    return pa.Table.from_pylist(list(by_key.values()), _SCHEMA)


def _check_other_columns(path: Path, names: set[str]) -> None:
    for name in sorted(names):
        if re.match(r"sens|spec|ppv|npv|ci_|n_|se$|sd$", normalize_name(name)):
            raise InputError(
                f"{path}: the column `{name}` seems to qualify a rate, and ignoring it would overstate the precision; "
                f"the columns of a rate end in {', '.join(f'`_{suffix}`' for suffix in _QUALIFIERS)}"
            )
    if names:
        progress.log_info(f"load: {path.name}: columns not used: {', '.join(sorted(names))}")


def _parse_row(row: Row, location: str) -> Row:
    block_id = (row["block_id"] or "*").strip()
    if not (group := _GROUPS.get((row["applies_to"] or "all").lower())):
        raise InputError(f"{location}: `applies_to` is not all, cases or controls")
    if bool(row["subgroup"]) != bool(row["level"]):
        raise InputError(f"{location}: give `subgroup`, a column of people, together with `level`, one of its values")
    rates = {}
    for name in _RATES:
        try:
            if distribution := _parse_rate_columns(row, name):
                rates[name] = distribution
        except ValueError as error:
            raise InputError(f"{location}: `{name}` {error}") from None
    is_outcome = block_id.lower() == "outcome"
    rates = _parse_table(row, is_outcome, location) | rates
    _check_rates(rates, is_outcome, group, location)
    return (
        {"location": location, "line": row["source_row"], "applies_to": group}
        | {"block_id": None if block_id.upper() in ("*", "ALL", "OTHER", "DEFAULT") else block_id}
        | {"subgroup": normalize_name(row["subgroup"] or ""), "level": row["level"] or ""}
        | {name: distribution.centre for name, distribution in rates.items()}
        | {f"{name}_distribution": str(distribution) for name, distribution in rates.items()}
    )


def _parse_rate_columns(row: Row, name: str) -> RateDistribution | None:
    """A share is qualified by its own limits or denominator, or else by the row's table of counts or its `n`."""
    given = parse_rate(row[name]) if row[name] else None
    for low, high in (("low", "high"), ("min", "max")):
        limits = [parse_rate(text).centre for text in (row[f"{name}_{low}"], row[f"{name}_{high}"]) if text]
        if len(limits) == 1:
            raise ValueError(f"needs both `{name}_{low}` and `{name}_{high}`")
        if limits and not given:
            return RateDistribution.from_range(*limits)
        if limits and given and given.is_point:
            build = RateDistribution.from_interval if low == "low" else RateDistribution.from_mode
            return build(given.centre, *limits)
    if given and given.is_point and (total := row[f"{name}_n"] or row["n"]):
        if not (count := _parse_count(total)):
            raise ValueError("needs a whole number above 0 as its `n`")
        return RateDistribution.from_counts(given.centre * count, count)
    return given


def _parse_table(row: Row, is_outcome: bool, location: str) -> dict[str, RateDistribution]:
    """The rates that follow from counts of true and false positives and negatives."""
    if not any(row[name] for name in _CELLS):
        return {}
    tp, fn, fp, tn = counts = [_parse_count(row[name] or "") for name in _CELLS]
    if any(row[name] and count is None for name, count in zip(_CELLS, counts, strict=True)) or not tp or tn == 0:
        raise InputError(f"{location}: `tp`, `fn`, `fp` and `tn` must be whole numbers, and `tp` and `tn` above 0")
    if any(row[name] for name in _RATES):
        raise InputError(f"{location}: give either the counts `tp`, `fn`, `fp` and `tn`, or rates")
    pairs = {"sensitivity": (tp, fn)} | ({"specificity": (tn, fp)} if tn and not is_outcome else {"ppv": (tp, fp)})
    return {
        name: RateDistribution.from_counts(correct, correct + errors)
        for name, (correct, errors) in pairs.items()
        if correct and errors is not None
    }


def _parse_count(text: str) -> int | None:
    return int(re.sub(r"\.0$|\D", "", text)) if re.fullmatch(r"\d+(\.0)?|\d{1,3}([, ]\d{3})+", text) else None


def _check_rates(rates: dict[str, RateDistribution], is_outcome: bool, group: str, location: str) -> None:
    if is_outcome and (group != "all" or not rates.keys() & {"ppv", "npv", "specificity"}):
        raise InputError(f"{location}: the `outcome` row needs `ppv`, `npv` or `specificity`, and applies to all")
    if not is_outcome and rates.keys() - {"npv"} not in ({"sensitivity", "specificity"}, {"sensitivity", "ppv"}):
        raise InputError(f"{location}: give `sensitivity`, and one of `specificity` and `ppv`")
    if not is_outcome and "npv" in rates:
        raise InputError(f"{location}: `npv` is used only in the `outcome` row; a block's follows from its other rates")
    if (
        rates.keys() >= {"sensitivity", "specificity"}
        and rates["sensitivity"].centre + rates["specificity"].centre <= 1
    ):
        raise InputError(
            f"{location}: sensitivity and specificity must sum to more than 1, or codes are no better than chance"
        )
