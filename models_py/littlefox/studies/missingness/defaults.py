"""The defaults of the missingness study that depend on its other settings."""

from collections.abc import Mapping
from typing import Any

from littlefox.config.missingness import MissingnessStudy
from littlefox.studies.missingness.estimators import ESTIMATORS

_SHIFT_RATES = [0.5]
_AUDIT_SHIFT_RATES = [0.1, 0.3, 0.5]
_TRAINING_RATES = [0.3, 0.5, 0.7]


def derive_defaults(study: MissingnessStudy, format_defaults: Mapping[str, Any]) -> dict[str, Any]:
    defaults = dict(format_defaults)
    shift = {"rates": _SHIFT_RATES} | defaults.get("shift", {})
    has_remedy = any(ESTIMATORS[name].trains_on_thinned_stays for name in study.models)
    if has_remedy or study.external_models or "mechanisms" in study.shift.model_fields_set:
        shift["rates"] = _AUDIT_SHIFT_RATES
    elif shift["rates"] and "rates" not in study.shift.model_fields_set:
        shift["mechanisms"] = ["random"]
    if has_remedy:
        shift["training_rates"] = _TRAINING_RATES
    if study.external_models:
        defaults["indicator_reliance"] = True
    if study.external_models and not study.models:
        defaults["tasks"] = [model.task for model in study.external_models]
    if study.test_source:
        # A published data set is cut to its tasks' hours, and the test source is not.
        defaults.pop("window_hours", None)
    return defaults | {"shift": shift}
