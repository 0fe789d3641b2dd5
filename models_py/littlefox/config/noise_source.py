"""Where a noise study's data comes from."""

from pydantic import Field

from littlefox.config.common import LocalPath, dbt_var
from littlefox.config.source_files import FileSettings


class NoiseSource(FileSettings):
    format: str = Field(description="How the data is laid out.")
    gem: LocalPath | None = Field(None, description="A CMS ICD-9 to ICD-10 GEM file to use instead of the bundled one.")

    people: int = dbt_var("demo_people", "Demo only: how many people to generate.", ge=1)
    years: int = dbt_var("demo_years", "Demo only: the years of history, ending in 2022.", ge=2, le=23)
    diagnoses_per_person: int = dbt_var("demo_diagnoses_per_person", "Demo only: the mean per person.", ge=2, le=500)
    planted_effects: bool = dbt_var("demo_planted_effects", "Demo only: whether any block changes the outcome's risk.")
