import pytest

from tests.support.corruption import read_checks, run_check_after
from tests.support.studies import MISSINGNESS_DEMO, build_physionet_settings, query_warehouse

FIRST_STAY = "(select min(stay_id) from marts.icu_stays)"


def reject_rows(table, reason_id, row_count=1):
    return f"""
        insert into marts.icu_rejected_rows (input_table, reason, reason_id)
        select '{table}', reason, reason_id from seeds.icu_reject_reasons, range({row_count})
        where reason_id = '{reason_id}'
    """


def update_test_site(change):
    return f"update marts.icu_variable_sites set {change} where variable = 'hr' and not is_training_site"


# Each check's corruption, and what its detail must then say.
CORRUPTIONS = {
    "indicators_agree": (
        f"update marts.icu_hourly set hr_observed = 1 - hr_observed where stay_id = {FIRST_STAY}",
        None,
    ),
    "every_hour_present": (f"update marts.icu_hourly set hour = 1 where hour = 2 and stay_id = {FIRST_STAY}", None),
    "labels_are_binary": (f"update marts.icu_labels set label = 2 where stay_id = {FIRST_STAY}", None),
    "unlabelled_stays": ("delete from marts.icu_labels where task = 'mortality' and rowid % 4 = 0", "mortality"),
    "inputs_are_standardised": (
        "update intermediate.int_icu_scales set sd = sd * 1.01 "
        "where position in (select position from marts.icu_variables where variable = 'hr')",
        "hr",
    ),
    "duplicate_stays": (reject_rows("stays", "duplicate_row"), "stays (repeats an earlier row)"),
    "duplicate_measurements": (reject_rows("measurements", "duplicate_row"), None),
    "results_without_number": (update_test_site("hours_without_value = hours_observed // 10"), "hr"),
    "unused_variable_rules": ("insert into raw.variable_rules (name, low) values ('Hart Rate', 0)", "Hart Rate"),
    "unusable_stays": (reject_rows("stays", "missing_site"), "stays (no site)"),
    "orphans": (reject_rows("labels", "unknown_stay"), "labels (no such stay)"),
    "unreadable_records": (reject_rows("measurements", "invalid_time"), "measurements (no readable time)"),
    "records_outside_stay": (reject_rows("measurements", "after_stay", 500_000), "measurements (after the stay)"),
    "implausible_values": (
        reject_rows("measurements", "implausible_value") + ";" + update_test_site("implausible = 99"),
        "hr",
    ),
    "rows_add_up": ("update marts.icu_row_counts set rows_kept = rows_kept - 1 where input_table = 'stays'", "stays"),
    "rows_lost": (reject_rows("stays", "missing_site", 400), "stays (no site)"),
    "splits_are_known": (f"update marts.icu_stays set split = 'dev' where stay_id = {FIRST_STAY}", None),
    "one_split_each": ("update marts.icu_stays set person_id = 'one' where draw % 5 = 0", None),
    "stays_without_measurements": ("delete from intermediate.int_icu_coverage where hash(stay_id) % 3 = 0", None),
    "unknown_age": ("update marts.icu_stays set age = null where draw % 5 = 0", None),
    "unknown_sex": ("update marts.icu_stays set sex = 'U' where draw % 5 = 0", None),
    "tasks_have_both_classes": (
        "update marts.icu_labels set label = 0 where task = 'mortality'",
        "mortality has no positive training stay (`tasks` chooses the tasks to study)",
    ),
    "variable_lost_at_site": (update_test_site("implausible = 2 * hours_observed"), "hr"),
    "scale_differs_between_sites": (update_test_site("p05 = p05 / 60, median = median / 60, p95 = p95 / 60"), "hr"),
    "rate_differs_between_sites": (update_test_site("measuring_rate = 0, stays_observed = 0"), "hr"),
    "variables_without_range": ("update marts.icu_variables set low = null, high = null where variable = 'hr'", "hr"),
    "statistics_from_training": (
        """
        update marts.icu_variables set mean = (select avg(hr) from marts.icu_hourly) where variable = 'hr'
        """,
        "hr",
    ),
}


@pytest.fixture(scope="module")
def demo(run_shared_study):
    return run_shared_study(MISSINGNESS_DEMO, "validate")


@pytest.fixture(scope="module")
def checks(demo):
    return read_checks(demo)


def test_the_demo_passes_every_check_and_every_check_has_a_corruption(demo):
    found = query_warehouse(demo, "select check_id, status from validation.checks")
    assert dict(found.values) == dict.fromkeys(CORRUPTIONS, "passed")


@pytest.mark.parametrize("check_id", CORRUPTIONS)
def test_a_corrupted_table_fails_its_check(check_id, checks, demo, tmp_path):
    corruption, detail = CORRUPTIONS[check_id]
    outcome = run_check_after(corruption, checks[check_id], demo, tmp_path)
    assert (outcome.status, outcome.detail) == ("failed", detail)


def test_a_task_that_is_not_studied_may_have_one_class(checks, demo, tmp_path):
    corruption, _ = CORRUPTIONS["tasks_have_both_classes"]
    study = demo.model_copy(update={"tasks": ["sepsis", "it's"]})
    assert run_check_after(corruption, checks["tasks_have_both_classes"], study, tmp_path).status == "passed"


@pytest.mark.real_data
def test_physionet_2019_passes_and_its_hospitals_differ_in_calcium_and_etco2(run_shared_study, data):
    study = run_shared_study(build_physionet_settings(data, 2019), "validate")
    details = dict(query_warehouse(study, "select check_id, detail from validation.checks").values)
    assert "calcium" in details["scale_differs_between_sites"].split(", ")
    assert "etco2" in details["rate_differs_between_sites"].split(", ")


@pytest.mark.real_data
def test_physionet_2012_passes_and_its_sets_do_not_differ(run_shared_study, data):
    study = run_shared_study(build_physionet_settings(data, 2012), "validate")
    failed = query_warehouse(study, "select check_id from validation.checks where status <> 'passed'")
    assert set(failed.check_id) == {"unreadable_records", "implausible_values"}
