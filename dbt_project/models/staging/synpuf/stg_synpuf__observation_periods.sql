{{ config(enabled=littlefox.is_enabled('noise', 'synpuf'), tags='noise') }}

with beneficiary_years as (
    select
        *,
        cast(
            {{ littlefox.extract_group('lower(source_file)', '(20[0-9][0-9])[^a-z0-9]+beneficiary[^/]*$', 1) }} as int
        ) as file_year
    from {{ source('littlefox_raw_synpuf', 'synpuf_beneficiaries') }}
),

-- Consecutive years share a period_key.
keyed_years as (
    select
        *,
        file_year - dense_rank() over (partition by desynpuf_id order by file_year) as period_key
    from beneficiary_years
)

select
    desynpuf_id as person_id,
    make_date(min(file_year), 1, 1) as start_date,
    least(make_date(max(file_year), 12, 31), min(bene_death_dt)) as end_date,
    min(source_file) as source_file,
    cast(null as bigint) as source_row
from keyed_years
group by desynpuf_id, period_key
