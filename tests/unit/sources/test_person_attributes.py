"""The columns of people that a study names, from the source's files to the input layer."""

from tests.support.sources import parse_noise_study, write_files
from tests.support.sql_models import ModelBuilder


def create_builder(directory, source_format, files, **settings):
    source = {"format": source_format, "path": str(write_files(directory / "data", files))}
    return ModelBuilder(parse_noise_study(directory, source, **settings))


def test_only_the_named_columns_of_a_flat_file_are_loaded(tmp_path):
    files = {
        "people.csv": "person_id,birth_year,gender,Home Site,order,surname\n"
        "1,1940,F,O'Hare,2.5,Secret\n2,1941,M,,3,Secret\n",
        "diagnoses.csv": "person_id,date,code\n1,2020-01-01,I10\n",
    }
    settings = {
        "covariates": ["I10-I1A", "order", "age", "birth_year", "gender", "{{ x }}'"],
        "subgroups": ["home-site", "sex"],
    }
    builder = create_builder(tmp_path, "flat", files, **settings)
    assert builder.query_rows("input_person_attributes", condition="value is not null") == [
        ("1", "birth_year", "1940"),
        ("1", "gender", "F"),
        ("1", "home_site", "O'Hare"),
        ("1", "order", "2.5"),
        ("2", "birth_year", "1941"),
        ("2", "gender", "M"),
        ("2", "order", "3"),
    ]
    assert "surname" not in builder.connection.sql("from warehouse.raw.flat_people").columns


def test_omop_concepts_are_labelled_and_ids_are_never_numbers(tmp_path):
    files = {
        "person.csv": "person_id,year_of_birth,gender_concept_id,race_concept_id,ethnicity_concept_id,care_site_id\n"
        "1,1940,8532,8516,38003563,8527\n2,1941,8507,0,2000000001,\n",
        "condition_occurrence.csv": "person_id,condition_start_date,condition_source_value\n1,2020-01-01,I10\n",
    }
    builder = create_builder(tmp_path, "omop", files, covariates=["race", "ethnicity", "care_site"])
    assert builder.query_rows("input_person_attributes", condition="value is not null") == [
        ("1", "care_site", "id 8527"),
        ("1", "ethnicity", "Hispanic or Latino"),
        ("1", "race", "Black or African American"),
        ("2", "ethnicity", "id 2000000001"),
    ]
