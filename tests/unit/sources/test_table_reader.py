import bz2
import gzip
import io
import zipfile
from datetime import date, datetime

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.sources.readers.layout import Column, Table
from littlefox.sources.readers.tables import load_table
from littlefox.storage.duckdb import DuckDBEngine
from tests.support.sources import create_workbook, read_table, write_files

DIAGNOSES = Table("diagnoses", (Column("person_id", "id"), Column("date", "date"), Column("code", "code")))
BIG_ID = "9007199254740993"
CLEAN = f"person_id,date,code\n{BIG_ID},2010-03-04,01882\n007,2011-12-25,V76.2\n"
EXPECTED = [(BIG_ID, date(2010, 3, 4), "01882"), ("007", date(2011, 12, 25), "V76.2")]


def create_zip(text):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("export/diagnoses.csv", text)
    return buffer.getvalue()


def parse_cells(directory, kind, cells, **settings):
    write_files(directory, {"t.csv": "id;x\n" + "".join(f"{index};{cell}\n" for index, cell in enumerate(cells))})
    return [value for (value,) in read_table(directory, Table("t", (Column("id"), Column("x", kind))), "x", **settings)]


NOTATIONS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252 in an unused column": CLEAN.replace("\n", ",é\n").encode("cp1252"),
    "title rows": 'Diagnoses, by date; "final\n\nsep=,\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "separators after the rows": CLEAN.replace("2\n", "2,\n"),
    "separator after the header": CLEAN.replace("code\n", "code,\n"),
    "header in words": CLEAN.replace("person_id,date,code", "Person ID,DATE, Code "),
    "quoted": "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN.split()),
    "guarded from a spreadsheet": CLEAN.replace("01882", '="01882"'),
    "a note over two lines": CLEAN.replace("code\n", "code,note\n").replace("2\n", '2,"one\ntwo"\n'),
    "row count footer": CLEAN + "\n(2 rows affected)\n",
}


@pytest.mark.parametrize("content", NOTATIONS.values(), ids=NOTATIONS)
def test_a_text_file_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read_table(write_files(tmp_path, {"diagnoses.csv": content}), DIAGNOSES) == EXPECTED


HEADER, FIRST, SECOND = CLEAN.splitlines(keepends=True)


@pytest.mark.parametrize(
    "files",
    [
        {"Diagnoses.CSV.gz": gzip.compress(CLEAN.encode())},
        {"diagnoses.tsv.bz2": bz2.compress(CLEAN.replace(",", "\t").encode())},
        {"diagnoses.zip": create_zip(CLEAN)},
        {"diagnoses_000.csv": HEADER + FIRST, "diagnoses_001.csv": HEADER + SECOND, "diagnoses_002.csv": HEADER},
        {"diagnoses/a.csv": HEADER + FIRST, "diagnoses/b.csv": HEADER + SECOND, "diagnoses/._a.csv": "x"},
        {"diagnoses.csv": CLEAN, "diagnoses_old.csv": CLEAN, "~$diagnoses.xlsx": "x"},
    ],
    ids=lambda files: next(iter(files)),
)
def test_compressed_and_sharded_files(tmp_path, files):
    assert read_table(write_files(tmp_path, files), DIAGNOSES) == EXPECTED


def test_parquet_keeps_64_bit_ids_and_typed_dates(tmp_path):
    columns = {
        "PERSON_ID": [-(2**63) + 1],
        "date": [datetime(2010, 3, 4, 23, 30)],
        "code": pa.array(["01882"]).dictionary_encode(),
    }
    pq.write_table(pa.table(columns), tmp_path / "diagnoses.parquet")
    assert read_table(tmp_path, DIAGNOSES) == [("-9223372036854775807", date(2010, 3, 4), "01882")]


def test_a_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    rows = [
        ["Export"],
        [],
        ["Person ID", "Date", "Code"],
        [12, date(2010, 3, 4), "01882"],
        [],
        [13, "2011-12-25", 4019],
    ]
    write_files(tmp_path, {"diagnoses.xlsx": create_workbook(notes=[["read me"]], data=rows)})
    assert read_table(tmp_path, DIAGNOSES, "person_id, date, code, source_row") == [
        ("12", date(2010, 3, 4), "01882", 4),
        ("13", date(2011, 12, 25), "4019", 6),
    ]


def test_numbers_in_a_workbook_do_not_depend_on_the_decimal_mark(tmp_path):
    write_files(tmp_path, {"t.xlsx": create_workbook(t=[["x"], [7.351], ["7,4"]])})
    assert read_table(tmp_path, Table("t", (Column("x", "number"),))) == [(7.351,), (7.4,)]


def test_files_and_columns_under_other_names(tmp_path):
    write_files(tmp_path, {"dx [1].csv": "code,MRN,Seen on,DX\nwrong,1,2010-03-04,4019\n"})
    mapping = {"Diagnoses": {"person_id": "mrn", "date": "Seen on", "code": "DX"}}
    for name in ("dx*.csv", "dx [1].csv"):
        assert read_table(tmp_path, DIAGNOSES, files={"diagnoses": name}, columns=mapping) == [
            ("1", date(2010, 3, 4), "4019")
        ]


def test_other_columns_keep_their_names(tmp_path):
    write_files(tmp_path, {"labels.csv": 'stay_id,"died ""in"" {{ hospital }}"\n1,0\n'})
    table = Table("labels", (Column("stay_id", "id"),), other_columns="number")
    assert read_table(tmp_path, table, '"died ""in"" {{ hospital }}"') == [(0,)]


def test_rows_keep_their_lines_and_unreadable_cells_are_null(tmp_path):
    text = "title\n" + HEADER + "1,2010-01-01,401\n\n \n2,2010-02-30,401\n# note\nNULL,2010-01-03,NA\n"
    assert read_table(write_files(tmp_path, {"diagnoses.csv": text}), DIAGNOSES, "*") == [
        ("1", date(2010, 1, 1), "401", "diagnoses.csv", 3),
        ("2", None, "401", "diagnoses.csv", 6),
        (None, date(2010, 1, 3), None, "diagnoses.csv", 8),
    ]


def test_na_is_sodium_in_a_verbatim_column(tmp_path):
    assert parse_cells(tmp_path, "verbatim", ["NA", " K\0", "", "e\u0301"]) == ["NA", "K", None, "\u00e9"]


def test_one_date_determines_the_order_for_its_file(tmp_path):
    assert parse_cells(tmp_path, "date", ["03/04/2010", "25/12/2011"])[0] == date(2010, 4, 3)
    assert parse_cells(tmp_path, "date", ["03/04/2010", "12/25/2011"])[0] == date(2010, 3, 4)
    assert parse_cells(tmp_path, "date", ["03/04/2010"], date_order="dmy") == [date(2010, 4, 3)]
    assert parse_cells(tmp_path, "date", ["03/04/10"], date_order="mdy") == [date(2010, 3, 4)]


def test_one_number_determines_the_decimal_mark_for_its_file(tmp_path):
    assert parse_cells(tmp_path, "number", ["1,234", "36,6", "1.234"]) == [1.234, 36.6, 1234]
    assert parse_cells(tmp_path, "number", ["1,234", "36.6", "1.234"]) == [1234, 36.6, 1.234]
    assert parse_cells(tmp_path, "number", ["7.351", "\uff18\uff0e\uff15"]) == [7.351, 8.5]
    assert parse_cells(tmp_path, "number", ["7.350", "7.350", "36,6"], decimal_mark="point") == [7.35, 7.35, 36.6]
    assert parse_cells(tmp_path, "number", ["1,234"], decimal_mark="comma") == [1.234]


def test_sex_codes_are_replaced_and_words_are_left_for_sql(tmp_path):
    assert parse_cells(tmp_path, "sex", ["f", " MALE", "Unknown", "9", ""]) == ["f", "MALE", "Unknown", None, None]
    assert parse_cells(tmp_path, "sex", ["1", "2.0"], sex_codes={"female": "2", "male": "1"}) == ["M", "F"]


def test_ids_that_pandas_or_r_wrote_as_floats(tmp_path):
    assert parse_cells(tmp_path, "id", ["12.0", "12.5", "12E45", "1e+05"]) == ["12", "12.5", "12E45", "100000"]


@pytest.mark.parametrize(
    ("kind", "cells", "cause"),
    [
        ("date", ["03/04/2010", "05/06/2010"], r"determines whether the day or the month.*source\.date_order"),
        ("date", ["25/04/2010", "04/25/2010"], r"rows differ on whether the day or the month"),
        ("date", ["25/04/10"], r"line 2.*two-digit years set `source\.date_order`"),
        ("date", ["40241", "40242"], "`x` is not a date"),
        ("number", ["1,234"], r"source\.decimal_mark"),
        ("number", ["1,5", "2.5"], r"source\.decimal_mark"),
        ("number", ["7.350", "7.350", "36,6"], r"`x`.*source\.decimal_mark"),
        ("number", ["7,350", "7,410", "36.6"], r"`x`.*source\.decimal_mark"),
        ("id", ["1.23457e+06"], "floating-point"),
        ("result", ["1.5", "(2.5)"], "line 3.*leading minus"),
        ("year", ["43"], "four-digit year"),
        ("sex", ["1", "2"], r"source\.sex_codes"),
        ("id", ["1.74135E+18"], "floating-point"),
        ("id", ["1741351032930224896.0"], "floating-point"),
    ],
)
def test_a_column_that_could_be_misread_is_rejected_without_quoting_it(tmp_path, kind, cells, cause):
    with pytest.raises(InputError, match=cause) as raised:
        parse_cells(tmp_path, kind, cells)
    assert not any(cell in str(raised.value).replace(str(tmp_path), "") for cell in cells if len(cell) > 1)


def test_a_date_order_that_the_file_contradicts_is_rejected(tmp_path):
    with pytest.raises(InputError, match=r"contradicts `source\.date_order: dmy`"):
        parse_cells(tmp_path, "date", ["03/01/2010", "04/01/2010", "01/31/2010"], date_order="dmy")


def test_long_ids_stored_as_floats_are_rejected(tmp_path):
    pq.write_table(pa.table({"person_id": [2.0**53], "date": ["2010-01-01"], "code": ["401"]}), tmp_path / "a.parquet")
    write_files(
        tmp_path, {"b.xlsx": create_workbook(b=[["person_id", "date", "code"], [int(BIG_ID), "2010-01-01", "401"]])}
    )
    for name in ("a.parquet", "b.xlsx"):
        with pytest.raises(InputError, match="floating-point"):
            read_table(tmp_path, DIAGNOSES, files={"diagnoses": name})


SECRET = "SECRET77,2010-01-01,401\n"
INVALID_FILES = {
    "has no `diagnoses` table": {"dx.csv": CLEAN},
    "is empty": {"diagnoses.csv": "\n"},
    r"no column `code`.*source\.columns\.diagnoses\.code": {"diagnoses.csv": "person_id,date,dx\n" + SECRET},
    "no column `person_id`, `date`, `code`": {"diagnoses.csv": SECRET},
    "two columns are called `code`": {"diagnoses.csv": "person_id,date,code,Code\n"},
    "line 4: 2 cells where the header has 3": {"diagnoses.csv": CLEAN + "SECRET77,2010"},
    "line 2: a quote is not closed": {"diagnoses.csv": HEADER + '1,2010-01-01,"401\n' + SECRET},
    r"source\.encoding": {"diagnoses.csv": (HEADER + "é" + SECRET).encode("cp1252")},
    "truncated, damaged or locked": {"diagnoses.csv.gz": gzip.compress((HEADER + SECRET * 50).encode())[:-12]},
    "truncated, damaged or not Parquet": {"diagnoses.parquet": SECRET},
    "not a workbook": {"diagnoses.xlsx": SECRET},
    "two copies": {"diagnoses.csv": CLEAN, "diagnoses.csv.gz": gzip.compress(CLEAN.encode())},
}


@pytest.mark.parametrize(("cause", "files"), INVALID_FILES.items(), ids=INVALID_FILES)
def test_an_invalid_file_is_rejected_in_one_line_without_its_values(tmp_path, capfd, cause, files):
    with pytest.raises(InputError, match=cause) as raised:
        read_table(write_files(tmp_path, files), DIAGNOSES)
    assert "\n" not in str(raised.value)
    assert "SECRET77" not in str(raised.value) + "".join(capfd.readouterr())


def test_rows_are_not_kept_in_memory_until_the_commit(tmp_path):
    write_files(tmp_path, {"diagnoses.csv": HEADER + FIRST * 100_000})
    with duckdb.connect() as connection, DuckDBEngine(connection).begin_transaction():
        connection.execute("create schema meta; create table meta.relations (schema_name text, table_name text)")
        before = pa.total_allocated_bytes()
        load_table(DuckDBEngine(connection), "t", DIAGNOSES, FileSettings(path=tmp_path))
        assert pa.total_allocated_bytes() - before < 100_000


def test_the_encoding_setting(tmp_path):
    write_files(tmp_path, {"diagnoses.csv": (HEADER + "é1,2010-03-04,401\n").encode("cp1252")})
    assert read_table(tmp_path, DIAGNOSES, "person_id", encoding="Windows-1252") == [("é1",)]


def test_a_result_keeps_its_text_and_wide_names_differ_by_a_symbol(tmp_path):
    write_files(tmp_path, {"t.csv": "id,Neut %,Neut #,體溫\n1,70,HEMOLYZED,None\n2,,<0.5,NA\n"})
    table = Table("t", (Column("id"),), other_columns="result")
    select = '"Neut %", "Neut %__text", "Neut #", "Neut #__text", "體溫__text"'
    assert read_table(tmp_path, table, select) == [(70, None, None, "HEMOLYZED", "None"), (None, None, 0.5, None, None)]


def test_local_times_become_utc_across_a_clock_change(tmp_path):
    cells = ["2021-03-14 01:00", "2021-03-14 04:00", "2021-03-14T04:00-04:00"]
    times = parse_cells(tmp_path, "timestamp", cells, time_zone="america/new york")
    assert times == [datetime(2021, 3, 14, hour) for hour in (6, 8, 8)]


def test_two_names_of_one_timestamp_must_agree(tmp_path):
    table = Table("t", (Column("time", "timestamp", aliases=("charttime",)),))
    text = "time,charttime\n2021-01-01 08:00,01JAN2021:08:00:00\n"
    assert read_table(write_files(tmp_path, {"t.csv": text}), table) == [(datetime(2021, 1, 1, 8),)]
    with pytest.raises(InputError, match=r"line 3: `charttime` conflicts.*source\.columns\.t\.time"):
        read_table(write_files(tmp_path, {"t.csv": text + "2021-01-01 08:00,2021-01-01 09:00\n"}), table)


def test_a_date_and_a_time_of_day_in_two_columns(tmp_path):
    write_files(tmp_path, {"t.csv": "day,clock\n25/12/2020,8:30 PM\n"})
    table, columns = Table("t", (Column("time", "timestamp"),)), {"t": {"time": ["day", "clock"]}}
    assert read_table(tmp_path, table, columns=columns) == [(datetime(2020, 12, 25, 20, 30),)]
