"""Drift checks on synthetic refreshes, through the studies' own queries and the history tables."""

import numpy as np
import pandas as pd
import pytest

from littlefox.core.errors import InputError
from littlefox.history.comparison import compare_runs
from littlefox.history.recording import record_run
from littlefox.pipeline.settings import parse_study
from littlefox.pipeline.stages import STUDIES
from littlefox.storage.duckdb import open_duckdb

BLOCK_RATES = np.geomspace(0.002, 2, 200)


@pytest.fixture
def database(tmp_path):
    with open_duckdb(create_study("noise", tmp_path)) as database:
        checks = {"check_id": "c", "severity": "error", "status": "passed", "failing_rows": 0, "total_rows": 9}
        database.write_table("validation", "checks", pd.DataFrame([checks]))
        database.write_table("results", "provenance", pd.DataFrame({"is_current": [True]}))
        yield database


def create_study(name, directory):
    return parse_study({"study": name, "source": {"format": "demo"}, "output": "."}, directory / "study.yml")


def record(database, name, tmp_path, data_key, results_key=None):
    record_run(database, create_study(name, tmp_path), STUDIES[name].history, str(data_key), results_key)


def write_blocks(database, generator, people, kept_share=1):
    """New people each time, whose records are clustered: a harder test than a refresh, which keeps most people."""
    rates = BLOCK_RATES * np.where(np.arange(200) == 150, kept_share, 1)
    counts = generator.poisson(rates * generator.gamma(0.3, 1 / 0.3, (people, 200)))
    usage = {"block_id": [f"B{index}" for index in range(200)]}
    for prefix, values in ("", counts), ("recent_", generator.binomial(counts, 0.2)):
        totals = {"people": values > 0, "records": values, "squared_records": values**2}
        usage |= {prefix + name: total.sum(axis=0) for name, total in totals.items()}
    database.write_table("marts", "block_usage", pd.DataFrame(usage).query("people > 0"))
    database.write_table("marts", "row_counts", pd.DataFrame({"input_table": ["people"], "rows_kept": [people]}))


def write_stays(database, generator, site_sizes, creatinine_factor=1):
    rows = []
    for site, size in site_sizes.items():
        for variable, share in {"hr": 1, "creatinine": 0.7, "lactate": 0.1}.items():
            counts = generator.poisson(generator.gamma(1, 5, size)) * (generator.random(size) < share)
            values = np.repeat(generator.lognormal(0, 0.6, size), counts)
            quantiles = np.quantile(
                values * creatinine_factor ** (variable == "creatinine"), [0.05, 0.25, 0.5, 0.75, 0.95]
            )
            row = {"variable": variable, "site": site, "stays_observed": (counts > 0).sum()}
            row |= dict(zip(["p05", "p25", "median", "p75", "p95"], quantiles, strict=True))
            rows.append(row | {"measuring_rate": counts.sum() / size / 48})
    database.write_table("marts", "icu_variable_sites", pd.DataFrame(rows))
    database.write_table("marts", "icu_stays", pd.DataFrame({"site": np.repeat([*site_sizes], [*site_sizes.values()])}))


def list_drifts(database, small_count=20):
    return [drift.description for drift in compare_runs(database.query_frame, small_count).list_drifts()]


@pytest.mark.parametrize("name", ["noise", "missingness"])
def test_at_least_19_of_20_ordinary_refreshes_raise_no_alarm(database, tmp_path, name):
    generator, alarm_count = np.random.default_rng(0), 0
    for month in range(21):
        if name == "noise":
            write_blocks(database, generator, 2000 + 40 * month)
        else:
            write_stays(database, generator, {"a": 600 + 10 * month, "b": 400})
        record(database, name, tmp_path, month)
        alarm_count += month > 0 and bool(list_drifts(database))
    assert len(database.query_frame("from history.runs")) == 21
    assert alarm_count <= 1


def test_a_block_that_lost_two_thirds_of_its_codes_is_the_cause_of_its_changed_verdict(database, tmp_path):
    generator = np.random.default_rng(1)
    for key, kept_share, verdict in ("a", 1, "robust"), ("b", 1 / 3, "no_evidence"):
        write_blocks(database, generator, 3000, kept_share)
        findings = {
            "block_id": ["B150", "B3"],
            "verdict": [verdict, "fragile"],
            "odds_ratio": 2,
            "ci_low": 1,
            "ci_high": 3,
        }
        database.write_table("results", "findings", pd.DataFrame(findings))
        record(database, "noise", tmp_path, key)
        record(database, "noise", tmp_path, key, results_key=key)
    drift, verdict = compare_runs(database.query_frame, 20).changes
    assert drift.description in [f"the share of records in B150 fell by about {percent}%" for percent in (60, 70)]
    assert (verdict.description, verdict.cause) == ("B150 went from robust to no evidence", drift.description)


def test_a_missing_site_and_a_changed_unit_are_named(database, tmp_path):
    generator = np.random.default_rng(2)
    write_stays(database, generator, {"a": 600, "b": 400})
    record(database, "missingness", tmp_path, "a")
    with pytest.raises(InputError, match="only one run"):
        list_drifts(database)
    write_stays(database, generator, {"a": 600}, creatinine_factor=88.4)
    record(database, "missingness", tmp_path, "b")
    assert sorted(list_drifts(database)) == [
        "the number of stays at site b fell to zero",
        "the values of creatinine at site a moved up; check its unit",
    ]


def test_no_size_or_name_is_given_where_a_count_or_a_difference_is_small(database, tmp_path):
    generator = np.random.default_rng(3)
    for key, site_sizes in enumerate([{"a": 900, "zq81": 300}, {"a": 450}]):
        write_stays(database, generator, site_sizes)
        record(database, "missingness", tmp_path, key)
    assert list_drifts(database, small_count=20)[0] == "the number of stays at site a fell by about 50%"
    assert list_drifts(database, small_count=450) == [
        "the number of stays at site a fell",
        "the number of stays at a small site fell to zero",
    ]
