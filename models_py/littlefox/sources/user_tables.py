"""The noise study's optional tables: the user's outcome, excluded codes, feature files, GEM and error rates."""

from pathlib import Path
from typing import get_args

from littlefox.config import NoiseStudy
from littlefox.config.noise import BundledFeatureSet
from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.sources.readers.layout import Column, Table
from littlefox.storage.duckdb import DuckDBEngine

_OUTCOME_EVENTS = Table(
    "",
    (
        Column("person_id", "id", aliases=("subject_id",)),
        Column("date", "date", aliases=("event_date", "outcome_date", "index_date", "cohort_start_date")),
    ),
)
_BUNDLED_HINTS = {
    "cohort.outcome": "; the bundled lists are adrd and ccw_adrd",
    "features": f"; the bundled feature sets are {', '.join(get_args(BundledFeatureSet))}",
}


def get_file_settings(study: NoiseStudy) -> list[tuple[str, Path]]:
    """Each setting that names one of the user's files, with that file."""
    settings = [
        ("cohort.outcome", study.cohort.outcome),
        ("cohort.outcome_events", study.cohort.outcome_events),
        ("cohort.exclude_features", study.cohort.exclude_features),
        *(("features", feature_set) for feature_set in study.features),
        ("source.gem", study.source.gem),
        ("noise.error_rates", study.noise.error_rates),
        ("correction.chart_review", study.correction.chart_review),
    ]
    return [(setting, value) for setting, value in settings if isinstance(value, Path)]


def list_user_files(study: NoiseStudy) -> list[Path]:
    for setting, path in get_file_settings(study):
        if not path.is_file():
            raise InputError(f"{setting}: there is no file {path}{_BUNDLED_HINTS.get(setting, '')}")
    return [path for _, path in get_file_settings(study)]


def load_user_tables(study: NoiseStudy, engine: DuckDBEngine) -> None:
    from littlefox.sources.chart_review import read_chart_review
    from littlefox.sources.code_lists import build_entry_table, read_code_setting, read_feature_file
    from littlefox.sources.error_rates import read_error_rates
    from littlefox.sources.gem import read_gem
    from littlefox.sources.readers.tables import load_table

    text = FileSettings(encoding=study.source.encoding)
    feature_files = [path for path in dict.fromkeys(study.features) if isinstance(path, Path)]
    code_lists = {
        "outcome_codes": read_code_setting(study.cohort.outcome, "cohort.outcome", text),
        "excluded_codes": read_code_setting(study.cohort.exclude_features, "cohort.exclude_features", text),
        "feature_codes": [entry for path in feature_files for entry in read_feature_file(path, text)],
    }
    for name, entries in code_lists.items():
        if entries:
            engine.write_table("raw", name, build_entry_table(entries))
    if events := study.cohort.outcome_events:
        settings = text.model_copy(update={"date_order": study.source.date_order})
        load_table(engine, "outcome_events", _OUTCOME_EVENTS, settings, [events])
    if study.source.gem:
        engine.write_table("raw", "gem", read_gem(study.source.gem, text))
    if study.noise.error_rates:
        engine.write_table("raw", "error_rates", read_error_rates(study.noise.error_rates, text))
    if study.correction.chart_review:
        engine.write_table("raw", "chart_review", read_chart_review(study.correction.chart_review, text))
