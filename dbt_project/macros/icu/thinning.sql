{#- A weight with mean 1 that falls from 2 to 0 with the mid-rank of `ordering`. A row counts `frequency` times. -#}
{% macro compute_rank_weight(frequency, partition, ordering) -%}
    (
        cast(
            2 * sum({{ frequency }}) over (partition by {{ partition }} order by {{ ordering }} desc)
            - sum({{ frequency }}) over (partition by {{ partition }}, {{ ordering }}) as {{ littlefox.type_double() }}
        ) / cast(sum({{ frequency }}) over (partition by {{ partition }}) as {{ littlefox.type_double() }})
    )
{%- endmacro %}

{#- Whether a row of int_icu_shift_scenarios drops a row of int_icu_thinning. -#}
{% macro is_observation_dropped(thinning, scenarios) -%}
    case {{ scenarios }}.mechanism
        when 'random' then {{ thinning }}.random_threshold
        when 'by_age' then {{ thinning }}.by_age_threshold
        when 'by_value' then {{ thinning }}.by_value_threshold
    end < {{ scenarios }}.rate
{%- endmacro %}
