"""Settings of the validation stage."""

from typing import Annotated, Literal

from pydantic import Field

from littlefox.config.common import LocalPath, Section

Severity = Literal["error", "warning", "info"]


class Validation(Section):
    thresholds: dict[str, Annotated[float, Field(ge=0)]] = Field(
        {}, description="A threshold for each check id that should not have its default."
    )
    severities: dict[str, Severity] = Field(
        {}, description="A severity for each check id that should not have its default. Only an `error` stops training."
    )
    fail_on_warnings: bool = Field(False, description="Whether a failed `warning` stops the run, as an `error` does.")
    expectations: LocalPath | None = Field(None, description="A directory of your own suites, run after the bundled.")
    data_docs: bool = Field(False, description="Whether to write Great Expectations' Data Docs page as well.")
