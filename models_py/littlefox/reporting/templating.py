"""The templates of the page and of exported figures. Whatever they are given stays text."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_environment = Environment(
    loader=PackageLoader("littlefox.reporting"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def strip_controls(value: Any) -> Any:
    """Text, alone or inside lists and dicts, without the control characters that XML forbids."""
    if isinstance(value, dict):
        return {key: strip_controls(item) for key, item in value.items()}
    if isinstance(value, list):
        return [strip_controls(item) for item in value]
    return _NOT_IN_XML.sub(" ", value) if isinstance(value, str) else value


def render_template(template: str, **values: Any) -> str:
    return strip_controls(_environment.get_template(template).render(values))
