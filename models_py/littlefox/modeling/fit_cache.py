"""Running fits in parallel, and caching each as soon as it finishes.

A fit's key covers its data, its settings and its implementation. An interrupted run therefore resumes, and a study that
gains a rate or a model fits only what is new.
"""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from joblib import Parallel, delayed

from littlefox.core import progress
from littlefox.modeling.estimator import Arrays
from littlefox.storage.state import StateStore


@dataclass(frozen=True)
class Fit:
    key: str
    """hash_values of the data, the settings, and hash_estimator or hash_implementation."""
    run: Callable[[], Arrays]
    """Usually a functools.partial. It must not use the state store."""


def run_fits(
    state: StateStore,
    fits: Iterable[Fit],
    *,
    description: str,
    total: int,
    workers: int,
    prefer: Literal["threads", "processes"] = "threads",
) -> Iterator[Arrays]:
    """Yield each fit's arrays, in order. `fits` is consumed lazily, so only a few hold their data at any time."""
    cached_keys = state.list_fit_keys()
    calls = (delayed(_run_fit)(fit.key, None if fit.key in cached_keys else fit.run) for fit in fits)
    # With any max_nbytes, joblib would write patients' rows to a temporary directory outside the output.
    finished = Parallel(n_jobs=workers, prefer=prefer, return_as="generator", batch_size=1, max_nbytes=None)(calls)
    for key, arrays in progress.track_progress(finished, description, total):
        if arrays is None:
            yield dict(np.load(io.BytesIO(state.load_fit(key))))
        else:
            buffer = io.BytesIO()
            np.savez(buffer, allow_pickle=False, **arrays)
            state.save_fit(key, buffer.getvalue())
            yield arrays


def _run_fit(key: str, run: Callable[[], Arrays] | None) -> tuple[str, Arrays | None]:
    return key, run() if run else None
