import gzip
from datetime import date

import pandas as pd
import pyreadstat
import pytest

from littlefox.core.errors import InputError
from littlefox.sources.readers import statistical_files
from littlefox.sources.readers.layout import Column, Table
from tests.support.sources import read_table

TABLE = Table("t", (Column("id", "id"), Column("date", "date"), Column("code", "code")))
ROWS = [(str(number), date(2010, 3, number), "01882" if number % 2 else None) for number in range(1, 8)]
FRAME = pd.DataFrame({"CODE": [row[2] or "" for row in ROWS], "ID": range(1, 8), "DATE": [row[1] for row in ROWS]})
WRITERS = {
    "dta": pyreadstat.write_dta,
    "sav": pyreadstat.write_sav,
    "xpt": pyreadstat.write_xport,
    "por": pyreadstat.write_por,
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_each_format_is_read_in_chunks_plain_or_compressed(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(statistical_files, "_CHUNK_CELL_COUNT", 9)
    WRITERS[suffix](FRAME, path := tmp_path / f"t.{suffix}")
    assert read_table(tmp_path, TABLE) == ROWS
    path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    path.unlink()
    assert read_table(tmp_path, TABLE) == ROWS


@pytest.mark.parametrize("suffix", ["dta", "sav", "xpt"])
def test_a_file_that_fills_its_last_chunk_is_read_once(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(statistical_files, "_CHUNK_CELL_COUNT", 9)
    WRITERS[suffix](FRAME[:6], tmp_path / f"t.{suffix}")
    assert read_table(tmp_path, TABLE) == ROWS[:6]


def test_value_labels_replace_encoded_text_but_not_numbers(tmp_path):
    frame = pd.DataFrame({"code": [2, 1], "sex": [1, 2], "label": [0, 1]})
    labels = {"code": {1: "G30.9", 2: "I10"}, "sex": {1: "Male", 2: "Female"}, "label": {0: "Alive", 1: "Dead"}}
    pyreadstat.write_dta(frame, tmp_path / "t.dta", variable_value_labels=labels)
    table = Table("t", (Column("code", "code"), Column("sex", "sex"), Column("label")))
    assert read_table(tmp_path, table) == [("I10", "Male", "0"), ("G30.9", "Female", "1")]


def test_ids_in_statas_float_type_are_rejected_once_they_may_be_rounded(tmp_path):
    pd.DataFrame({"id": [16_777_217]}, dtype="float32").to_stata(tmp_path / "t.dta", write_index=False)
    with pytest.raises(InputError, match="floating-point"):
        read_table(tmp_path, Table("t", (Column("id", "id"),)))


def test_a_truncated_file_is_named(tmp_path):
    pyreadstat.write_dta(FRAME, path := tmp_path / "t.dta")
    path.write_bytes(path.read_bytes()[:-150])
    with pytest.raises(InputError, match=r"t\.dta is truncated"):
        read_table(tmp_path, TABLE)
