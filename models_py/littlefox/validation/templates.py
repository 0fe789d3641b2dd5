"""Rendering a check's Jinja: its threshold, the study's settings, and the columns that vary with the data."""

from typing import Any

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from littlefox.config import MissingnessStudy, Study
from littlefox.storage.engine import Engine, quote_literal
from littlefox.validation.suites import Check

_JINJA = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_JINJA.filters["percent"] = lambda share: f"{100 * share:g}%"


def build_template_variables(study: Study, engine: Engine) -> dict[str, Any]:
    variables = {name.removeprefix("littlefox_"): value for name, value in study.get_dbt_vars().items()}
    variables["small_count"] = study.small_count
    if isinstance(study, MissingnessStudy):
        sql = "select variable from marts.icu_variables where is_model_input order by position"
        variables["variables"] = engine.query_arrow(sql)[0].to_pylist()
        tasks = ", ".join(map(quote_literal, study.tasks))
        variables["task_is_studied"] = f"task in ({tasks})" if tasks else "by_default"
    return variables


def render_check(check: Check, variables: dict[str, Any]) -> Check:
    texts = check.model_dump(include={"description", "query", "total", "detail"}, exclude_none=True)
    rendered = {
        key: _JINJA.from_string(text).render(variables, threshold=check.threshold) for key, text in texts.items()
    }
    return check.model_copy(update={key: text.strip().rstrip(";") for key, text in rendered.items()})
