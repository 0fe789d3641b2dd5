"""Building a study's marts and assessing its findings, without the classifiers, noise variants and report."""

from pathlib import Path
from typing import Any

from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from littlefox.storage.duckdb import open_duckdb
from littlefox.storage.state import StateStore
from littlefox.studies.noise.associations.estimation import Analysis
from littlefox.studies.noise.associations.findings import assess_blocks, prepare_analysis
from littlefox.studies.noise.bias_analysis.inputs import Evidence, read_evidence

_SETTINGS = {
    "study": "noise",
    "source": {"format": "flat", "path": "data"},
    "features": "features.csv",
    "noise": {"mechanisms": []},
    "findings": {"replicates": 0},
    "models": [],
}


def build_analysis(directory: Path, **settings: Any) -> tuple[Analysis, Evidence]:
    """The fitted analysis of the `flat` tables in `directory`/data, and the study's evidence about recording."""
    study = parse_study(_SETTINGS | settings, directory / "study.yml")
    run_study(study, "build")
    with open_duckdb(study) as engine:
        analysis, evidence = prepare_analysis(study, engine, StateStore(engine)), read_evidence(study, engine)
        # The fit is cached in the warehouse, which must therefore be open for the first assessment.
        assess_blocks(analysis, Evidence())
    return analysis, evidence
