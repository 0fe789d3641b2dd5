"""The matched design and the time rules, on small flat inputs and on simulated people with a known rate ratio."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import StratifiedTable

from littlefox.pipeline.settings import parse_study
from tests.support.sql_models import ModelBuilder

START = pd.Timestamp("2016-01-01")
COLUMNS = {
    "people": ["person_id", "birth_year", "sex", "death_date"],
    "diagnoses": ["person_id", "date", "code"],
    "observation_periods": ["person_id", "start_date", "end_date"],
}


def create_builder(directory, cohort=None, **tables):
    for name, rows in tables.items():
        pd.DataFrame(rows, columns=COLUMNS[name]).to_csv(directory / f"{name}.csv", index=False)
    settings = {"study": "noise", "source": {"format": "flat", "path": "."}, "cohort": cohort or {}}
    return ModelBuilder(parse_study(settings, directory / "study.yml"))


def read_model(builder, model):
    return builder.connection.sql(f"from {builder.build_relation(model)}").df()


def simulate_people(person_count):
    """Synthetic people with staggered entry and a common outcome, whose rate is doubled by diabetes."""
    generator = np.random.default_rng(1)
    is_exposed = generator.random(person_count) < 0.3
    entry_day = generator.integers(0, 1000, person_count)
    exit_day = entry_day + generator.integers(30, 2000, person_count)
    onset_day = entry_day + np.ceil(generator.exponential(3000 / (1 + is_exposed)))
    people = pd.DataFrame(
        {
            "person_id": [f"p{index}" for index in range(person_count)],
            "birth_year": generator.integers(1935, 1945, person_count),
            "sex": generator.choice(["F", "M"], person_count),
            "death_date": None,
            "is_exposed": is_exposed,
            "start_date": START + pd.to_timedelta(entry_day, "D"),
            "end_date": START + pd.to_timedelta(exit_day, "D"),
            "onset_date": START + pd.to_timedelta(np.where(onset_day <= exit_day, onset_day, np.nan), "D"),
        }
    )
    # Everyone has a diagnosis on their first day, and on each 30th day of the calendar.
    calendar = pd.DataFrame({"date": pd.date_range(START, periods=100, freq="30D")})
    visits = pd.concat([people.assign(date=people.start_date), people.merge(calendar, how="cross")])
    visits = visits[visits.date.between(visits.start_date, visits.end_date)]
    outcomes = people.assign(date=people.onset_date, code="G30.9").dropna(subset="date")
    return people, pd.concat([visits.assign(code=np.where(visits.is_exposed, "E11.9", "I10")), outcomes])


@pytest.fixture(scope="module")
def simulation(tmp_path_factory):
    people, diagnoses = simulate_people(12_000)
    directory = tmp_path_factory.mktemp("simulation")
    builder = create_builder(directory, people=people, diagnoses=diagnoses, observation_periods=people)
    return builder, people.set_index("person_id"), diagnoses


def test_sampling_recovers_the_rate_ratio_of_a_common_outcome(simulation):
    builder, people, _ = simulation
    members = read_model(builder, "finding_cohort").join(people.is_exposed, on="person_id")
    counts = pd.crosstab(members.match_id, [members.is_case, members.is_exposed]).to_numpy()
    assert people.onset_date.notna().mean() > 0.3
    # The standard error of the log odds ratio is about 0.04.
    assert StratifiedTable(counts.T.reshape(2, 2, -1)).oddsratio_pooled == pytest.approx(2, rel=0.1)


def test_controls_are_at_risk_and_each_case_has_as_many_as_its_risk_set_allows(simulation):
    builder, people, _ = simulation
    matches = read_model(builder, "int_matches").join(people, on="person_id")
    controls = matches[matches.control_rank > 0]
    assert ((controls.start_date < controls.case_date) & (controls.case_date <= controls.end_date)).all()
    assert not (controls.onset_date <= controls.case_date).any()
    assert controls.onset_date.notna().any() and controls.person_id.duplicated().any()
    assert not controls.duplicated(["match_id", "person_id"]).any()
    control_counts = controls.match_id.value_counts()
    for case in people[people.onset_date > START + pd.Timedelta(days=2400)].itertuples():
        is_at_risk = (people.start_date < case.onset_date) & (people.end_date >= case.onset_date)
        is_at_risk &= ~(people.onset_date <= case.onset_date)
        is_at_risk &= (people.sex == case.sex) & ((people.birth_year - case.birth_year).abs() <= 2)
        assert control_counts.get(case.Index, 0) == min(5, is_at_risk.sum())


def test_the_cohort_is_a_subset_of_the_finding_cohort_and_a_person_has_one_split(simulation):
    builder, *_ = simulation
    cohort, finding_cohort = read_model(builder, "cohort"), read_model(builder, "finding_cohort")
    assert len(cohort.merge(finding_cohort)) == len(cohort) == 2 * finding_cohort.is_case.sum()
    assert finding_cohort.groupby("person_id").split.nunique().max() == 1
    assert (cohort.split == "test").mean() == pytest.approx(0.2, abs=0.01)
    assert builder.query_rows("cohort_attrition", "cases, controls", "step_id = 'window_history'") == [
        (cohort.is_case.sum(),) * 2
    ]


def test_visit_count_is_the_number_of_dates_in_the_window(simulation):
    builder, _, diagnoses = simulation
    cohort = read_model(builder, "cohort").set_index("member_id")
    visits = cohort.reset_index().merge(diagnoses[["person_id", "date"]])
    expected = visits[visits.date.between(visits.history_start, visits.history_end)].groupby("member_id").date.nunique()
    assert cohort.visit_count.to_dict() == expected.to_dict()


def test_single_visit_findings_use_every_eligible_person_once(tmp_path):
    people = [(f"p{index}", 1940 + index % 3, "F", None) for index in range(200)] + [("lone_case", 1920, "M", None)]
    diagnoses = [(person[0], f"2018-{index % 12 + 1:02}-01", "I10") for index, person in enumerate(people)]
    diagnoses += [(person_id, date, "G30.9") for person_id, date, _ in diagnoses[::10]]
    builder = create_builder(tmp_path, {"history": "through_index"}, people=people, diagnoses=diagnoses)
    columns = "count(*), count(distinct person_id), sum(is_case), count(match_id), bool_and(is_single_visit)"
    assert builder.query_rows("finding_cohort", columns) == [(201, 201, 21, 0, True)]
    assert builder.query_rows("cohort_attrition", "cases, controls", "step_id = 'matched'") == [(20, 20)]


PERIODS = {
    "adjacent": ([("2013-01-01", "2013-12-31"), ("2014-01-01", "2014-12-31")], [("2013-01-01", "2014-12-31")]),
    "nested": (
        [("2010-01-01", "2015-12-31"), ("2011-01-01", "2011-02-01"), ("2013-01-01", "2016-06-30")],
        [("2010-01-01", "2016-06-30")],
    ),
    "repeated": ([("2013-01-01", "2013-12-31")] * 2, [("2013-01-01", "2013-12-31")]),
    "gap": ([("2013-01-01", "2013-12-30"), ("2014-01-01", "2014-12-31")],) * 2,
    "blank_end": ([("2013-01-01", None), ("2015-01-01", "2015-12-31")], [("2013-01-01", "2020-11-01")]),
    "placeholder_end": ([("2013-01-01", "9999-12-31")], [("2013-01-01", "2020-11-01")]),
    "placeholder_start": ([("1900-01-01", "2020-12-31")], [("2020-11-01", "2020-11-01")]),
}


def test_periods_are_merged_and_open_ones_end_with_the_data(tmp_path):
    builder = create_builder(
        tmp_path,
        people=[(name, 1940, "F", None) for name in PERIODS],
        diagnoses=[(name, "2020-11-01", "I10") for name in PERIODS],
        observation_periods=[(name, *period) for name, (periods, _) in PERIODS.items() for period in periods],
    )
    assert builder.query_rows("int_observed_periods", "person_id, observed_from::text, observed_to::text") == sorted(
        (name, *period) for name, (_, expected) in PERIODS.items() for period in expected
    )


@pytest.mark.parametrize(
    ("first_year", "placeholders"),
    [(2010, ["1900-01-01", "2099-12-31", "9999-12-31"]), (2150, ["1900-01-01", "9999-12-31"])],
)
def test_placeholder_dates_are_rejected_and_shifted_dates_are_kept(tmp_path, first_year, placeholders):
    dates = [f"{first_year + offset}-03-01" for offset in range(10)] + placeholders
    builder = create_builder(
        tmp_path,
        people=[("a", 1899, "F", death_date) for death_date in ("1900-01-01", dates[0], dates[9], "9999-12-31")],
        diagnoses=[("a", date, "I10") for date in dates],
    )
    rejected = builder.query_rows("int_diagnoses", "date::text", "reject_reason = 'placeholder or future date'")
    assert rejected == [(date,) for date in placeholders]
    assert builder.query_rows("int_person_records", "last_record::text, death_date::text") == [(dates[9], dates[9])]
