"""The example in docs/formats.md, on NCHS's SAS file."""

import re
import zipfile
from pathlib import Path

import pandas as pd

from littlefox.pipeline.settings import read_study
from tests.support.sources import open_loaded_source, query_rows


def test_five_diagnosis_columns_equal_pandas_own_sas_reader(tmp_path, data):
    page = (Path(__file__).parents[2] / "docs" / "formats.md").read_text()
    (tmp_path / "study.yml").write_text(re.search(r"```yaml\n(study: noise.*?)```", page, re.DOTALL)[1])
    (tmp_path / "nhamcs_ed").symlink_to(data / "nhamcs_ed")
    with zipfile.ZipFile(data / "nhamcs_ed" / "ed2018_sas.zip") as archive:
        visits = pd.read_sas(archive.extract("ed2018_sas.sas7bdat", tmp_path), encoding="latin-1")
    expected = sorted(
        (f"{hospital:.0f}-{patient:.0f}", str(position), code)
        for position in range(1, 6)
        for hospital, patient, code in zip(visits.HOSPCODE, visits.PATCODE, visits[f"DIAG{position}"], strict=True)
        if not code.startswith("-")
    )
    with open_loaded_source(read_study(tmp_path / "study.yml")) as connection:
        sql = "select person_id, position, code from raw.flat_diagnoses where code is not null"
        assert query_rows(connection, sql) == expected
        birth_years = query_rows(connection, "select birth_year from raw.flat_people")
    assert birth_years == sorted((2018 - age,) for age in visits.AGE)
