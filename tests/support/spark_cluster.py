"""A standalone Spark master, two workers and a Spark Connect server, all on loopback."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from ruamel.yaml import YAML

TOKEN = "zq81-secret-token"
TIMEOUT_SECONDS = 300

JAVA_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m -Xss8m"

# On a few thousand rows, compiling, re-planning and scheduling cost far more than they save.
SMALL_DATA_PROPERTIES = {
    "spark.driver.extraJavaOptions": JAVA_OPTIONS,
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.leafNodeDefaultParallelism": "1",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.maxPlanStringLength": "1000",
    "spark.locality.wait": "0",
    "spark.ui.enabled": "false",
}


@dataclass
class SparkCluster:
    directory: Path
    port: int
    token: str = TOKEN

    @property
    def url(self):
        return f"sc://localhost:{self.port}/;token={self.token}"

    def write_profile(self, directory):
        """Write profiles.yml, and return the `dbt` setting that selects it."""
        target = {"type": "spark", "method": "session", "host": "localhost", "schema": "dev", "threads": 3}
        target["server_side_parameters"] = {"spark.remote": self.url}
        YAML().dump({"hospital": {"target": "dev", "outputs": {"dev": target}}}, directory / "profiles.yml")
        return {"profiles_dir": str(directory), "profile": "hospital", "target": "dev"}

    def read_events(self):
        """The event log of the Connect server, which is the driver. It is flushed at the end of each job."""
        [path] = (self.directory / "events").glob("app-*")
        return [json.loads(line) for line in path.read_text().splitlines(keepends=True) if line.endswith("\n")]

    def measure_driver_bytes(self, table_name):
        """For each job that scans `table_name`, the bytes that its final stage sent to the driver."""
        events, stage_bytes = self.read_events(), Counter()
        for task in select_events(events, "SparkListenerTaskEnd"):
            if task["Task Type"] == "ResultTask":
                stage_bytes[task["Stage ID"]] += task.get("Task Metrics", {}).get("Result Size", 0)
        scan = re.compile(rf"Scan parquet [\w.]+\.{table_name}\b")
        return [
            sum(stage_bytes[stage_id] for stage_id in job["Stage IDs"])
            for job in select_events(events, "SparkListenerJobStart")
            if any(scan.search(rdd.get("Scope", "")) for stage in job["Stage Infos"] for rdd in stage["RDD Info"])
        ]

    def count_tasks_by_worker(self):
        """The successful tasks of each worker, which the address of its executors' logs identifies."""
        events = self.read_events()
        workers = {
            event["Executor ID"]: urlsplit(event["Executor Info"]["Log Urls"]["stdout"]).netloc
            for event in select_events(events, "SparkListenerExecutorAdded")
        }
        tasks = (event["Task Info"] for event in select_events(events, "SparkListenerTaskEnd"))
        return Counter(workers[task["Executor ID"]] for task in tasks if not (task["Failed"] or task["Killed"]))


def select_events(events, name):
    return [event for event in events if event["Event"] == name]


def find_free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"the condition is still false after {TIMEOUT_SECONDS} s"
        time.sleep(0.2)


def wait_until_listening(port, process):
    def is_listening():
        assert process.poll() is None, f"the process for port {port} exited; see its log in the cluster's directory"
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    wait_until(is_listening)


@contextmanager
def start_spark_process(directory, name, *arguments):
    """Run `arguments` with spark-class in a process group of its own, which includes a worker's executor."""
    home = Path(find_spec("pyspark").origin).parent
    environment = os.environ | {
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_HOME": str(home),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(directory / "scratch"),
        "SPARK_DAEMON_JAVA_OPTS": f"{JAVA_OPTIONS} -Dspark.master.rest.enabled=false",
    }
    with (
        (directory / f"{name}.log").open("w") as log,
        subprocess.Popen(
            ["bash", home / "bin" / "spark-class", *arguments],
            cwd=directory,
            env=environment,
            stdout=log,
            stderr=log,
            start_new_session=True,
        ) as process,
    ):
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def start_spark_cluster(directory):
    cluster, master_port = SparkCluster(directory, find_free_port()), find_free_port()
    (directory / "events").mkdir()
    (directory / "log4j2.properties").write_text(
        "rootLogger.level = warn\nrootLogger.appenderRef.console.ref = console\n"
        "appender.console.type = Console\nappender.console.name = console\n"
    )
    java_options = f"{JAVA_OPTIONS} -Dlog4j2.configurationFile={(directory / 'log4j2.properties').as_uri()}"
    properties = SMALL_DATA_PROPERTIES | {
        "spark.master": (master_url := f"spark://127.0.0.1:{master_port}"),
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "2g",
        "spark.driver.extraJavaOptions": java_options,
        "spark.executor.extraJavaOptions": java_options,
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": "2",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": cluster.port,
        "spark.connect.authenticate.token": TOKEN,
        "spark.sql.catalogImplementation": "in-memory",
        "spark.sql.warehouse.dir": (directory / "warehouse").as_uri(),
        # Otherwise each client session has its own class loader on each executor.
        "spark.sql.artifact.isolation.enabled": "false",
        # A broadcast join passes its smaller side through the driver, and in a test every table is small enough.
        "spark.sql.autoBroadcastJoinThreshold": "-1",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": (directory / "events").as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    address = ["--host", "127.0.0.1", "--webui-port", "0"]
    with ExitStack() as processes:

        def start_process(name, *arguments):
            return processes.enter_context(start_spark_process(directory, name, *arguments))

        master = start_process("master", "org.apache.spark.deploy.master.Master", *address, "--port", str(master_port))
        wait_until_listening(master_port, master)
        for name in "worker1", "worker2":
            resources = ["--cores", "1", "--memory", "1g", "--work-dir", directory / name]
            start_process(name, "org.apache.spark.deploy.worker.Worker", *address, *resources, master_url)
        server = start_process(
            "connect",
            "org.apache.spark.deploy.SparkSubmit",
            *(argument for name, value in properties.items() for argument in ("--conf", f"{name}={value}")),
            *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"),
        )
        wait_until_listening(cluster.port, server)
        yield cluster
