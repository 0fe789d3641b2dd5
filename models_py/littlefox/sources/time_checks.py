"""Checks that the time columns of flat ICU tables are sufficient, and agree with each other."""

from littlefox.core.errors import InputError
from littlefox.storage.engine import Engine

TIME_COLUMNS = ("time", "hours", "minutes")

# Whole hours, or a change to summer time, give a difference of less than 2 hours.
_TOLERANCE_HOURS = 2
_MAX_CONFLICT_SHARE = 0.01


def check_icu_times(engine: Engine, locations: dict[str, str]) -> None:
    """Check raw.flat_stays, raw.flat_measurements and raw.flat_labels. `locations` names their files."""
    stay_columns = _list_filled_columns(engine, "stays", ("admitted_at", "discharged_at", "end_hour"))
    for table in ("measurements", "labels"):
        columns = _list_filled_columns(engine, table, TIME_COLUMNS)
        if not columns and table == "measurements":
            raise InputError(
                f"{locations[table]} has no column `time` (a date and time), `hours` or `minutes` (from admission); "
                "if it has another name, set it under `source.columns.measurements`"
            )
        if columns == ["time"] and "admitted_at" not in stay_columns:
            raise InputError(
                f"{locations['stays']} has no column `admitted_at`, which the `time` of {table} is counted from; "
                "if it has another name, set `source.columns.stays.admitted_at`"
            )
        if len(columns) > 1 and _has_conflicts(engine, _select_time_differences(table)):
            raise InputError(
                f"{locations[table]}: the columns {' and '.join(f'`{name}`' for name in columns)} give different times "
                "(`hours` and `minutes` count from ICU admission, not from midnight); choose one with "
                f"`source.columns.{table}.{columns[0]}`, or list the other in `source.ignore`"
            )
    end_differences = (
        "select abs((epoch(discharged_at) - epoch(admitted_at)) / 3600 - end_hour) as hours from raw.flat_stays"
    )
    if _has_conflicts(engine, end_differences):
        raise InputError(
            f"{locations['stays']}: `discharged_at` and `end_hour` give different times; list one in `source.ignore`"
        )
    _check_times_of_day(engine, locations)


def _list_filled_columns(engine: Engine, table: str, names: tuple[str, ...]) -> list[str]:
    return [
        name for name in names if engine.query_arrow(f"select 1 from raw.flat_{table} where {name} is not null limit 1")
    ]


def _select_time_differences(table: str) -> str:
    """Without `admitted_at`, the admission is taken to be where most rows of the stay put it."""
    return f"""
        with timed as (
            select stay_id, epoch(time) / 3600 as clock, hours, minutes / 60 as minute_hours from raw.flat_{table}
        ),
        admissions as (
            select stay_id, coalesce(min(admission), median(clock - coalesce(minute_hours, hours))) as admission
            from timed
            left join (select stay_id, epoch(min(admitted_at)) / 3600 as admission from raw.flat_stays group by 1)
                as stays using (stay_id)
            group by stay_id
        )
        select greatest(clock - admission, hours, minute_hours) - least(clock - admission, hours, minute_hours) as hours
        from timed inner join admissions using (stay_id)
    """


def _has_conflicts(engine: Engine, differences: str) -> bool:
    sql = f"select avg((hours >= {_TOLERANCE_HOURS})::int) > {_MAX_CONFLICT_SHARE} from ({differences}) as differences"
    return bool(engine.query_arrow(sql)[0][0].as_py())


def _check_times_of_day(engine: Engine, locations: dict[str, str]) -> None:
    """A column of dates is read as midnight, which would move or cut hours, if the stays' times have a time of day."""
    sql = """
        select count({0}) >= 20 and bool_and({0} = date_trunc('day', {0})) as is_date_only,
            count(distinct {0}::time) >= 10 as has_times
        from raw.flat_{1}
    """
    columns = {"admitted_at": "stays", "discharged_at": "stays", "time": "measurements"}
    results = {
        name: [*engine.query_arrow(sql.format(name, table)).to_pylist()[0].values()] for name, table in columns.items()
    }
    if results["admitted_at"][1] or results["discharged_at"][1]:
        for name, (is_date_only, _) in results.items():
            if is_date_only:
                raise InputError(
                    f"{locations[columns[name]]}: `{name}` has dates without a time of day; export the time too, or "
                    "list the column in `source.ignore` and give hours from admission"
                )
