"""One small noise study, from its study file to its report."""

from sklearn.linear_model import LogisticRegression

import littlefox

SETTINGS = {
    "study": "noise",
    "source": {"format": "demo", "people": 5000},
    "noise": {"mechanisms": ["ncar"], "rates": [0.3], "replicates": 1},
    "models": ["logistic"],
}


def test_the_impacts_equal_scikit_learns_coefficients_on_the_marts(tmp_path):
    results = littlefox.run(SETTINGS | {"output": tmp_path})
    rows = results.query("""
        select cohort.member_id, cohort.is_case, blocks.block_id, count(features.block_id) as has_block
        from marts.cohort as cohort
        cross join marts.code_blocks as blocks
        left join marts.noisy_block_features as features
            on features.variant_id = 'clean' and features.member_id = cohort.member_id
            and features.block_id = blocks.block_id
        where cohort.split = 'train'
        group by all
    """).pivot(index=["member_id", "is_case"], columns="block_id", values="has_block")
    model = LogisticRegression(max_iter=2000).fit(rows, rows.index.get_level_values("is_case"))
    impacts = results.table("impact_scores").query("variant_id == 'clean'").set_index("block_id").impact
    assert abs(impacts[rows.columns].fillna(0) - model.coef_[0]).max() < 0.01
    assert abs(model.coef_[0]).max() > 0.3
    assert "synthetic" in results.report_path.read_text(encoding="utf-8").lower()
