"""The dbt seeds against which users' codes and blocks are checked."""

import csv
from functools import cache

from littlefox.core.paths import DBT_PROJECT


def _read_seed_column(seed: str, name: str) -> frozenset[str]:
    with (DBT_PROJECT / "seeds" / f"{seed}.csv").open(encoding="utf-8") as file:
        return frozenset(row[name] for row in csv.DictReader(file))


@cache
def get_icd9_codes() -> frozenset[str]:
    """Complete ICD-9-CM codes, undotted."""
    return _read_seed_column("icd9_gem", "icd9_code")


@cache
def get_icd9_prefixes() -> frozenset[str]:
    return frozenset(code[:length] for code in get_icd9_codes() for length in (3, 4, 5))
