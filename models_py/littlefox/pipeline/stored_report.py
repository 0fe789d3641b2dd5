"""The report files of an earlier run: marking them as out of date, and reading their figures."""

import re
from dataclasses import dataclass
from pathlib import Path

from littlefox.config import Study
from littlefox.core.files import write_atomically
from littlefox.core.managed_files import list_managed_files, replace_managed_files

_SIGNATURE = b'<meta name="generator" content="littlefox'
_NOTICE = b"This report is out of date: a later run, on other data or settings, has not finished. Run the study again."
_BANNER = b'<p role="alert" style="margin:0;padding:1rem;border:4px solid #a4262c;font-weight:700">%s</p>' % _NOTICE


def mark_out_of_date(study: Study) -> None:
    """Put a banner at the top of report.html, and a notice beside its exported tables and figures."""
    html = study.report_path.read_bytes() if study.report_path.is_file() else b""
    if _SIGNATURE in html and _BANNER not in html:
        write_atomically(study.report_path, re.sub(rb"<body[^>]*>", lambda tag: tag[0] + _BANNER, html, count=1))
    directories = {path.parent.relative_to(study.output) for path in list_managed_files(study.output, "report")}
    replace_managed_files(study.output, "notices", {f"{path}/OUT_OF_DATE.txt": _NOTICE for path in directories})


def remove_notices(study: Study) -> None:
    replace_managed_files(study.output, "notices", {})


@dataclass(frozen=True)
class StoredFigure:
    """A figure as an earlier run exported it."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()

    def svg(self) -> str:
        return self.path.read_text(encoding="utf-8")

    def png(self) -> bytes:
        return self.path.with_suffix(".png").read_bytes()

    def _repr_svg_(self) -> str:
        return self.svg()


def read_stored_figures(study: Study) -> dict[str, StoredFigure]:
    return {path.stem: StoredFigure(path) for path in sorted((study.output / "figures").glob("*.svg"))}
