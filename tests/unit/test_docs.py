"""The docs say what the code does."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from littlefox.cli import cli
from littlefox.pipeline.settings import read_study
from scripts import reference_docs

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_generated_pages_are_current(tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path, dirs_exist_ok=True)
    reference_docs.main(tmp_path)
    for name in ("settings.md", "tables.md", "study.schema.json"):
        assert (tmp_path / name).read_bytes() == (ROOT / "docs" / name).read_bytes(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_make_targets_and_commands_exist(page):
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    for target in re.findall(r"(?m)(?:`|^)make ([a-z-]+)", text):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text(), target
    for block in re.findall(r"(?s)```(?:sh|bash|console)\n(.*?)```", text):
        for line in re.findall(r"(?m)^(?:\.venv/bin/)?littlefox (.*)", block):
            name, *arguments = shlex.split(line, comments=True)
            cli.commands[name].make_context(name, arguments, parent=click.Context(cli))


@pytest.mark.parametrize("file", sorted((ROOT / "studies").glob("*.yml")), ids=lambda file: file.name)
def test_every_study_file_is_valid_and_hides_counts_unless_its_data_is_public(file):
    study = read_study(file)
    assert study.small_count == (20 if study.source.format == "demo" else 0)
