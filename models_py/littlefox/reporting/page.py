"""Assembling a study's sections into the page."""

import base64
import gzip
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.core.files import write_atomically
from littlefox.core.managed_files import replace_managed_files
from littlefox.core.version import __version__
from littlefox.reporting import export, manuscript, provenance, quality
from littlefox.reporting.content import Answer, Header, Section
from littlefox.reporting.data import ReportData
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_label
from littlefox.reporting.renderer import CachingRenderer, Renderer
from littlefox.reporting.templating import render_template

_SIGNATURE = b'<meta name="generator" content="littlefox'

type SectionBuilder = Callable[[ReportData], Section | None]


@dataclass(frozen=True)
class ReportLayout:
    build_header: Callable[[ReportData], Header]
    sections: Sequence[SectionBuilder]
    appendix: Sequence[SectionBuilder] = ()


def build_figures(data: ReportData, layout: ReportLayout) -> dict[str, Figure]:
    items = (item for section in build_sections(data, layout) for item in section.items)
    return {item.name: item for item in items if isinstance(item, Figure)}


def write_report(data: ReportData, layout: ReportLayout) -> None:
    path = data.study.report_path
    if path.exists() and _SIGNATURE not in path.read_bytes():
        raise InputError(f"{path} was not written by littlefox, so it is left alone; move it, or set another `output`")
    renderer = CachingRenderer(data.study.output)
    sections = build_sections(data, layout, renderer)
    header = _call_builder(layout.build_header, data, Header(""))
    answers = [(section, answer) for section in sections for answer in section.answers]
    # The main answer is first, and warnings follow it.
    answers[1:] = sorted(answers[1:], key=lambda pair: pair[1].tone != "warning")
    files, pack = export.render_files(sections), manuscript.render_files(data, header, sections)
    # The page draws each PNG from its SVG, which is a tenth of the size once compressed.
    downloads = {name: content for name, content in files.items() if not name.endswith(".png")}
    downloads |= {"manuscript.zip": manuscript.build_archive(pack)} if pack else {}
    html = render_template(
        "page.html",
        header=header,
        study=data.study,
        source=data.source_name,
        is_synthetic=data.source.is_synthetic,
        sections=sections,
        answers=answers,
        with_results=data.with_results,
        has_failed=quality.has_failed_checks(data),
        pack_files=[name.removeprefix("manuscript/") for name in pack],
        downloads={
            name: base64.b64encode(gzip.compress(content, mtime=0)).decode() for name, content in downloads.items()
        },
        version=__version__,
        today=datetime.now(UTC),
    )
    replace_managed_files(data.study.output, "report", files | pack)
    renderer.save_cache()
    write_atomically(path, html)


def build_sections(data: ReportData, layout: ReportLayout, renderer: Renderer | None = None) -> list[Section]:
    """The sections in the page's order. After a failed check, the data's quality is first."""
    builders = [*layout.sections, *layout.appendix, provenance.build_section]
    if quality.has_failed_checks(data):
        builders.sort(key=lambda build: build is not quality.build_section)
    sections = []
    for build in builders:
        name = build.__module__.rpartition(".")[2]
        text = "This section is omitted, because the tables behind it failed their checks."
        omitted = Section(name, format_label(name), [text], [Answer(format_label(name), text, "warning")])
        if section := _call_builder(build, data, omitted):
            items = [
                replace(item, is_synthetic=data.source.is_synthetic, renderer=renderer or item.renderer)
                if isinstance(item, Figure)
                else item
                for item in filter(None, section.items)
            ]
            sections.append(replace(section, items=[*items], is_appendix=build not in layout.sections))
    return sections


def _call_builder[T, F](build: Callable[[ReportData], T], data: ReportData, fallback: F) -> T | F:
    try:
        return build(data)
    except Exception as error:
        # Marts that failed a check may hold anything, and the report must still name the check.
        if not quality.has_failed_checks(data):
            raise
        name = build.__module__.rpartition(".")[2]
        # The error's text may quote a row.
        progress.log_info(f"The report omits its `{name}` section: {type(error).__name__} on marts that failed checks")
        return fallback
