{#-
    The model inputs, in column order. They decide the columns of the wide tables, so they are queried at compile time.
    `is_frequent` means observed in a quarter of the training hours, as vital signs are.
-#}
{% macro list_model_inputs() %}
    {% set relation = ref('littlefox', 'icu_variables') %}
    {% set inputs = [] %}
    {% if execute and load_relation(relation) %}
        {% set query %}
            select variable, position, measuring_rate >= 0.25, hourly = 'sum',
                -coalesce(mean, 0) / coalesce(nullif(sd, 0), 1)
            from {{ relation }}
            where is_model_input
            order by position
        {% endset %}
        {% for name, position, is_frequent, is_summed, standardised_zero in run_query(query) %}
            {% do inputs.append({
                'name': name,
                'column': adapter.quote(name),
                'position': position | int,
                'is_frequent': is_frequent,
                'is_summed': is_summed,
                'standardised_zero': standardised_zero | float,
            }) %}
        {% endfor %}
    {% endif %}
    {{ return(inputs) }}
{% endmacro %}

{#-
    One row per hour of each stay, with the value and the indicator of each model input. `observations` is in long form.
    `stay_columns` are copied from `stays`, and `join_columns` join the two relations. An observation without a value is
    pivoted as 1e300, above any valid value, so that one aggregate gives both columns.
-#}
{% macro pivot_observations(stays, observations, inputs, stay_columns=['stay_id'], join_columns=['stay_number']) -%}
    select
        {%- for column in stay_columns %}
        stay_hours.{{ column }},
        {%- endfor %}
        cast(stay_hours.hour as int) as hour
        {%- for input in inputs %},
        nullif(pivoted.value_{{ input.position }}, 1e300) as {{ input.column }},
        case when pivoted.value_{{ input.position }} is null then 0 else 1 end as {{ input.name }}_observed
        {%- endfor %}
    from (
        select *, {{ littlefox.explode_range('first_hour', 'last_hour') }} as hour from {{ stays }}
    ) as stay_hours
    left join (
        select
            {{ join_columns | join(', ') }},
            hour
            {%- for input in inputs %},
            max(case when position = {{ input.position }} then value end) as value_{{ input.position }}
            {%- endfor %}
        from (
            select {{ join_columns | join(', ') }}, hour, position, coalesce(value, 1e300) as value from {{ observations }}
        ) as encoded
        group by {{ join_columns | join(', ') }}, hour
    ) as pivoted
        on stay_hours.hour = pivoted.hour
        {%- for column in join_columns %} and stay_hours.{{ column }} = pivoted.{{ column }}{% endfor %}
{%- endmacro %}
