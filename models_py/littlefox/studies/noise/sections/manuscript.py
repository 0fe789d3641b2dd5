"""The noise study's manuscript pack."""

from littlefox.reporting import manuscript
from littlefox.reporting.content import Section
from littlefox.reporting.manuscript import ANSWERED, PARTLY
from littlefox.studies.noise.sections.code_lists import tabulate_code_lists, tabulate_finding_codes
from littlefox.studies.noise.sections.common import NoiseData
from littlefox.studies.noise.sections.findings import get_findings, list_evidence

_EXHIBITS = {
    "figures/cohort_flow": "attrition",
    "tables/attrition": "attrition",
    "tables/analysed_attrition": "attrition",
    "tables/baseline": "table_1",
    "tables/table_1": "table_1",
    "figures/findings": "forest_plot",
    "tables/findings": "findings",
    "figures/manhattan": "manhattan_plot",
    "figures/subgroups": "subgroups",
    "tables/subgroups": "subgroups",
    "tables/code_lists": "code_lists",
    "tables/finding_codes": "finding_codes",
}


def build_section(data: NoiseData) -> Section | None:
    if not data.with_results:
        return None
    study, findings = data.study, get_findings(data)
    answers = {
        "6.1": (PARTLY, "methods.txt. Add how the table of outcome events was made.")
        if study.cohort.outcome_events
        else (ANSWERED, "methods.txt and code_lists.csv."),
        "7.1": (ANSWERED, "code_lists.csv and finding_codes.csv. methods.txt names the covariates and subgroups.")
        if study.exposures and study.covariates is not None
        else (PARTLY, "code_lists.csv has the findings' codes. Export marts.code_blocks and your lists for the rest."),
    }
    if len(findings) and {"chart_review", "outcome_review"}.intersection(list_evidence(findings)):
        answers["6.2"] = PARTLY, "methods.txt reports the chart review. Add how the charts were read."
    return manuscript.build_section(_EXHIBITS, answers, [tabulate_code_lists(data), tabulate_finding_codes(data)])
