"""The limits behind the missingness study's claims. docs/methods-missingness.md explains them."""

MIN_EVENT_COUNT = 20
"""An interval needs this many people with a positive label, and as many with a negative one."""

SIGNIFICANCE_LEVEL = 0.05

MAX_CALIBRATION_INTERCEPT = 0.25
CALIBRATION_SLOPE_RANGE = (0.8, 1.25)

MIN_AUROC_DROP = 0.02
MIN_AUROC_DROP_SHARE = 1 / 3
"""Of the AUROC above 0.5."""
MIN_LOG_ODDS_SHIFT = 0.5
"""In standard deviations of the model's log-odds."""
