"""A CMS General Equivalence Mapping file, from ICD-9-CM to ICD-10-CM."""

import re
from pathlib import Path

import pyarrow as pa

from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.sources.readers.delimited import read_lines

_ENTRY = re.compile(r"(\d{3,5}|V\d{2,4}|E\d{3,4}) (NODX|[A-Z]\d[0-9A-Z]{1,5}) ([01]{3}\d\d)")


def read_gem(path: Path, text: FileSettings) -> pa.Table:
    entries: list[tuple[str, str, str]] = []
    for number, line in enumerate(read_lines(path, text, limit=16 << 20), 1):
        cells = re.findall(r"[^\s,;|\"\x1a]+", line.upper().replace(".", ""))[:3]
        is_header = not entries and not (len(cells) == 3 and cells[2].isdigit() and re.match(r"[A-Z]?\d", cells[0]))
        if match := _ENTRY.fullmatch(" ".join(cells)):
            entries.append((match[1], match[2].replace("NODX", "NoDx"), match[3]))
        elif cells and not is_header:
            raise InputError(
                f"{path}, line {number}: not an ICD-9 code, an ICD-10 code and five flags, with their zeros; "
                "use the I9gem file as CMS publishes it"
            )
    if not entries:
        raise InputError(f"{path} has no GEM entries; use the I9gem file as CMS publishes it")
    return pa.table(list(zip(*entries, strict=True)), names=["icd9_code", "icd10_code", "flags"])
