"""How a team's own files are named and written. Both studies' sources have these settings."""

import codecs
from typing import Annotated, Any, Literal, Self
from zoneinfo import available_timezones

from pydantic import AfterValidator, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from littlefox.config.common import LocalPath, Section
from littlefox.core.names import normalize_name

_NormalizedName = Annotated[str, AfterValidator(normalize_name)]


def _normalize_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError("not a known encoding; try utf-8, windows-1252 or latin-1") from None
    return codecs.lookup(name).name


def _normalize_time_zone(name: str) -> str:
    zones = {normalize_name(zone): zone for zone in available_timezones() if "+" not in zone and "GMT-" not in zone}
    if normalize_name(name) not in zones:
        raise ValueError("not an IANA time zone, such as America/New_York, Europe/Berlin or UTC")
    return zones[normalize_name(name)]


def _convert_to_frame(table: Any) -> Any:
    import pandas as pd

    if isinstance(table, pd.DataFrame):
        # A named index is data, as after `set_index("person_id")`.
        levels = [name for name in table.index.names if name is not None and name not in table.columns]
        return table.reset_index(levels) if levels else table
    if hasattr(table, "__arrow_c_stream__") and not isinstance(table, pd.Series):
        import pyarrow as pa

        return pa.table(table).to_pandas(types_mapper=pd.ArrowDtype)
    raise ValueError(
        f"expected a DataFrame or an Arrow table, not {type(table).__name__}; name files in `source.files`"
    )


class SexCodes(Section):
    female: str = Field(description="How the files write female, such as 2.")
    male: str = Field(description="How the files write male, such as 1.")

    @model_validator(mode="after")
    def _check_codes_differ(self) -> Self:
        if self.female.casefold() == self.male.casefold():
            raise ValueError("female and male need different codes")
        return self


class FileSettings(Section):
    path: LocalPath | None = Field(None, description="The directory or file that holds the data.")
    database_schema: str | None = Field(None, description="The schema to read, in your warehouse or in a DuckDB file.")
    files: dict[_NormalizedName, str] = Field(
        {},
        description="For a table under another name: its file, directory or pattern (`dx_*.csv`), relative to `path`.",
    )
    columns: dict[_NormalizedName, dict[_NormalizedName, str | list[str]]] = Field(
        {}, description="For columns under other names: table, then littlefox's name, then yours, or a list of yours."
    )
    tables: SkipJsonSchema[dict[_NormalizedName, Annotated[Any, AfterValidator(_convert_to_frame)]]] = Field(
        {}, exclude=True, repr=False, description="Python API only: a DataFrame for each table, in place of its files."
    )
    ignore: list[str] = Field(
        [], description="Files, sheets and columns to leave out, by name or pattern (`*_old.csv`), whatever they hold."
    )
    encoding: Annotated[str, AfterValidator(_normalize_encoding)] = Field(
        "utf-8", description="The encoding of text files that have no byte order mark, such as windows-1252."
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = Field(
        None, description="How to read 03/04/2010 where the file does not determine it. It also admits two-digit years."
    )
    decimal_mark: Literal["point", "comma"] | None = Field(
        None, description="How to read 1,234 where the file does not determine it."
    )
    time_zone: Annotated[str, AfterValidator(_normalize_time_zone)] | None = Field(
        None, description="The time zone of times that have no UTC offset, such as America/New_York."
    )
    sex_codes: SexCodes | None = Field(None, description="For sex written other than as F, M, female and male.")
