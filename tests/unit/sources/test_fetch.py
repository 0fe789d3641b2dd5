"""Every download here is from a server that the test starts on loopback."""

import hashlib
import io
import random
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner

from littlefox.cli import cli
from littlefox.core.errors import InputError
from littlefox.sources.download import DATA_SETS, fetch_data_set, is_present
from littlefox.sources.source_format import DataSet, RemoteFile

CONTENT = random.Random(1).randbytes(1 << 20)


def hash_bytes(content):
    return hashlib.sha256(content).hexdigest()


class PublisherHandler(BaseHTTPRequestHandler):
    """Serves `files`, lists them as S3 does, and drops the connection after `cut_after` bytes."""

    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        server.requests.append(url.path)
        body = self.list_keys(parse_qs(url.query)) if url.query else server.files.get(url.path[1:])
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if body.startswith(b"<html>") else "application/octet-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: server.cut_after])

    def list_keys(self, query):
        keys = sorted(key for key in self.server.files if key.startswith(query["prefix"][0]))
        start = int(query.get("continuation-token", [0])[0])
        page = "".join(f"<Contents><Key>{key}</Key></Contents>" for key in keys[start : start + 2])
        more = f"<NextContinuationToken>{start + 2}</NextContinuationToken>" if keys[start + 2 :] else ""
        return f'<ListBucketResult xmlns="urn:s3">{page}{more}</ListBucketResult>'.encode()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), PublisherHandler) as server:
        server.files, server.requests, server.cut_after = {"a.tar.gz": CONTENT}, [], None
        server.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch_files(tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))

    def fetch(*files):
        monkeypatch.setitem(DATA_SETS, "set", DataSet("set", "test data", files))
        return fetch_data_set("set", tmp_path)

    return fetch


def test_a_file_is_downloaded_once(tmp_path, server, monkeypatch):
    monkeypatch.setitem(
        DATA_SETS,
        "set",
        DataSet("set", "test data", (RemoteFile("a.tar.gz", server.url + "a.tar.gz", hash_bytes(CONTENT)),)),
    )
    for _ in range(2):
        assert CliRunner().invoke(cli, ["fetch", "set"], env={"LITTLEFOX_DATA": str(tmp_path)}).exit_code == 0
    assert [path.read_bytes() for path in (tmp_path / "set").iterdir()] == [CONTENT]
    assert len(server.requests) == 1


def test_an_interrupted_download_is_retried_and_leaves_no_partial_file(tmp_path, server, fetch_files):
    file = RemoteFile("a.tar.gz", server.url + "a.tar.gz")
    server.cut_after = 1 << 17
    with pytest.raises(InputError, match="run the command again"):
        fetch_files(file)
    assert (list((tmp_path / "set").iterdir()), len(server.requests)) == ([], 3)
    server.cut_after = None
    assert (fetch_files(file) / "a.tar.gz").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("name", "checksum", "cause"),
    [("a.tar.gz", "0" * 64, "SHA-256"), ("moved", None, "HTTP 404"), ("page", None, "a web page")],
)
def test_a_wrong_download_leaves_nothing(tmp_path, server, fetch_files, name, checksum, cause):
    server.files["page"] = b"<html>Search our new site</html>"
    with pytest.raises(InputError, match=cause):
        fetch_files(RemoteFile(name, server.url + name, checksum))
    assert not list((tmp_path / "set").iterdir())


def test_one_member_of_a_zip(tmp_path, server, fetch_files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("../gems/I9gem.txt", "expected")
        archive.writestr("I10gem.txt", "other")
    server.files["gems.zip"] = buffer.getvalue()
    directory = fetch_files(RemoteFile("I9gem.txt", server.url + "gems.zip", is_zip_member=True))
    assert {path: path.read_text() for path in tmp_path.rglob("*.*")} == {directory / "I9gem.txt": "expected"}


def test_loose_files_are_listed_page_by_page_resumed_and_packed(server, fetch_files):
    records = {f"A/p{number}.psv": b"record %d" % number for number in range(5)}
    server.files |= records | {"A/index.html": b"", "B/p9.psv": b"", "A/p4.psv": None}
    file = RemoteFile("A.zip", server.url, bucket_prefix="A/")
    with pytest.raises(InputError, match="HTTP 404"):
        fetch_files(file)
    server.files, server.requests = server.files | records, []
    [path] = fetch_files(file).iterdir()
    with zipfile.ZipFile(path) as archive:
        assert {name: archive.read(name) for name in archive.namelist() if name != "A/"} == records
    assert set(server.requests) == {"/", "/A/p4.psv"}


def test_fetch_without_a_name_lists_the_data_sets():
    names = CliRunner().invoke(cli, ["fetch"]).output.split()
    assert {"nhds2010", "synpuf", "omop_mimic_demo", "physionet2012", "physionet2019", "gem"} <= set(names)


@pytest.mark.real_data
@pytest.mark.parametrize("name", sorted(set(DATA_SETS) - {"physionet2012_c"}))
def test_repacked_data_counts_as_present(data, name):
    assert all(is_present(file, data / DATA_SETS[name].directory) for file in DATA_SETS[name].files)
