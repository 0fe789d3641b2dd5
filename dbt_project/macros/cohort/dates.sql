{#- Whether `day` can be a real date in any data. Systems write 1899-12-30, 1900-01-01 or 9999-12-31 for "unknown". -#}
{% macro is_possible_date(day) -%}
    ({{ day }} between cast('1901-01-02' as date) and cast('2899-12-31' as date))
{%- endmacro %}

{#- A `when` clause that rejects a placeholder in `day`. `date_range` is the alias of int_date_range. -#}
{% macro reject_placeholder_date(day, date_range) -%}
    when not {{ littlefox.is_possible_date(day) }} or {{ day }} > {{ date_range }}.latest_date
        then 'placeholder or future date'
{%- endmacro %}
