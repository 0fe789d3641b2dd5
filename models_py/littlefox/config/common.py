"""What the settings of both studies share."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, model_validator
from ruamel.yaml import YAML

from littlefox.core.paths import DBT_PROJECT

type Scope = Literal["graph", "cohort", "variants"]
"""What a changed value rebuilds: dbt's parsed graph, every model, or only the models downstream of tag:variants."""


@cache
def read_dbt_defaults() -> dict[str, Any]:
    return YAML(typ="safe").load(DBT_PROJECT / "dbt_project.yml")["vars"]


def dbt_var(name: str, description: str, scope: Scope = "cohort", **constraints: Any) -> Any:
    """A setting that reaches dbt as the var `littlefox_<name>`, and takes its default from dbt_project.yml.

    dbt renders Jinja inside vars, so the field's type must admit only numbers, choices and checked identifiers.
    """
    var = f"littlefox_{name}"
    return Field(
        read_dbt_defaults()[var],
        description=description,
        json_schema_extra={"dbt_var": var, "scope": scope},
        **constraints,
    )


def _resolve_against_study_file(path: Path, info: ValidationInfo) -> Path:
    return ((info.context or {}).get("directory", Path()) / path.expanduser()).resolve()


LocalPath = Annotated[Path, AfterValidator(_resolve_against_study_file)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", validate_default=True, allow_inf_nan=False)

    def get_dbt_vars(self, *scopes: Scope) -> dict[str, Any]:
        """The vars of this section and of the sections inside it, in `scopes` or else in every scope."""
        found: dict[str, Any] = {}
        values = self.model_dump(mode="json")
        for name, field in type(self).model_fields.items():
            if isinstance(section := getattr(self, name), Section):
                found |= section.get_dbt_vars(*scopes)
            elif isinstance(extra := field.json_schema_extra, dict) and (not scopes or extra["scope"] in scopes):
                found[str(extra["dbt_var"])] = values[name]
        return found | (self.derive_graph_vars() if not scopes or "graph" in scopes else {})

    def derive_graph_vars(self) -> dict[str, Any]:
        """The graph vars that follow from other settings."""
        return {}

    def get_dbt_var_paths(self) -> dict[str, str]:
        """Each var's setting, as a study file spells it."""
        found: dict[str, str] = {}
        for name, field in type(self).model_fields.items():
            if isinstance(section := getattr(self, name), Section):
                found |= {var: f"{name}.{path}" for var, path in section.get_dbt_var_paths().items()}
            elif isinstance(field.json_schema_extra, dict) and "dbt_var" in field.json_schema_extra:
                found[str(field.json_schema_extra["dbt_var"])] = name
        return found


class Resources(Section):
    threads: int | None = Field(None, ge=1, description="Cores to use. The default is all of them.")
    memory: str = Field(
        "4GB", pattern=r"^[0-9.]+ ?[MGT]i?B$", description="Memory for DuckDB, beyond which it spills to disk."
    )
    spark: dict[str, str] = Field({}, description="Spark properties for `engine: spark`, such as spark.master.")

    @property
    def cores(self) -> int:
        from joblib import cpu_count

        return self.threads or cpu_count()


class DbtConnection(Section):
    # PostgreSQL truncates names at 63 bytes, and the longest suffix is `intermediate`.
    MAX_PREFIX_LENGTH: ClassVar[int] = 51

    profile: str = Field(description="The dbt profile of your own warehouse, in which the study then runs.")
    target: str | None = Field(None, description="The profile's target. The default is the profile's own.")
    profiles_dir: LocalPath | None = Field(
        None, description="The directory of profiles.yml. The default is DBT_PROFILES_DIR, or else ~/.dbt."
    )
    schema_prefix: str | None = Field(
        None,
        pattern=r"^[a-z][a-z0-9_]*$",
        max_length=MAX_PREFIX_LENGTH,
        description="The start of littlefox's schema names. The default is <target schema>_littlefox_<output name>_.",
    )


class BaseStudy(Section):
    if TYPE_CHECKING:
        study: Any
        source: Any

    output: LocalPath = Field(description="Where the warehouse and the report go. The default is out/<file name>.")
    seed: int = dbt_var("seed", "The seed of every random draw.", ge=0, lt=2**31)
    small_count: int = Field(20, ge=0, description="Counts of people from 1 to this are suppressed. 0 shows them all.")
    engine: Literal["duckdb", "spark"] = Field("duckdb", description="Where dbt builds the marts and they are queried.")
    dbt: DbtConnection | None = None
    resources: Resources = Resources()

    @model_validator(mode="after")
    def _check_one_engine(self) -> Self:
        if self.dbt and self.engine != "duckdb":
            raise ValueError("`engine` chooses a local engine, and `dbt` your own warehouse; keep one")
        return self

    @property
    def is_host_built(self) -> bool:
        """Whether the user's own dbt project builds the marts."""
        return self.source.format == "dbt"

    @property
    def mart_prefix(self) -> str:
        return {"noise": "noise", "missingness": "icu"}[self.study]

    @property
    def warehouse_path(self) -> Path:
        return self.output / "warehouse.duckdb"

    @property
    def report_path(self) -> Path:
        return self.output / "report.html"
