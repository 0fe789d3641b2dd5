"""Convert an extract of the Medical Expenditure Panel Survey to the `flat` format.

    python scripts/convert_meps.py MEPS_DIRECTORY OUTPUT_DIRECTORY

docs/public-data.md lists the files and columns that are read.
"""

import sys
from pathlib import Path

import duckdb

# MEPS gives only the year of a condition or a prescription.
_DATE = "make_date(YEAR, 7, 1) as date"
_QUERIES = {
    # AGE53X is negative where it is unknown and stops at 85, so a person's first year gives the best estimate.
    "people": """
        select
            PERSON_ID as person_id,
            arg_min(YEAR - AGE53X::int, YEAR) filter (AGE53X >= 0) as birth_year,
            case arg_min(SEX, YEAR) when 1 then 'M' when 2 then 'F' end as sex
        from persons group by PERSON_ID
    """,
    "observation_periods": """
        select PERSON_ID as person_id, make_date(YEAR, 1, 1) as start_date, make_date(YEAR, 12, 31) as end_date
        from persons
    """,
    "diagnoses": f"select PERSON_ID as person_id, {_DATE}, ICD10CDX as code, 'ICD10CM' as code_system from conditions",
    "drugs": f"select PERSON_ID as person_id, {_DATE}, RXDRGNAM as code from drugs",
}


def convert_meps(source_directory: Path, output_directory: Path) -> None:
    paths = {name: output_directory / f"{name}.csv" for name in _QUERIES}
    if existing := [path for path in paths.values() if path.exists()]:
        raise SystemExit(f"{existing[0]} exists; remove it, or choose another OUTPUT_DIRECTORY")
    with duckdb.connect() as connection:
        for name in ("persons", "conditions", "drugs"):
            connection.read_csv(str(source_directory / f"{name}.csv.gz")).create_view(name)
        output_directory.mkdir(parents=True, exist_ok=True)
        for name, query in _QUERIES.items():
            connection.sql(f"{query} order by all").write_csv(str(paths[name]))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    convert_meps(Path(sys.argv[1]), Path(sys.argv[2]))
