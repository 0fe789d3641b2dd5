"""The folds of the designs that test every stay."""

import pytest

from tests.support.studies import MISSINGNESS_DEMO, query_warehouse

pytestmark = pytest.mark.slow

# A stay without a person_id is its own person.
STAYS = "select stay_id, coalesce(person_id, stay_id) as person_id, site from marts.icu_stays"
FOLD_MEMBERS = f"from marts.icu_splits join ({STAYS}) using (stay_id) where fold > 0"


@pytest.mark.parametrize("design", ["cross_validation", "leave_one_site_out"])
def test_each_stay_is_tested_once_and_no_person_is_on_both_sides_of_a_fold(run_shared_study, design):
    settings = MISSINGNESS_DEMO | {"source": {"format": "demo", "stays": 400}, "split": {"design": design}}
    study = run_shared_study(settings, "build")
    stays, members = query_warehouse(study, STAYS), query_warehouse(study, FOLD_MEMBERS)
    tested, trained = members[members.role == "test"], members[members.role == "train"]

    assert sorted(tested.stay_id) == sorted(stays.stay_id)
    assert tested.fold.nunique() == (5 if design == "cross_validation" else stays.site.nunique()) > 1
    for fold, fold_stays in tested.groupby("fold"):
        expected = stays[~stays.person_id.isin(fold_stays.person_id)]
        assert sorted(trained[trained.fold == fold].stay_id) == sorted(expected.stay_id)
        assert design == "cross_validation" or fold_stays.site.nunique() == 1
