import re

import pytest

from littlefox.core.errors import InputError
from littlefox.pipeline.settings import read_study
from littlefox.sources.scaffold import write_study_file
from tests.support.sources import open_loaded_source, query_rows, write_files
from tests.support.studies import run_cli


@pytest.mark.parametrize(
    ("file", "kind", "format_name"),
    [
        ("CONDITION_OCCURRENCE.csv.gz", "noise", "omop"),
        ("condition_123_000000000000.csv", "noise", "omop"),
        ("diagnoses/part-0.parquet", "noise", "flat"),
        ("NHDS10.PU.txt.bz2", "noise", "nhds"),
        ("DE1_0_2008_Beneficiary_Summary_File_Sample_1.zip", "noise", "synpuf"),
        ("measurements.xlsx", "missingness", "flat"),
        ("set-a.tar.gz", "missingness", "physionet2012"),
        ("training_setB/p100001.psv", "missingness", "physionet2019"),
    ],
)
def test_the_format_is_filled_in_and_every_commented_setting_is_real(tmp_path, file, kind, format_name):
    data = write_files(tmp_path / 'my "data": {{ é }} #1', {file: ""})
    write_study_file(data, target := tmp_path / "study.yml")
    study = read_study(target)
    assert (study.study, study.source.format, study.source.path) == (kind, format_name, data)
    target.write_text(re.sub(r"(?m)^( *)# (\w+: )", r"\1\2", target.read_text()))
    assert read_study(target).small_count == 10


def test_tables_under_unknown_names_are_taken_for_flat(tmp_path):
    data = write_files(tmp_path / "export", {"Member Roster.xlsx": "", "claims_dx.csv": ""})
    assert write_study_file(data, tmp_path / "study.yml") == "flat"


def test_an_unknown_directory_is_rejected(tmp_path):
    with pytest.raises(InputError, match="has no table called"):
        write_study_file(write_files(tmp_path, {"notes.txt": ""}), tmp_path / "study.yml")
    assert not (tmp_path / "study.yml").exists()


def test_the_command_writes_paths_from_the_file_and_never_overwrites(tmp_path):
    write_files(tmp_path, {"data/diagnoses.csv": "", "studies/old.yml": "mine"})
    assert run_cli("init", "data", "--to", "studies/new.yml", cwd=tmp_path).returncode == 0
    assert read_study(tmp_path / "studies/new.yml").source.path == tmp_path / "data"
    second_run = run_cli("init", "--to", "studies/old.yml", cwd=tmp_path)
    assert (second_run.returncode, (tmp_path / "studies/old.yml").read_text()) == (2, "mine")
    assert "left unchanged" in second_run.stderr


def test_proposed_files_and_columns_load_as_written(tmp_path):
    claims = "Claims, final\nCLAIM_NO,MEMBER_ID,SERVICE_DT,DX_CODE,DX_VERSION\n"
    files = {
        "Member Roster.csv": "MemberID,BirthDt,Gender,DECEASED_ON\n7,1940-01-01,F,2021-01-01\n",
        "claims_2019.csv": claims + "1,7,2019-01-01,I10,10\n",
        "claims_2020.csv": claims + "2,7,2020-01-01,G309,10\n",
    }
    write_study_file(write_files(tmp_path / "export", files), target := tmp_path / "study.yml")
    with open_loaded_source(study := read_study(target)) as connection:
        sql = "select death_date, code, code_system from raw.flat_people join raw.flat_diagnoses using (person_id)"
        assert query_rows(connection, sql) == [("2021-01-01", "G309", "10"), ("2021-01-01", "I10", "10")]
    assert study.cohort.history == "before_index"


def test_single_visit_data_includes_the_index_date(tmp_path):
    rows = "".join(f"{person},2010-03-01,{code}\n" for person in range(50) for code in ("4019", "2900"))
    files = {"people.csv": "person_id,birth_year,sex\n", "diagnoses.csv": f"person_id,date,code\n{rows}"}
    write_study_file(write_files(tmp_path / "export", files), target := tmp_path / "study.yml")
    assert read_study(target).cohort.history == "through_index"


def test_wide_icu_tables_are_recognized(tmp_path):
    files = {
        "stays.csv": "ID,Facility Code,age\n1,north,70\n",
        "measurements.csv": "encounter_id,hours,HR,Temp\n1,0,80,37\n",
        "labels.csv": "stay_id,task,label\n1,mortality,0\n",
    }
    write_study_file(write_files(tmp_path / "export", files), target := tmp_path / "study.yml")
    source = read_study(target).source
    expected = {"stays": {"stay_id": "ID", "site": "Facility Code"}, "measurements": {"stay_id": "encounter_id"}}
    assert (source.wide, source.columns) == (["measurements"], expected)
