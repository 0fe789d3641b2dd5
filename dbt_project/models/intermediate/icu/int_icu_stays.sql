{{ config(enabled=littlefox.is_enabled('missingness')) }}

with stays as (
    select
        *,
        -- A person's stays share their draws, so that no person is in both splits or in two folds.
        case when person_id != '' then concat('person ', person_id) else stay_id end as draw_id
    from {{ ref('littlefox', 'int_icu_stay_rows') }}
    where reason_id is null
),

sites as (
    select * from {{ ref('littlefox', 'int_icu_sites') }}
),

record_times as (
    select
        stay_id,
        first_elapsed,
        last_elapsed
    from {{ ref('littlefox', 'int_icu_coverage') }}
    union all
    select
        stay_id,
        elapsed as first_elapsed,
        elapsed as last_elapsed
    from {{ ref('littlefox', 'input_labels') }}
    where elapsed between 0 and {{ littlefox.get_max_stay_hours() }}
),

recorded_periods as (
    select
        stay_id,
        floor(min(first_elapsed)) as first_hour,
        floor(max(last_elapsed)) as last_hour
    from record_times
    group by stay_id
),

-- Without a stated end, one mistyped time would extend a stay. Only a record of over 72 hours can have such a gap.
open_stays as (
    select stays.stay_id
    from stays
    inner join recorded_periods on stays.stay_id = recorded_periods.stay_id
    where stays.end_hour is null and recorded_periods.last_hour - recorded_periods.first_hour > 72
),

record_hours as (
    select
        records.stay_id,
        floor(records.elapsed) as hour,
        count(*) as record_count
    from (
        select
            stay_id,
            elapsed
        from {{ ref('littlefox', 'input_measurements') }}
        union all
        select
            stay_id,
            elapsed
        from {{ ref('littlefox', 'input_labels') }}
    ) as records
    inner join open_stays on records.stay_id = open_stays.stay_id
    where records.elapsed between 0 and {{ littlefox.get_max_stay_hours() }}
    group by records.stay_id, floor(records.elapsed)
),

gaps as (
    select
        stay_id,
        hour,
        lead(hour) over (partition by stay_id order by hour) - hour as gap_hours,
        hour - min(hour) over (partition by stay_id) as previous_hours,
        2 * sum(record_count) over (partition by stay_id order by hour) > sum(record_count) over (partition by stay_id)
            as follows_most_records
    from record_hours
),

record_ends as (
    select
        stay_id,
        min(hour) as last_hour
    from gaps
    where gap_hours > greatest(72, previous_hours) and (follows_most_records or gap_hours > 720)
    group by stay_id
),

periods as (
    select
        stays.*,
        coalesce(floor(stays.start_hour), case when stays.end_hour is null then recorded_periods.first_hour end, 0)
            as first_hour,
        coalesce(
            ceil(stays.end_hour) - 1,
            greatest(floor(stays.start_hour), coalesce(record_ends.last_hour, recorded_periods.last_hour))
        ) as last_hour,
        designs.has_folds,
        case
            when designs.design = 'predict' then 'test'
            when designs.design != 'holdout' and not sites.is_pooled_site then null
            when designs.has_folds or stays.admitted_on < designs.test_from then 'train'
            when designs.design = 'by_date' then case when stays.admitted_on is not null then 'test' end
            when sites.is_training_site and sites.is_test_site
                then case
                    when
                        {{ littlefox.draw_uniform('icu_split', ['stays.draw_id']) }}
                        < {{ littlefox.get_parameter('icu_test_share') | float }} then 'test'
                    else 'train'
                end
            when sites.is_training_site then 'train'
            when sites.is_test_site then 'test'
        end as site_split
    from stays
    inner join sites on stays.site_key = sites.site_key
    cross join {{ ref('littlefox', 'int_icu_design') }} as designs
    left join recorded_periods on stays.stay_id = recorded_periods.stay_id
    left join record_ends on stays.stay_id = record_ends.stay_id
),

assigned_stays as (
    select
        *,
        -- A test stay of a person with a training stay would leak information.
        site_split = 'test'
        and bool_or(coalesce(site_split = 'train', false) and last_hour is not null) over (partition by draw_id)
            as has_training_stay
    from periods
)

select
    cast(row_number() over (order by stay_id) as int) as stay_number,
    stay_id,
    person_id,
    site,
    cast(dense_rank() over (order by site) as int) as site_number,
    site_split is not null as is_at_study_site,
    site_split is not null and last_hour is not null as has_hours,
    case when last_hour is not null and not has_training_stay then site_split end as split,
    -- With folds, every stay trains the saved models, and is tested in one fold.
    coalesce(
        last_hour is not null and not has_training_stay and (site_split = 'test' or has_folds and site_split = 'train'),
        false
    ) as is_tested,
    age,
    case
        when age <= 35 then '≤35'
        when age <= 45 then '35-45'
        when age <= 55 then '45-55'
        when age <= 65 then '55-65'
        when age <= 75 then '65-75'
        when age > 75 then '>75'
        else 'unknown'
    end as age_group,
    sex,
    icu_type,
    height,
    prior_hours,
    length_of_stay,
    cast(least(first_hour, coalesce(last_hour, 0)) as int) as first_hour,
    cast(coalesce(last_hour, -1) as int) as last_hour,
    {{ littlefox.compute_keyed_hash('icu_draw', ['draw_id']) }} as draw
from assigned_stays
