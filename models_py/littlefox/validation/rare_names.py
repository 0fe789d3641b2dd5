"""Names of variables that few stays have. Such a name could be a stray value from one row, an id included."""

import re

from littlefox.config import MissingnessStudy, Study
from littlefox.storage.engine import Engine

# A variable with a plausible range is named in a seed or in the study file.
_RARE_VARIABLES = """
    select variable, name from marts.icu_variables left join marts.icu_variable_sites using (variable)
    where low is null and high is null
    group by variable, name having coalesce(sum(stays_observed), 0) <= ?
"""


def compile_rare_names(study: Study, engine: Engine) -> re.Pattern[str] | None:
    """Matches each rare variable's name, and the names of its columns."""
    if not (isinstance(study, MissingnessStudy) and study.small_count):
        return None
    rows = engine.query_arrow(_RARE_VARIABLES, [study.small_count]).to_pylist()
    names = sorted({re.escape(name) for row in rows for name in row.values() if name}, key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(names)})(?:_observed)?(?!\w)") if names else None
