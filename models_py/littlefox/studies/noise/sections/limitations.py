"""The limitations of the study's design and evidence, for a manuscript."""

from littlefox.reporting.content import Section
from littlefox.studies.noise.sections.adjustment import has_single_visits
from littlefox.studies.noise.sections.common import NoiseData
from littlefox.studies.noise.sections.findings import get_findings, list_evidence


def build_section(data: NoiseData) -> Section | None:
    if not data.with_results:
        return None
    study, findings = data.study, get_findings(data)
    evidence = set(list_evidence(findings)) if len(findings) else set()
    sentences = {
        "The records were not collected to answer this question. A condition without a code was treated as absent, "
        "care given elsewhere is unseen, and coding practice may have changed during the study. The estimates are "
        "associations, and factors that were not recorded may confound them.": True,
        "Controls were not matched for age and had longer histories than cases, which can by itself produce "
        "associations.": study.cohort.design == "paper",
        "History included the index date, so a diagnosis may be a consequence of the outcome.": (
            study.cohort.history == "through_index"
        ),
        "Controls were other patients, whose own reasons for a visit can look protective (Berkson's bias).": (
            has_single_visits(data)
        ),
        "Diagnoses shortly before the index date may be early signs of the outcome.": (
            study.cohort.history == "before_index" and not study.cohort.gap_days
        ),
        "Each odds ratio was adjusted for the other blocks, some of which may be consequences of the exposure or of "
        "the outcome.": len(findings) and study.covariates is None,
        "The exposures were not named in advance, so the findings are hypotheses to confirm in other data.": (
            len(findings) and not study.exposures
        ),
        "The correction for misclassification used assumptions, or estimates from other data, about how completely "
        "diagnoses are recorded; a chart review of this cohort could differ.": (
            evidence & {"default", "given_spread", "error_rates"}
        ),
        "The outcome was taken as recorded, without correction for its misclassification.": (
            not evidence & {"outcome_review", "outcome_rates"}
        ),
    }
    return Section("limitations", "Limitations", [" ".join(text for text, applies in sentences.items() if applies)])
