{#- An absent block is recorded with probability `rate`. -#}
{% macro select_rates__nnar() -%}
    0 as false_negative_rate,
    rate as false_positive_rate
{%- endmacro %}
