"""Coercing settings as people type them: any letter case, `5%`, `10,000`, one value for a list, a date in words."""

import re
from datetime import date
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, TypeAliasType, get_args, get_origin

from pydantic import BaseModel

from littlefox.core.errors import InputError
from littlefox.core.names import normalize_name
from littlefox.core.value_parsers import AmbiguousValue, parse_date, parse_number

_CODE_LIST = re.compile(r"([A-Za-z]?\d[\dA-Za-z]*(\.[\dxX]*)?\*?[-,; ]*)++")


def coerce_value(value: Any, annotation: Any, setting: str = "") -> Any:
    """`value` in the spelling that pydantic accepts for `annotation`. Anything else is left for pydantic to reject."""
    types = list_union_members(annotation)
    if isinstance(value, dict):
        return _coerce_mapping(value, types, setting)
    item_types = [get_args(member)[0] for member in types if get_origin(member) is list]
    if isinstance(value, list):
        return [coerce_value(item, item_types[0], setting) for item in value] if item_types else value
    if not isinstance(value, str):
        return [value] if item_types and isinstance(value, int | float | Path) and Path not in types else value
    text = value.strip().strip("\u2018\u2019\u201c\u201d")
    choices = [choice for member in types if get_origin(member) is Literal for choice in get_args(member)]
    if matches := [choice for choice in choices if normalize_name(str(choice)) == normalize_name(text)]:
        return matches[0]
    if not text:
        return None
    if item_types and str not in types and (Path not in types or _CODE_LIST.fullmatch(text)):
        # A comma between digits is decimal, unless the number already has a point.
        separator = r";|,(?!\d)|(?<=%),|,(?=\d+\.)" if float in list_union_members(item_types[0]) else "[,;]"
        return [coerce_value(part, item_types[0], setting) for part in re.split(separator, text) if part.strip()]
    if date in types:
        return _coerce_date(text, setting)
    return _coerce_number(text, float in types) if float in types or int in types else text


def list_union_members(annotation: Any) -> list[Any]:
    if isinstance(annotation, TypeAliasType):
        return list_union_members(annotation.__value__)
    if get_origin(annotation) is Annotated:
        return list_union_members(get_args(annotation)[0])
    if get_origin(annotation) is UnionType:
        return [member for argument in get_args(annotation) for member in list_union_members(argument)]
    return [annotation]


def is_section(member: Any) -> bool:
    return isinstance(member, type) and issubclass(member, BaseModel)


def _coerce_mapping(mapping: dict[Any, Any], types: list[Any], setting: str) -> dict[Any, Any]:
    fields = {name: field for member in filter(is_section, types) for name, field in member.model_fields.items()}
    value_type = next((get_args(member)[1] for member in types if get_origin(member) is dict), Any)
    coerced = {}
    for key, value in mapping.items():
        name = normalize_name(str(key)) if normalize_name(str(key)) in fields else key
        inner_setting = f"{setting}.{name}".removeprefix(".")
        if name in coerced:
            raise InputError(f"`{inner_setting}` is given twice")
        coerced[name] = coerce_value(value, fields[name].annotation if name in fields else value_type, inner_setting)
    # A known key without a value takes its default.
    return {name: value for name, value in coerced.items() if value is not None or (fields and name not in fields)}


def _coerce_date(text: str, setting: str) -> date:
    day = parse_date(text)
    if isinstance(day, AmbiguousValue):
        day = None if all(day) else day.first or day.second
    if day is None:
        raise InputError(f"{setting}: not a date that can be read in only one way; write it as year-month-day")
    return day


def _coerce_number(text: str, is_fractional: bool) -> float | str:
    if not is_fractional:
        return re.sub("[, ]", "", text) if re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", text) else text
    number = parse_number(text.removesuffix("%").strip())
    if isinstance(number, AmbiguousValue):
        is_ambiguous = "," in text and None not in number
        number = None if is_ambiguous else number.second if number.first is None else number.first
    if number is None:
        return text
    return round(number / 100, 12) if text.endswith("%") else number
