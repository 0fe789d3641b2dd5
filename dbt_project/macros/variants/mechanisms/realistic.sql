{#- The noise of the finding replicates: the same sensitivity and PPV in every block. -#}
{% macro select_rates__realistic() -%}
    {%- set sensitivity = 'cast(' ~ littlefox.get_parameter('finding_sensitivity') | float ~ ' as ' ~ littlefox.type_double() ~ ')' -%}
    {%- set ppv = 'cast(' ~ littlefox.get_parameter('finding_ppv') | float ~ ' as ' ~ littlefox.type_double() ~ ')' -%}
    1 - {{ sensitivity }} as false_negative_rate,
    1 - {{ littlefox.compute_specificity(sensitivity, ppv, 'total_present_count', 'total_member_count') }}
        as false_positive_rate
{%- endmacro %}

{% macro get_finding_replicate_count() %}
    {% set is_requested = 'findings' in littlefox.get_parameter('analyses') %}
    {{ return(littlefox.get_parameter('finding_replicates') | int if is_requested else 0) }}
{% endmacro %}
