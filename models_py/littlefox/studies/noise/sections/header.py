"""The report's question and byline."""

from littlefox.reporting.content import Header
from littlefox.reporting.formatting import join_words, lower_first
from littlefox.studies.noise.sections import common
from littlefox.studies.noise.sections.code_lists import build_search_terms
from littlefox.studies.noise.sections.counts import get_analysed_size

_MAX_NAMED_EXPOSURES = 2


def build_header(data: common.NoiseData) -> Header:
    outcome, exposures, names = common.describe_outcome(data.study), data.study.exposures, common.get_block_names(data)
    question = f"Which associations with {outcome} survive coding errors?"
    if 0 < len(exposures) <= _MAX_NAMED_EXPOSURES:
        subject = join_words(lower_first(names.get(block_id, block_id)) for block_id in exposures)
        question = f"Could miscoding explain an association of {subject} with {outcome}?"
    cases, controls = get_analysed_size(data)
    byline = [f"Outcome: {outcome.removeprefix('the outcome ')}", f"{cases} cases and {controls} controls"]
    return Header(question, byline, build_search_terms(data) if data.with_results else {})
