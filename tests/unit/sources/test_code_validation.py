import random
import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from littlefox.core.errors import InputError
from littlefox.sources.bundled import get_icd9_codes
from littlefox.sources.code_validation import check_stripped_codes
from tests.support.sources import open_loaded_source, parse_noise_study, query_rows, write_files

PEOPLE = {"people.csv": "person_id,birth_year,sex\n1,1940,F\n"}


def add_dot(code):
    return f"{code[:3]}.{code[3:]}".rstrip(".")


def sample_codes(size):
    numeric = sorted(code for code in get_icd9_codes() if code.isdigit())
    return [random.Random(seed).sample(numeric, size) for seed in range(20)]


def find_damage(codes):
    """The cause for which the codes are rejected, or `intact`."""
    try:
        check_stripped_codes(codes, "file")
    except InputError as error:
        return re.search("leading zeros|trailing zeros|decimal commas", str(error))[0]
    return "intact"


@pytest.mark.parametrize("size", [1, 3, 10, 100, 2000])
def test_intact_files_of_any_size_pass_until_a_zero_is_stripped(size):
    for codes in sample_codes(size):
        for notation in (codes, map(add_dot, codes), [code[:3] for code in codes]):
            assert find_damage(notation) == "intact"
        assert find_damage([*(code.lstrip("0") for code in codes), "42"]) == "leading zeros"


def test_files_that_went_through_a_spreadsheet_are_rejected():
    for codes in sample_codes(300):
        with pytest.raises(InputError, match="leading zeros"):
            check_stripped_codes([str(int(code)) for code in codes], "file")
        with pytest.raises(InputError, match="leading zeros"):
            check_stripped_codes([f"{float(add_dot(code)):g}" for code in codes], "file")
        with pytest.raises(InputError, match="trailing zeros"):
            check_stripped_codes([f"{float(add_dot(code)):g}" for code in codes if code >= "1"], "file")


def test_a_typing_error_passes_but_a_stripped_half_does_not():
    codes = sample_codes(2000)[0]
    assert find_damage([*codes, "42"]) == "intact"
    with pytest.raises(InputError, match="leading zeros"):
        check_stripped_codes(codes[:1000] + [str(int(code)) for code in codes[1000:]], "file")


def test_one_placeholder_among_icd10_codes_passes_but_three_stripped_codes_do_not():
    codes = ["E119", "I10", "I509", "G309", "F0390", *(f"M{number}" for number in range(10, 30))]
    assert find_damage([*codes, "1"]) == "intact"
    assert find_damage([*codes, "42", "389", "7054", "88"]) == "leading zeros"


def test_codes_with_decimal_commas_are_rejected():
    with pytest.raises(InputError, match="decimal commas"):
        check_stripped_codes(["401,9", "428", "250,01", "V76.2"], "file")


def test_a_stripped_shard_is_named(tmp_path):
    header = "person_id,date,code\n"
    shards = {"diagnoses_1.csv": header + "1,2010-01-01,042\n", "diagnoses_2.csv": header + "1,2010-01-01,7054\n"}
    with pytest.raises(InputError, match=r"diagnoses_2\.csv: ICD-9 codes have lost their leading zeros"):
        open_loaded_source(parse_noise_study(write_files(tmp_path, PEOPLE | shards), {"format": "flat", "path": "."}))


def test_codes_stored_as_numbers_pass_only_if_no_zero_can_be_missing(tmp_path):
    def load_codes(codes):
        columns = {"person_id": [1] * len(codes), "date": ["2010-01-01"] * len(codes), "code": codes}
        pq.write_table(pa.table(columns), write_files(tmp_path, PEOPLE) / "diagnoses.parquet")
        with open_loaded_source(parse_noise_study(tmp_path, {"format": "flat", "path": "."})) as connection:
            return query_rows(connection, "select code from diagnoses")

    assert load_codes([4019, 25000]) == [("25000",), ("4019",)]
    for codes in ([4019, 1882], [401.9, 250.00]):
        with pytest.raises(InputError, match="stored as numbers"):
            load_codes(codes)


def test_procedure_codes_pass_where_other_codes_keep_their_zeros():
    procedures = ["38.9", "88.72", "96.04", "45.13", "86.22", "54.1", "11.2"]
    assert find_damage([*procedures, "428.0"]) == "intact"
    assert find_damage([*procedures, "428"]) == "leading zeros"
