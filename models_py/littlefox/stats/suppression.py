"""Suppression of small counts of people, and of the counts from which they could be derived.

A suppressed count becomes a range whose bounds depend only on published counts. Every value in the range would have
given the same output, so no arithmetic on the output can distinguish them. docs/privacy.md has the full argument.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

type Point = Sequence[int]
"""Counts that are published together, such as the true and false positives at a threshold."""


@dataclass(frozen=True)
class Count:
    """The published bounds of a count. As text: 1,234 or ≤20 or 1,235-1,254."""

    low: int
    high: int

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    def __str__(self) -> str:
        if self.is_exact:
            return f"{self.low:,}"
        return f"≤{self.high:,}" if self.low == 0 else f"{self.low:,}\N{EN DASH}{self.high:,}"

    def __sub__(self, part: Count) -> Count:
        return Count(max(self.low - part.high, 0), max(self.high - part.low, 0))


def suppress_counts(counts: Iterable[int], limit: int, total: int | Count | None = None) -> list[Count]:
    """Nested counts, which a reader could subtract from each other or from `total`, such as attrition steps.

    A count stays exact unless it is within 1 to `limit` of zero, of a smaller count that stays exact, or of `total`.
    """
    counts = [int(count) for count in counts]
    bound = total if total is None or isinstance(total, Count) else Count(int(total), int(total))
    if bound and 0 < bound.high <= limit:
        return [Count(0, limit)] * len(counts)
    published, previous = {}, 0
    for count in sorted(set(counts)):
        if count == previous or Count(count, count) == bound:
            published[count] = Count(count, count)
        elif bound and bound.low - previous <= 2 * limit:
            # The next two ranges would overlap here, and the choice between them would narrow both.
            published[count] = Count(previous, bound.high)
        elif count - previous <= limit:
            published[count] = Count(previous, previous + limit)
        elif bound and bound.low - count <= limit:
            published[count] = Count(bound.low - limit, bound.high)
        else:
            published[count], previous = Count(count, count), count
    return [published[count] for count in counts]


def suppress_count(count: int, limit: int, total: int | Count | None = None) -> Count:
    """A count that has no relation to any other, except to be part of `total`."""
    return suppress_counts([count], limit, total)[0]


def suppress_relative_count(count: int, limit: int, published: Mapping[int, Count]) -> Count:
    """A count that is nested with others, given as a map from their true values to their published ones."""
    if count in published:
        return published[count]
    near = [other for other in (Count(0, 0), *published.values()) if other.low - limit <= count <= other.high + limit]
    if not (limit and near):
        return Count(int(count), int(count))
    return Count(max(min(other.low for other in near) - limit, 0), max(other.high for other in near) + limit)


def suppress_partition(parts: Iterable[int], limit: int) -> list[Count]:
    """Counts that add up to a published total, such as subgroup sizes: their cumulative sums are suppressed."""
    sums = [0, *accumulate(int(part) for part in parts)]
    return [after - before for before, after in pairwise(suppress_counts(sums, limit, total=sums[-1]))]


def suppress_matched_controls(
    cases: Sequence[int], controls: Sequence[int], first_matched: int, ratio: int, limit: int
) -> list[Count]:
    """The controls after each attrition step, where the steps from index `first_matched` on count matched sets.

    Matched controls are `ratio` times the cases less a shortfall, which counts incomplete sets. Unless all of those are
    exact, the last step has its own shortfall suppressed, and earlier ones have only the bounds that the rest implies.
    """
    sets = suppress_counts(cases, limit)[first_matched:]
    shortfalls = [ratio * a - b for a, b in zip(cases, controls, strict=True)][first_matched:]
    maxima = [Count((ratio - 1) * count.low, (ratio - 1) * count.high) for count in sets]
    gaps = [suppress_count(n, limit * (ratio - 1), maximum) for n, maximum in zip(shortfalls, maxima, strict=True)]
    matched = [Count(ratio * count.low, ratio * count.high) - gap for count, gap in zip(sets, gaps, strict=True)]
    if 0 < controls[first_matched] - controls[-1] <= limit or not all(count.is_exact for count in matched):
        matched[:-1] = [Count(max(count.low, matched[-1].low), ratio * count.high) for count in sets[:-1]]
    # The controls before matching are nested with the matched ones, whose published bounds stand in for them.
    low, high, candidates = matched[-1].low, matched[0].high, controls[:first_matched]
    others = [n for n in candidates if not n or low == n == high or not low - limit <= n <= high + limit]
    published = dict(zip(others, suppress_counts(others, limit), strict=True))
    return [*(published.get(n) or Count(max(low - limit, 0), high + limit) for n in candidates), *matched]


def select_distant_points(points: Iterable[Point], limit: int, published: Iterable[Point]) -> list[bool]:
    """Which points can be published, in turn: those with no count within 1 to `limit` of that of a published point."""
    published, is_selected = list(published), []
    for point in points:
        gaps = (abs(a - b) for other in published for a, b in zip(point, other, strict=True))
        is_selected.append(not any(0 < gap <= limit for gap in gaps))
        published += [point] * is_selected[-1]
    return is_selected


def merge_sparse_bins(bins: Iterable[Point], limit: int, published: Iterable[Point] = ()) -> list[int]:
    """The index of the merged bin that each bin belongs to. `published` has cumulative counts known from elsewhere.

    No count of a merged bin is small, unless that of all the bins together is: then the plot must be omitted.
    """
    edges = list(zip(*map(accumulate, zip(*bins, strict=True)), strict=True))
    if not edges:
        return []
    is_edge = select_distant_points(edges[:-1], limit, [[0] * len(edges[0]), edges[-1], *published])
    return [0, *accumulate(map(int, is_edge))]


def bucket_count(count: int, limit: int) -> Count:
    """A count whose relations to the others are many or unknown, such as the rows that fail a check: always a band."""
    count = int(count)
    if not limit or not count:
        return Count(count, count)
    width = limit if count <= 5 * limit else max(5 * limit, 10 ** (len(str(count - 1)) - 2))
    start = (count - 1) // width * width
    return Count(start + 1 if start else 0, start + width)
