"""dbt's command line, inside a Spark session that knows the raw tables. dbt-spark picks that session up."""

import json
import os
import sys
from pathlib import Path

from dbt.cli.main import cli

from littlefox.core.errors import InputError
from littlefox.storage.spark.session import open_spark_session

job = json.loads(os.environ["LITTLEFOX_SPARK"])
try:
    with open_spark_session(job["config"]) as spark:
        spark.sql("create schema if not exists raw")
        for file in Path(job["raw"]).glob("*.parquet"):
            if not spark.catalog.tableExists(f"raw.{file.stem}"):
                spark.catalog.createTable(f"raw.{file.stem}", f"file:{file}", "parquet")
        try:
            cli(prog_name="dbt")
        except SystemExit as dbt_exit:
            if dbt_exit.code or sys.argv[1] != "build":
                raise
        for view in filter(spark.catalog.tableExists, job["views"]):
            directory = f"{job['config']['spark.sql.warehouse.dir']}/{view.replace('.', '.db/')}"
            spark.table(view).write.parquet(directory, mode="overwrite")
except InputError as error:
    # In the form of dbt's own log, where the build stage looks for causes.
    print(json.dumps({"info": {"name": "MainEncounteredError", "msg": f"littlefox: {error}"}, "data": {}}))
    sys.exit(error.exit_status)
