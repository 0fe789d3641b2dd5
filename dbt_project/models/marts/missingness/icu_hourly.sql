{{ config(enabled=littlefox.is_enabled('missingness'), contract={'enforced': false}) }}

-- depends_on: {{ ref('littlefox', 'int_icu_preconditions') }}
with stays as (
    select * from {{ ref('littlefox', 'int_icu_stays') }}
    where split is not null
)

{{ littlefox.pivot_observations('stays', ref('littlefox', 'int_icu_observations'), littlefox.list_model_inputs()) }}
