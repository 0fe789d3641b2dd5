"""The whole of training on small synthetic marts, where a case that dbt's demo never makes can be set up."""

import duckdb
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.sparse import csr_array
from scipy.special import expit

from benchmarks.synthetic_blocks import misclassify_blocks
from littlefox.core.errors import InputError
from littlefox.pipeline.settings import parse_study
from littlefox.storage.duckdb import DuckDBEngine
from littlefox.storage.state import StateStore
from littlefox.studies.noise.dataset import Records
from littlefox.studies.noise.results import compute_results

LOG_ODDS_RATIOS = {"strong": 1.2, "borderline": 0.45, "null": 0, "protective": -1, "rare": 0, "scarce": 0}
RATES = ["sensitivity", "specificity", "ppv", "npv"]
PREVALENCES = [0.3, 0.3, 0.3, 0.3, 0.004, 0.03]


def pack_blocks(blocks):
    words = pd.DataFrame(
        {"member_id": list(map(str, range(len(blocks)))), "word_index": 0, "bits": blocks @ 2 ** np.arange(6)}
    )
    return words.query("bits > 0")


def build_marts(person_count=3000, rates=(0.05, 0.45), error_rates=(), review=()):
    random = np.random.default_rng(1)
    blocks = random.random((person_count, len(PREVALENCES))) < PREVALENCES
    is_case = random.random(person_count) < expit(blocks @ list(LOG_ODDS_RATIOS.values()) - 0.2)
    variants = {("clean", "none", 0, 0): blocks}
    for rate in rates:
        variants |= {
            (f"ncar_{rate}_r{n}", "ncar", rate, n): misclassify_blocks(blocks, 1 - rate, 1 - rate, n) for n in (1, 2)
        }
    specificity = np.array([0.99, 0.3, 0.99, 0.99, 0.999, 0.999])
    ids, site = list(map(str, range(person_count))), np.where(np.arange(person_count) % 2, "north", "south")
    day = pd.Timestamp("2020-01-01")
    tables = {
        "cohort": pd.DataFrame({"member_id": ids, "person_id": ids}).assign(
            visit_count=1,
            is_single_visit=True,
            is_case=is_case,
            split=np.where(np.arange(person_count) % 5, "train", "test"),
            age=random.integers(55, 90, person_count),
            sex="F",
            match_id=None,
            **dict.fromkeys(["index_date", "history_start", "history_end"], day),
        ),
        "code_blocks": pd.DataFrame({"block_id": list(LOG_ODDS_RATIOS), "name": "", "position": range(6)}),
        "block_counts": pd.DataFrame(
            {"block_id": list(LOG_ODDS_RATIOS), "cases": blocks[is_case].sum(0), "controls": blocks[~is_case].sum(0)}
        ),
        "finding_words": pack_blocks(blocks),
        "member_attributes": pd.concat(
            pd.DataFrame({"person_id": ids, "attribute": name, "value": values})
            for name, values in {
                "site": site,
                "score": (random.normal(size=person_count) + 2 * blocks[:, 0]).astype(str),
            }.items()
        ),
        "variant_outcomes": pd.DataFrame({"variant_id": "outcome", "member_id": ["0"], "is_case": True}),
        "noise_variants": pd.DataFrame(list(variants), columns=["variant_id", "mechanism", "rate", "replicate"]),
        "variant_words": pd.concat(pack_blocks(noisy).assign(variant_id=key[0]) for key, noisy in variants.items()),
        "finding_replicate_words": pd.concat(
            pack_blocks(misclassify_blocks(blocks, 0.8, specificity, n)).assign(replicate=n) for n in range(5)
        ),
        "gem_policy_words": pd.concat(
            [
                pack_blocks(blocks).assign(gem_policy="every_target"),
                pack_blocks(blocks & (np.arange(6) != 3)).assign(gem_policy="exact_only"),
            ]
        ),
        "error_rate_evidence": pd.DataFrame(
            [("", "", *rates) for rates in error_rates],
            columns=["subgroup", "level", "block_id", "is_case", "applies_to", *(f"{x}_distribution" for x in RATES)],
        ),
        "chart_review": pd.DataFrame(review, columns=["person_id", "block_id", "is_present"]),
    }
    tables |= {"finding_cohort": tables["cohort"], "finding_block_counts": tables["block_counts"]}
    engine = DuckDBEngine(duckdb.connect())
    engine.connection.execute("create schema marts; create schema meta; create table meta.fits (key text, arrays blob)")
    for name, rows in tables.items():
        engine.connection.from_df(rows.sample(frac=1)).create(f"marts.{name}")
    return engine


def train_study(engine, directory, **settings):
    defaults = {"study": "noise", "source": {"format": "demo"}, "models": ["logistic"]}
    study = parse_study(defaults | settings, directory / "study.yml")
    return compute_results(study, engine, StateStore(engine))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return train_study(build_marts(), tmp_path_factory.mktemp("study"))


def test_position_p_is_bit_p_mod_60_of_word_p_div_60():
    words = csr_array(np.array([[1 + 2**59, 1, 0, 0, 2**44], [0, 0, 0, 0, 0], [0, 0, 4, 0, 0]]))
    blocks = Records(words, np.array([True, False, False]), 285).unpack_blocks()
    assert np.argwhere(blocks.toarray()).tolist() == [[0, 0], [0, 59], [0, 60], [0, 284], [2, 122]]


def test_each_block_gets_its_verdict(results):
    findings = results["findings"].set_index("block_id")
    expected = ["robust", "fragile", "no_evidence", "robust", "not_estimable", "no_evidence"]
    assert list(findings["verdict"]) == expected
    assert findings.loc["strong", "ci_low"] < np.exp(1.2) < findings.loc["strong", "ci_high"]


def test_a_block_that_a_gem_policy_cannot_estimate_is_no_changed_result(results):
    row = results["gem_policy_findings"].set_index(["gem_policy", "block_id"]).loc["exact_only", "protective"]
    assert (row["finding"], row["differs"]) == ("not_estimable", False)
    assert not results["findings"]["depends_on_gem_policy"].any()


@pytest.mark.parametrize("question", [{}, {"covariates": ["null"]}, {"exposures": ["strong"], "subgroups": ["site"]}])
def test_every_kind_of_evidence_reaches_every_kind_of_model(tmp_path, question):
    members = read_members(build_marts())[:600]
    review = [(row.person_id, "strong", bool(row.strong)) for row in members.itertuples()]
    rates = [("protective", is_case, "all", "40/50", "1", None, None) for is_case in (False, True)]
    engine = build_marts(error_rates=rates, review=[*review, ("unknown", "strong", True)])
    settings = {"correction": {"outcome_ppv": "80/100"}, "findings": {"negative_controls": ["null"]}, "models": []}
    tables = train_study(engine, tmp_path, **settings, **question)
    findings = tables["findings"].set_index("block_id")
    assert findings.loc["strong", "evidence"] == "chart_review+outcome_rates"
    assert findings.loc["strong", "corrected_odds_ratio"] > 1.1 * findings.loc["strong", "odds_ratio"]
    assert list(tables["bias_evidence"].loc[0, ["reviewed_members", "reviewed_non_members"]]) == [600, 1]
    if "exposures" in question:
        assert set(tables["subgroup_findings"]["evidence"]) == {"chart_review+outcome_rates"}
    else:
        assert findings.loc["protective", "evidence"] == "error_rates+negative_controls+outcome_rates"


def test_a_chart_review_of_no_member_is_rejected(tmp_path):
    with pytest.raises(InputError, match="none of its `person_id` values"):
        train_study(build_marts(person_count=300, review=[("007", "strong", True)]), tmp_path, models=[])


def read_members(engine):
    members = engine.query_frame("select * from marts.cohort left join marts.finding_words using (member_id)")
    attributes = engine.query_frame("from marts.member_attributes").pivot(index="person_id", columns="attribute")[
        "value"
    ]
    bits = members["bits"].fillna(0).to_numpy(int)
    blocks = {block_id: bits >> position & 1 for position, block_id in enumerate(LOG_ODDS_RATIOS)}
    return members.join(attributes, on="person_id").assign(**blocks).astype({"is_case": int, "score": float})


def write_spline_term(values):
    low, *inner, high = values.quantile([0.05, 0.35, 0.65, 0.95])
    return f"cr({values.name}, knots={inner}, lower_bound={low}, upper_bound={high}, constraints='center')"


def fit_reference(members, terms):
    return smf.logit(f"is_case ~ {write_spline_term(members['age'])} + {terms}", members).fit(disp=False)


def test_named_exposures_are_adjusted_for_the_named_covariates_and_tested_as_a_family(tmp_path):
    engine = build_marts()
    question = {"exposures": ["strong", "null"], "covariates": ["protective", "Site", "score", "age"], "models": []}
    tables = train_study(engine, tmp_path, **question)
    findings, members = tables["findings"].set_index("block_id"), read_members(engine)
    assert list(findings.index) == ["strong", "null"]
    for block_id, row in findings.iterrows():
        expected = fit_reference(members, f"{block_id} + protective + site + {write_spline_term(members['score'])}")
        limits = np.exp([expected.params[block_id], *expected.conf_int().loc[block_id]])
        assert list(row[["odds_ratio", "ci_low", "ci_high"]]) == pytest.approx(list(limits), rel=0.02)
        table = pd.crosstab(members[block_id], members["is_case"]).to_numpy()
        assert row["crude_odds_ratio"] == pytest.approx(table[0, 0] * table[1, 1] / (table[0, 1] * table[1, 0]))
    assert list(findings["q_value"] / findings["p_value"]) == pytest.approx([2, 1])
    assert findings.loc["null", "verdict"] == "no_evidence"
    assert list(findings["share_kept"]) == [1, 0]
    assert set(tables["tipping_points"]["block_id"]) == {"strong", "null"}
    assert list(tables["finding_covariates"]["kind"]) == ["block", "categorical", "numeric"]


def test_covariates_without_exposures_test_each_block_separately(tmp_path):
    engine = build_marts()
    tables = train_study(engine, tmp_path, covariates=["strong"], models=[])
    findings = tables["findings"].set_index("block_id")
    members = read_members(engine)
    for block_id in ("strong", "borderline", "protective"):
        expected = fit_reference(members, f"strong + {block_id}").params[block_id]
        assert findings.loc[block_id, "odds_ratio"] == pytest.approx(np.exp(expected), rel=0.01)
    assert findings.loc["rare", "verdict"] == "not_estimable"
    exact_only = tables["gem_policy_findings"].query("gem_policy == 'exact_only'").set_index("block_id")
    assert exact_only.loc["borderline", "odds_ratio"] == findings.loc["borderline", "odds_ratio"]
    assert exact_only.loc["protective", "finding"] == "not_estimable"


def test_a_gem_policy_that_changes_a_covariate_changes_every_scanned_estimate(tmp_path):
    tables = train_study(build_marts(), tmp_path, covariates=["protective"], models=[])
    policies = tables["gem_policy_findings"].query("block_id == 'strong'").set_index("gem_policy")["odds_ratio"]
    unadjusted = fit_reference(read_members(build_marts()), "strong").params["strong"]
    assert policies["exact_only"] == pytest.approx(np.exp(unadjusted), rel=0.01)
    assert policies["every_target"] == tables["findings"]["odds_ratio"][0] > 1.02 * policies["exact_only"]


def test_subgroups_match_a_model_with_interaction_terms(tmp_path):
    engine = build_marts()
    tables = train_study(engine, tmp_path, exposures=["strong"], covariates=[], subgroups=["site", "age"], models=[])
    expected = fit_reference(read_members(engine), "site * strong")
    north, difference = expected.params[["strong", "site[T.south]:strong"]]
    levels = tables["subgroup_findings"].set_index("subgroup")
    assert list(levels.loc["site", "odds_ratio"]) == pytest.approx(np.exp([north, north + difference]), rel=0.02)
    assert list(levels.loc["site", "level_cases"] + levels.loc["site", "level_controls"]) == [1500, 1500]
    tests = tables["subgroup_interactions"].set_index("subgroup")
    assert tests.loc["site", "p_value"] == pytest.approx(expected.pvalues["site[T.south]:strong"], abs=0.04)
    assert list(tests["level_count"]) == [2, 4]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"exposures": ["Strong"]}, "exposures: `Strong` is not a block id; did you mean `strong`"),
        ({"covariates": ["sites"]}, "covariates: `sites` is not a block id or a column of people.*did you mean `site`"),
        ({"subgroups": ["strong"]}, "subgroups: `strong` is not a column of people"),
    ],
)
def test_an_unknown_name_is_rejected(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        train_study(build_marts(person_count=200), tmp_path, **settings)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, (3, 3, 50)),
        ({"exposures": "af"}, (0, 0, 50)),
        ({"covariates": []}, (0, 0, 0)),
        ({"exposures": "af", "noise": {"rates": [0.1]}}, (0, 3, 50)),
        ({"covariates": "race", "models": "svm", "findings": {"ppv": 0.8}}, (1, 3, 50)),
    ],
)
def test_a_question_omits_the_classifiers_and_noise_that_it_does_not_ask_for(tmp_path, settings, expected):
    study = parse_study({"study": "noise", "source": {"format": "demo"}} | settings, tmp_path / "study.yml")
    assert (len(study.models), len(study.noise.mechanisms), study.findings.replicates) == expected


def test_effects_decay_and_tip(results):
    decay = results["finding_decay"].query("block_id == 'strong'")
    # Three standard errors of the mean of two replicates.
    assert list(decay["effect_left"]) == pytest.approx([1, 0.86, 0.08], abs=0.14)
    assert results["tipping_points"].set_index("block_id").loc["borderline", "tipping_rate"] == 0.45


def test_the_top_blocks_are_ranked_by_signed_impact_among_those_common_enough(results):
    top = results["top_impacts"].query("rate == 0").sort_values("clean_rank")["block_id"].tolist()
    assert (top[0], top[-1], len(top)) == ("strong", "protective", 5)
    change = results["impact_by_rate"].query("block_id == 'protective'")["weight_change_percent"]
    assert list(change) == pytest.approx([0, -14, -92], abs=10)


def test_rates_given_too_low_undercorrect_and_too_high_overcorrect(results):
    slopes = results["correction_summary"].query("rate == 0.05").set_index("rate_multiple")["corrected_slope"]
    assert slopes.is_monotonic_increasing
    assert slopes[0.5] < 1 < slopes[1.5]
    assert slopes[1] == pytest.approx(1, abs=0.05)


def test_results_do_not_depend_on_threads_row_order_or_cached_fits(tmp_path):
    settings, engine = {"models": ["svm", "xgboost"]}, build_marts(person_count=600)
    first = train_study(engine, tmp_path, resources={"threads": 2}, **settings)
    cached = train_study(engine, tmp_path, **settings)
    alone = train_study(build_marts(person_count=600), tmp_path, resources={"threads": 1}, **settings)
    for name, table in first.items():
        pd.testing.assert_frame_equal(table, cached[name], check_exact=True)
        pd.testing.assert_frame_equal(table, alone[name], check_exact=True)


def test_a_new_rate_or_model_fits_only_what_is_new(tmp_path):
    before, after = build_marts(rates=[0.05]), build_marts(rates=[0.05, 0.1])
    train_study(before, tmp_path, analyses=[])
    after.connection.from_arrow(before.query_arrow("select * from meta.fits")).insert_into("meta.fits")
    train_study(after, tmp_path, analyses=[], models=["logistic", "svm"])
    assert len(after.query_frame("select key from meta.fits")) == 5 * 2


def test_tables_keep_their_columns_when_there_is_nothing_to_put_in_them(results, tmp_path):
    empty = train_study(build_marts(person_count=60), tmp_path, analyses=[], models=[])
    assert empty["findings"].empty and empty["paper_claims"].empty
    assert {name: dict(table.dtypes) for name, table in empty.items()} == {
        name: dict(table.dtypes) for name, table in results.items()
    }


def test_a_cohort_with_no_common_block_has_no_findings(tmp_path):
    assert set(train_study(build_marts(person_count=60), tmp_path)["findings"]["verdict"]) == {"not_estimable"}


def test_a_cohort_too_small_to_model_says_so(tmp_path):
    with pytest.raises(InputError, match="too small to model"):
        train_study(build_marts(person_count=30), tmp_path)


def test_the_studys_own_data_is_corrected_over_a_range_of_rates(tmp_path):
    correction = {"sensitivity": [0.7, 0.9], "specificity": [0.95]}
    table = train_study(build_marts(), tmp_path, analyses=["correction"], correction=correction)["corrected_findings"]
    low, high, span = (row for _, row in table.query("block_id == 'strong'").iterrows())
    assert low["corrected"] > high["corrected"] > high["naive"]
    assert (span["scenario"], span["ci_low"], span["ci_high"]) == ("range", high["ci_low"], low["ci_high"])
    assert table.query("block_id == 'scarce'")["reason"].str.contains("less often").all()


def test_a_file_of_rates_gives_what_the_same_rates_in_the_study_file_give(tmp_path):
    rates = [(block, group, "all", "0.8", None, "0.9", None) for block in LOG_ODDS_RATIOS for group in (False, True)]
    settings = {"analyses": ["correction"], "correction": {"sensitivity": [0.8], "ppv": [0.9]}}
    table = train_study(build_marts(error_rates=rates), tmp_path, **settings)["corrected_findings"]
    corrected = table.pivot(index="block_id", columns="scenario", values="corrected")
    assert list(corrected["error_rates"]) == pytest.approx(list(corrected["sensitivity 0.8, PPV 0.9"]))


@pytest.mark.parametrize("given", [["sensitivity"], ["ppv"], ["sensitivity", "ppv", "specificity"]])
def test_incomplete_error_rates_are_refused(tmp_path, given):
    with pytest.raises(InputError, match="either `specificity` or `ppv`"):
        train_study(None, tmp_path, correction={name: [0.9] for name in given})
