{#- Each block gains, on average, `rate` false records for each recorded one. -#}
{% macro select_rates__false_positives() -%}
    0 as false_negative_rate,
    least(1, rate * total_present_count / greatest(total_member_count - total_present_count, 1)) as false_positive_rate
{%- endmacro %}
