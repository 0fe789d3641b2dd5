"""dbt's command line under a parent's control.

It parses the project, waits for one byte on standard input before it opens the warehouse, and exits as soon as standard
input closes, which happens however the parent ends.
"""

import gc
import json
import os
import sys
import threading
from typing import Any

_may_start = threading.Event()


def watch_parent() -> None:
    while os.read(0, 1):
        _may_start.set()
    os._exit(1)


def wait_after_parsing(event: Any) -> None:
    if event.info.name == "FoundStats":
        _may_start.wait()


if __name__ == "__main__":
    threading.Thread(target=watch_parent, daemon=True).start()
    # At Python's default threshold, dbt spends an eighth of a small build on garbage collection.
    gc.set_threshold(100_000)
    from dbt.cli.main import dbtRunner

    if properties := os.environ.pop("LITTLEFOX_SPARK_CONNECT", None):
        from littlefox.storage.spark.connect import create_connect_session

        create_connect_session(json.loads(properties))
    sys.exit(0 if dbtRunner(callbacks=[wait_after_parsing]).invoke(sys.argv[1:]).success else 1)
