{{ config(enabled=littlefox.is_enabled('missingness')) }}

select distinct
    stay_id,
    task,
    label
from {{ ref('littlefox', 'int_icu_labels') }}
where reason_id is null and split is not null and hour is null
union all
select
    stay_id,
    task,
    label
from {{ ref('littlefox', 'int_icu_landmark_labels') }}
