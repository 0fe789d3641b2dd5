"""What the report says, against the warehouse that it was made from."""

from xml.etree import ElementTree

import pytest

from littlefox.core.errors import InputError
from littlefox.pipeline.runner import Pipeline
from littlefox.reporting import page
from tests.support.reports import build_contents, read_export, read_summary
from tests.support.studies import (
    MISSINGNESS_DEMO,
    MISSINGNESS_SHIFTED,
    NOISE_DEMO,
    build_nhds_settings,
    build_physionet_settings,
    query_warehouse,
)

NOISE_PAPER = {
    *("figures/auroc_by_rate", "figures/accuracy_by_rate", "tables/metrics_by_rate"),
    *("figures/weight_change", "figures/impact_boxes", "figures/impact_spread", "figures/top_impacts"),
    *("figures/changing_impacts", "tables/top_impacts", "tables/impact_anova"),
}
MISSINGNESS_PAPER = {
    *("tables/metrics", "tables/differences", "figures/curves_mortality", "tables/calibration"),
    *("figures/subgroups_mortality", "tables/subgroups_mortality", "figures/by_hour_sepsis_hourly", "tables/alarms"),
    *("tables/missingness_rates", "figures/measuring_by_icu_type", "figures/length_of_stay"),
}
both_studies = pytest.mark.parametrize("settings", [NOISE_DEMO, MISSINGNESS_DEMO], ids=["noise", "missingness"])


def list_exports(study):
    files = [*(study.output / "figures").iterdir(), *(study.output / "tables").iterdir()]
    return {f"{file.parent.name}/{file.stem}" for file in files}


@pytest.mark.parametrize(("settings", "paper"), [(NOISE_DEMO, NOISE_PAPER), (MISSINGNESS_DEMO, MISSINGNESS_PAPER)])
def test_the_papers_figures_and_tables_are_in_the_page_and_exported(run_shared_study, settings, paper):
    study = run_shared_study(settings, "report")
    html = study.report_path.read_text("utf-8")
    assert paper <= list_exports(study)
    assert all(f'id="{name.replace("s/", "-", 1)}"' in html for name in list_exports(study))
    assert "Synthetic data" in html
    assert not [word for word in (">nan<", " nan ", "&lt;NA&gt;", ">None<", "undefined") if word in html]
    for figure in (study.output / "figures").glob("*.svg"):
        assert ElementTree.parse(figure).find(".//{*}path[@aria-label]") is not None
        assert figure.with_suffix(".png").read_bytes().startswith(b"\x89PNG")


def test_the_noise_summary_and_tables_agree_with_the_results(run_shared_study):
    study = run_shared_study(NOISE_DEMO, "report")
    findings = query_warehouse(study, "from results.findings").set_index("block_id")
    assert f"{(findings['verdict'] == 'robust').sum()} are robust" in read_summary(study)
    assert (
        f"{query_warehouse(study, 'select count(*) as n from marts.cohort where is_case')['n'][0]:,} cases"
        in read_summary(study)
    )
    table = read_export(study, "findings").set_index("Block")
    is_estimable = findings["verdict"] != "not_estimable"
    assert set(read_export(study, "not_estimable")["Block"]) == set(findings.index[~is_estimable])
    findings = findings[is_estimable]
    assert table["Verdict"].str.lower().str.replace(" ", "_").to_dict() == findings["verdict"].to_dict()
    for block in findings[findings["verdict"] == "robust"].itertuples():
        assert table.loc[block.Index, "Odds ratio (95% CI)"].startswith(f"{block.odds_ratio:.2f} ({block.ci_low:.2f}")
        assert table.loc[block.Index, "Corrected (95% CI)"].endswith(f"{block.corrected_ci_high:.2f})")
    assert "a default for repeated visits" in read_summary(study)
    assert list(read_export(study, "visit_counts")["Group"]) == ["Cases", "Controls"]
    plotted = {panel["title"]["text"].split()[0] for panel in build_contents(study)["figures/sensitivity_1"]}
    assert plotted == set(findings.index[findings["verdict"] != "no_evidence"])
    sql = """
        select avg(value) as auroc from results.noise_metrics
        where variant_id like 'nnar_0.3_%' and model = 'svm' and scored_on = 'noisy' and metric = 'auroc'
    """
    cell = read_export(study, "metrics_by_rate").set_index(["Model", "Noise", "Rate"])["AUROC"][
        "Linear SVM", "NNAR", "30%"
    ]
    assert cell.startswith(f"{query_warehouse(study, sql)['auroc'][0]:.3f}")


@pytest.mark.parametrize(
    ("low", "high", "verb"), [(0.01, 0.03, "raise"), (-0.03, -0.01, "lower"), (-0.01, 0.03, "make no clear difference")]
)
def test_the_summary_follows_the_paired_interval(run_shared_study, low, high, verb):
    study = run_shared_study(MISSINGNESS_DEMO, "report")
    query_warehouse(study, f"update results.missingness_differences set ci_low = {low}, ci_high = {high}")
    sql = """
        select value from results.missingness_summary
        where task = 'mortality' and subgroup = 'all' and scenario = 'observed' and metric = 'auroc' and model = 'gru'
        order by inputs
    """
    without, with_indicators = query_warehouse(study, sql)["value"]
    answer = build_contents(study)["text/gain"][0].text
    assert answer.startswith(f"Missingness indicators {verb}")
    assert f"mortality (from {without:.3f} to {with_indicators:.3f})" in answer


def test_a_shortcut_near_the_model_is_a_warning_in_the_summary(run_shared_study):
    study = run_shared_study(MISSINGNESS_DEMO, "report")
    query_warehouse(study, "update results.missingness_shortcuts set is_near = task = 'sepsis', shortcut_auroc = 0.82")
    warning = build_contents(study)["text/shortcuts"][0]
    assert warning.tone == "warning"
    assert warning.text.startswith("Whole-stay sepsis: record length alone gives AUROC 0.82")


def test_the_ordering_shift_has_a_section_when_it_was_run(run_shared_study):
    study = run_shared_study(MISSINGNESS_SHIFTED, "train")
    figure = Pipeline(study).report.build_figures(with_results=True)["shift_mortality"]
    assert len(figure.plot.panels) == 9
    assert "Removed at random" in figure.svg()


@both_studies
def test_a_report_without_results_removes_the_previous_exports(run_shared_study, settings):
    study = run_shared_study(settings, "report")
    Pipeline(study).report.run(with_results=False)
    assert {"figures/cohort_flow", "tables/attrition", "tables/checks_conformance"} <= list_exports(study)
    assert not list_exports(study) & {"tables/findings", "tables/metrics", "figures/auroc_by_rate", "figures/auroc"}
    assert "AUROC" not in read_summary(study)


@both_studies
def test_empty_marts_give_a_report(run_shared_study, settings):
    study = run_shared_study(settings, "report")
    sql = """
        select table_name from duckdb_tables()
        where schema_name = 'marts' and table_name not like '%attrition' and table_name <> 'icu_design'
    """
    query_warehouse(
        study, "; ".join(f"delete from marts.{table}" for table in query_warehouse(study, sql)["table_name"])
    )
    is_noise = study.study == "noise"
    query_warehouse(
        study, f"update marts.{'cohort_attrition set cases' if is_noise else 'icu_attrition set stays'} = 0"
    )
    answer = build_contents(study, with_results=False)["text/cohort"][0]
    assert (answer.text[:7], answer.tone) == ("0 cases" if is_noise else "0 stays", "warning")


def test_corrupted_marts_omit_a_section_only_after_a_failed_check(run_shared_study):
    study = run_shared_study(NOISE_DEMO, "report")
    query_warehouse(study, "create or replace table marts.cohort_attrition as select 'a secret value' as step")
    with pytest.raises(KeyError):
        build_contents(study, with_results=False)

    query_warehouse(study, "update validation.checks set status = 'failed', stops_training = true")
    contents = build_contents(study, with_results=False)
    assert "is omitted" in contents["text/cohort"][0].text
    assert "tables/checks_conformance" in contents


def test_a_failure_while_drawing_leaves_the_old_report(run_shared_study, monkeypatch):
    study = run_shared_study(NOISE_DEMO, "report")
    before = study.report_path.read_bytes(), list_exports(study)
    monkeypatch.setattr(page, "render_template", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        Pipeline(study).report.run(with_results=False)
    assert (study.report_path.read_bytes(), list_exports(study)) == before


def test_a_report_that_is_unmanaged_is_not_overwritten(run_shared_study):
    study = run_shared_study(NOISE_DEMO, "report")
    study.report_path.write_text("<p>Someone else's</p>")
    with pytest.raises(InputError, match="not written by littlefox"):
        Pipeline(study).report.run()
    assert study.report_path.read_text() == "<p>Someone else's</p>"


@pytest.mark.real_data
def test_nhds_in_the_papers_design_comes_with_its_warning(run_shared_study, data):
    cohort, design, *_ = build_contents(run_shared_study(build_nhds_settings(data), "validate"), with_results=False)[
        "text/cohort"
    ]
    assert cohort.text.startswith("7,509 cases of dementia")
    assert "known to invent findings" in design.text


@pytest.mark.real_data
@pytest.mark.parametrize(("year", "kind"), [(2012, "internal"), (2019, "external")])
def test_only_physionet_2019_is_external_validation(run_shared_study, data, year, kind):
    answer = build_contents(run_shared_study(build_physionet_settings(data, year), "build"), with_results=False)[
        "text/cohort"
    ][0]
    assert answer.text.endswith(f"this is {kind} validation.")


def test_a_study_with_no_findings_says_so_and_leaves_their_sections_out(run_shared_study):
    study = run_shared_study(NOISE_DEMO, "report")
    emptied = ("tipping_points", "finding_decay", "gem_policy_findings", "impact_distribution", "correction_summary")
    query_warehouse(study, "; ".join(f"delete from results.{table}" for table in emptied))
    query_warehouse(
        study, "update results.findings set verdict = 'no_evidence', share_kept = null where share_kept >= 0"
    )
    contents = build_contents(study)
    assert contents["text/findings"][0].text.partition(", ")[2].startswith("none shows evidence")
    assert not {"figures/findings", "text/tipping", "text/policies", "text/impacts", "text/correction"} & set(contents)


def test_a_task_with_few_positives_is_named_and_not_shown(run_shared_study):
    study = run_shared_study(MISSINGNESS_DEMO, "report")
    query_warehouse(study, "update results.missingness_tasks set positives = 7 where task = 'mortality'")
    contents = build_contents(study)
    assert "Mortality" not in {row["Task"] for row in contents["tables/metrics"]}
    assert "figures/curves_mortality" not in contents
    assert contents["text/gain"][1].text.startswith("Nothing can be concluded for mortality:")

    query_warehouse(study, "update results.missingness_tasks set positives = 7")
    assert not {"tables/metrics", "text/curves", "text/subgroups", "text/hourly", "text/shortcuts"} & set(
        build_contents(study)
    )


def test_any_feature_set_gives_a_report(run_shared_study):
    """Thousands of blocks, whose ids and names are users' text."""
    study = run_shared_study(NOISE_DEMO, "report")
    sql = "select schema_name || '.' || table_name as name from duckdb_columns() where column_name = 'block_id'"
    tables = query_warehouse(study, "select schema_name || '.' || table_name as name from duckdb_tables()")
    for name in query_warehouse(study, sql).merge(tables)["name"]:
        query_warehouse(study, f"update {name} set block_id = '<b>\"{{{{ x }}}}\", ' || block_id")
    query_warehouse(
        study,
        """
        insert into marts.code_blocks by name select 'b' || n as block_id, 'None' as name, 1000 + n as position,
            'user' as chapter from range(3000) as numbers (n);
        insert into results.findings by name select 'b' || n as block_id, 'not_estimable' as verdict, 0 as cases,
            0 as controls from range(3000) as numbers (n)
        """,
    )
    Pipeline(study).report.run()
    assert len(read_export(study, "findings")) + len(read_export(study, "not_estimable")) == 3285
    html = study.report_path.read_text("utf-8")
    assert "3,285 blocks" in html
    assert '<b>"' not in html
