"""Running a user's Python function as a model."""

import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from littlefox.core.errors import InputError
from littlefox.core.hashing import hash_values
from littlefox.studies.missingness.external.alignment import align_risks
from littlefox.studies.missingness.tasks import Targets

type Predict = Callable[[pd.DataFrame, Targets, str], np.ndarray]
"""From observations, their examples and the scenario's name, to each example's risk."""


def load_callable(model_name: str, reference: str) -> Predict:
    """`reference` is `FILE:FUNCTION`."""
    file, _, function_name = reference.rpartition(":")
    path, model = Path(file), f"external model `{model_name}`"
    spec = importlib.util.spec_from_file_location(f"littlefox_external_{hash_values(file)[:8]}", path)
    assert spec and spec.loader
    # pickle and dataclasses look the module up by name.
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    with _run_user_code(path, model, shows_message=True):
        # The loader would accept cached bytecode of a file that was edited within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    if not callable(function := getattr(module, function_name, None)):
        raise InputError(f"{model}: {path} has no function `{function_name}`")

    def predict(observations: pd.DataFrame, targets: Targets, scenario: str) -> np.ndarray:
        location = f"{model}, scenario {scenario}"
        with _run_user_code(path, location, shows_message=False):
            result = function(observations.copy())
        rows = _convert_result(result, targets, location)
        risk = align_risks(rows, targets, observations, location)
        if not rows["stay_id"].isin(targets.stays["stay_id"]).all():
            raise InputError(f"{location}: the function returned a risk for a stay_id that it was not given")
        return risk

    return predict


@contextmanager
def _run_user_code(path: Path, location: str, shows_message: bool) -> Iterator[None]:
    """The file may import its neighbours. Once it has received data, an exception's text may quote a row."""
    sys.path.append(str(path.parent))
    try:
        yield
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        line = f", line {lines[-1]}" if lines else ""
        detail = (
            f": {error}" if shows_message else "; `littlefox scenarios` writes the function's inputs, for debugging"
        )
        raise InputError(f"{location}: {path}{line} raised {type(error).__name__}{detail}") from None
    finally:
        sys.path.remove(str(path.parent))


def _convert_result(result: Any, targets: Targets, location: str) -> pd.DataFrame:
    columns = ["stay_id", "hour"] if targets.is_hourly else ["stay_id"]
    expected = f"a pandas Series of risks indexed by {' and '.join(columns)}"
    if not isinstance(result, pd.Series):
        raise InputError(f"{location}: the function returned a {type(result).__name__}; expected {expected}")
    if result.index.nlevels != len(columns) or (isinstance(result.index, pd.RangeIndex) and not result.index.name):
        raise InputError(f"{location}: the function returned a Series with another index; expected {expected}")
    if not pd.api.types.is_numeric_dtype(result := result.infer_objects()):
        raise InputError(f"{location}: the function returned values of type {result.dtype}; expected {expected}")
    names = result.index.names if set(result.index.names) == set(columns) else columns
    rows = result.astype(float).rename_axis(names).reset_index(name="risk").astype({"stay_id": str})
    if targets.is_hourly and not pd.api.types.is_numeric_dtype(rows["hour"]):
        raise InputError(f"{location}: the function returned an `hour` that is not a number; expected {expected}")
    return rows
