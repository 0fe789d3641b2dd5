"""One small missingness study, from its study file to its report."""

import littlefox

SETTINGS = {
    "study": "missingness",
    "source": {"format": "demo", "stays": 1000},
    "tasks": ["mortality"],
    "bootstrap_replicates": 200,
}


def test_both_models_are_scored_on_every_test_stay_and_reported(tmp_path):
    results = littlefox.run(SETTINGS | {"output": tmp_path})
    summary = results.table("missingness_summary").query("scenario == 'observed'")
    aurocs = summary.query("model == 'gru' and grouping == 'all' and metric == 'auroc'")
    expected = results.query("""
        select count(*) as stay_count, sum(label::int) as positive_count
        from marts.icu_labels inner join marts.icu_stays as stays using (stay_id)
        where task = 'mortality' and stays.split = 'test'
    """)
    assert sorted(aurocs.inputs) == ["values", "values+mask"]
    assert set(zip(aurocs.n, aurocs.positives, strict=True)) == {tuple(expected.iloc[0])}
    assert (aurocs.value > 0.55).all()
    report = results.report_path.read_text(encoding="utf-8")
    assert all(f"{value:.2f}"[:3] in report for value in aurocs.value)
