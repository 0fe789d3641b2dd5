"""Detecting ICD-9 codes that a spreadsheet has read as numbers: 01882, a tuberculosis, becomes 1882, a cancer."""

import re
from collections.abc import Iterable
from pathlib import Path

from littlefox.core.errors import InputError
from littlefox.sources.bundled import get_icd9_codes, get_icd9_prefixes
from littlefox.storage.engine import Engine

ICD9_SYSTEM_HINT = "(?i)^[^9]*9(.?0|.?c.?m?)?.?(dx|diag.*)?$|6[.]103$"
"""Matches the names of code systems whose codes are checked. SQL decides which system a name stands for."""

_ADVICE = "export it again with the codes as text, without opening it in a spreadsheet"


def _restore_leading_zeros(code: str) -> set[str]:
    category, dot, rest = code.partition(".")
    if dot:
        return {category.zfill(3) + rest} if len(category) < 3 else set()
    return {"0" + code, "00" + code}


def _restore_trailing_zeros(code: str) -> set[str]:
    return {code.replace(".", "") + zeros for zeros in ("0", "00")} if "." in code or len(code) == 3 else set()


def _filter_numeric_codes(codes: Iterable[str]) -> set[str]:
    return {code for code in codes if re.fullmatch(r"\d{1,5}|\d{1,3}\.\d{1,2}", code)}


def check_numeric_codes(codes: Iterable[str], location: Path | str) -> None:
    """Refuse codes that were stored as numbers if any of them is also another code without its zeros."""
    numbers = _filter_numeric_codes(codes)
    dotted = any("." in code for code in numbers)
    for code in numbers:
        restored = _restore_leading_zeros(code) | (_restore_trailing_zeros(code) if dotted else set())
        if restored & get_icd9_prefixes():
            raise InputError(
                f"{location}: codes are stored as numbers, which drops zeros and changes their meaning; {_ADVICE}"
            )


def check_stripped_codes(codes: Iterable[str], location: Path | str, allow_prefixes: bool = False) -> None:
    """Refuse a file's codes if they make sense only with zeros put back. `allow_prefixes` admits incomplete codes."""
    codes = set(codes)
    numbers = _filter_numeric_codes(codes)
    if sum(bool(re.fullmatch(r"\d{1,3},\d\d?", code)) for code in codes) > len(numbers) / 2:
        raise InputError(f"{location}: ICD-9 codes have been written as numbers with decimal commas; {_ADVICE}")
    complete, known = get_icd9_codes(), get_icd9_prefixes()
    intact = {code for code in numbers if code.startswith("0")}
    restorable = {code for code in numbers - intact if _restore_leading_zeros(code) & known}
    impossible = {code for code in restorable if len(code.partition(".")[0]) < 3 or code not in known}
    # A spreadsheet drops the zeros of 038.9 and 428.0. Where those survive, 79.75 is a procedure code.
    if not allow_prefixes and any(re.fullmatch(r"0\d+\.\d+|\d+\.\d?0", code) for code in numbers):
        impossible = {code for code in impossible if not re.fullmatch(r"\d\d\.\d\d?", code)}
    if allow_prefixes:
        # 42 is a valid prefix of 420 to 429, but it is also what becomes of 042, so a list must spell those out.
        stripped = bool(impossible)
    elif intact:
        # One typing error is tolerated, but only part of a file may have been converted to numbers.
        stripped = len(impossible) >= max(5, len(intact) / 10)
    else:
        incomplete = {code for code in numbers if code.replace(".", "") not in complete}
        completed = {code for code in incomplete if _restore_leading_zeros(code) & complete}
        # Among codes that are nearly all ICD-10, a lone 1 or 99 is a placeholder.
        min_count = 1 if len(numbers) >= len(codes) / 5 else 3
        stripped = len(impossible) >= min_count or len(completed) >= max(3, len(incomplete) * 0.75)
    if stripped:
        raise InputError(
            f"{location}: ICD-9 codes have lost their leading zeros, as when 01882 becomes 1882; {_ADVICE}"
        )
    # A fifth of all codes end in 0, so 30 without one are unlikely by chance.
    dotted = {code for code in numbers if "." in code}
    is_truncated = any(
        code.replace(".", "") not in complete and _restore_trailing_zeros(code) & complete for code in numbers
    )
    if not allow_prefixes and is_truncated and len(dotted) >= 30 and not any(code.endswith("0") for code in dotted):
        raise InputError(
            f"{location}: ICD-9 codes have lost their trailing zeros, as when 250.00 becomes 250; {_ADVICE}"
        )


def check_loaded_codes(engine: Engine, rows: str) -> None:
    """Check each file among `rows`, a query with the columns source_file and code."""
    codes = engine.query_arrow(f"select distinct source_file, code from ({rows}) as loaded where code is not null")
    for group in codes.group_by("source_file").aggregate([("code", "list")]).sort_by("source_file").to_pylist():
        check_stripped_codes(group["code_list"], group["source_file"])
