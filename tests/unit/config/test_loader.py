from datetime import date

import pytest

from littlefox.core.errors import InputError
from littlefox.pipeline.settings import parse_study, read_study

HEADER = "study: noise\nsource: {format: demo}\n"
CLEAN = """\
study: noise
source:
  format: demo
  people: 10000
cohort:
  outcome: ccw_adrd
  history: through_index
  start_date: 2005-03-04
  exclude_features: [R41]
noise:
  mechanisms: [ncar]
  rates: [0.05, 0.1]
"""


def write_and_read_study(directory, content):
    (directory / "s.yml").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_study(directory / "s.yml")


SPELLINGS = {
    "capitals": CLEAN.upper(),
    "tabs": CLEAN.replace("  ", "\t"),
    "one tab among spaces": CLEAN.replace("  people", "\tpeople"),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "hyphens": CLEAN.replace("_", "-"),
    "percentages": CLEAN.replace("0.05, 0.1", "5%, 10 %"),
    "no brackets": CLEAN.replace("[", "").replace("]", ""),
    "decimal commas": CLEAN.replace("[0.05, 0.1]", "0,05; 0,1"),
    "thousands": CLEAN.replace("10000", "10,000"),
    "date in words": CLEAN.replace("2005-03-04", "4 March 2005"),
    "date as digits": CLEAN.replace("2005-03-04", "20050304"),
    "curly quotes": CLEAN.replace("demo", "\u201cdemo\u201d"),
    "blank settings": CLEAN + "  replicates:\nfindings:\nseed: null\n",
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_a_study_file_means_the_same_however_it_was_typed(tmp_path, content):
    study = write_and_read_study(tmp_path, content)
    assert study.model_dump() == write_and_read_study(tmp_path, CLEAN).model_dump()
    assert (study.noise.rates, study.cohort.start_date) == ([0.05, 0.1], date(2005, 3, 4))


def test_one_number_from_python_stands_for_a_list(tmp_path):
    settings = {"study": "noise", "source": {"format": "demo"}, "noise": {"rates": 0.05}}
    assert parse_study(settings, tmp_path / "s.yml").noise.rates == [0.05]


def test_codes_stay_text_and_paths_keep_their_case(tmp_path):
    cohort = write_and_read_study(
        tmp_path, HEADER + "cohort: {outcome: My List.CSV, exclude_features: [0010, 250.00]}"
    ).cohort
    assert (cohort.outcome, cohort.exclude_features) == (tmp_path / "My List.CSV", ["0010", "250.00"])
    assert (
        write_and_read_study(tmp_path, HEADER + "cohort: {exclude_features: F01.csv}").cohort.exclude_features.name
        == "F01.csv"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs a line `study: noise`"),
        ("study: noise\n", "`source` is required"),
        ("study: noise\nsource: demo\n", "source: expected `name: value` settings"),
        ("study: noise\nsource: {format:demo}\n", "a space after the colon"),
        (HEADER + "seed: 1\nseed: 2\n", "line 4: this setting is given twice"),
        (HEADER + "seed: 1\nSeed: 2\n", "`seed` is given twice"),
        (HEADER + "noise: {Rate: 0.1}\n", r"did you mean `noise\.rates`"),
        (HEADER + "cohort: {exclude_features: R41, R42}\n", "unknown setting"),
        (HEADER + "min_age: 60\n", r"did you mean `cohort\.min_age`"),
        (HEADER + "noise: {rates: 5}\n", r"noise\.rates: .*such as 0\.05 or 5%"),
        (HEADER + "noise: {rates: [0,05]}\n", r"noise\.rates"),
        (HEADER + "cohort: {start_date: 03/04/2005}\n", r"cohort\.start_date: .*year-month-day"),
        (HEADER + "cohort: {start_date: 0}\n", r"cohort\.start_date: .*year-month-day"),
        (HEADER + 'output: "C:\\Users\\me"\n', "line 3: .*backslash"),
        ("study: noise\nsource: {format: demo, encoding: rot13}\n", "not a known encoding"),
    ],
)
def test_a_faulty_study_file_names_the_setting(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        write_and_read_study(tmp_path, text)


@pytest.mark.parametrize("text", ["null", "NULL", "~"])
def test_a_quoted_null_stays_text(tmp_path, text):
    study = write_and_read_study(
        tmp_path, f"study: missingness\nsource: {{format: demo}}\nsplit: {{test: '{text}', train: {text}}}"
    )
    assert (study.split.test, study.split.train) == ([text], [])
