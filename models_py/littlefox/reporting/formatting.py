"""Numbers and lists as a journal prints them."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from littlefox.stats.suppression import Count

MINUS = "\N{MINUS SIGN}"
DASH = "\N{EN DASH}"
BLANK = "\N{EM DASH}"


def format_number(value: Any, digits: int = 2) -> str:
    return BLANK if pd.isna(value) else f"{value:z,.{digits}f}".replace("-", MINUS)


def format_percent(share: Any, digits: int = 0) -> str:
    return BLANK if pd.isna(share) else f"{format_number(100 * share, digits)}%"


def format_rate(share: Any) -> str:
    """A rate from the settings, without trailing zeros."""
    return BLANK if pd.isna(share) else f"{100 * share:.4g}%"


def format_range(low: Any, high: Any, digits: int = 2) -> str:
    return f"{format_number(low, digits)}{' to ' if low < 0 else DASH}{format_number(high, digits)}"


def format_estimate(value: Any, low: Any, high: Any, digits: int = 2) -> str:
    if pd.isna(value) or pd.isna(low) or pd.isna(high):
        return format_number(value, digits)
    return f"{format_number(value, digits)} ({format_range(low, high, digits)})"


def format_p_value(value: Any) -> str:
    return "<0.001" if pd.notna(value) and value < 0.001 else format_number(value, 3)


def format_count(count: Count | None, total: Count) -> str:
    """A count with its percentage of `total`, if both are exact."""
    if not isinstance(count, Count):
        return BLANK
    is_exact = count.is_exact and total.is_exact and total.low
    return f"{count} ({format_percent(count.low / total.low, 1)})" if is_exact else str(count)


def format_share_difference(first: Count | None, first_total: Count, second: Count | None, second_total: Count) -> str:
    """The standardised difference of two proportions, if all their counts are exact."""
    if not (isinstance(first, Count) and isinstance(second, Count) and first_total.low and second_total.low):
        return BLANK
    p, q = first.low / first_total.low, second.low / second_total.low
    variance = (p * (1 - p) + q * (1 - q)) / 2
    is_exact = all(count.is_exact for count in (first, first_total, second, second_total))
    return format_number((p - q) / variance**0.5) if is_exact and variance else BLANK


def format_quantity(count: int, noun: str) -> str:
    """A count of things that are not people."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_label(identifier: Any) -> str:
    return upper_first(str(identifier).replace("_", " "))


def join_words(items: Iterable[str], max_count: int = 6) -> str:
    """a, b and c; or a, b and others."""
    names = list(items)
    *first, last = (names if len(names) <= max_count else [*names[:max_count], "others"]) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def lower_first(text: str) -> str:
    """`text` for the middle of a sentence. An acronym is unchanged."""
    return text if text[:2].isupper() else text[:1].lower() + text[1:]
