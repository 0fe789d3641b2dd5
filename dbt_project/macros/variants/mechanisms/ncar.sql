{#- Any cell flips with probability `rate`. -#}
{% macro select_rates__ncar() -%}
    rate as false_negative_rate,
    rate as false_positive_rate
{%- endmacro %}
