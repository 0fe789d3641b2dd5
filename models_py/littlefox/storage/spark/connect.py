"""Sessions on the Spark Connect server that a dbt target names."""

import os
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING

from littlefox.core.errors import InputError
from littlefox.storage.profiles import Target

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

SESSION_PROPERTIES = {
    "spark.sql.session.timeZone": "UTC",
    # dbt-spark sets the same. In ANSI mode a division by zero raises, and a failed cast quotes its value.
    "spark.sql.ansi.enabled": "false",
    # Otherwise Spark expands ${name}, even inside a string literal.
    "spark.sql.variable.substitute": "false",
}

# About 15 s in all. PySpark's default retries an unreachable server for 10 minutes.
_MAX_RETRIES = 5


def build_connect_properties(target: Target) -> dict[str, str]:
    """The session's properties. `spark.remote` can hold a token, so no message may quote them."""
    properties = {
        str(name): str(value) for name, value in (target.settings.get("server_side_parameters") or {}).items()
    }
    url = properties.get("spark.remote", os.environ.get("SPARK_REMOTE", ""))
    if target.settings.get("method") != "session" or not url.startswith("sc://"):
        raise InputError(
            "dbt.target: a Spark target needs `method: session`, and a Spark Connect URL (sc://HOST:PORT) in "
            "`spark.remote` of `server_side_parameters` or in the environment variable SPARK_REMOTE"
        )
    return properties | {"spark.remote": url} | SESSION_PROPERTIES


def create_connect_session(properties: Mapping[str, str]) -> SparkSession:
    """A new session. The first of a process becomes its default session, which dbt-spark uses."""
    from pyspark.sql.connect.client.retries import DefaultPolicy
    from pyspark.sql.connect.session import SparkSession

    from littlefox.storage.spark.queries import translate_errors

    try:
        session = SparkSession.builder.remote(properties["spark.remote"]).create()
    except ValueError:
        raise InputError("dbt.target: the Spark Connect URL is not of the form sc://HOST:PORT/;NAME=VALUE") from None
    session.client.set_retry_policies([DefaultPolicy(max_retries=_MAX_RETRIES)])
    try:
        with translate_errors(), warnings.catch_warnings(action="ignore"):
            # As in dbt-spark, a static property is skipped. The warning about it would quote its value.
            session.conf._set_all(
                {name: properties[name] for name in properties.keys() - {"spark.remote"}}, silent=True
            )
    except InputError:
        session.release_session_on_close = False
        session.stop()
        raise
    return session  # type: ignore[return-value, unused-ignore]
