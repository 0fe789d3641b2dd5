"""Reading the predictions of a model that ran elsewhere, on the files of `littlefox scenarios`."""

from pathlib import Path

import pandas as pd

from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.sources.readers.layout import Column, Table
from littlefox.sources.readers.tables import read_arrow
from littlefox.studies.missingness.dataset import OBSERVED


def read_predictions(path: Path, is_hourly: bool, scenarios: list[str]) -> dict[str, pd.DataFrame]:
    """The rows of each scenario. A file without the column `scenario` holds the predictions of `observed`."""
    hour = [Column("hour", "number", strict=True)] if is_hourly else []
    columns = Column("scenario", required=False), Column("stay_id", "id"), *hour, Column("risk", "number", strict=True)
    rows = read_arrow(path, Table("", columns), FileSettings()).to_pandas()
    if len(invalid := rows.loc[rows["risk"].notna() & ~rows["risk"].between(0, 1), "source_row"]):
        raise InputError(f"{path}, line {invalid.min()}: `risk` is outside 0 to 1; convert scores to risks")
    if rows["scenario"].isna().all():
        rows["scenario"], scenarios = OBSERVED, [OBSERVED]
    if missing := [name for name in scenarios if name not in set(rows["scenario"].unique())]:
        raise InputError(
            f"{path} has no predictions for the scenario {', '.join(missing)}; score every file that "
            "`littlefox scenarios` writes for the study's present settings"
        )
    names = [column.name for column in columns[1:]]
    return {name: rows.loc[rows["scenario"] == name, names] for name in scenarios}
