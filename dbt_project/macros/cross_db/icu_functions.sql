{#- Engine differences that only the missingness study depends on. -#}

{% macro replace_matches(text, pattern, replacement) -%}
    {{ return(adapter.dispatch('replace_matches', 'littlefox')(text, pattern, replacement)) }}
{%- endmacro %}
{% macro default__replace_matches(text, pattern, replacement) -%}
    regexp_replace({{ text }}, '{{ pattern }}', '{{ replacement }}', 'g')
{%- endmacro %}
{% macro spark__replace_matches(text, pattern, replacement) -%}
    regexp_replace({{ text }}, '{{ pattern }}', '{{ replacement }}')
{%- endmacro %}

{#- The last `value` that is not null in `window`, which is ordered by `hour` and ends at the current row. -#}
{% macro fill_forward(value, window) %}{{ return(adapter.dispatch('fill_forward', 'littlefox')(value, window)) }}{% endmacro %}
{% macro default__fill_forward(value, window) %}last_value({{ value }}) ignore nulls over {{ window }}{% endmacro %}
{% macro duckdb__fill_forward(value, window) %}last_value({{ value }} ignore nulls) over {{ window }}{% endmacro %}
{% macro postgres__fill_forward(value, window) -%}
    (max(array[hour, {{ value }}]) filter (where {{ value }} is not null) over {{ window }})[2]
{%- endmacro %}

{#- Aggregates: `value` in the row with the smallest or the largest `key`. Rows with a null key are ignored. -#}
{% macro get_value_at_min(value, key) %}{{ return(adapter.dispatch('get_value_at', 'littlefox')('min', value, key)) }}{% endmacro %}
{% macro get_value_at_max(value, key) %}{{ return(adapter.dispatch('get_value_at', 'littlefox')('max', value, key)) }}{% endmacro %}
{% macro default__get_value_at(extreme, value, key) -%}
    (array_agg({{ value }} order by {{ key }} {{ 'asc' if extreme == 'min' else 'desc' }}) filter (where {{ key }} is not null))[1]
{%- endmacro %}
{% macro duckdb__get_value_at(extreme, value, key) %}{{ extreme }}_by({{ value }}, {{ key }}){% endmacro %}
{% macro spark__get_value_at(extreme, value, key) %}{{ extreme }}_by({{ value }}, {{ key }}){% endmacro %}

{#- The fractional hours from one timestamp to another. -#}
{% macro count_hours(earlier, later) %}{{ return(adapter.dispatch('count_hours', 'littlefox')(earlier, later)) }}{% endmacro %}
{% macro default__count_hours(earlier, later) %}(cast(extract(epoch from {{ later }} - {{ earlier }}) * 1e6 as double precision) / 3.6e9){% endmacro %}
{% macro duckdb__count_hours(earlier, later) %}((epoch_us({{ later }}) - epoch_us({{ earlier }})) / 3.6e9){% endmacro %}
{% macro spark__count_hours(earlier, later) %}(timestampdiff(microsecond, {{ earlier }}, {{ later }}) / 3.6e9){% endmacro %}

{#- Follows a relation in a from clause: one row of `variable` and `value` for each of `columns` that is not null. -#}
{% macro unpivot_columns(columns) %}{{ return(adapter.dispatch('unpivot_columns', 'littlefox')(columns)) }}{% endmacro %}
{% macro default__unpivot_columns(columns) -%}
    inner join lateral (
        values {% for column in columns %}('{{ column }}', {{ column }}){{ ', ' if not loop.last }}{% endfor %}
    ) as cells (variable, value) on cells.value is not null
{%- endmacro %}
{% macro duckdb__unpivot_columns(columns) %}unpivot (value for variable in ({{ columns | join(', ') }})){% endmacro %}
{% macro spark__unpivot_columns(columns) %}unpivot (value for variable in ({{ columns | join(', ') }})){% endmacro %}

{#- The text that group `index` of `pattern` captures, or null. -#}
{% macro extract_group(text, pattern, index) -%}
    nullif({{ adapter.dispatch('extract_group', 'littlefox')(text, pattern, index) }}, '')
{%- endmacro %}
{% macro default__extract_group(text, pattern, index) %}(regexp_match({{ text }}, '{{ pattern }}'))[{{ index }}]{% endmacro %}
{% macro duckdb__extract_group(text, pattern, index) %}regexp_extract({{ text }}, '{{ pattern }}', {{ index }}){% endmacro %}
{% macro spark__extract_group(text, pattern, index) %}regexp_extract({{ text }}, '{{ pattern }}', {{ index }}){% endmacro %}
