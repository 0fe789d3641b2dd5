"""Where the dbt project, the profiles and the expectation suites are: inside a wheel, or at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = PACKAGE if (PACKAGE / "dbt_project").is_dir() else PACKAGE.parents[1]

DBT_PROJECT = _ROOT / "dbt_project"
PROFILES = _ROOT / "profiles"
EXPECTATIONS = _ROOT / "expectations"
