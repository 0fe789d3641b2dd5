"""Where a dbt project that has littlefox as a package put littlefox's relations."""

from dataclasses import dataclass

from littlefox.core.errors import InputError

_MARTS = "littlefox_marts"
_ALIAS_PREFIX = "littlefox_"


@dataclass(frozen=True)
class HostLayout:
    marts_schema: str
    catalog: str | None = None

    @property
    def name_prefix(self) -> str:
        """The package prefixes its relations where they share a schema with the host's."""
        return "" if _MARTS in self.marts_schema else _ALIAS_PREFIX

    def get_schema(self, layer: str) -> str:
        return self.marts_schema.replace(_MARTS, f"littlefox_{layer}")


def find_host_layout(
    relations: list[tuple[str, str]], settings_mart: str, database_schema: str | None, catalog: str | None
) -> HostLayout:
    """`relations` are the schemas and names in the host's database. `database_schema` chooses among its targets."""
    layouts = [
        layout
        for schema, name in sorted(relations)
        if name == (layout := HostLayout(schema, catalog)).name_prefix + settings_mart
    ]
    targets = {layout.marts_schema.removesuffix(_MARTS).removesuffix("_") or _MARTS: layout for layout in layouts}
    if chosen := database_schema and database_schema.lower():
        targets = {name: layout for name, layout in targets.items() if chosen in (name, layout.marts_schema)}
    if not targets:
        location = f"source.database_schema: {chosen}" if chosen else "the database"
        raise InputError(f"{location} has no littlefox marts of this study; run `dbt build` in your project")
    if len(targets) > 1:
        raise InputError(f"there are littlefox marts for {' and '.join(targets)}; set `source.database_schema` to one")
    return next(iter(targets.values()))
