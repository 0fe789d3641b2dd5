"""A user's own blocks on NHDS, against a pandas script that shares no code with littlefox."""

import pandas as pd
import pytest

from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from tests.support.studies import query_warehouse

pytestmark = pytest.mark.real_data

DEMENTIA = ("290", "2940", "2941", "2942", "2948", "3310", "3311", "3312", "3317", "33182", "797")


def test_700_blocks_on_nhds_match_pandas_and_reach_the_report(tmp_path, data):
    diagnoses = pd.read_csv(data / "nhds2010_flat" / "diagnoses.csv.gz", dtype=str)
    diagnoses = diagnoses[~diagnoses.code.str.startswith(DEMENTIA)]
    gem = pd.read_csv(data / "icd" / "2018_I9gem.txt", sep=r"\s+", names=["code", "target", "flags"], dtype=str)
    # 600 blocks of ICD-9 prefixes, which overlap, and 100 of ICD-10 prefixes, which need the GEM.
    icd9_prefixes = [*diagnoses.code.str[:3].value_counts().index[:400]]
    icd9_prefixes += [*diagnoses.code[diagnoses.code.str.len() > 3].str[:4].value_counts().index[:200]]
    mapped = diagnoses.merge(gem[gem.target != "NoDx"], on="code")
    icd10_prefixes = mapped.target.str[:3].value_counts().index[:100]
    blocks = pd.DataFrame(
        [(f"own '{prefix}'", "ICD9CM", prefix) for prefix in icd9_prefixes]
        + [(f"<{prefix}>", "ICD10CM", prefix) for prefix in icd10_prefixes],
        columns=["block_id", "code_system", "code"],
    )
    blocks.to_csv(tmp_path / "blocks.csv", index=False)
    settings = {
        "study": "noise",
        "source": {"format": "nhds", "path": str(data / "nhds2010"), "gem": str(data / "icd" / "2018_I9gem.txt")},
        "features": "blocks.csv",
        "cohort": {"design": "paper"},
        "noise": {"mechanisms": ["ncar"], "rates": [0.05], "replicates": 1},
        "models": ["logistic"],
        "analyses": ["findings"],
    }
    run_study(study := parse_study(settings, tmp_path / "study.yml"))

    targets = gem[gem.target != "NoDx"].groupby("code").target.agg(lambda codes: {code[:3] for code in codes})
    gem_codes, pairs = set(gem.code), []
    for code in diagnoses.code.unique():
        # A code that was later subdivided takes the categories that all its children share.
        sources = targets[targets.index == code] if code in gem_codes else targets[targets.index.str.startswith(code)]
        categories = set.intersection(*sources) if len(sources) else set()
        pairs += [(code, f"<{prefix}>") for prefix in categories.intersection(icd10_prefixes)]
        pairs += [(code, f"own '{prefix}'") for prefix in icd9_prefixes if code.startswith(prefix)]
    members = query_warehouse(study, "select distinct person_id from marts.cohort")
    expected = diagnoses.merge(members).merge(pd.DataFrame(pairs, columns=["code", "block_id"]))
    actual = query_warehouse(study, "select person_id, block_id from marts.block_features")
    assert len(actual) > 100_000
    assert set(zip(actual.person_id, actual.block_id, strict=True)) == set(
        zip(expected.person_id, expected.block_id, strict=True)
    )
    assert len(query_warehouse(study, "from results.findings")) == 700
    assert "&lt;I10&gt;" in study.report_path.read_text()
