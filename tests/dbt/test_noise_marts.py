"""Properties of the noise study's marts, on the demo and on real data."""

import duckdb
import numpy as np
import pytest
from scipy import stats

from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from tests.support.marts import list_differing_marts
from tests.support.studies import NOISE_DEMO, build_nhds_settings, build_synpuf_settings, query_warehouse


@pytest.fixture(scope="module")
def demo(run_shared_study):
    return run_shared_study(NOISE_DEMO, "build")


def read_cells(study, variant_id):
    words = query_warehouse(study, f"from marts.noisy_features where variant_id = '{variant_id}' order by member_id")
    return np.array([(words[f"word_{p // 60}"].to_numpy() >> p % 60) & 1 for p in range(285)], dtype=bool).T


def read_changes(study, variant_id):
    return read_cells(study, variant_id) ^ read_cells(study, "clean")


@pytest.mark.parametrize("mechanism", ["ncar", "nar", "nnar"])
def test_a_higher_rate_only_adds_changes(demo, mechanism):
    low, high = read_changes(demo, f"{mechanism}_0.05_r1"), read_changes(demo, f"{mechanism}_0.3_r1")
    assert low.any() and not (low & ~high).any()


def test_draws_are_independent_across_people_blocks_and_replicates(demo):
    flips, other = read_changes(demo, "ncar_0.3_r1"), read_changes(demo, "ncar_0.3_r2")
    people, blocks = flips.shape
    for counts, trials in ((flips.sum(axis=1), blocks), (flips.sum(axis=0), people)):
        dispersion = ((counts - 0.3 * trials) ** 2 / (trials * 0.21)).sum()
        assert 1e-4 < stats.chi2.cdf(dispersion, len(counts)) < 1 - 1e-4
    for series in (flips.T, flips[:300]):
        z = np.corrcoef(series)[np.triu_indices(len(series), 1)] * np.sqrt(series.shape[1])
        assert abs(z.mean()) < 0.03 and abs(z.std() - 1) < 0.02 and np.abs(z).max() < 5.5
    assert abs(np.corrcoef(flips.ravel(), other.ravel())[0, 1]) * np.sqrt(flips.size) < 4


def test_the_unpacked_clean_variant_is_the_block_features(demo):
    unpacked = query_warehouse(
        demo, "select person_id, block_id from marts.noisy_block_features where variant_id = 'clean' order by all"
    )
    assert unpacked.equals(query_warehouse(demo, "select person_id, block_id from marts.block_features order by all"))


def test_finding_replicates_have_the_configured_sensitivity_and_ppv(demo):
    def sum_bits(bits):
        return " + ".join(f"sum(bit_count({bits.format(word=f'word_{n}')}))" for n in range(5))

    counts = query_warehouse(
        demo,
        f"""select {sum_bits("clean.{word}")}, {sum_bits("noisy.{word}")}, {sum_bits("clean.{word} & noisy.{word}")}
        from marts.finding_replicates as noisy join marts.noisy_features as clean using (member_id)
        where clean.variant_id = 'clean'""",
    )
    true, recorded, both = counts.iloc[0]
    assert (both / true, both / recorded) == pytest.approx((0.67, 0.76), abs=0.003)


def test_many_blocks_outcome_noise_and_unrequested_variants(tmp_path):
    prefixes = [f"{letter}{number:02}" for letter in "EIJKMN" for number in range(100)]
    (tmp_path / "blocks.csv").write_text(
        "block_id,code_system,code\n" + "".join(f"it's {prefix},ICD10CM,{prefix}\n" for prefix in prefixes)
    )
    (tmp_path / "rates.csv").write_text("block_id,sensitivity,specificity\n*,0.2,1\n")
    settings = {
        "study": "noise",
        "source": {"format": "demo", "people": 2000},
        "features": "blocks.csv",
        "noise": {"mechanisms": ["outcome"], "rates": [0.3], "replicates": 1, "error_rates": "rates.csv"},
        "findings": {"sensitivity": 1, "ppv": 1},
    }
    run_study(study := parse_study(settings, tmp_path / "study.yml"), "build")
    wide = query_warehouse(study, "from marts.noisy_features where variant_id = 'clean' order by member_id")
    words = wide.filter(like="word_")
    assert words.shape[1] == 10 and words.word_9.any()
    assert np.bitwise_count(words.to_numpy()).sum() == len(query_warehouse(study, "from marts.block_features"))
    replicate = query_warehouse(study, "from marts.finding_replicates where replicate = 1 order by member_id")
    assert replicate.filter(like="word_").equals(words)

    variants = query_warehouse(study, "from marts.noise_variants").set_index("mechanism")
    labels = query_warehouse(study, "from marts.noisy_features where variant_id like 'outcome%' order by member_id")
    assert variants.sensitivity["outcome"] == pytest.approx(labels.is_case[wide.is_case].mean())
    assert variants.ppv["outcome"] == pytest.approx(wide.is_case[labels.is_case].mean())
    assert variants.sensitivity[["outcome", "error_rates"]].tolist() == pytest.approx([0.7, 0.2], abs=0.1)

    settings |= {"noise": {"mechanisms": [], "replicates": 1, "error_rates": "rates.csv"}, "analyses": []}
    run_study(study := parse_study(settings, tmp_path / "study.yml"), "build")
    assert set(query_warehouse(study, "from marts.noise_variants").mechanism) == {"none", "error_rates"}
    assert query_warehouse(study, "from marts.finding_replicate_words").empty


def test_a_matched_set_shares_its_sex_dates_and_split(demo):
    sets = query_warehouse(
        demo,
        """select count(*) as members, count(*) filter (is_case) as cases, max(age) - min(age) as years,
        count(distinct (sex, index_date, history_start, history_end, split)) as kinds
        from marts.cohort group by match_id""",
    )
    assert len(sets) > 1000
    assert (sets.members == 2).all() and (sets.cases == 1).all() and (sets.kinds == 1).all() and sets.years.max() <= 2


def test_shuffled_rows_on_one_thread_give_the_same_marts(demo, tmp_path):
    with duckdb.connect(demo.warehouse_path) as connection:
        for name in ("people", "diagnoses", "observation_periods"):
            rows = f"select * exclude (source_file, source_row) from input.input_{name} order by random()"
            connection.execute(f"copy ({rows}) to '{tmp_path / name}.csv'")
    settings = NOISE_DEMO | {"source": {"format": "flat", "path": "."}, "resources": {"threads": 1}}
    shuffled = parse_study(settings, tmp_path / "study.yml")
    run_study(shuffled, "build")
    assert list_differing_marts(shuffled, demo, skipped=["noise_settings", "rejected_rows"]) == []
    # Only the shuffled copy has files and line numbers.
    reasons = "select input_table, reason, count(*) from marts.rejected_rows group by all order by all"
    assert query_warehouse(shuffled, reasons).equals(query_warehouse(demo, reasons))


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("settings", "cases", "controls"), [(build_nhds_settings, 7509, 67839), (build_synpuf_settings, 3831, 14884)]
)
def test_the_papers_design_finds_the_cohort_that_a_plain_script_does(run_shared_study, data, settings, cases, controls):
    steps = query_warehouse(
        run_shared_study(settings(data), "build"), "select cases, controls from marts.cohort_attrition order by step"
    )
    assert steps.tail(2).to_numpy().tolist() == [[cases, controls], [cases, cases]]


@pytest.mark.real_data
def test_matching_on_nhds_leaves_no_age_difference(run_shared_study, data):
    settings = build_nhds_settings(data) | {
        "cohort": {},
        "noise": {"mechanisms": ["ncar"], "rates": [0.05], "replicates": 1},
    }
    groups = query_warehouse(
        run_shared_study(settings, "build"), "select count(*) as n, avg(age) as age from marts.cohort group by is_case"
    )
    assert groups.n.min() > 7400
    assert groups.age.max() - groups.age.min() < 1
