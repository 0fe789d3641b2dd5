"""Choosing the device on which XGBoost trains."""

import json
from functools import cache

import numpy as np
import xgboost


@cache
def detect_device() -> str:
    """`cuda` if this build of XGBoost can use a GPU and finds one, else `cpu`."""
    if not xgboost.build_info()["USE_CUDA"]:
        return "cpu"
    # XGBoost has no call that lists GPUs. Asked for one that is absent, it logs a warning and records the CPU instead.
    with xgboost.config_context(verbosity=0):
        booster = xgboost.train({"device": "cuda"}, xgboost.DMatrix(np.zeros((1, 1)), label=[0]), 1)
    return json.loads(booster.save_config())["learner"]["generic_param"]["device"].partition(":")[0]
