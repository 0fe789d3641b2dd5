"""The time and memory of commands, as users call them."""

import json
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, Popen
from typing import Any

import psutil


def timed(*arguments: object, module: str = "littlefox", python: str = sys.executable) -> dict[str, float]:
    """Run a command, and return its wall and CPU time and the peak of its processes' summed resident memory."""
    cpu_start = sum(os.times()[2:4])
    started, peak = time.perf_counter(), 0
    command = [python, "-m", module, *map(str, arguments)]
    with Popen(command, stdout=DEVNULL, cwd=Path(__file__).parents[1]) as running, ThreadPoolExecutor(1) as waiter:
        process = psutil.Process(running.pid)
        finished = waiter.submit(lambda: (running.wait(), time.perf_counter()))
        while wait([finished], timeout=0.1).not_done:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
    status, ended = finished.result()
    assert status == 0
    return {
        "littlefox_seconds": ended - started,
        "cpu_seconds": sum(os.times()[2:4]) - cpu_start,
        "peak_gb": peak / 1e9,
    }


def study_file(folder: str | Path, settings: dict[str, Any]) -> Path:
    file = Path(folder) / "study.yml"
    file.write_text(json.dumps({"output": "out"} | settings))
    return file


def measure_demo(data: Path, size: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        first = timed("demo", "--output", folder)
        file = study_file(folder, {"study": "noise", "output": "noise", "source": {"format": "demo"}})
        return [
            {"name": "littlefox demo"} | first,
            {"name": "a second run, nothing changed"} | timed("run", file),
            {"name": "--help"} | timed("--help"),
        ]
