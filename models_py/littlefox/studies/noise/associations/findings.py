"""The tables of findings: which exposures are associated with the outcome, in whom, and how stably."""

import numpy as np
import pandas as pd

from littlefox.config import NoiseStudy
from littlefox.core import progress
from littlefox.modeling.result_schema import concatenate_tables, define_schema
from littlefox.storage.engine import Engine
from littlefox.storage.state import StateStore
from littlefox.studies.noise.associations import stability
from littlefox.studies.noise.associations.attributes import MISSING_LEVEL
from littlefox.studies.noise.associations.estimation import Analysis
from littlefox.studies.noise.associations.question import resolve_question
from littlefox.studies.noise.associations.subgroups import compute_interactions, split_analysis
from littlefox.studies.noise.bias_analysis.inputs import Evidence, read_evidence
from littlefox.studies.noise.bias_analysis.scenarios import correct_scenarios
from littlefox.studies.noise.bias_analysis.tables import BIAS_SCHEMAS, compute_bias_tables
from littlefox.studies.noise.bias_analysis.verdicts import BIAS_COLUMNS, analyze_bias
from littlefox.studies.noise.dataset import Cohort, read_finding_cohort

_LEVEL = "level_index:int level_cases:int level_controls:int"
_ESTIMATE = "cases:int controls:int odds_ratio ci_low ci_high"
_FINDING = f"verdict:text {_ESTIMATE} p_value q_value crude_odds_ratio crude_ci_low crude_ci_high {BIAS_COLUMNS}"
_SCHEMAS = BIAS_SCHEMAS | {
    "findings": f"block_id:text name:text {_FINDING} share_kept effect_left replicates:int depends_on_gem_policy:bool",
    "finding_covariates": "covariate:text kind:text level_count:int missing_count:int",
    "subgroup_findings": f"block_id:text subgroup:text level:text {_LEVEL} {_FINDING}",
    "subgroup_interactions": "block_id:text subgroup:text level_count:int chi_square p_value q_value",
    "finding_decay": "block_id:text mechanism:text rate odds_ratio effect_left share_kept replicates:int",
    "tipping_points": "block_id:text mechanism:text tipping_rate highest_rate",
    "gem_policy_findings": f"block_id:text gem_policy:text {_ESTIMATE} q_value finding:text differs:bool",
}


def prepare_analysis(study: NoiseStudy, engine: Engine, state: StateStore) -> Analysis:
    cohort = read_finding_cohort(engine)
    return Analysis(study, state, resolve_question(study, engine, cohort), cohort)


def assess_blocks(analysis: Analysis, evidence: Evidence) -> pd.DataFrame:
    """Every block's estimates and verdict in a cohort or a subgroup, indexed by position."""
    estimates = analysis.estimate_associations()
    return estimates.join(analyze_bias(evidence, analysis.bias_data, estimates))


def compute_finding_tables(
    study: NoiseStudy, engine: Engine, state: StateStore, variant_cohort: Cohort
) -> dict[str, pd.DataFrame]:
    parts: dict[str, list[pd.DataFrame]] = {}
    evidence = read_evidence(study, engine)
    has_scenarios = "correction" in study.analyses and bool(evidence.rates or evidence.other_rates)
    if "findings" in study.analyses or has_scenarios:
        analysis = prepare_analysis(study, engine, state)
    if "findings" in study.analyses:
        parts = _compute_findings(engine, analysis, evidence, variant_cohort) | _compute_subgroups(analysis, evidence)
    if has_scenarios:
        scenarios = correct_scenarios(study.correction, evidence, analysis.bias_data, analysis.cohort.blocks)
        parts["corrected_findings"] = list(scenarios)
    return {name: concatenate_tables(define_schema(columns), parts.get(name, [])) for name, columns in _SCHEMAS.items()}


def _compute_findings(
    engine: Engine, analysis: Analysis, evidence: Evidence, variant_cohort: Cohort
) -> dict[str, list[pd.DataFrame]]:
    estimates = assess_blocks(analysis, evidence)
    if (estimates["is_ranked"] & analysis.question.is_exposure).any() and estimates["odds_ratio"].isna().all():
        progress.log_info("The model of the findings could not be fitted, so every block is not_estimable.")
    by_policy = stability.compare_gem_policies(engine, analysis, estimates)
    refits = stability.NoisyRefits(engine, analysis, estimates, variant_cohort)
    decay = refits.summarize_variants()
    findings = estimates[analysis.question.is_exposure].join(refits.summarize_replicates())
    findings["depends_on_gem_policy"] = np.any([policy["differs"] for policy in by_policy], axis=0)
    return compute_bias_tables(analysis.study, evidence, analysis.bias_data, estimates) | {
        "findings": [findings],
        "finding_covariates": [_describe_covariates(analysis)],
        "finding_decay": decay,
        "tipping_points": [stability.find_tipping_points(pd.concat(decay))] if decay else [],
        "gem_policy_findings": by_policy,
    }


def _compute_subgroups(analysis: Analysis, evidence: Evidence) -> dict[str, list[pd.DataFrame]]:
    by_level, unused_levels = [], set(evidence.subgroup_rates)
    for name, level, level_analysis in split_analysis(analysis):
        sizes = level_analysis.cohort.members.groupby("is_case")["person_id"].nunique()
        unused_levels.discard((name, level.lower()))
        estimates = assess_blocks(level_analysis, evidence.select_subgroup(name, level))[analysis.question.is_exposure]
        by_level.append(
            estimates.assign(subgroup=name, level=level, level_cases=sizes[True], level_controls=sizes[False])
        )
    for name, level in sorted(unused_levels):
        progress.log_info(f"noise.error_rates: no subgroup analysis has {name} = {level}, so its rates are not used.")
    interactions = [compute_interactions(pd.concat(by_level, ignore_index=True))] if by_level else []
    numbered = [rows.assign(level_index=index) for index, rows in enumerate(by_level)]
    return {"subgroup_findings": numbered, "subgroup_interactions": interactions}


def _describe_covariates(analysis: Analysis) -> pd.DataFrame:
    """The named covariates, as the model treats them."""
    positions = analysis.question.covariate_blocks
    block_ids = [] if positions is None else list(analysis.cohort.blocks["block_id"].iloc[positions])
    rows: list[tuple[object, ...]] = [(block_id, "block", None, 0) for block_id in block_ids]
    for name, values in analysis.question.attributes.items():
        if isinstance(values.dtype, pd.CategoricalDtype):
            rows.append((name, "categorical", values.nunique(), (values == MISSING_LEVEL).sum()))
        else:
            rows.append((name, "numeric", None, values.isna().sum()))
    return pd.DataFrame(rows, columns=list(define_schema(_SCHEMAS["finding_covariates"])))
