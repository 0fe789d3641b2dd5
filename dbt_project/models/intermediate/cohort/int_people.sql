{{ config(enabled=littlefox.is_enabled('noise')) }}

with people as (
    select
        nullif(person_id, '') as person_id,
        birth_year,
        coalesce({{ littlefox.parse_sex('sex') }}, 'U') as sex,
        death_date,
        source_file,
        source_row
    from {{ ref('littlefox', 'input_people') }}
),

compared as (
    select
        *,
        row_number() over (
            partition by person_id
            order by
                case when {{ littlefox.is_possible_date('death_date') }} then death_date end desc nulls last,
                birth_year asc nulls last,
                source_file asc,
                source_row asc
        ) as occurrence_number,
        min(birth_year) over (partition by person_id) != max(birth_year) over (partition by person_id)
        or min(sex) over (partition by person_id) != max(sex) over (partition by person_id) as has_conflict
    from people
)

select
    person_id,
    birth_year,
    sex,
    death_date,
    source_file,
    source_row,
    case
        when person_id is null then 'no person id'
        when has_conflict then 'same id with another birth year or sex'
        when occurrence_number > 1 then 'duplicate'
        when birth_year is null then 'birth year missing or unreadable'
        when birth_year < 1850 then 'birth year out of range (before 1850)'
    end as reject_reason
from compared
