"""The fixed thresholds of the noise study, which the analysis applies and the report states."""

COUNT_THRESHOLD = 20
"""A block is ranked and estimated when more cases than this have it, and more controls."""

FALSE_DISCOVERY_RATE = 0.05

ROBUST_SHARE = 0.8
"""A finding withstands injected noise when it keeps its sign and significance in this share of replicates."""

COMMON_SHARE = 0.05
"""The correction is judged on blocks that this share of the cohort has."""

MAX_REFIT_BLOCKS = 300
"""A model that is refitted to noisy variants is screened down to this many blocks, because dense fits are cubic."""

SINGLE_VISIT_SD = 0.25
REPEATED_VISIT_SD = 0.125
"""The default standard deviations of the log ratio of cases' to controls' sensitivity. See docs/bias-analysis.md."""
