{#- The maximum length of a stay: a leap year. A later time is invalid, and would give the stay a row for every hour. -#}
{% macro get_max_stay_hours() %}8784{% endmacro %}

{#- The branches of a case expression that give the reason_id of a time outside its stay. -#}
{% macro check_stay_time(elapsed, stays) -%}
    when {{ elapsed }} is null then 'invalid_time'
    when {{ elapsed }} < {{ stays }}.first_hour then 'before_stay'
    when {{ elapsed }} > {{ stays }}.last_hour + 1 then 'after_stay'
{%- endmacro %}

{#- The hour that contains `elapsed`. The instant that ends a stay belongs to its last hour. -#}
{% macro compute_stay_hour(elapsed, stays) -%}
    cast(greatest(least(floor({{ elapsed }}), {{ stays }}.last_hour), -1) as int)
{%- endmacro %}
