"""The sections of the missingness study's report, in order."""

from littlefox.history import section as changes
from littlefox.reporting import quality, rejections
from littlefox.reporting.page import ReportLayout
from littlefox.studies.missingness.sections import (
    calibration,
    cohort,
    curves,
    external,
    gain,
    header,
    hourly,
    limitations,
    manuscript,
    methods,
    patterns,
    reliance,
    shift,
    shortcuts,
    sites,
    subgroups,
)

_RESULTS = gain, external, shortcuts, calibration, subgroups, sites, shift, reliance, changes, cohort
_DATA = quality, rejections
_MANUSCRIPT = methods, limitations, manuscript
_APPENDIX = curves, hourly, patterns

LAYOUT = ReportLayout(
    header.build_header,
    [module.build_section for module in (*_RESULTS, *_DATA, *_MANUSCRIPT)],
    [module.build_section for module in _APPENDIX],
)
