"""Building dbt models in DuckDB with plain Jinja, which takes a fraction of a second where dbt takes ten."""

import datetime
from contextlib import suppress
from functools import cache, partial
from json import dumps, loads
from types import SimpleNamespace

import duckdb
import jinja2
from ruamel.yaml import YAML

from littlefox.core.errors import InputError
from littlefox.core.paths import DBT_PROJECT
from littlefox.sources import load_source
from littlefox.storage.engine import quote_identifier

ENVIRONMENT = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])


class MacroReturn(Exception):
    pass


def raise_exception(exception_type, value):
    raise exception_type(value)


def call_macro(macro, *arguments, **keywords):
    try:
        return macro(*arguments, **keywords)
    except MacroReturn as returned:
        return returned.args[0]


@cache
def compile_template(path):
    return ENVIRONMENT.from_string(path.read_text())


@cache
def read_yaml(path):
    return YAML(typ="safe").load(path)


class ModelBuilder:
    """Loads a study's source, and builds each model that a query refers to, with its ancestors, as temporary tables."""

    def __init__(self, study):
        study.output.mkdir(parents=True, exist_ok=True)
        load_source(study)
        self.connection = duckdb.connect(study.warehouse_path)
        self.built = set()
        variables = read_yaml(DBT_PROJECT / "dbt_project.yml")["vars"] | study.get_dbt_vars()
        macros = {}
        self.context = {
            "littlefox": SimpleNamespace(),
            "adapter": SimpleNamespace(
                dispatch=lambda name, _: macros.get(f"duckdb__{name}") or macros[f"default__{name}"],
                get_columns_in_relation=lambda name: [
                    SimpleNamespace(name=column) for column in self.connection.sql(f"from {name}").columns
                ],
                quote=quote_identifier,
            ),
            "exceptions": SimpleNamespace(raise_compiler_error=partial(raise_exception, InputError)),
            "return": partial(raise_exception, MacroReturn),
            "run_query": lambda sql: self.connection.execute(sql).fetchall(),
            "source": lambda _, table: f"raw.{table}",
            "ref": lambda *names: self.build_relation(names[-1]),
            "var": variables.get,
            "modules": SimpleNamespace(datetime=datetime),
            "tojson": dumps,
            "fromjson": loads,
            "target": SimpleNamespace(type="duckdb"),
            "execute": True,
            "flags": SimpleNamespace(WHICH="build"),
            "project_name": "littlefox",
        }
        for path in (DBT_PROJECT / "macros").rglob("*.sql"):
            with suppress(jinja2.TemplateSyntaxError):  # Materializations use dbt's own tags.
                members = vars(compile_template(path).make_module(self.context))
                macros |= {name: partial(call_macro, macro) for name, macro in members.items() if callable(macro)}
        vars(self.context["littlefox"]).update(macros)

    def build_relation(self, name):
        if name in self.built:
            return name
        [path] = [*(DBT_PROJECT / "models").rglob(f"{name}.sql"), *(DBT_PROJECT / "seeds").rglob(f"{name}.csv")]
        config = {}
        if path.suffix == ".csv":
            seeds = [seed for file in (DBT_PROJECT / "seeds").rglob("*.yml") for seed in read_yaml(file)["seeds"]]
            [types] = [seed["config"]["column_types"] for seed in seeds if seed["name"] == name]
            types = {column: ENVIRONMENT.from_string(text).render(self.context) for column, text in types.items()}
            sql = f"from read_csv('{path}', header = true, types = {types})"
        else:
            sql = compile_template(path).render(self.context, config=lambda **values: config.update(values) or "")
        self.connection.execute(f"create temp table {name} as {sql}")
        self.built.add(name)
        ENVIRONMENT.from_string(config.get("post_hook", "")).render(self.context, this=name)
        return name

    def query_rows(self, model, columns="*", condition="true"):
        sql = f"select {columns} from {self.build_relation(model)} where {condition} order by all"
        return self.connection.execute(sql).fetchall()
