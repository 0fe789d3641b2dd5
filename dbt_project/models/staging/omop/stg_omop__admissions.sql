{{ config(enabled=littlefox.is_enabled('missingness', 'omop'), tags='missingness', materialized='table') }}

{% set icu_concepts = littlefox.get_parameter('icu_concepts') | map('int') | join("', '") %}

with details as (
    select
        visit_detail_id,
        person_id,
        visit_occurrence_id,
        visit_detail_concept_id,
        visit_detail_start_datetime as admitted_at,
        visit_detail_end_datetime as discharged_at,
        source_file,
        source_row
    from {{ source('littlefox_raw_omop_icu', 'omop_visit_detail') }}
    where visit_detail_concept_id in ('{{ icu_concepts }}')
),

-- A change of bed or unit starts a new row. Rows that touch or overlap are one stay, described by the first.
marked_details as (
    select
        *,
        case
            when
                admitted_at <= max(discharged_at) over (
                    partition by person_id order by admitted_at, visit_detail_id
                    rows between unbounded preceding and 1 preceding
                )
                then 0
            else 1
        end as starts_stay
    from details
),

numbered_details as (
    select
        *,
        sum(starts_stay) over (
            partition by person_id order by admitted_at, visit_detail_id
            rows between unbounded preceding and current row
        ) as stay_index
    from marked_details
),

merged_details as (
    select
        *,
        max(discharged_at) over (partition by person_id, stay_index) as last_discharged_at
    from numbered_details
),

visits as (
    select
        visit_occurrence_id,
        min(care_site_id) as care_site_id,
        min(visit_start_datetime) as hospital_admitted_at,
        max(coalesce(visit_end_datetime, cast(visit_end_date as timestamp))) as hospital_discharged_at,
        bool_or(discharged_to_concept_id = '4216643') as is_discharged_dead
    from {{ source('littlefox_raw_omop_icu', 'omop_visit_occurrence') }}
    group by visit_occurrence_id
),

people as (
    select
        person_id,
        min(year_of_birth) as year_of_birth,
        min(birth_datetime) as born_at,
        min(case gender_concept_id when '8532' then 'F' when '8507' then 'M' end) as sex
    from {{ source('littlefox_raw_omop_icu', 'omop_person') }}
    group by person_id
),

deaths as (
    select
        person_id,
        cast(max(death_date) as timestamp) as died_at
    from {{ source('littlefox_raw_omop_icu', 'omop_death') }}
    group by person_id
),

-- Without any death in the source, the outcome is unknown rather than negative.
outcomes as (
    select (select count(*) from deaths) + count(case when visits.is_discharged_dead then 1 end) > 0 as is_recorded
    from visits
),

concepts as (
    select
        concept_id,
        min(concept_name) as concept_name
    from {{ source('littlefox_raw_omop_icu', 'omop_concept') }}
    where concept_id in (select details.visit_detail_concept_id from details)
    group by concept_id
)

select
    stays.visit_detail_id as stay_id,
    stays.person_id,
    coalesce(visits.care_site_id, case when count(visits.care_site_id) over () > 0 then 'unknown' end) as site,
    coalesce(
        {{ littlefox.count_years('people.born_at', 'stays.admitted_at') }},
        extract(year from stays.admitted_at) - people.year_of_birth
    ) as age,
    people.sex,
    coalesce(concepts.concept_name, concat('concept ', stays.visit_detail_concept_id)) as icu_type,
    stays.admitted_at,
    stays.last_discharged_at as discharged_at,
    lead(stays.admitted_at) over (partition by stays.person_id order by stays.stay_index) as next_admitted_at,
    {{ littlefox.count_hours('visits.hospital_admitted_at', 'stays.admitted_at') }} as prior_hours,
    {{ littlefox.count_hours('stays.admitted_at', 'visits.hospital_discharged_at') }} / 24 as length_of_stay,
    case
        when outcomes.is_recorded
            then coalesce(visits.is_discharged_dead, false) or {{ littlefox.is_hospital_death(
                'deaths.died_at', 'visits.hospital_discharged_at',
                'coalesce(stays.last_discharged_at, stays.admitted_at)'
            ) }}
    end as died,
    stays.source_file,
    stays.source_row
from merged_details as stays
cross join outcomes
left join visits on stays.visit_occurrence_id = visits.visit_occurrence_id
left join people on stays.person_id = people.person_id
left join deaths on stays.person_id = deaths.person_id
left join concepts on stays.visit_detail_concept_id = concepts.concept_id
where stays.starts_stay = 1
