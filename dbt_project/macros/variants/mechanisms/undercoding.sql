{#- A recorded block is lost with probability `rate`. -#}
{% macro select_rates__undercoding() -%}
    rate as false_negative_rate,
    0 as false_positive_rate
{%- endmacro %}
