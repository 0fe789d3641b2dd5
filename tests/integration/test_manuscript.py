"""The manuscript pack, against the warehouse that it was made from."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from littlefox.api import Results
from littlefox.core.errors import InputError
from littlefox.pipeline.runner import Pipeline
from littlefox.reporting import renderer
from littlefox.reporting.content import Table
from littlefox.reporting.export import render_numeric_csv
from tests.support.reports import build_contents, build_sections, read_summary
from tests.support.studies import MISSINGNESS_DEMO, NOISE_DEMO, query_warehouse

PEOPLE = "(select distinct person_id, is_case from marts.finding_cohort)"
# `rare` cases have a site of their own. The others alternate between two sites, and everyone has a weight.
ATTRIBUTES = """
    insert into marts.member_attributes
    with people as (
        select person_id, row_number() over (order by bool_and(is_case) desc, person_id) as n
        from marts.finding_cohort group by person_id
    )
    select person_id, 'site', case when n <= {rare} then 'secret' when n % 2 = 0 then 'north' else 'south' end
    from people union all select person_id, 'weight', cast(50 + n % 41 as varchar) from people
"""


def read_pack_table(study, name):
    return pd.read_csv(study.output / "manuscript" / f"{name}.csv", dtype={"code": str, "item": str})


def list_svg_texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def name_question(study, **settings):
    return study.model_copy(update={"exposures": ["I60-I69"], "covariates": ["E08-E13", "site", "weight"]} | settings)


def read_table_1(study):
    items = (item for section in build_sections(study) for item in section.items)
    [table] = (item for item in items if isinstance(item, Table) and item.name == "table_1")
    return pd.read_csv(io.BytesIO(render_numeric_csv(table))).set_index("characteristic")


@pytest.mark.parametrize(
    ("settings", "numeric_columns"),
    [
        (
            NOISE_DEMO,
            {
                "table_1": "cases cases_sd controls_percent standardised_difference",
                "attrition": "cases controls controls_left_out",
                "findings": "odds_ratio odds_ratio_low corrected_high q cases",
                "code_lists": "cases cases_low controls_high",
                "finding_codes": "cases_low controls_high",
            },
        ),
        (MISSINGNESS_DEMO, {"table_1": "training test_percent standardised_difference", "metrics": "auroc auroc_low"}),
    ],
    ids=["noise", "missingness"],
)
def test_the_pack_is_complete_and_its_numbers_are_numeric(run_shared_study, settings, numeric_columns):
    study = run_shared_study(settings, "report")
    for name, columns in numeric_columns.items():
        assert set(columns.split()) <= set(read_pack_table(study, name).select_dtypes("number")), name
    files = {path.name for path in (study.output / "manuscript").iterdir()}
    assert {"attrition.svg", "attrition.png", "forest_plot.svg", "forest_plot.png", "manuscript.html"} <= files
    checklist = read_pack_table(study, "record_checklist")
    assert " ".join(checklist["item"]) == "1.1 1.2 1.3 6.1 6.2 6.3 7.1 12.1 12.2 12.3 13.1 19.1 22.1"
    assert set(checklist["where"].str.findall(r"(?<![.\w])\w+\.(?:csv|svg|txt)\b").explode().dropna()) <= files
    text = (study.output / "manuscript" / "methods.txt").read_text("utf-8")
    assert text.index("Synthetic data") < text.index("\nMethods\n") < text.index("\nLimitations\n")


def test_table_1_agrees_with_pandas(run_shared_study):
    study = name_question(run_shared_study(NOISE_DEMO, "report"), small_count=0)
    query_warehouse(study, ATTRIBUTES.format(rare=0))
    table = read_table_1(study)
    sql = f"from {PEOPLE} join (pivot marts.member_attributes on attribute using min(value)) using (person_id)"
    people = query_warehouse(study, sql).astype({"weight": float})
    cases, controls = people[people["is_case"]], people[~people["is_case"]]
    assert list(table.loc["People, n", ["cases", "controls"]]) == [len(cases), len(controls)]

    weight, pooled_sd = table.loc["Weight, mean (SD)"], np.sqrt((cases["weight"].var() + controls["weight"].var()) / 2)
    assert (weight["cases"], weight["controls_sd"]) == (
        round(cases["weight"].mean(), 1),
        round(controls["weight"].std(), 1),
    )
    difference = (cases["weight"].mean() - controls["weight"].mean()) / pooled_sd
    assert weight["standardised_difference"] == round(difference, 2)
    assert table.loc["Site: north, n (%)", "controls"] == (controls["site"] == "north").sum()

    sql = "select cases, controls from marts.finding_block_counts where block_id = 'I60-I69'"
    p, q = query_warehouse(study, sql).iloc[0] / [len(cases), len(controls)]
    exposure = table.loc["Cerebrovascular diseases, n (%)"]
    assert exposure["cases_percent"] == round(100 * p, 1)
    assert exposure["standardised_difference"] == round((p - q) / np.sqrt((p * (1 - p) + q * (1 - q)) / 2), 2)
    assert "Diabetes mellitus, n (%)" in table.index


def test_table_1_neither_names_nor_counts_a_rare_level(run_shared_study):
    study = name_question(run_shared_study(NOISE_DEMO, "report"), small_count=30)
    query_warehouse(study, ATTRIBUTES.format(rare=25))
    table = read_table_1(study)
    assert not table.index.str.contains("secret").any()
    pooled = table.loc["Site: (other), n (%)"]
    assert (pooled["cases_low"], pooled["cases_high"]) == (0, 30)
    assert pooled[["cases", "cases_percent", "standardised_difference"]].isna().all()
    assert table.loc[table.index.str.startswith("Site"), "cases"].isna().sum() == 2


def test_code_counts_agree_with_the_diagnoses(run_shared_study):
    study = run_shared_study(NOISE_DEMO, "report")
    sql = """
        select count(distinct person_id) as cases from input.input_diagnoses join marts.finding_cohort using (person_id)
        where is_case and replace(code, '.', '') like '{prefix}%' and {dates}
    """
    in_history = sql.format(prefix="E11", dates="date between history_start and history_end")
    at_index = sql.format(prefix="G30", dates="date = index_date")
    listed = query_warehouse(study, "from marts.code_list_counts where code_system = 'ICD10CM'").set_index("code")
    recorded = query_warehouse(study, "from marts.finding_code_counts").set_index("code")
    diabetes_count = query_warehouse(study, in_history)["cases"][0]
    assert listed.loc["E11", "cases"] == recorded.loc["E119", "cases"] == diabetes_count > 20
    outcome = listed[listed["list_name"] == "outcome_codes"]
    assert outcome.loc["G30", "cases"] == query_warehouse(study, at_index)["cases"][0] > 20
    band = read_pack_table(study, "finding_codes").set_index("code").loc["E11.9"]
    assert np.isnan(band["cases"])
    assert band["cases_low"] <= diabetes_count <= band["cases_high"]


def test_a_rare_code_is_in_no_file(run_shared_study):
    study = run_shared_study(NOISE_DEMO, "report")
    rows = "('I60-I69', 'ICD9CM', '43777', 20, 20), ('I60-I69', 'ICD9CM', '43788', 21, 0)"
    query_warehouse(study, f"insert into marts.finding_code_counts values {rows}")
    Pipeline(study).report.run()
    files = [study.report_path, *study.output.glob("*/*.csv"), *study.output.glob("manuscript/*.html")]
    text = "".join(file.read_text("utf-8") for file in files)
    assert set(re.findall(r'[>," ](437\.?(?:77|88))[<," ]', text)) >= {"437.88", "43788"}
    assert not re.findall(r'[>" ]43777[<," ]|>437\.77<|CM,437\.77,', text)


def test_the_forest_plot_prints_whole_labels_and_takes_a_selection(run_shared_study):
    study = run_shared_study(NOISE_DEMO, "report")
    name = "Hypertensive diseases, including those of the heart and kidneys and those that follow another disease"
    query_warehouse(study, f"update marts.code_blocks set name = '{name}' where block_id = 'I10-I1A'")
    findings = query_warehouse(study, "from results.findings").set_index("block_id")
    texts = list_svg_texts(Results(study).figure("findings", rows=["I10-I1A", "I60-I69"]).svg())
    assert f"{name} (I10-I1A) Cerebrovascular diseases (I60-I69)" in " ".join(texts)
    assert "Diabetes mellitus (E08-E13)" not in texts
    for row in findings.loc[["I10-I1A", "I60-I69"]].itertuples():
        assert f"{row.odds_ratio:.2f} ({row.ci_low:.2f}\N{EN DASH}{row.ci_high:.2f})" in texts

    figures = Results(study).figures()
    with pytest.raises(InputError, match="`findings` has no estimate to show for `A00-A09`"):
        figures["findings"].select_rows(["I60-I69", "A00-A09"])
    with pytest.raises(InputError, match="`cohort_flow` has no rows to select"):
        figures["cohort_flow"].select_rows("Cases")


def test_the_methods_follow_the_outcome_definition(run_shared_study):
    study = name_question(run_shared_study(NOISE_DEMO, "report"))
    definition = {"min_outcome_codes": 2, "outcome_interval_days": 30, "max_outcome_position": 1}
    study = study.model_copy(update={"cohort": study.cohort.model_copy(update=definition)})
    text = " ".join(build_contents(study)["text/methods"])
    assert "outcome codes on 2 dates at least 30 days apart, as the primary diagnosis" in text
    assert "The exposure was “Cerebrovascular diseases”" in text
    assert "false discovery rate" not in text


def test_a_rerun_draws_only_the_figure_that_changed(run_shared_study, monkeypatch):
    study = run_shared_study(NOISE_DEMO, "report")
    before = {path: path.read_bytes() for path in (study.output / "figures").iterdir()}
    calls, draw_svg, draw_png = [], renderer.vl_convert.vegalite_to_svg, renderer.vl_convert.svg_to_png
    monkeypatch.setattr(
        renderer.vl_convert, "vegalite_to_svg", lambda *a, **k: calls.append("svg") or draw_svg(*a, **k)
    )
    monkeypatch.setattr(renderer.vl_convert, "svg_to_png", lambda *a, **k: calls.append("png") or draw_png(*a, **k))
    query_warehouse(study, "update marts.cohort_attrition set description = 'A changed step' where step = 1")
    Pipeline(study).report.run()
    assert calls == ["svg", "png"]
    changed = {path.name for path, content in before.items() if path.read_bytes() != content}
    assert changed == {"cohort_flow.svg", "cohort_flow.png"}
    assert "A changed step" in study.report_path.read_text("utf-8")


@pytest.mark.parametrize("settings", [NOISE_DEMO, MISSINGNESS_DEMO], ids=["noise", "missingness"])
def test_a_failed_validation_comes_first_and_removes_the_pack(run_shared_study, settings):
    study = run_shared_study(settings, "report")
    first = "check_id = (select min(check_id) from validation.checks)"
    query_warehouse(study, f"update validation.checks set status = 'failed', stops_training = true where {first}")
    Pipeline(study).report.run(with_results=False)
    assert "not fit to analyse</h1>" in study.report_path.read_text("utf-8")
    assert read_summary(study).partition("<dd>")[2].startswith("The data is not fit to analyse")
    assert not list((study.output / "manuscript").iterdir())
    assert "Odds ratio (95% CI)" not in (study.output / "figure-cache.json").read_text("utf-8")


def test_a_study_without_findings_has_the_parts_that_apply(run_shared_study):
    study = run_shared_study(NOISE_DEMO, "report").model_copy(update={"analyses": []})
    emptied = ("findings", "bias_evidence", "tipping_points", "finding_decay")
    query_warehouse(study, "; ".join(f"delete from results.{table}" for table in emptied))
    Pipeline(study).report.run()
    stems = {path.stem for path in (study.output / "manuscript").iterdir()}
    assert stems == {"manuscript", "methods", "attrition", "table_1", "code_lists", "record_checklist"}
    assert set(read_pack_table(study, "code_lists")["role"]) >= {"Outcome"}
    assert read_pack_table(study, "table_1")["cases"].dtype == float


def test_a_bar_chart_and_a_heat_map_take_a_selection(run_shared_study):
    figures = Results(run_shared_study(MISSINGNESS_DEMO, "report")).figures()
    for name in ("subgroups_mortality", "measuring_by_age_group"):
        first, second, third, *_ = figures[name].plot.row_names
        texts = list_svg_texts(figures[name].select_rows([third, first]).svg())
        assert second not in texts
        assert texts.index(third) < texts.index(first)
