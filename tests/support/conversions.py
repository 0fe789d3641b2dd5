"""Writing the stays of a built PhysioNet 2012 study as MEDS and as OMOP."""

import duckdb

_VIEWS = """
    create temp view stays as
    select *, timestamp '2010-03-01 08:17:00' + to_days(stay_id::int % 900) as admitted_at
    from input.input_stays
    inner join (select stay_id, label as died from marts.icu_labels where task = 'mortality') using (stay_id)
    where stay_id::int % {step} = 0;
    create temp view results as
    select stay_id, variable, value, admitted_at + to_minutes(round(elapsed * 60)::int) as time
    from input.input_measurements inner join stays using (stay_id)
    where value is not null
"""
_MEDS = {
    "data/0": """
        select stay_id::bigint as subject_id, time, 'LAB//' || variable as code, value::float as numeric_value
        from results
        union all by name
        select stay_id::bigint as subject_id, unnest([
            {'time': admitted_at, 'code': 'ICU_ADMISSION//' || icu_type},
            {'time': admitted_at + interval 48 hour, 'code': 'ICU_DISCHARGE'},
            {'time': admitted_at + interval 9 day, 'code': 'HOSPITAL_DISCHARGE//' || if(died = 1, 'DIED', 'HOME')},
            {'time': admitted_at - to_years(age::int), 'code': 'MEDS_BIRTH'},
            {'time': null, 'code': 'GENDER//' || coalesce(sex, 'U')}
        ], recursive := true)
        from stays
    """,
    "metadata/subject_splits": """
        select stay_id::bigint as subject_id, if(site = 'a', 'train', 'held_out') as split from stays
    """,
}
_OMOP = {
    "person": """
        select
            stay_id as person_id,
            year(admitted_at) - age::int as year_of_birth,
            case sex when 'F' then 8532 when 'M' then 8507 else 0 end as gender_concept_id
        from stays
    """,
    "visit_occurrence": """
        select
            stay_id as visit_occurrence_id,
            site as care_site_id,
            admitted_at + interval 9 day as visit_end_datetime,
            if(died = 1, 4216643, 0) as discharged_to_concept_id
        from stays
    """,
    "visit_detail": """
        select
            stay_id as visit_detail_id,
            stay_id as person_id,
            stay_id as visit_occurrence_id,
            32037 as visit_detail_concept_id,
            admitted_at as visit_detail_start_datetime,
            admitted_at + interval 48 hour as visit_detail_end_datetime
        from stays
    """,
    "measurement": """
        select
            stay_id as person_id,
            time as measurement_datetime,
            case variable when 'HR' then 1 when 'SysABP' then 2 when 'NISysABP' then 2 else 0 end
                as measurement_concept_id,
            variable as measurement_source_value,
            value as value_as_number
        from results
    """,
    "concept": """
        from (values (1, 'LOINC', '8867-4'), (2, 'LOINC', '8480-6')) as rows (concept_id, vocabulary_id, concept_code)
    """,
}


def convert_physionet_2012(warehouse_path, source_format, directory, step=1):
    """Write the stays whose id is a multiple of `step`."""
    with duckdb.connect(warehouse_path, read_only=True) as connection:
        connection.execute(_VIEWS.format(step=step))
        for name, sql in {"meds": _MEDS, "omop": _OMOP}[source_format].items():
            (path := directory / f"{name}.parquet").parent.mkdir(parents=True, exist_ok=True)
            connection.sql(sql).to_parquet(str(path))
