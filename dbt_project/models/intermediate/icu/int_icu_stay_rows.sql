{{ config(enabled=littlefox.is_enabled('missingness')) }}

with normalised_rows as (
    select
        stay_id,
        person_id,
        site,
        age,
        height,
        prior_hours,
        length_of_stay,
        start_hour,
        -- An end ten years from admission comes from a placeholder date, such as 9999-12-31 or 1900-01-01.
        case when abs(end_hour) < 87600 then end_hour end as end_hour,
        admitted_on,
        source_file,
        source_row,
        {{ littlefox.normalize_key('site') }} as site_key,
        coalesce({{ littlefox.parse_sex('sex') }}, 'U') as sex_code,
        {{ littlefox.normalize_key('icu_type') }} as icu_type_key
    from {{ ref('littlefox', 'input_stays') }}
),

numbered_rows as (
    select
        *,
        count(site_key) over () as site_row_count,
        count(*) over (partition by stay_id) as stay_row_count,
        count(*) over (
            partition by
                stay_id, person_id, site_key, age, sex_code, icu_type_key, height, prior_hours, length_of_stay,
                start_hour, end_hour, admitted_on
        ) as equal_row_count,
        row_number() over (
            partition by stay_id order by coalesce(source_file, ''), coalesce(source_row, 0)
        ) as copy_number
    from normalised_rows
)

select
    stay_id,
    person_id,
    coalesce(site_key, 'all') as site_key,
    case when site_key is null then 'all' else min(trim(site)) over (partition by site_key) end as site,
    -- De-identification shifts ages over 89 to about 300.
    case when age between 0 and 125 then age when age between 290 and 320 then 90 end as age,
    sex_code as sex,
    coalesce(icu_type_key, 'unknown') as icu_type,
    case when height between 20 and 260 then height end as height,
    case when abs(prior_hours) < 1e6 then prior_hours end as prior_hours,
    case when length_of_stay between 0 and 1e5 then length_of_stay end as length_of_stay,
    start_hour,
    end_hour,
    admitted_on,
    source_file,
    source_row,
    case
        when coalesce(stay_id, '') = '' then 'missing_stay_id'
        when equal_row_count < stay_row_count then 'conflicting_stay_rows'
        when copy_number > 1 then 'duplicate_row'
        when site_key is null and site_row_count > 0 then 'missing_site'
        when start_hour < 0 or end_hour <= coalesce(start_hour, 0)
            then 'invalid_period'
        when greatest(start_hour, end_hour) > {{ littlefox.get_max_stay_hours() }} then 'period_too_long'
    end as reason_id
from numbered_rows
