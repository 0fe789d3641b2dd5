"""Reading a report as its user would."""

import pandas as pd

from littlefox.pipeline.runner import Pipeline
from littlefox.pipeline.stages import STUDIES
from littlefox.reporting import page
from littlefox.reporting.content import Table
from littlefox.reporting.figure import Figure


def read_export(study, name):
    return pd.read_csv(study.output / "tables" / f"{name}.csv", dtype=str, keep_default_na=False)


def read_summary(study):
    return study.report_path.read_text("utf-8").partition('id="summary"')[2].partition("</section>")[0]


def build_sections(study, with_results=True):
    with Pipeline(study).report.open_data(with_results) as data:
        return page.build_sections(data, STUDIES[study.study].load_report_layout())


def build_contents(study, with_results=True):
    """Everything that the report is drawn from, by name, without the cost of drawing it."""
    contents = {}
    for section in build_sections(study, with_results):
        paragraphs = [item for item in section.items if isinstance(item, str)]
        contents[f"text/{section.name}"] = [*section.answers, *paragraphs]
        for item in section.items:
            if isinstance(item, Table):
                contents[f"tables/{item.name}"] = item.rows.to_dict("records")
            elif isinstance(item, Figure):
                contents[f"figures/{item.name}"] = item.plot.panels
    return contents
