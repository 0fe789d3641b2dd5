{{ config(
    enabled=littlefox.is_enabled('missingness') and var('littlefox_icu_features'),
    materialized='view',
    contract={'enforced': false},
) }}

-- The indentation rule cannot follow a list that a loop writes.
-- noqa: disable=LT02
{% set inputs = littlefox.icu_inputs() %}

with windows as (
    select
        scenario,
        split,
        stay_id,
        hour
        {%- for input in inputs %}
            {%- set value = input.column %}
            {%- set features = {'last': littlefox.last_known(value) ~ ' over so_far'} %}
            {%- if input.is_frequent %}
                {%- do features.update({
                    'min_6': 'min(' ~ value ~ ') over last_6',
                    'max_6': 'max(' ~ value ~ ') over last_6',
                    'mean_6': littlefox.icu_mean(value, 'over last_6'),
                    'min_24': 'min(' ~ value ~ ') over last_24',
                    'max_24': 'max(' ~ value ~ ') over last_24',
                    'mean_24': littlefox.icu_mean(value, 'over last_24'),
                    'trend': littlefox.icu_mean(value, 'over last_6')
                        ~ ' - ' ~ littlefox.icu_mean(value, 'over last_24'),
                }) %}
            {%- endif %}
            {%- for name, feature in features.items() %},
                coalesce({{ feature }}, 0) as value__{{ input.name }}__{{ name }}
            {%- endfor %},
            count({{ value }}) over last_24 as mask__{{ input.name }}__count_24,
            hour - {{ littlefox.last_known(littlefox.icu_hour_measured(input)) }} over so_far
                as mask__{{ input.name }}__since
        {%- endfor %}
    from {{ ref('littlefox', 'int_icu_standardised') }}
    window
        so_far as ({{ littlefox.icu_past() }}),
        last_6 as ({{ littlefox.icu_past(6) }}),
        last_24 as ({{ littlefox.icu_past(24) }})
)

select
    windows.*,
    {{ littlefox.icu_combined_features('windows', inputs, 'last') }},
    {{ littlefox.icu_total('windows.mask__#__count_24', inputs | rejectattr('is_frequent') | list) }} as mask__count_24,
    windows.hour as stay__hour,
    {{ littlefox.icu_descriptor_features('stays') }}
from windows
inner join {{ ref('littlefox', 'icu_stays') }} as stays on windows.stay_id = stays.stay_id
