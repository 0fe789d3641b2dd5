"""The tutorial's study against statsmodels, on people and blocks derived independently from the raw file."""

import bz2
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import read_study
from tests.support.studies import query_warehouse

pytestmark = pytest.mark.real_data

STUDY_PATH = Path(__file__).parents[2] / "studies" / "nhds_stroke.yml"
PATTERNS = {"stroke": "43[34].1", "af": "42731", "hypertension": "40[1-5]", "diabetes": "250", "heart_failure": "428"}


def read_discharges(data):
    lines = pd.Series(bz2.decompress((data / "nhds2010" / "NHDS10.PU.txt.bz2").read_bytes()).decode().splitlines())
    lines.index = (lines.index + 1).astype(str)
    blocks = {name: lines.str[27:102].str.match(f"(?:.{{5}})*{pattern}") * 1 for name, pattern in PATTERNS.items()}
    return pd.DataFrame(blocks).assign(age=lines.str[4:6].astype(int), sex=lines.str[6], race=lines.str[7])


def test_the_odds_ratios_of_atrial_fibrillation_for_stroke_match_statsmodels(data, tmp_path):
    assert len(STUDY_PATH.read_text().splitlines()) <= 12
    study = read_study(STUDY_PATH)
    study.source.path, study.output = data / "nhds2010", tmp_path
    run_study(study)
    members = query_warehouse(study, "select person_id, is_case from marts.finding_cohort")
    people = read_discharges(data).loc[members["person_id"]]
    assert len(people) > 75_000 and list(people["stroke"]) == list(members["is_case"])

    covariates = "hypertension + diabetes + heart_failure + race + age + I((age - 70) ** 2)"
    [finding] = query_warehouse(study, "from results.findings").itertuples()
    expected = smf.logit(f"stroke ~ af + sex + {covariates}", people).fit(disp=False)
    limits = np.exp([expected.params["af"], *expected.conf_int().loc["af"]])
    assert [finding.odds_ratio, finding.ci_low, finding.ci_high] == pytest.approx(limits, rel=0.02)
    crude = smf.logit("stroke ~ af", people).fit(disp=False).params["af"]
    assert finding.crude_odds_ratio == pytest.approx(np.exp(crude))

    by_sex = query_warehouse(study, "from results.subgroup_findings where subgroup = 'sex'").set_index("level")
    for level, code in {"M": "1", "F": "2"}.items():
        expected = smf.logit(f"stroke ~ af + {covariates}", people[people["sex"] == code]).fit(disp=False)
        assert by_sex.loc[level, "odds_ratio"] == pytest.approx(np.exp(expected.params["af"]), rel=0.02)
    assert "Atrial fibrillation" in study.report_path.read_text()
