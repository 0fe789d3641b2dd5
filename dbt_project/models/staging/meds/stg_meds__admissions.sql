{{ config(enabled=littlefox.is_enabled('missingness', 'meds'), tags='missingness', materialized='table') }}

with events as (
    select
        subject_id as person_id,
        time,
        code,
        icustay_id,
        {{ littlefox.get_meds_event_kind('code') }} as kind,
        source_file,
        source_row
    from {{ source('littlefox_raw_meds', 'meds_data') }}
    where {{ littlefox.get_meds_event_kind('code') }} is not null
),

people as (
    select
        person_id,
        min(case when kind = 'birth' then time end) as born_at,
        max(case when kind = 'death' then time end) as died_at,
        min(case when kind = 'sex' then split_part(replace(code, '//', '/'), '/', 2) end) as sex
    from events
    group by person_id
),

held_out_people as (
    select distinct subject_id as person_id from {{ source('littlefox_raw_meds', 'meds_subject_splits') }}
    where lower(split) in ('held_out', 'test')
),

admissions as (
    select
        person_id,
        time as admitted_at,
        min(icustay_id) as icustay_id,
        min(nullif(split_part(code, '//', 2), '')) as icu_type,
        min(source_file) as source_file,
        min(source_row) as source_row,
        lead(time) over (partition by person_id order by time) as next_admitted_at,
        row_number() over (partition by person_id order by time) as stay_index,
        count(*) over (partition by person_id) as stay_count
    from events
    where kind = 'icu_admission' and time is not null
    group by person_id, time
),

periods as (
    select
        admissions.person_id,
        admissions.admitted_at,
        min(
            case
                when
                    events.kind in ('icu_discharge', 'hospital_discharge')
                    and events.time > admissions.admitted_at
                    and coalesce(events.time <= admissions.next_admitted_at, true)
                    then events.time
            end
        ) as first_discharged_at,
        min(
            case
                when
                    events.kind = 'icu_discharge'
                    and events.time > admissions.admitted_at
                    and coalesce(events.time <= admissions.next_admitted_at, true)
                    then events.time
            end
        ) as icu_discharged_at,
        max(case when events.kind = 'hospital_admission' and events.time <= admissions.admitted_at then events.time end)
            as hospital_admitted_at,
        min(case when events.kind = 'hospital_discharge' and events.time >= admissions.admitted_at then events.time end)
            as hospital_discharged_at,
        min(
            case
                when
                    events.kind = 'hospital_discharge'
                    and events.time >= admissions.admitted_at
                    and {{ littlefox.matches_pattern('upper(events.code)', 'DIED|EXPIRED|DEAD|DEATH') }}
                    then events.time
            end
        ) as discharged_dead_at
    from admissions
    inner join events on admissions.person_id = events.person_id
    group by admissions.person_id, admissions.admitted_at
),

stays as (
    select
        admissions.*,
        people.born_at,
        people.sex,
        periods.hospital_admitted_at,
        periods.hospital_discharged_at,
        coalesce(periods.icu_discharged_at, periods.first_discharged_at) as discharged_at,
        least(people.died_at, periods.discharged_dead_at) as died_at,
        case when held_out_people.person_id is null then 'development' else 'held_out' end as site
    from admissions
    inner join people on admissions.person_id = people.person_id
    inner join periods on admissions.person_id = periods.person_id and admissions.admitted_at = periods.admitted_at
    left join held_out_people on admissions.person_id = held_out_people.person_id
)

select
    coalesce(icustay_id, case when stay_count = 1 then person_id else concat(person_id, '-', stay_index) end)
        as stay_id,
    person_id,
    site,
    {{ littlefox.count_years('born_at', 'admitted_at') }} as age,
    sex,
    icu_type,
    admitted_at,
    discharged_at,
    next_admitted_at,
    {{ littlefox.count_hours('hospital_admitted_at', 'admitted_at') }} as prior_hours,
    {{ littlefox.count_hours('admitted_at', 'hospital_discharged_at') }} / 24 as length_of_stay,
    -- Without any death in the source, the outcome is unknown rather than negative.
    case
        when count(died_at) over () > 0
            then {{ littlefox.is_hospital_death(
                'died_at', 'hospital_discharged_at', 'coalesce(discharged_at, admitted_at)'
            ) }}
    end as died,
    source_file,
    source_row
from stays
