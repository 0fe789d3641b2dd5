{{ config(enabled=littlefox.is_enabled('missingness'), materialized='view', contract={'enforced': false}) }}

-- The indentation rule cannot follow a list that a loop writes.
-- noqa: disable=LT02
select
    stay_id,
    hour
    {%- for input in littlefox.icu_inputs() %},
        coalesce({{ input.column }}, 0) as {{ input.column }},
        {{ input.name }}_observed
    {%- endfor %}
from {{ ref('littlefox', 'int_icu_standardised') }}
where scenario = 'observed'
