{{ config(enabled=littlefox.is_enabled('noise', 'meds'), tags='noise') }}

with events as (
    select
        *,
        {{ littlefox.get_meds_event_kind('code') }} as kind
    from {{ source('littlefox_raw_meds', 'meds_data') }}
)

select
    subject_id as person_id,
    cast(extract(year from min(case when kind = 'birth' then time end)) as int) as birth_year,
    min(case when kind = 'sex' then split_part(replace(code, '//', '/'), '/', 2) end) as sex,
    cast(max(case when kind = 'death' then time end) as date) as death_date,
    min(source_file) as source_file,
    min(source_row) as source_row
from events
group by subject_id
