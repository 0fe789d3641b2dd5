"""Suppression is safe if a small count could have been another, and the output would be the same."""

from collections import defaultdict
from itertools import accumulate, combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from littlefox.stats.suppression import (
    Count,
    bucket_count,
    merge_sparse_bins,
    suppress_count,
    suppress_counts,
    suppress_matched_controls,
    suppress_partition,
)

seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)
limits = st.sampled_from([2, 5, 20])
sizes = st.lists(st.integers(0, 25) | st.integers(0, 300), min_size=1, max_size=7)


def format_counts(counts):
    return [str(count) for count in counts]


def test_an_attrition_step_that_loses_a_few_suppresses_the_count_before_it():
    assert format_counts(suppress_counts([1000, 995, 500, 500, 3], 20)) == [
        "995\N{EN DASH}1,015",
        "995",
        "500",
        "500",
        "≤20",
    ]


def test_a_count_near_its_total_is_suppressed():
    assert format_counts(suppress_count(count, 20, total=100) for count in (0, 20, 21, 79, 80, 100)) == [
        *("0", "≤20", "21", "79"),
        *("80\N{EN DASH}100", "100"),
    ]


def test_a_small_subgroup_suppresses_one_adjacent_count():
    assert format_counts(suppress_partition([100, 3, 50, 70], 20)) == ["100", "≤20", "33\N{EN DASH}53", "70"]


def test_bands():
    assert [
        (band.low, band.high) for band in (bucket_count(count, 20) for count in (0, 1, 20, 21, 100, 101, 12_608))
    ] == [
        *((0, 0), (0, 20), (0, 20), (21, 40)),
        *((81, 100), (101, 200), (12_001, 13_000)),
    ]


@seeded
@given(sizes)
def test_nothing_is_suppressed_at_zero(counts):
    exact = [Count(count, count) for count in counts]
    assert (
        suppress_counts(counts, 0, sum(counts))
        == suppress_partition(counts, 0)
        == [bucket_count(count, 0) for count in counts]
        == exact
    )
    assert merge_sparse_bins([[count] for count in counts], 0) == list(range(len(counts)))


@seeded
@given(sizes, limits)
def test_counts_far_apart_stay_exact(steps, limit):
    parts = [step + limit + 1 for step in steps]
    assert all(
        count.is_exact for count in [*suppress_counts(accumulate(parts), limit), *suppress_partition(parts, limit)]
    )


@seeded
@given(sizes, limits, st.booleans())
def test_ranges_are_true_and_no_two_exact_counts_differ_by_a_small_one(steps, limit, has_total):
    *counts, total = accumulate(steps)
    suppressed = suppress_counts(counts, limit, total if has_total else None)
    assert all(count.low <= true <= count.high for true, count in zip(counts, suppressed, strict=True))
    exact = [
        0,
        *(count.low for count in suppressed if count.is_exact),
        *([total] if has_total and total > limit else []),
    ]
    assert not any(0 < abs(a - b) <= limit for a, b in combinations(exact, 2))


@seeded
@given(sizes, limits, st.booleans(), st.data())
def test_a_suppressed_count_could_be_any_other_inside_its_range(steps, limit, has_total, data):
    *counts, total = accumulate(steps)
    total = total if has_total else None
    suppressed = suppress_counts(counts, limit, total)
    others = [
        count.low if count.is_exact else data.draw(st.integers(count.low + 1, count.high - 1)) for count in suppressed
    ]
    assert suppress_counts(others, limit, total) == suppressed


@pytest.mark.parametrize("total", range(4, 22))
def test_no_reader_can_solve_for_a_small_part(total):
    """Against a reader who knows the method and the total, and tries every table that could have given the output."""
    limit, tables = 3, {}
    for parts in product(range(total + 1), repeat=3):
        if sum(parts) <= total:
            table = (*parts, total - sum(parts))
            tables.setdefault(tuple(suppress_partition(table, limit)), []).append(table)
    groups = [cells for size in (1, 2, 3) for cells in combinations(range(4), size)]
    for candidates, cells in product(tables.values(), groups):
        possible = {sum(table[cell] for cell in cells) for table in candidates}
        assert len(possible) > 1 or not 0 < min(possible) <= limit


@seeded
@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=12), limits)
def test_no_merged_bin_has_a_small_count(bins, limit):
    indices = merge_sparse_bins(bins, limit)
    assert indices == sorted(indices)
    for column, index in product(zip(*bins, strict=True), set(indices)):
        merged = sum(count for count, other in zip(column, indices, strict=True) if other == index)
        assert not 0 < merged <= limit or merged == sum(column)


@seeded
@given(st.integers(1, 10**7) | st.integers(1, 200), limits)
def test_a_band_holds_its_count_and_is_never_narrow(count, limit):
    band = bucket_count(count, limit)
    assert band.low <= count <= band.high
    assert band.high - band.low + 1 >= limit


@seeded
@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), min_size=1, max_size=12), limits, st.data())
def test_no_edge_of_a_merged_bin_is_near_a_published_point(bins, limit, data):
    point = data.draw(st.tuples(st.integers(0, 200), st.integers(0, 200)))
    indices = merge_sparse_bins(bins, limit, [point])
    for end in (end for end in range(1, len(bins)) if indices[end] != indices[end - 1]):
        edge = map(sum, zip(*bins[:end], strict=True))
        assert not any(0 < abs(a - b) <= limit for a, b in zip(edge, point, strict=True))


def test_a_count_near_a_suppressed_total_does_not_reveal_that_total():
    assert [suppress_count(count, 20, Count(100, 120)) for count in (79, 80, 110)] == [
        Count(79, 79),
        *[Count(80, 120)] * 2,
    ]


def test_incomplete_matched_sets_make_the_controls_a_range():
    assert suppress_matched_controls([100, 100], [900, 297], 1, 3, 20) == [Count(900, 900), Count(260, 300)]
    assert suppress_matched_controls([100, 100], [900, 300], 1, 3, 20) == [Count(900, 900), Count(300, 300)]
    assert suppress_matched_controls([100, 100], [303, 300], 1, 3, 20) == [Count(280, 320), Count(300, 300)]


@pytest.mark.parametrize("ratio", [1, 2, 3])
def test_no_reader_can_solve_for_a_small_count_of_matched_sets(ratio):
    """Against a reader who knows the method, and tries every pair of matched steps that could have given the output."""
    limit, candidates = 2, defaultdict(list)
    for cases, lost_cases, shortfall, lost_controls in product(range(17), range(7), range(13), range(19)):
        earlier = ratio * (cases + lost_cases) - shortfall
        controls = earlier - lost_controls
        if earlier >= cases + lost_cases and cases <= controls <= ratio * cases and lost_controls >= lost_cases:
            columns = [99, cases + lost_cases, cases], [200, earlier, controls]
            published = suppress_matched_controls(*columns, 1, ratio, limit)
            assert all(count.low <= true <= count.high for count, true in zip(published, columns[1], strict=True))
            counts = cases, lost_cases, shortfall, lost_controls, controls, ratio * cases - controls
            candidates[*suppress_counts(columns[0], limit), *published].append(counts)
    for tables in candidates.values():
        # Near the bounds of the search, some candidates are missing.
        if all(table[0] < 14 and table[1] < 5 and table[2] < 9 and table[3] < 14 for table in tables):
            assert not [
                values
                for values in map(set, zip(*tables, strict=True))
                if len(values) == 1 and 0 < min(values) <= limit
            ]
