"""The manuscript pack: the report's methods and some of its exhibits, as files for a paper."""

import io
import zipfile
from collections.abc import Mapping, Sequence

import pandas as pd

from littlefox.reporting.content import Header, Items, ManuscriptPack, Section, Table
from littlefox.reporting.data import ReportData
from littlefox.reporting.export import render_numeric_csv
from littlefox.reporting.figure import Figure
from littlefox.reporting.templating import render_template

ANSWERED, PARTLY, OPEN = "Answered", "Partly answered", "For the authors"

# Paraphrased from the RECORD statement (Benchimol et al. 2015, PLoS Medicine 12(10): e1001885).
_RECORD_ITEMS = {
    "1.1": "The kind of data and the database, in the title or abstract",
    "1.2": "The region and period, in the title or abstract",
    "1.3": "Any linkage of databases, in the title or abstract",
    "6.1": "The codes and algorithms that selected the population",
    "6.2": "Validation of those codes and algorithms",
    "6.3": "A diagram of any linkage",
    "7.1": "The codes and algorithms for exposures, outcomes, confounders and effect modifiers",
    "12.1": "How much of the database the investigators could access",
    "12.2": "How the data were cleaned",
    "12.3": "The level, method and quality of any linkage",
    "13.1": "Who was included at each step, and why others were not",
    "19.1": "What follows from using data that were collected for another purpose",
    "22.1": "How to obtain the protocol, data and code",
}
_NO_LINKAGE = OPEN, "littlefox links no databases. Describe any linkage that produced its input."
_COMMON_ANSWERS = {
    "1.1": (OPEN, "methods.txt names the source."),
    "1.2": (OPEN, "Give the region and the period of your extract."),
    **dict.fromkeys(["1.3", "6.3", "12.3"], _NO_LINKAGE),
    "6.2": (OPEN, "Cite a validation study of the definitions."),
    "12.1": (OPEN, "The first step of attrition.csv counts the extract. Say how it relates to the database."),
    "12.2": (ANSWERED, "methods.txt. The report's Data quality and Rejected rows sections have the details."),
    "13.1": (ANSWERED, "attrition.svg and attrition.csv."),
    "19.1": (PARTLY, "The limitations in methods.txt. Add those that are particular to your source."),
    "22.1": (PARTLY, "The report's Provenance section has the settings and versions. Say where you share them."),
}
_TEXT_SECTIONS = ("methods", "limitations")


def build_section(exhibits: Mapping[str, str], answers: Mapping[str, tuple[str, str]], items: Items) -> Section:
    """`exhibits` is as in ManuscriptPack. `answers` has the study's own status and location of RECORD items."""
    rows = [(item, request, *(_COMMON_ANSWERS | dict(answers))[item]) for item, request in _RECORD_ITEMS.items()]
    checklist = Table(
        "record_checklist",
        "The RECORD checklist",
        pd.DataFrame(rows, columns=["Item", "Asks for", "Status", "Where"]),
        "Paraphrased from the RECORD statement (Benchimol et al. 2015). It extends STROBE, whose items also apply.",
    )
    pack = ManuscriptPack({**exhibits, "tables/record_checklist": "record_checklist"})
    return Section("manuscript", "Manuscript pack", [pack, *items, checklist])


def render_files(data: ReportData, header: Header, sections: Sequence[Section]) -> dict[str, bytes]:
    """Each file's content, by its path in the output directory. There are none if no section has a ManuscriptPack."""
    items = [item for section in sections for item in section.items]
    pack = next((item for item in items if isinstance(item, ManuscriptPack)), None)
    if pack is None:
        return {}
    available: dict[str, Table | Figure] = {f"tables/{item.name}": item for item in items if isinstance(item, Table)}
    available |= {f"figures/{item.name}": item for item in items if isinstance(item, Figure)}
    chosen = {(stem, type(item)): item for name, stem in pack.exhibits.items() if (item := available.get(name))}
    exhibits = [(stem, item) for (stem, _), item in chosen.items()]
    texts = {"Synthetic data": ["Nothing here describes real patients."]} if data.source.is_synthetic else {}
    for section in (section for section in sections if section.name in _TEXT_SECTIONS):
        texts[section.title] = [item for item in section.items if isinstance(item, str)]
    text = "\n\n".join(part for title, paragraphs in texts.items() for part in (title, *paragraphs))
    files = {
        "manuscript.html": render_template("manuscript.html", header=header, texts=texts, exhibits=exhibits).encode(),
        "methods.txt": f"{text}\n".encode(),
    }
    for stem, item in exhibits:
        if isinstance(item, Figure):
            files |= {f"{stem}.svg": item.svg().encode(), f"{stem}.png": item.png()}
        else:
            files[f"{stem}.csv"] = render_numeric_csv(item)
    return {f"manuscript/{name}": content for name, content in files.items()}


def build_archive(files: Mapping[str, bytes]) -> bytes:
    """A ZIP archive of `files` for the page, without the PNG images, which would double the page's size."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in (name for name in files if not name.endswith(".png")):
            # ZipInfo has a fixed date, so the same files give the same archive.
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    return content.getvalue()
