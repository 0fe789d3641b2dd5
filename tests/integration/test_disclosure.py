"""What a whole report gives away."""

from itertools import combinations

import pytest

from littlefox.pipeline.runner import Pipeline
from tests.support.reports import build_contents, read_export, read_summary
from tests.support.studies import MISSINGNESS_DEMO, NOISE_DEMO, query_warehouse

SMALL_GROUP = "stay_id in (select stay_id from marts.icu_stays where split = 'test' order by stay_id limit {count})"
CASES = "(select min(cases) from marts.cohort_attrition)"
ACCURACY = "1 - {count} / (select count(*) from marts.cohort where split = 'test')"
A_FINDING = "block_id = (select min(block_id) from results.findings where verdict = 'robust')"

# Each makes a group of `count` people, by changing what the marts or the results say of them.
SMALL_GROUPS = {
    "lost at a step": (
        NOISE_DEMO,
        """
        update marts.cohort_attrition set cases = (select min(cases) from marts.cohort_attrition) + {count}
        where step = (select max(step) - 1 from marts.cohort_attrition)
        """,
    ),
    "cases with a block": (
        NOISE_DEMO,
        f"update results.findings set cases = {{count}}, odds_ratio = {{count}}, ci_low = {{count}} / 2 "
        f"where {A_FINDING}",
    ),
    "cases without a block": (
        NOISE_DEMO,
        f"update results.findings set cases = {CASES} - {{count}} where {A_FINDING}",
    ),
    "a characteristic": (
        NOISE_DEMO,
        "update marts.baseline set cases_n = {count}, cases = {count} / 999, standardised_difference = {count} "
        "where kind = 'share'",
    ),
    "failing a check": (
        NOISE_DEMO,
        """
        update validation.checks set status = 'failed', severity = 'warning', failing_rows = {count},
            total_rows = 5000 + {count} where person_level
        """,
    ),
    "stays lost at a step": (
        MISSINGNESS_DEMO,
        "update marts.icu_attrition set stays = stays + {count} where step = 2; "
        "update marts.icu_attrition set stays = stays + 100 where step = 1",
    ),
    "a rare ICU type": (
        MISSINGNESS_DEMO,
        "update marts.icu_stays set icu_type = 'medical'; "
        f"update marts.icu_stays set icu_type = 'secret {{count}}' where {SMALL_GROUP}",
    ),
    "a rare ICU type beside a small one": (
        MISSINGNESS_DEMO,
        "update marts.icu_stays set icu_type = 'medical'; "
        f"update marts.icu_stays set icu_type = 'small' where {SMALL_GROUP.format(count=22)}; "
        f"update marts.icu_stays set icu_type = 'tiny' where {SMALL_GROUP.format(count='{count} - 1')}",
    ),
    "stays with a test": (
        MISSINGNESS_DEMO,
        "update marts.icu_missingness_rates set stays_observed = {count}, hours_observed = 10 * {count} "
        "where subgroup = '>75'",
    ),
    "stays with a known onset": (
        MISSINGNESS_DEMO,
        "update results.missingness_summary set value = {count} "
        "where metric in ('stays_with_onset', 'hours_of_warning');"
        "update results.missingness_summary set value = 1 where metric = 'share_warned'",
    ),
    "training positives": (
        MISSINGNESS_DEMO,
        "update results.missingness_tasks set train_positives = {count} where task = 'mortality'; "
        "update results.missingness_fits set validation_auroc = 1 / {count} where task = 'mortality'",
    ),
    "wrong ICU predictions": (
        MISSINGNESS_DEMO,
        "update results.missingness_summary set value = 1 - {count} / n "
        "where metric = 'accuracy' and task = 'mortality'",
    ),
    "wrong predictions": (
        NOISE_DEMO,
        f"update results.noise_metric_summary set mean = {ACCURACY}, highest = {ACCURACY} where metric = 'accuracy'",
    ),
    "stays without a label": (
        MISSINGNESS_DEMO,
        "update results.missingness_tasks set n = n - {count} where task = 'mortality'",
    ),
    "positives in a subgroup": (
        MISSINGNESS_DEMO,
        "update results.missingness_summary set positives = {count}, value = {count} / 100 where subgroup = '>75'",
    ),
}


@pytest.mark.parametrize("group", SMALL_GROUPS)
def test_the_report_is_the_same_for_any_small_group(run_shared_study, group):
    settings, change = SMALL_GROUPS[group]
    studies = [run_shared_study(settings, "report") for _ in range(2)]
    for study, count in zip(studies, (2, 19), strict=True):
        query_warehouse(study, change.format(count=count))
    assert build_contents(studies[0]) == build_contents(studies[1])


@pytest.mark.real_data
def test_a_study_of_a_hundred_real_patients_shows_no_small_count_and_no_id(run_shared_study, data):
    source = {"format": "omop", "path": str(data / "omop_mimic_demo")}
    study = run_shared_study(
        {"study": "noise", "source": source, "cohort": {"design": "paper", "min_age": 45}}, "build"
    )
    Pipeline(study).report.run(with_results=False)
    true, shown = query_warehouse(study, "from marts.cohort_attrition order by step"), read_export(study, "attrition")
    assert 0 < true["cases"].max() <= 20
    assert true["controls"].diff().abs().between(1, 20).any()

    for group in ("Cases", "Controls"):
        exact = [0, *(int(cell) for cell in shown[group] if cell.isdigit())]
        assert not [(a, b) for a, b in combinations(exact, 2) if 0 < abs(a - b) <= 20]
    for table in ("attrition", "row_counts", "codes_by_year", "code_systems_by_year"):
        cells = read_export(study, table).iloc[:, 1:].to_numpy().ravel()
        assert not [cell for cell in cells if cell.isdigit() and 0 < int(cell) <= 20]
    assert "≤20 cases" in read_summary(study)

    published = [study.report_path, *study.output.glob("tables/*"), *study.output.glob("figures/*.svg")]
    text = "".join(file.read_text("utf-8") for file in published)
    assert not [person for person in query_warehouse(study, "from input.input_people")["person_id"] if person in text]


def test_files_named_by_a_stay_are_not_listed(run_shared_study):
    study = run_shared_study(MISSINGNESS_DEMO, "report")
    names = "('p000017.psv', 1, 'aa'), ('132539.txt', 2, 'bb'), ('Outcomes-a.txt', 3, 'cc')"
    query_warehouse(study, f"insert into raw.input_files values {names}")
    listed = [row["File"] for row in build_contents(study, with_results=False)["tables/input_files"]]
    assert listed == ["Outcomes-a.txt", "All numbered files together"]
