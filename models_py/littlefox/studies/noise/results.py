"""Every table of the noise study's `results` schema. docs/results-noise.md lists their columns."""

import pandas as pd
from threadpoolctl import threadpool_limits

from littlefox.config import NoiseStudy
from littlefox.storage.engine import Engine
from littlefox.storage.state import StateStore
from littlefox.studies.noise.associations.findings import compute_finding_tables
from littlefox.studies.noise.bias_analysis.ncar_trials import compute_correction_tables
from littlefox.studies.noise.dataset import read_cohort
from littlefox.studies.noise.replication.impact_tables import compute_impact_tables
from littlefox.studies.noise.replication.scores import score_variants


def compute_results(study: NoiseStudy, engine: Engine, state: StateStore) -> dict[str, pd.DataFrame]:
    cohort = read_cohort(engine)
    # One single-threaded fit per core is faster than sharing cores within a fit, and sums in one fixed order.
    with threadpool_limits(1):
        # Findings come first, because they reject an unknown exposure or covariate.
        tables = {"noise_blocks": cohort.blocks} | compute_finding_tables(study, engine, state, cohort)
        tables |= score_variants(study, engine, state, cohort)
        tables |= compute_impact_tables(tables["noise_metrics"], tables["impact_scores"], cohort, study.seed)
        tables |= compute_correction_tables(study, engine, state, cohort)
    return tables
