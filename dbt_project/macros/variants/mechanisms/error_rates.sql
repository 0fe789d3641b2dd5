{#- Each block and stratum has the rates in marts.error_rates, or no errors where it has no row there. -#}
{% macro select_rates__error_rates() -%}
    1 - coalesce(sensitivity, 1) as false_negative_rate,
    1 - coalesce(specificity, 1) as false_positive_rate
{%- endmacro %}
