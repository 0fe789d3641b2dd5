"""The cohorts and their blocks, as sparse matrices in the order of member_id."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from littlefox.core.errors import InputError
from littlefox.core.hashing import hash_values
from littlefox.storage.engine import Engine
from littlefox.studies.noise.thresholds import COUNT_THRESHOLD

_BITS_PER_WORD = 60


@dataclass(frozen=True)
class Records:
    """One version of the cohort's data. It stays packed until a fit needs it."""

    words: csr_array
    """Members by word index. Block p is bit p % 60 of word p // 60."""
    is_case: np.ndarray
    block_count: int

    def compute_hash(self) -> str:
        return hash_values(self.words.data, self.words.indices, self.words.indptr, self.is_case, self.block_count)

    def unpack_blocks(self) -> csr_array:
        """Members by blocks, 1 where the member has the block."""
        words = self.words.data
        bit_indexes = np.flatnonzero(np.unpackbits(words.astype("<i8").view(np.uint8), bitorder="little").view(bool))
        positions = self.words.indices[bit_indexes >> 6] * _BITS_PER_WORD + (bit_indexes & 63)
        row_starts = np.r_[0, np.bitwise_count(words).cumsum(dtype=np.int64)][self.words.indptr]
        matrix = np.ones(len(positions)), positions.astype(np.int32), row_starts.astype(np.int32)
        return csr_array(matrix, (len(self.is_case), self.block_count))


@dataclass(frozen=True)
class Cohort:
    members: pd.DataFrame
    """A person may be several members."""
    blocks: pd.DataFrame
    """Indexed by position. `cases` and `controls` count people."""
    variants: pd.DataFrame
    recorded: Records

    @property
    def is_train(self) -> np.ndarray:
        return (self.members["split"] == "train").to_numpy()

    def select_members(self, is_selected: np.ndarray) -> Cohort:
        members = self.members[is_selected].reset_index(drop=True)
        recorded = replace(self.recorded, words=self.recorded.words[is_selected], is_case=members["is_case"].to_numpy())
        blocks = self.blocks[["block_id", "name"]].join(count_people(members, recorded))
        return replace(self, members=members, blocks=blocks, recorded=recorded)


def read_cohort(engine: Engine) -> Cohort:
    """The cohort of the classifiers, of which every noise variant is a copy."""
    cohort = _read_members(engine, "cohort", "block_counts")
    variants = engine.query_frame("select variant_id, mechanism, rate, replicate from marts.noise_variants")
    variants = variants.sort_values(["mechanism", "rate", "replicate"], ignore_index=True)
    return replace(cohort, variants=variants, recorded=read_words(engine, cohort, "variant_words", variant_id="clean"))


def read_finding_cohort(engine: Engine) -> Cohort:
    """The cohort of the findings, which has more controls and no variants."""
    cohort = _read_members(engine, "finding_cohort", "finding_block_counts")
    return replace(cohort, recorded=read_words(engine, cohort, "finding_words"))


def _read_members(engine: Engine, mart: str, count_mart: str) -> Cohort:
    """A cohort whose records have no blocks yet."""
    members = engine.query_frame(f"""
        select
            member_id, person_id, is_case, split, age, sex, index_date, history_start, history_end, visit_count,
            is_single_visit, match_id is not null as is_matched
        from marts.{mart} order by member_id
    """)
    sizes = members.groupby("is_case")["person_id"].nunique()
    if len(sizes) < 2 or sizes.min() <= COUNT_THRESHOLD:
        raise InputError(
            f"the cohort is too small to model: it needs more than {COUNT_THRESHOLD} cases and {COUNT_THRESHOLD} "
            "controls; marts.cohort_attrition shows which step excluded people"
        )
    blocks = engine.query_frame(f"""
        select blocks.block_id, blocks.name, counts.cases, counts.controls
        from marts.code_blocks as blocks inner join marts.{count_mart} as counts on blocks.block_id = counts.block_id
        order by blocks.position
    """)
    words = csr_array((len(members), len(blocks) // _BITS_PER_WORD + 1), dtype=np.int64)
    return Cohort(
        members, _mark_ranked(blocks), pd.DataFrame(), Records(words, members["is_case"].to_numpy(), len(blocks))
    )


def count_people(members: pd.DataFrame, records: Records) -> pd.DataFrame:
    """The cases and controls with each block, in a subgroup or under a GEM policy, for which no mart has counts."""
    person_indexes, blocks = pd.factorize(members["person_id"])[0], records.unpack_blocks()
    counts = {}
    for name, is_member in (("cases", records.is_case), ("controls", ~records.is_case)):
        by_person = csr_array((is_member * 1.0, (person_indexes, np.arange(len(members))))) @ blocks
        counts[name] = by_person.count_nonzero(axis=0)
    return _mark_ranked(pd.DataFrame(counts))


def _mark_ranked(counts: pd.DataFrame) -> pd.DataFrame:
    return counts.assign(is_ranked=counts[["cases", "controls"]].min(axis=1) > COUNT_THRESHOLD)


def select_model_blocks(counts: pd.DataFrame) -> np.ndarray:
    """The positions of the blocks that a regression includes. The choice must not depend on the outcome."""
    return np.flatnonzero(counts["cases"] + counts["controls"] > COUNT_THRESHOLD)


def read_words(engine: Engine, cohort: Cohort, mart: str, **filters: str | int) -> Records:
    """The cohort's records, with the blocks of the rows of `mart` whose columns equal `filters`."""
    rows, word_indexes, bits = _read_member_rows(engine, cohort, mart, "word_index, bits", filters)
    return replace(cohort.recorded, words=csr_array((bits, (rows, word_indexes)), cohort.recorded.words.shape))


def read_variant(engine: Engine, cohort: Cohort, variant_id: str) -> Records:
    rows, labels = _read_member_rows(engine, cohort, "variant_outcomes", "is_case", {"variant_id": variant_id})
    is_case = cohort.recorded.is_case.copy()
    is_case[rows] = labels
    return replace(read_words(engine, cohort, "variant_words", variant_id=variant_id), is_case=is_case)


def _read_member_rows(
    engine: Engine, cohort: Cohort, mart: str, columns: str, filters: Mapping[str, str | int]
) -> list[np.ndarray]:
    """Each row's index in `cohort.members`, then its `columns`."""
    condition = " and ".join(f"{column} = ?" for column in filters) or "true"
    table = engine.query_arrow(f"select member_id, {columns} from marts.{mart} where {condition}", [*filters.values()])
    rows = pc.index_in(table["member_id"], pa.array(cohort.members["member_id"], table["member_id"].type))
    return [column.to_numpy() for column in (rows, *table.columns[1:])]
