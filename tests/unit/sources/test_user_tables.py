import pytest

from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.sources.gem import read_gem
from tests.support.sources import open_loaded_source, parse_noise_study, query_rows, write_files


def to_tuples(table):
    return [tuple(row.values()) for row in table.to_pylist()]


def test_a_gem_as_published_or_as_csv(tmp_path):
    write_files(tmp_path, {"a.txt": "0010  A000    00000\r\nE8700 NoDx    11000\r\n"})
    write_files(tmp_path, {"b.csv": "icd9,icd10,flags\n001.0,A00.0,00000\n\nE8700,NoDx,11000"})
    for name in ("a.txt", "b.csv"):
        entries = to_tuples(read_gem(tmp_path / name, FileSettings()))
        assert entries == [("0010", "A000", "00000"), ("E8700", "NoDx", "11000")]


@pytest.mark.parametrize("text", ["A000 0010 00000\n", "10,A000,0\n", "0010 A000 00000\n0011 A0", "notes\n"])
def test_a_reversed_stripped_or_cut_gem_is_refused(tmp_path, text):
    with pytest.raises(InputError, match="I9gem"):
        read_gem(write_files(tmp_path, {"gem.txt": text}) / "gem.txt", FileSettings())


def test_the_settings_reach_their_raw_tables(tmp_path):
    write_files(tmp_path, {"o.txt": "428", "g.txt": "0010 A000 00000", "r.csv": "block_id,sensitivity,ppv\n*,0.8,0.9"})
    cohort, noise = {"outcome": "o.txt", "exclude_features": ["R41"]}, {"error_rates": "r.csv"}
    with open_loaded_source(
        parse_noise_study(tmp_path, {"format": "demo", "gem": "g.txt"}, cohort=cohort, noise=noise)
    ) as connection:
        assert query_rows(connection, "select code from raw.outcome_codes") == [("428",)]
        assert query_rows(connection, "select code from raw.excluded_codes") == [("R41",)]
        assert query_rows(connection, "from raw.gem") == [("0010", "A000", "00000")]
        assert query_rows(connection, "select block_id, sensitivity, ppv from raw.error_rates") == [(None, 0.8, 0.9)]
