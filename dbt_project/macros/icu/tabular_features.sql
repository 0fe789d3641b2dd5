{#-
    Parts of the tabular features. A column's prefix names its source: value__ the standardised values, filled with zero
    so that they contain no indicator; mask__ the indicators alone; stay__ the descriptors.
-#}

{#- A window over the last `hours` hours of a stay, or all of them, up to the current row. -#}
{% macro define_trailing_window(hours=none) -%}
    partition by scenario, split, stay_id order by hour
    rows between {{ 'unbounded' if hours is none else hours - 1 }} preceding and current row
{%- endmacro %}

{% macro get_observed_hour(input) %}case when {{ input.name }}_observed = 1 then hour end{% endmacro %}

{#- A mean of standardised values that is independent of row order. Values are clipped to [-1e6, 1e6]. -#}
{% macro compute_exact_mean(value, over='') -%}
    cast(sum(cast(
        case when {{ value }} > 1e6 then 1e6 when {{ value }} < -1e6 then -1e6 else {{ value }} end as decimal(18, 6)
    )) {{ over }} as {{ littlefox.type_double() }}) / nullif(count({{ value }}) {{ over }}, 0)
{%- endmacro %}

{#- The sum of `term` over `inputs`, where # is an input's name. A balanced tree keeps the expression depth low. -#}
{% macro sum_over_inputs(term, inputs) -%}
    {%- if inputs | length > 1 -%}
        {%- set half = inputs | length // 2 -%}
        ({{ littlefox.sum_over_inputs(term, inputs[:half]) }} + {{ littlefox.sum_over_inputs(term, inputs[half:]) }})
    {%- else -%}
        {{ term | replace('#', inputs[0].name) if inputs else 0 }}
    {%- endif -%}
{%- endmacro %}

{#-
    Features across variables, from the columns value__<variable>__<statistic>: differences that approximate bedside
    ratios (shock index, pulse pressure, P/F, anion gap), and the total distance from the training means.
-#}
{% macro select_combined_features(relation, inputs, statistic) -%}
    {%- set names = inputs | map(attribute='name') | list %}
    {%- set pairs = [
        ['hr', 'sbp'], ['sbp', 'dbp'], ['bun', 'creatinine'], ['pao2', 'fio2'], ['o2sat', 'fio2'], ['na', 'hco3'],
    ] %}
    {%- for minuend, subtrahend in pairs if minuend in names and subtrahend in names %}
    {{ relation }}.value__{{ minuend }}__{{ statistic }} - {{ relation }}.value__{{ subtrahend }}__{{ statistic }}
        as value__{{ minuend }}__{{ statistic }}_less_{{ subtrahend }},
    {%- endfor %}
    {{ littlefox.sum_over_inputs('least(abs(' ~ relation ~ '.value__#__' ~ statistic ~ '), 3)', inputs) }}
        as value__derangement_{{ statistic }}
{%- endmacro %}

{% macro select_descriptor_features(stays) -%}
    {{ stays }}.age as stay__age,
    case {{ stays }}.sex when 'F' then 0 when 'M' then 1 end as stay__is_male,
    {{ stays }}.height as stay__height,
    {{ stays }}.prior_hours as stay__prior_hours
{%- endmacro %}

{#- One row per scenario and stay, from the hours that tasks of `kind` may read. Record length is not a feature. -#}
{% macro select_stay_features(kind) -%}
    {%- set inputs = littlefox.list_model_inputs() -%}
    {%- set infrequent_inputs = inputs | rejectattr('is_frequent') | list -%}
    with hours as (
        select
            *,
            max(hour) over (partition by scenario, split, stay_id) - hour as hours__left
        from {{ ref('littlefox', 'int_icu_standardised') }}
        where hour < (
            select coalesce(max(input_hours), 1000000) from {{ ref('littlefox', 'icu_tasks') }} where kind = '{{ kind }}'
        )
    ),

    summaries as (
        select
            scenario,
            split,
            stay_id
            {%- for input in inputs %},
            {%- set name, value, observed_hour = input.name, input.column, littlefox.get_observed_hour(input) %}
            {%- set value_hour = 'case when ' ~ value ~ ' is not null then hour end' %}
            {%- set first_value = littlefox.get_value_at_min(value, value_hour) %}
            {%- set last_value = littlefox.get_value_at_max(value, value_hour) %}
            {%- set value_8 = 'case when hours__left < 8 then ' ~ value ~ ' end' %}
            {%- set value_24 = 'case when hours__left < 24 then ' ~ value ~ ' end' %}
            {%- set mean, mean_24 = littlefox.compute_exact_mean(value), littlefox.compute_exact_mean(value_24) %}
            coalesce({{ first_value }}, 0) as value__{{ name }}__first,
            coalesce({{ last_value }}, 0) as value__{{ name }}__last,
            coalesce({{ last_value }} - {{ first_value }}, 0) as value__{{ name }}__change,
            coalesce(min({{ value }}), 0) as value__{{ name }}__min,
            coalesce(max({{ value }}), 0) as value__{{ name }}__max,
            coalesce({{ mean }}, 0) as value__{{ name }}__mean,
            {%- if input.is_frequent %}
            coalesce({{ littlefox.compute_exact_mean(value ~ ' * ' ~ value) }}, 0) as value__{{ name }}__mean_square,
            coalesce(min({{ value_24 }}), 0) as value__{{ name }}__min_24,
            coalesce(max({{ value_24 }}), 0) as value__{{ name }}__max_24,
            coalesce({{ mean_24 }}, 0) as value__{{ name }}__mean_24,
            coalesce({{ littlefox.compute_exact_mean(value_8) }}, 0) as value__{{ name }}__mean_8,
            coalesce({{ mean_24 }} - {{ mean }}, 0) as value__{{ name }}__trend,
            {%- endif %}
            {%- if input.is_summed %}
            coalesce(count({{ value_24 }}) * ({{ mean_24 }} - cast({{ input.standardised_zero }} as {{ littlefox.type_double() }})), 0)
                as value__{{ name }}__total_24,
            {%- endif %}
            cast(count({{ observed_hour }}) as {{ littlefox.type_double() }}) / count(*) as mask__{{ name }}__rate,
            count(case when hours__left < 24 then {{ observed_hour }} end) as mask__{{ name }}__count_24,
            max(hour) - max({{ observed_hour }}) as mask__{{ name }}__since
            {%- endfor %}
        from hours
        group by scenario, split, stay_id
    )

    select
        summaries.*,
        {{ littlefox.select_combined_features('summaries', inputs, 'last') }},
        {{ littlefox.select_combined_features('summaries', inputs, 'mean') }},
        {{ littlefox.sum_over_inputs('least(greatest(summaries.value__#__max, -summaries.value__#__min), 3)', inputs) }}
            as value__derangement_worst,
        {{ littlefox.sum_over_inputs('summaries.mask__#__rate', infrequent_inputs) }} as mask__rate,
        {{ littlefox.sum_over_inputs('summaries.mask__#__count_24', infrequent_inputs) }} as mask__count_24,
        {%- for rank in range(1, 6) %}
        case when stays.icu_type_rank = {{ rank }} then 1 else 0 end as stay__icu_type_{{ rank }},
        {%- endfor %}
        {{ littlefox.select_descriptor_features('stays') }}
    from summaries
    inner join {{ ref('littlefox', 'int_icu_descriptors') }} as stays on summaries.stay_id = stays.stay_id
{%- endmacro %}
