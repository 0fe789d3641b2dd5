"""The missingness study's manuscript pack."""

from littlefox.reporting import manuscript
from littlefox.reporting.content import Section
from littlefox.reporting.manuscript import ANSWERED, PARTLY
from littlefox.studies.missingness.sections.common import TASKS, IcuData

_EXHIBITS = {
    "figures/cohort_flow": "attrition",
    "tables/attrition": "attrition",
    "tables/stays": "table_1",
    "figures/differences": "forest_plot",
    "tables/metrics": "metrics",
    "tables/differences": "differences",
    "tables/calibration": "calibration",
    "tables/missingness_rates": "missingness_rates",
}
_ANSWERS = {
    "6.1": (ANSWERED, "attrition.csv lists the rules that selected the stays."),
    "7.1": (PARTLY, "missingness_rates.csv lists the variables. Add how your source defines them and the labels."),
}


def build_section(data: IcuData) -> Section | None:
    return None if data.get_table(TASKS).empty else manuscript.build_section(_EXHIBITS, _ANSWERS, [])
