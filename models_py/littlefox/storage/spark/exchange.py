"""Running a study's SQL on Apache Spark.

The DuckDB file still holds `raw`, the bookkeeping and the results. Spark keeps what dbt builds as Parquet under
<output>/spark, in a catalogue of its own, so that no schema of a shared metastore is ever replaced.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from littlefox.config.common import BaseStudy
from littlefox.storage.duckdb import open_duckdb
from littlefox.storage.engine import DBT_SCHEMAS, quote_identifier, quote_literal
from littlefox.storage.spark.session import build_spark_config, require_spark

# The report runs on the DuckDB file, so the build also stores these views of Spark's as Parquet.
REPORT_VIEWS = ("marts.icu_examples", "marts.icu_observations")


def get_build_inputs(study: BaseStudy) -> list[str]:
    """Spark's catalogue names its files in full, so a directory that has moved is built again."""
    require_spark()
    build_spark_config(study)
    return ["spark", str(study.output)]


def build_environment(study: BaseStudy) -> dict[str, str]:
    job = {"config": build_spark_config(study), "raw": str(study.output / "spark" / "raw"), "views": REPORT_VIEWS}
    return {"DBT_TARGET": "spark", "LITTLEFOX_SPARK": json.dumps(job)}


@contextmanager
def exchange_tables(study: BaseStudy) -> Iterator[None]:
    """Give Spark the raw tables for the block to build on, then show what it built as views in the DuckDB file."""
    directory = study.output / "spark"
    for part in "raw", "tables", "catalogue":
        shutil.rmtree(directory / part, ignore_errors=True)
    (directory / "raw").mkdir(parents=True)
    with open_duckdb(study) as database:
        for schema in DBT_SCHEMAS:
            database.set_managed_relations(schema, [])
        for table in database.list_tables("raw"):
            rows = database.connection.sql(f"select * from raw.{quote_identifier(table)}")
            rows.write_parquet(str(directory / "raw" / f"{table}.parquet"))
    yield
    with open_duckdb(study) as database:
        for schema in DBT_SCHEMAS:
            with database.replace_schema(schema):
                for built in (directory / "tables").glob(f"{schema}.db/*"):
                    files = ", ".join(map(quote_literal, built.glob("*.parquet")))
                    view = (
                        f"create view {schema}.{quote_identifier(built.name)} as select * from read_parquet([{files}])"
                    )
                    database.connection.execute(view)
