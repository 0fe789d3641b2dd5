import re

import pytest

from tests.support.corruption import read_checks, run_check_after
from tests.support.studies import NOISE_DEMO, build_nhds_settings, build_synpuf_settings, query_warehouse

A_MEMBER = "member_id = (select min(member_id) from marts.cohort)"
A_VARIANT = "variant_id = 'ncar_0.05_r1'"


def insert_rejected_rows(table, reason, rows=1):
    return f"insert into marts.rejected_rows (input_table, reason) select '{table}', '{reason}' from range({rows})"


def corrupt_2010_codes(change):
    return f"update marts.code_usage set {change} where year = 2010"


def corrupt_steps_from(step_id, change):
    first = f"select step from marts.cohort_attrition where step_id = '{step_id}'"
    return f"update marts.cohort_attrition set {change} where step >= ({first})"


# Each check's corruption, and what its detail must then hold.
CORRUPTIONS = {
    "no_later_record_in_features": (
        f"""
        update marts.block_features set last_date = (select index_date from marts.cohort where {A_MEMBER})
        where {A_MEMBER}
        """,
        "",
    ),
    "no_outcome_in_features": ("insert into marts.feature_codes values ('G30-G32', 'ICD9CM', '3310')", "G30-G32"),
    "prevalence_jumps": (
        "update marts.block_prevalence set people = 0 where after_switch and block_id = 'I10-I1A'",
        "I10-I1A",
    ),
    "no_icd_code": (corrupt_2010_codes("mapping = 'not_icd'"), "2010 (100.0%)"),
    "outcome_could_be_missed": ("update marts.code_usage set mapping = 'not_icd' where after_switch", "concept ids"),
    "outcome_missing_in_one_system": (
        """
        delete from marts.outcome_codes where code_system = 'ICD9CM';
        insert into marts.outcome_gem_disagreements
        select code, 'G309', 'ICD10CM' from marts.code_usage where is_outcome and code_system = 'ICD9CM';
        update marts.code_usage set is_outcome = false where code_system = 'ICD9CM'
        """,
        "no ICD9CM record",
    ),
    "unconfirmed_diagnoses": ("update marts.code_usage set status = 'absent' where after_switch", "2016 (100.0%)"),
    "unmatched_outcome_concepts": (
        """
        insert into intermediate.int_code_list_entries (list_name, entry_number, code_system, code, is_excluded)
        values ('outcome_codes', 0, 'CONCEPT', '999', false)
        """,
        "999 matches no record",
    ),
    "blocks_without_icd10": ("insert into marts.block_codes values ('own', 'ICD9CM', '428', true)", "own"),
    "unknown_codes": ("update marts.code_usage set mapping = 'unknown' where after_switch", "2016 (100.0%)"),
    "unmapped_codes": (corrupt_2010_codes("mapping = 'no_map'"), "2010 (100.0%)"),
    "ambiguous_codes": (corrupt_2010_codes("decided_by = 'date'"), "2010 (100.0%)"),
    "fanned_out_codes": (corrupt_2010_codes("blocks = 2"), "2010 (100.0%)"),
    "outcome_halves_agree": (
        """
        delete from marts.outcome_gem_disagreements;
        insert into marts.outcome_gem_disagreements values ('4280', 'I509', 'ICD9CM')
        """,
        "4280 is listed but not I509",
    ),
    "one_split_each": ("update marts.cohort set person_id = 'demo-1'", ""),
    "controls_are_outcome_free": ("update marts.finding_cohort set is_case = false", ""),
    "splits_have_both_classes": ("update marts.cohort set split = 'train'", "cohort.test_share"),
    "matched_sets_agree": (f"update marts.cohort set age = age + 5 where {A_MEMBER}", ""),
    "implausible_ages": (f"update marts.cohort set age = 121 where {A_MEMBER}", ""),
    "cohort_size": (
        corrupt_steps_from("matched", "controls = 20"),
        "too small to model because too few controls are left",
    ),
    "cases_without_history": (corrupt_steps_from("history", "cases = cases // 3"), ""),
    "unmatched_cases": (corrupt_steps_from("matched", "cases = cases // 2"), ""),
    "lost_to_shared_lookback": (corrupt_steps_from("window_history", "cases = cases // 2"), "observation periods"),
    "too_few_controls": (corrupt_steps_from("matched", "controls = cases - 1"), ""),
    "every_member_in_every_variant": (
        f"update marts.variant_words set variant_id = 'clean' where {A_MEMBER} and {A_VARIANT}",
        "",
    ),
    "clean_variant_is_the_features": (f"update marts.variant_words set bits = xor(bits, 1) where {A_MEMBER}", ""),
    "realised_noise": (f"update marts.noise_variants set rate = 0.055 where {A_VARIANT}", "ncar_0.05_r1"),
    "every_member_in_every_replicate": ("delete from marts.finding_replicate_words where replicate = 2", ""),
    "duplicate_diagnoses": (
        """
        create table input.twice as from input.input_diagnoses union all from input.input_diagnoses;
        create or replace view input.input_diagnoses as from input.twice
        """,
        "",
    ),
    "unknown_sex": ("update intermediate.int_people set sex = 'U' where birth_year % 10 = 0", ""),
    "records_after_death": (
        "update intermediate.int_person_records set death_date = last_record - 61 where person_id = 'demo-1'",
        "",
    ),
    "duplicate_people": (insert_rejected_rows("people", "duplicate"), "people (duplicate)"),
    "unusable_people": (insert_rejected_rows("people", "no person id"), "people (no person id)"),
    "orphans": (insert_rejected_rows("visits", "person not in people, or rejected there"), "visits"),
    "unreadable_dates": (insert_rejected_rows("diagnoses", "date missing or unreadable"), "diagnoses"),
    "impossible_dates": (insert_rejected_rows("diagnoses", "dated before birth"), "diagnoses (dated before birth)"),
    "missing_codes": (insert_rejected_rows("diagnoses", "no code"), ""),
    "rows_add_up": ("update marts.row_counts set rows_kept = rows_kept + 1 where input_table = 'people'", "people"),
    "rows_lost": (insert_rejected_rows("people", "no person id", 2000), "people (no person id)"),
}


@pytest.fixture(scope="module")
def demo(run_shared_study):
    return run_shared_study(NOISE_DEMO, "validate")


@pytest.fixture(scope="module")
def checks(demo):
    return read_checks(demo)


def test_the_demo_passes_and_every_check_has_a_corruption(demo):
    found = query_warehouse(demo, "select check_id, status, severity from validation.checks")
    assert set(found.check_id) == set(CORRUPTIONS)
    assert set(found.severity[found.status != "passed"]) <= {"info"}


@pytest.mark.parametrize("check_id", CORRUPTIONS)
def test_a_corrupted_table_fails_its_check(check_id, checks, demo, tmp_path):
    corruption, detail = CORRUPTIONS[check_id]
    outcome = run_check_after(corruption, checks[check_id], demo, tmp_path)
    assert outcome.status == "failed", outcome.detail
    assert detail in (outcome.detail or "")


@pytest.mark.parametrize(
    "corruption",
    [
        f"update marts.variant_words set bits = xor(bits, 1) where {A_MEMBER} and {A_VARIANT} and word_index = 0",
        "insert into marts.variant_outcomes select 'ncar_0.05_r1', min(member_id), true from marts.cohort",
    ],
)
def test_noise_is_recounted_from_the_words_not_taken_from_its_summary(corruption, checks, demo, tmp_path):
    assert run_check_after(corruption, checks["realised_noise"], demo, tmp_path).detail == "ncar_0.05_r1"


@pytest.mark.parametrize(
    ("step", "change", "cause"),
    [
        ("source", "cases = 0", "no cases are left at step 1.*`cohort.outcome`"),
        ("age", "controls = 0", 'no controls are left at step 3, "Aged 55.*`cohort.min_age`'),
    ],
)
def test_an_empty_cohort_is_traced_to_its_step(step, change, cause, checks, demo, tmp_path):
    outcome = run_check_after(corrupt_steps_from(step, change), checks["cohort_size"], demo, tmp_path)
    assert re.search(cause, outcome.detail)


def test_observations_that_are_not_diagnoses_do_not_stop_a_run(checks, demo, tmp_path):
    surveys = "update marts.code_usage set mapping = 'not_icd', is_diagnosis = false where after_switch"
    assert run_check_after(surveys, checks["outcome_could_be_missed"], demo, tmp_path).status == "passed"


def test_a_year_with_few_offending_records_is_not_named(checks, demo, tmp_path):
    corruption = """
        insert into marts.code_usage (year, mapping, records) values (1931, 'not_icd', 20), (1932, 'not_icd', 21)
    """
    assert run_check_after(corruption, checks["no_icd_code"], demo, tmp_path).detail == "1932 (100.0%)"


@pytest.mark.real_data
@pytest.mark.parametrize("settings", [build_nhds_settings, build_synpuf_settings])
def test_public_data_passes_the_gate(settings, run_shared_study, data):
    study = run_shared_study(settings(data), "validate")
    assert list(query_warehouse(study, "select distinct stops_training from validation.checks").stops_training) == [
        False
    ]
