"""A phecodeX scan of dementia in NHDS with PheTK 0.3.7. It runs in PheTK's own environment.

Usage: python -m benchmarks.phetk_scan FLAT_DIRECTORY OUTPUT_DIRECTORY
"""

import sys
from pathlib import Path

import polars as pl
from phetk.phecode import Phecode
from phetk.phewas import PheWAS

DEMENTIA = "^(290|2940|2941|2942|2948|3310|3311|3312|3317|33182|797)"


def main(data: Path, output: Path) -> None:
    people = (
        pl.read_csv(data / "people.csv.gz").with_columns(age=2010 - pl.col("birth_year")).filter(pl.col("age") >= 55)
    )
    diagnoses = pl.read_csv(data / "diagnoses.csv.gz", schema_overrides={"code": str})
    diagnoses = diagnoses.join(people, on="person_id", how="semi")
    is_dementia = pl.col("code").str.contains(DEMENTIA)
    people.select(
        "person_id",
        "age",
        age_squared=(pl.col("age") - 70) ** 2,
        sex=(pl.col("sex") == "M").cast(int),
        dementia=pl.col("person_id").is_in(diagnoses.filter(is_dementia)["person_id"].to_list()).cast(int),
    ).write_csv(output / "cohort.csv")
    # PheTK matches dotted codes.
    dotted = pl.col("code").str.replace(r"^(E\d{3}|[V\d]\d{2})(\d+)$", "${1}.${2}")
    diagnoses.filter(~is_dementia).select("person_id", "date", ICD=dotted, vocabulary_id="code_system").write_csv(
        output / "icd.csv"
    )

    Phecode("custom", str(output / "icd.csv")).count_phecode(output_file_path=str(output / "counts.tsv"))
    PheWAS(
        phecode_version="X",
        phecode_count_file_path=str(output / "counts.tsv"),
        cohort_file_path=str(output / "cohort.csv"),
        covariate_cols=["age", "age_squared", "sex"],
        independent_variable_of_interest="dementia",
        sex_at_birth_col="sex",
        min_phecode_count=1,
        output_file_path=str(output / "phewas.tsv"),
    ).run()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
