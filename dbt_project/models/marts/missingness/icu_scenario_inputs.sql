{{ config(enabled=littlefox.is_enabled('missingness'), materialized='view', contract={'enforced': false}) }}

-- The indentation rule cannot follow a list that a loop writes.
-- noqa: disable=LT02
select
    scenario,
    split,
    stay_id,
    hour
    {%- for input in littlefox.icu_inputs() %},
        coalesce({{ input.column }}, 0) as {{ input.column }},
        {{ input.name }}_observed,
        coalesce({{ littlefox.last_known(input.column) }} over so_far, 0) as {{ input.name }}__filled,
        hour - coalesce(
            {{ littlefox.last_known(littlefox.icu_hour_measured(input)) }} over so_far,
            first_value(hour) over so_far - 1
        ) as {{ input.name }}__since
    {%- endfor %}
from {{ ref('littlefox', 'int_icu_standardised') }}
window so_far as ({{ littlefox.icu_past() }})
