"""Reading PhysioNet-style sets, on files made here."""

import io
import tarfile
import zipfile

import pytest

from littlefox.core.errors import InputError
from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from littlefox.sources.formats import physionet2019
from littlefox.sources.readers import archives, stay_records
from tests.support.studies import query_warehouse

RECORDS = {
    "1.txt": b"Time,Parameter,Value\n00:00,Age,54\n00:07,HR,7.3e+01\n",
    "2.txt": b"Time,Parameter,Value\n48:00,Na,140\n",
}
ROWS = [["1", 2, "00:00", "Age", 54], ["1", 3, "00:07", "HR", 73], ["2", 2, "48:00", "Na", 140]]


def write_set(path, records):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in records.items():
                archive.writestr(f"set/{name}", content)
    elif path.suffix:
        with tarfile.open(path, "w:gz" if path.suffix == ".gz" else "w") as archive:
            for name, content in records.items():
                entry = tarfile.TarInfo(f"set/{name}")
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
    else:
        path.mkdir(parents=True)
        for name, content in records.items():
            (path / name).write_bytes(content)
    return path


def load_records(directory, year=2012):
    settings = {"study": "missingness", "source": {"format": f"physionet{year}", "path": str(directory)}}
    study = parse_study(settings, directory / "study.yml")
    run_study(study, "load")
    return study


def query_records(study):
    sql = "select stay_id, source_row, time, parameter, value from raw.physionet2012_records order by 1, 2"
    return query_warehouse(study, sql).values.tolist()


@pytest.fixture
def data_directory(tmp_path):
    (tmp_path / "Outcomes-c.txt").write_text("RecordID,Length_of_stay,In-hospital_death\n1,5,0\n2,-1,1\n")
    return tmp_path


@pytest.mark.parametrize("name", ["set-c", "set-c.zip", "set-c.tar", "Set-C.tar.gz"])
def test_an_archive_and_a_directory_give_the_same_rows(data_directory, name):
    write_set(data_directory / name, RECORDS | {"._1.txt": b"\0\5", "index.html": b"<html>"})
    assert query_records(load_records(data_directory)) == ROWS


def test_files_saved_in_other_ways_give_the_same_rows(data_directory, monkeypatch):
    monkeypatch.setattr(stay_records, "_BATCH_BYTES", 1)
    resaved = {
        "1.txt": b"\xef\xbb\xbf" + RECORDS["1.txt"].replace(b"\n", b"\r\n") + b"\r\n",
        "2.txt": b"VALUE,time,Note,parameter\n140,48:00,,Na\n\n,,,",
    }
    write_set(data_directory / "set-c", resaved)
    assert query_records(load_records(data_directory)) == ROWS


def test_a_path_in_an_archive_is_only_a_name(data_directory):
    write_set(data_directory / "set-c.tar.gz", {"../../1.txt": RECORDS["1.txt"], "2.txt": RECORDS["2.txt"]})
    assert query_records(load_records(data_directory)) == ROWS
    assert not list(data_directory.rglob("1.txt"))
    assert not (data_directory.parent / "1.txt").exists()


@pytest.mark.parametrize(
    ("name", "length"), [("set-c.zip", -30), ("set-c.tar.gz", 100), ("set-c.tar.gz", -4), ("set-c.tar", 1024)]
)
def test_a_truncated_archive_is_named(data_directory, name, length):
    path = write_set(data_directory / name, RECORDS)
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(InputError, match=f"{name}: the archive is truncated"):
        load_records(data_directory)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Time,Value\n00:00,1\n", "file 3: no column Parameter"),
        (b"Time,Parameter,Value\n00:00,HR,1\n00:01,HR,secret\n", "file 3, line 3: the value of Value cannot be read"),
        (b"Time,Parameter,Value\n00:00,secret\n", "file 3, line 2: the line does not have the header's 3 columns"),
        (b"Time,Parameter,Value\n", "file 3: has no rows"),
    ],
)
def test_a_bad_record_is_located_without_its_id_or_values(data_directory, content, message):
    write_set(data_directory / "set-c.zip", RECORDS | {"secret.txt": content})
    with pytest.raises(InputError, match=message) as raised:
        load_records(data_directory)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("name", ["set-c", "set-c.zip", "set-c.tar.gz"])
@pytest.mark.parametrize("limit", ["MAX_MEMBER_BYTES", "MAX_TOTAL_BYTES", "MAX_MEMBERS"])
def test_a_set_past_a_limit_is_rejected(tmp_path, monkeypatch, name, limit):
    monkeypatch.setattr(archives, limit, 1)
    with pytest.raises(InputError, match="limit"):
        list(archives.read_members(write_set(tmp_path / name, RECORDS), ".txt"))


def test_missing_parts_are_named(tmp_path):
    with pytest.raises(InputError, match="contains no set-a"):
        load_records(tmp_path)
    write_set(tmp_path / "set-a", RECORDS)
    with pytest.raises(InputError, match=r"not its Outcomes-a\.txt"):
        load_records(tmp_path)


@pytest.mark.parametrize(
    "names", [("training", "training_setB.zip"), ("training/training_setA", "training/training_setB")]
)
def test_2019_is_found_as_it_unpacks_and_as_it_is_served(tmp_path, names):
    record = ("|".join(physionet2019.LAYOUT.columns) + "\n" + "NaN|" * 39 + "1|0\n").encode()
    for number, name in enumerate(names):
        write_set(tmp_path / name, {f"p{number}.psv": record})
    records = query_warehouse(
        load_records(tmp_path, 2019), "select site, stay_id, hr is null from raw.physionet2019_records order by 1"
    )
    assert records.values.tolist() == [["a", "p0", True], ["b", "p1", True]]
