"""`littlefox fetch`: downloading the public data sets. Nothing else in littlefox opens a network connection."""

import shutil
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.core.files import write_atomically
from littlefox.sources.formats import FORMATS
from littlefox.sources.source_format import DataSet, RemoteFile

if TYPE_CHECKING:
    from requests import Response, Session

_GEM = RemoteFile(
    "2018_I9gem.txt",
    "https://www.cms.gov/Medicare/Coding/ICD10/Downloads/2018-ICD-10-CM-General-Equivalence-Mappings.zip",
    "1c5e5f14026ace48437a0d1c485d282fb5d171c357c6ab4f7798fc0a1e3624a2",
    is_zip_member=True,
)
DATA_SETS = {
    name: data_set
    for formats in FORMATS.values()
    for source_format in formats.values()
    for name, data_set in source_format.downloads.items()
} | {"gem": DataSet("icd", "public domain (CMS)", (_GEM,))}

_CONNECTION_COUNT = 8
_RETRY_COUNT = 2
_TIMEOUT_SECONDS = 60


def fetch_data_set(name: str, root: Path) -> Path:
    """Download the absent files of a data set, and return its directory under `root`."""
    import requests

    if name not in DATA_SETS:
        raise InputError(f"there is no data set `{name}`; choose from {', '.join(DATA_SETS)}")
    directory = root / DATA_SETS[name].directory
    for file in DATA_SETS[name].files:
        if is_present(file, directory):
            progress.log_info(f"{file.name}: present")
            continue
        progress.log_info(f"{file.name}: downloading")
        try:
            with requests.Session() as session:
                _fetch_file(session, file, directory / file.name)
        except requests.RequestException as error:
            raise InputError(f"{file.url} cannot be fetched ({type(error).__name__}); run the command again") from None
        except ValueError:
            raise InputError(f"{file.url} does not match its published SHA-256, so it was discarded") from None
        except KeyError, zipfile.BadZipFile, ElementTree.ParseError:
            raise InputError(f"{file.url} does not contain {file.name}; the publisher may have moved it") from None
        except OSError as error:
            raise InputError(f"{directory}: {error.strerror}; choose another directory with --to") from None
    progress.log_info(f"Terms: {DATA_SETS[name].terms}")
    return directory


def is_present(file: RemoteFile, directory: Path) -> bool:
    """Whether the file is in `directory`, even if unpacked or in another archive format."""
    names = {name.partition(".")[0].lower() for name in (file.name, *file.unpacked_names)}
    return any(path.name.partition(".")[0].lower() in names for path in directory.glob("*"))


def _fetch_file(session: Session, file: RemoteFile, target: Path) -> None:
    if not file.bucket_prefix and not file.is_zip_member:
        _download_url(session, file.url, target, file.sha256)
        return
    # The cache survives an interruption, so that the next run skips what it holds.
    cache = target.with_name(f".{file.name}.cache")
    if file.is_zip_member:
        _download_url(session, file.url, cache / "archive.zip", file.sha256)
        with zipfile.ZipFile(cache / "archive.zip") as archive:
            members = {PurePosixPath(member).name.lower(): member for member in archive.namelist()}
            write_atomically(target, archive.read(members[file.name.lower()]))
    else:
        urls = [file.url + key for key in _list_bucket(session, file.url, file.bucket_prefix) if key.endswith(".psv")]
        if not urls:
            raise KeyError(file.bucket_prefix)
        (cache / target.stem).mkdir(parents=True, exist_ok=True)
        paths = [cache / target.stem / PurePosixPath(url).name for url in urls]
        with ThreadPoolExecutor(_CONNECTION_COUNT) as pool:
            list(progress.track_progress(pool.map(partial(_download_url, session), urls, paths), file.name, len(urls)))
        Path(shutil.make_archive(str(cache / target.stem), "zip", cache, target.stem)).replace(target)
    shutil.rmtree(cache)


def _download_url(session: Session, url: str, target: Path, sha256: str | None = None) -> None:
    """pooch skips an existing file, retries, verifies the checksum and renames the file into place."""
    import pooch

    # pooch's own downloader opens a connection for each file, and one data set has 40,336 files.
    def write_response(url: str, path: str, _: Any) -> None:
        Path(path).write_bytes(_request_url(session, url).content)

    pooch.get_logger().setLevel("WARNING")
    registry = pooch.Pooch(target.parent, "", {target.name: sha256}, {target.name: url}, _RETRY_COUNT)
    registry.fetch(target.name, downloader=write_response)


def _request_url(session: Session, url: str, query: dict[str, str] | None = None) -> Response:
    response = session.get(url, params=query, timeout=_TIMEOUT_SECONDS)
    if response.status_code >= 500:
        response.raise_for_status()
    if not response.ok or response.headers.get("Content-Type", "").startswith("text/html"):
        content = "a web page" if response.ok else f"HTTP {response.status_code}"
        raise InputError(f"{url} returned {content}, not the file; the publisher may have moved it")
    return response


def _list_bucket(session: Session, url: str, prefix: str) -> Iterator[str]:
    """The keys under `prefix` in a public S3 bucket."""
    query = {"list-type": "2", "prefix": prefix}
    while True:
        page = ElementTree.fromstring(_request_url(session, url, query).content)
        yield from (key.text or "" for key in page.iterfind("{*}Contents/{*}Key"))
        if not (token := page.findtext("{*}NextContinuationToken")):
            return
        query["continuation-token"] = token
