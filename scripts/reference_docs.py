"""Rewrite the generated parts of docs/: the settings, the tables and the study files' JSON Schema."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from ruamel.yaml import YAML

from littlefox.core.paths import DBT_PROJECT
from littlefox.pipeline.settings import STUDY_MODELS, build_json_schema
from scripts.doc_tables import format_markdown_table, rewrite_tables

DOCS = Path(__file__).parents[1] / "docs"


def list_choices(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return [f"`{choice}`" for choice in get_args(annotation)]
    return [choice for inner in get_args(annotation) for choice in list_choices(inner)]


def describe_settings(section: type[BaseModel], prefix: str = "") -> Iterator[dict[str, str]]:
    for name, field in section.model_fields.items():
        kinds = [field.annotation] if isinstance(field.annotation, type) else get_args(field.annotation)[:1]
        if kinds and isinstance(kinds[0], type) and issubclass(kinds[0], BaseModel):
            yield from describe_settings(kinds[0], f"{prefix}{name}.")
        elif name != "study":
            default = None if field.is_required() else to_jsonable_python(field.get_default(call_default_factory=True))
            options = f" Choices: {', '.join(found)}." if (found := list_choices(field.annotation)) else ""
            var = field.json_schema_extra["dbt_var"] if isinstance(field.json_schema_extra, dict) else ""
            yield {
                "setting": f"`{prefix}{name}`",
                "default": "" if default in (None, [], {}) else f"`{json.dumps(default).replace(chr(34), '')}`",
                "meaning": f"{field.description or ''}{options}".replace("|", "\\|"),
                "dbt var": var and f"`{var}`",
            }


def build_settings_tables() -> dict[str, str]:
    noise, missingness = (
        list(describe_settings(STUDY_MODELS["noise"])),
        list(describe_settings(STUDY_MODELS["missingness"])),
    )
    return {
        "both": format_markdown_table(row for row in noise if row in missingness),
        "noise": format_markdown_table(row for row in noise if row not in missingness),
        "missingness": format_markdown_table(row for row in missingness if row not in noise),
    }


def build_relations_table(layer: str, directory: str) -> str:
    files = sorted((DBT_PROJECT / "models" / layer / directory).glob("*.yml"))
    models = [model for file in files for model in YAML(typ="safe").load(file).get("models", [])]
    return format_markdown_table(
        {
            "relation": f"`{layer}.{model['name']}`",
            "rows": " ".join(model["description"].split()),
            "columns": ", ".join(column["name"] for column in model.get("columns", [])),
        }
        for model in models
    )


def main(docs: Path = DOCS) -> None:
    rewrite_tables(docs / "settings.md", build_settings_tables())
    layers = [(layer, study) for layer in ("input", "marts") for study in ("noise", "missingness")]
    rewrite_tables(
        docs / "tables.md", {f"{layer}_{study}": build_relations_table(layer, study) for layer, study in layers}
    )
    (docs / "study.schema.json").write_text(build_json_schema() + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
