{{ config(enabled=littlefox.is_enabled('missingness'), tags=['fitted']) }}

with counts as (
    select
        names.position,
        coalesce(results.value_text, cast(results.value as {{ littlefox.type_string() }})) as category,
        count(distinct results.stay_id) as stay_count
    from {{ ref('littlefox', 'int_icu_results') }} as results
    inner join {{ ref('littlefox', 'int_icu_variable_names') }} as names on results.name = names.name
    inner join {{ ref('littlefox', 'int_icu_stays') }} as stays on results.stay_id = stays.stay_id
    where
        names.is_categorical
        and stays.split = 'train'
        and (results.value_text is not null or results.value is not null)
    group by names.position, coalesce(results.value_text, cast(results.value as {{ littlefox.type_string() }}))
)

select
    position,
    category,
    -- The rare categories share one code, so that free text does not dominate the scale.
    cast(
        least(row_number() over (partition by position order by stay_count desc, category asc) - 1, 20)
        as {{ littlefox.type_double() }}
    ) as code
from counts
