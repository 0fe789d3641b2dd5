"""Methods paragraphs for a manuscript, written from the settings."""

from littlefox.config.noise import Cohort, NoiseStudy
from littlefox.core.version import __version__
from littlefox.reporting.content import Items, Section
from littlefox.reporting.formatting import format_quantity, format_rate, join_words
from littlefox.reporting.quality import describe_checks
from littlefox.studies.noise.classifiers import CLASSIFIERS
from littlefox.studies.noise.sections import common
from littlefox.studies.noise.sections.adjustment import describe_adjustment, has_single_visits
from littlefox.studies.noise.sections.bias import describe_evidence
from littlefox.studies.noise.sections.counts import get_analysed_size
from littlefox.studies.noise.thresholds import COUNT_THRESHOLD, FALSE_DISCOVERY_RATE


def build_section(data: common.NoiseData) -> Section | None:
    if not data.with_results:
        return None
    study, cohort = data.study, data.study.cohort
    cases, controls = get_analysed_size(data)
    design = (
        f"We did a case-control study of {common.describe_outcome(study)} (data: {data.source_name}) among people aged "
        f"{cohort.min_age} or over, using records from {cohort.start_date}. {_describe_cases(cohort)} "
        f"{_describe_controls(data)} The analysis had {cases} cases and {controls} controls. "
        f"{_describe_history(cohort)} Codes were grouped into "
        f"{format_quantity(len(common.get_block_names(data)), 'block')} of related codes. Where a block lists no "
        "ICD-9-CM codes, any in the data were mapped to ICD-10-CM with the General Equivalence Mappings, keeping "
        f"{common.POLICIES[cohort.gem_policy]}."
    )
    software = f"{describe_checks(data)}The analysis used littlefox {__version__} with seed {study.seed}."
    software += f" Counts of people from 1 to {data.limit} are not reported." if data.limit else ""
    items: Items = [
        design,
        _describe_estimation(data) if "findings" in study.analyses else None,
        _describe_replication(data),
        software,
    ]
    return Section("methods", "Methods", items)


def _describe_cases(cohort: Cohort) -> str:
    noun = "event" if cohort.outcome_events else "code"
    text = f"an outcome {noun}"
    if cohort.min_outcome_codes > 1:
        text = f"outcome {noun}s on {cohort.min_outcome_codes} dates"
        text += f" at least {cohort.outcome_interval_days:,} days apart" if cohort.outcome_interval_days > 1 else ""
    if position := cohort.max_outcome_position:
        text += ", as the primary diagnosis" if position == 1 else f", among the first {position} diagnoses"
    text += f", in {' or '.join(cohort.outcome_visit_types)} visits" if cohort.outcome_visit_types else ""
    return f"A case had {text}, and the first such date was their index date."


def _describe_controls(data: common.NoiseData) -> str:
    cohort, has_findings = data.study.cohort, "findings" in data.study.analyses
    if cohort.design == "paper":
        return (
            f"We sampled up to {format_quantity(cohort.control_ratio, 'control')} per case without matching, each "
            "indexed at their last visit."
        )
    ratio = max(cohort.finding_control_ratio * has_findings, cohort.control_ratio)
    if not has_single_visits(data):
        return (
            f"By incidence-density sampling, each case was matched on sex and birth year to up to "
            f"{format_quantity(ratio, 'control')} who were under observation and free of the outcome on that date, "
            "with the same index date and look-back. A control could serve several cases, or become a case later."
        )
    if has_findings:
        return "The data has one visit per person, and every eligible person without the outcome was a control."
    return f"Each case was matched on sex and age to up to {format_quantity(ratio, 'control')}."


def _describe_history(cohort: Cohort) -> str:
    window = f" in the {cohort.lookback_days:,} days" if cohort.lookback_days else ""
    boundary = "before" if cohort.history == "before_index" else "up to and including"
    text = f"History was the other codes recorded{window} {boundary} the index date"
    text += f", leaving out the last {cohort.gap_days:,} days." if cohort.gap_days else "."
    text += f" Members needed {cohort.min_prior_days:,} days of prior observation." if cohort.min_prior_days else ""
    return text + (" Codes on an exclusion list were left out of history." if cohort.exclude_features else "")


def _describe_estimation(data: common.NoiseData) -> str:
    study, names, evidence = data.study, common.get_block_names(data), describe_evidence(data)
    text = f"Every block in more than {COUNT_THRESHOLD} cases and more than {COUNT_THRESHOLD} controls was tested. "
    if study.exposures:
        exposures = join_words((f"“{names[block_id]}”" for block_id in study.exposures), len(study.exposures))
        text = f"The {'exposures were' if len(study.exposures) > 1 else 'exposure was'} {exposures}. "
    text += "Odds ratios were estimated by logistic regression with Firth's penalty, adjusted for "
    text += f"{describe_adjustment(data)}. "
    if len(study.exposures) != 1:
        text += f"The false discovery rate over the {'exposures' if study.exposures else 'blocks'} was held at "
        text += f"{FALSE_DISCOVERY_RATE} by the Benjamini-Hochberg procedure. "
    text += _describe_subgroups(study)
    if evidence:
        text += (
            f"The correction of odds ratios for misclassification rested on {evidence}. An association was called "
            "robust if its corrected 95% interval excluded 1 in the same direction, and fragile otherwise."
        )
    return text.strip()


def _describe_subgroups(study: NoiseStudy) -> str:
    names = join_words((name.replace("_", " ") for name in study.subgroups), len(study.subgroups))
    return f"The model was fitted again within levels of {names}, with tests of interaction. " if names else ""


def _describe_replication(data: common.NoiseData) -> str:
    study, noise, sentences = data.study, data.study.noise, []
    if noise.mechanisms:
        sentences.append(
            "Following Khademi et al. (2025), we added noise at rates of "
            f"{join_words(map(format_rate, noise.rates), 99)}, with "
            f"{format_quantity(noise.replicates, 'replicate')} of each: {common.describe_mechanisms(study)}."
        )
    if study.models:
        cases, controls = common.get_cohort_size(data)
        sentences.append(
            f"We fitted {join_words(CLASSIFIERS[model].description for model in study.models)} to each data set of "
            f"{cases} cases and {controls} controls, and scored them on the same held-out "
            f"{format_rate(study.cohort.test_share)} of people."
        )
    return " ".join(sentences)
