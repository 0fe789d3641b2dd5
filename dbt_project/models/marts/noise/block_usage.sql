{{ config(enabled=littlefox.is_enabled('noise')) }}

{% set latest_date = '(select last_date from bounds)' %}

with diagnoses as (
    select
        person_id,
        date,
        code_number,
        1 as weight
    from {{ ref('littlefox', 'int_coded_diagnoses') }}
    where status = 'recorded'
    union all
    select
        duplicates.person_id,
        duplicates.date,
        codes.code_number,
        -1 as weight
    from {{ ref('littlefox', 'int_duplicate_diagnoses') }} as duplicates
    inner join {{ ref('littlefox', 'int_codes') }} as codes on {{ littlefox.match_source_code('duplicates', 'codes') }}
    where codes.status = 'recorded'
),

bounds as (
    select max(date) as last_date from diagnoses
),

person_blocks as (
    select
        blocks.block_id,
        cast(sum(diagnoses.weight) as bigint) as record_count,
        cast(sum(
            case when diagnoses.date > {{ littlefox.add_days(latest_date, -365) }} then diagnoses.weight else 0 end
        ) as bigint) as recent_count
    from diagnoses
    inner join {{ ref('littlefox', 'int_chosen_code_blocks') }} as blocks on diagnoses.code_number = blocks.code_number
    group by blocks.block_id, diagnoses.person_id
)

select
    block_id,
    count(*) as people,
    cast(sum(record_count) as bigint) as records,
    cast(sum(record_count * record_count) as bigint) as squared_records,
    count(nullif(recent_count, 0)) as recent_people,
    cast(sum(recent_count) as bigint) as recent_records,
    cast(sum(recent_count * recent_count) as bigint) as recent_squared_records
from person_blocks
group by block_id
