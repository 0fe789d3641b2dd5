"""The settings that name sites and variables. Those names are the user's text, so they reach SQL as tables."""

from littlefox.config import MissingnessStudy
from littlefox.storage.duckdb import DuckDBEngine


def load_settings(study: MissingnessStudy, engine: DuckDBEngine) -> None:
    execute = engine.connection.execute
    execute("create table raw.site_roles (site string, split string)")
    for split, sites in (("train", study.split.train), ("test", study.split.test)):
        for site in sites:
            execute("insert into raw.site_roles values (?, ?)", [site, split])
    execute(
        """
        create table raw.variable_rules (
            name string, low double, high double, hourly string, variable string, is_included boolean, site string,
            unit string, factor double
        )
        """
    )
    for name, rule in study.source.variables.items():
        execute(
            "insert into raw.variable_rules values (?, ?, ?, ?, ?, ?, null, ?, null)",
            [name, rule.low, rule.high, rule.hourly, rule.variable, rule.include, rule.unit],
        )
        for site, unit in rule.site_units.items():
            execute("insert into raw.variable_rules (name, site, unit) values (?, ?, ?)", [name, site, unit])
        for unit, factor in rule.conversions.items():
            execute("insert into raw.variable_rules (name, unit, factor) values (?, ?, ?)", [name, unit, factor])
