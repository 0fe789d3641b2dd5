"""The sections of the noise study's report, in order."""

from littlefox.history import section as changes
from littlefox.reporting import quality, rejections
from littlefox.reporting.page import ReportLayout
from littlefox.studies.noise.sections import (
    adjustment,
    bias,
    codes,
    cohort,
    correction,
    findings,
    header,
    impacts,
    limitations,
    manuscript,
    methods,
    performance,
    policies,
    scan,
    subgroups,
    tipping,
)

_RESULTS = findings, scan, subgroups, bias, policies, changes, cohort, adjustment
_DATA = quality, codes, rejections
_MANUSCRIPT = methods, limitations, manuscript
_APPENDIX = tipping, correction, performance, impacts

LAYOUT = ReportLayout(
    header.build_header,
    [module.build_section for module in (*_RESULTS, *_DATA, *_MANUSCRIPT)],
    [module.build_section for module in _APPENDIX],
)
