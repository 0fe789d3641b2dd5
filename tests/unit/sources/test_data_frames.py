"""`source.tables`: DataFrames in place of files."""

import io
from datetime import date

import pandas as pd
import pyarrow as pa
import pytest

import littlefox
from littlefox.core.errors import InputError
from littlefox.sources import get_load_inputs
from tests.support.sources import open_loaded_source, parse_noise_study, query_rows, write_files

PEOPLE = "person_id,birth_year,sex\n7,1940,F\n8,1941,M\n"
DIAGNOSES = "person_id,date,code\n7,2010-03-04,01882\n8,2011-12-25,G30.9\n8,,I10\n"
EXPECTED = [("7", 1940, "2010-03-04", "01882"), ("8", 1941, "2011-12-25", "G30.9"), ("8", 1941, None, "I10")]
SQL = "select person_id, birth_year, date, code from raw.flat_people join raw.flat_diagnoses using (person_id)"


def create_frames():
    return {
        "people": pd.read_csv(io.StringIO(PEOPLE)),
        "diagnoses": pd.read_csv(io.StringIO(DIAGNOSES), parse_dates=["date"]),
    }


def parse_study(directory, tables, **source):
    return parse_noise_study(directory, {"format": "flat", "tables": tables} | source)


CONVERSIONS = {
    "numpy": lambda frame: frame,
    "object": lambda frame: frame.astype(object),
    "category": lambda frame: frame.astype("category"),
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow dtypes": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "float ids": lambda frame: frame.astype({"person_id": float}),
    "index": lambda frame: frame.set_index("person_id"),
    "concatenated": lambda frame: pd.concat([frame[:1], frame[1:]]),
    "arrow table": pa.table,
}


@pytest.mark.parametrize("convert", CONVERSIONS.values(), ids=CONVERSIONS)
def test_frames_of_any_dtype_load_like_files(tmp_path, convert):
    tables = {name: convert(frame) for name, frame in create_frames().items()}
    with open_loaded_source(parse_study(tmp_path, tables)) as connection:
        assert query_rows(connection, SQL) == EXPECTED


def test_frames_and_files_combine(tmp_path):
    study = parse_study(
        write_files(tmp_path, {"people.csv": PEOPLE}), {"diagnoses": create_frames()["diagnoses"]}, path="."
    )
    with open_loaded_source(study) as connection:
        assert query_rows(connection, SQL) == EXPECTED
        assert query_rows(connection, "select file_name from raw.input_files") == [
            ("diagnoses (DataFrame)",),
            ("people.csv",),
        ]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"code": [1882, 4019, 4280]}, "stored as numbers"),
        ({"code": [1882, "G30.9", "I10"]}, "stored as numbers"),
        ({"person_id": 2.0**60}, "floating-point"),
        ({"date": ["03/04/2010", date(2010, 1, 1), None]}, r"source\.date_order"),
        ({"date": [[1], [2], [3]]}, "line 1 and most others: `date` is not a date"),
    ],
)
def test_a_frame_gets_the_errors_of_a_file(tmp_path, columns, cause):
    tables = create_frames()
    tables["diagnoses"] = tables["diagnoses"].assign(**columns)
    with pytest.raises(InputError, match=rf"source\.tables\.diagnoses.*{cause}"):
        open_loaded_source(parse_study(tmp_path, tables))


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"people": create_frames()["people"]}, "has no `diagnoses`"),
        ({"patients": create_frames()["people"]}, "no such table"),
        ({"people": "people.csv"}, "expected a DataFrame"),
    ],
)
def test_invalid_table_settings_are_named(tmp_path, tables, cause):
    with pytest.raises(InputError, match=cause):
        open_loaded_source(parse_study(tmp_path, tables))


def test_frames_are_fingerprinted_by_content_and_never_serialized(tmp_path):
    study = parse_study(tmp_path, tables := create_frames())
    inputs = get_load_inputs(study)
    assert get_load_inputs(parse_study(tmp_path, create_frames())) == inputs
    tables["diagnoses"].loc[2, "code"] = "I11"
    assert get_load_inputs(parse_study(tmp_path, tables)) != inputs
    assert "G30.9" not in f"{study!r} {study.model_dump()} {study.model_dump_json()} {inputs}"


def test_the_api_loads_again_only_when_a_value_changes(tmp_path, capfd):
    def run_load(tables):
        settings = {"study": "noise", "source": {"format": "flat", "tables": tables}, "output": tmp_path}
        codes = littlefox.run(settings, until="load").query("select code from raw.flat_diagnoses order by code")
        return "load: done" in capfd.readouterr().err, codes.code.tolist()

    assert run_load(create_frames()) == (True, ["01882", "G30.9", "I10"])
    tables = create_frames()
    assert run_load(tables) == (False, ["01882", "G30.9", "I10"])
    tables["diagnoses"].loc[2, "code"] = "I11"
    assert run_load(tables) == (True, ["01882", "G30.9", "I11"])
