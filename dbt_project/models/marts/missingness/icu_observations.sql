{{ config(enabled=littlefox.is_enabled('missingness'), materialized='view') }}

select
    stays.stay_id,
    observations.hour,
    variables.variable,
    observations.value
from {{ ref('littlefox', 'int_icu_observations') }} as observations
inner join {{ ref('littlefox', 'int_icu_stays') }} as stays on observations.stay_number = stays.stay_number
inner join {{ ref('littlefox', 'icu_variables') }} as variables on observations.position = variables.position
where stays.split is not null and variables.is_model_input
