{{ config(enabled=littlefox.is_enabled('noise', 'omop'), tags='noise') }}

with people as (
    select * from {{ source('littlefox_raw_omop', 'omop_person') }}
),

-- Of several death dates the last is kept, because an earlier one would cut off later records.
deaths as (
    select
        person_id,
        max(death_date) as death_date
    from {{ source('littlefox_raw_omop', 'omop_death') }}
    where {{ littlefox.is_possible_date('death_date') }}
    group by person_id
)

select
    people.person_id,
    people.year_of_birth as birth_year,
    -- All of Us has concepts of its own, and keeps sex at birth apart from gender identity.
    case
        when people.sex_at_birth_concept_id in ('8532', '45878463') then 'F'
        when people.sex_at_birth_concept_id in ('8507', '45880669') then 'M'
        when people.gender_concept_id in ('8532', '45878463') then 'F'
        when people.gender_concept_id in ('8507', '45880669') then 'M'
    end as sex,
    deaths.death_date,
    {{ littlefox.select_omop_attribute_columns(source('littlefox_raw_omop', 'omop_person'), 'people') }}
    people.source_file,
    people.source_row
from people
left join deaths on people.person_id = deaths.person_id
