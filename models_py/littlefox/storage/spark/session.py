"""Starting and stopping a study's Spark session."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from pydantic import ByteSize, TypeAdapter

from littlefox.config.common import BaseStudy
from littlefox.core.errors import InputError
from littlefox.core.paths import PACKAGE
from littlefox.storage.spark.connect import SESSION_PROPERTIES

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


_LOG_SETTINGS = (PACKAGE / "storage" / "spark" / "log4j2.properties").as_uri()
_NO_LOGS = f"-Dlog4j2.configurationFile={_LOG_SETTINGS} -Dderby.stream.error.file={os.devnull}"


def require_spark() -> None:
    if not (find_spec("pyspark") and find_spec("dbt.adapters.spark")):
        raise InputError("`engine: spark` needs the extra of that name: pip install 'littlefox[spark]'")
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise InputError("`engine: spark` needs Java 17 or later, on the PATH or at JAVA_HOME")


def build_spark_config(study: BaseStudy) -> dict[str, str]:
    directory = study.output / "spark"
    if {",", ";"} & set(str(directory)):
        raise InputError(f"{study.output}: Spark splits a path at a comma or a semicolon; set another `output`")
    cores = study.resources.cores
    on_this_machine = {
        "spark.master": f"local[{cores}]",
        "spark.driver.host": "127.0.0.1",
        "spark.local.dir": str(directory / "scratch"),
        "spark.sql.shuffle.partitions": str(cores),
        "spark.ui.enabled": "false",
    }
    defaults = {
        "spark.app.name": "littlefox",
        "spark.driver.memory": f"{TypeAdapter(ByteSize).validate_python(study.resources.memory).to('MiB'):.0f}m",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.defaultJavaOptions": _NO_LOGS,
    }
    fixed = SESSION_PROPERTIES | {
        # With its scheme, because a cluster would take a bare path to be on HDFS.
        "spark.sql.warehouse.dir": f"file:{directory / 'tables'}",
        "spark.hadoop.hive.metastore.uris": "",
        "spark.hadoop.javax.jdo.option.ConnectionDriverName": "org.apache.derby.jdbc.EmbeddedDriver",
        "spark.hadoop.javax.jdo.option.ConnectionURL": f"jdbc:derby:{directory / 'catalogue'};create=true",
    }
    own = study.resources.spark
    if taken := sorted(own.keys() & fixed.keys()):
        raise InputError(f"resources.spark: littlefox sets {taken[0]} itself, so it cannot be changed")
    is_local = own.get("spark.master", "local").startswith("local")
    return (on_this_machine if is_local else {}) | defaults | own | fixed


@contextmanager
def open_spark_session(config: dict[str, str]) -> Iterator[SparkSession]:
    from py4j.protocol import Py4JError
    from pyspark import SparkContext
    from pyspark.errors import PySparkException
    from pyspark.logger import PySparkLogger
    from pyspark.sql import SparkSession

    if SparkContext._gateway:
        raise InputError("this process already runs Spark, with its own catalogue; use the `littlefox` command instead")
    PySparkLogger.getLogger("SQLQueryContextLogger").setLevel(logging.CRITICAL)
    try:
        spark = SparkSession.builder.config(map=dict(config)).enableHiveSupport().getOrCreate()
    except (Py4JError, PySparkException) as error:
        cause = " ".join(str(error).splitlines()[:2])
        raise InputError(f"Spark did not start; check Java and `resources.spark`: {cause}") from None
    gateway = spark.sparkContext._gateway
    assert gateway
    try:
        yield spark
    finally:
        spark.stop()
        # The JVM outlives its session and keeps the catalogue locked. It exits when its input closes.
        gateway.shutdown()
        gateway.proc.stdin.close()
        gateway.proc.wait()
        SparkContext._gateway = SparkContext._jvm = None
