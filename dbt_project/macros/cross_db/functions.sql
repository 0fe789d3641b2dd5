{#-
    Functions that engines spell differently. Models call these and never branch on the engine. A default__ macro is
    standard SQL; where the standard has no such function, it is PostgreSQL's.
-#}

{#- The bigint that `text`, 15 lower-case hexadecimal digits, denotes. -#}
{% macro parse_hex(text) %}{{ return(adapter.dispatch('parse_hex', 'littlefox')(text)) }}{% endmacro %}
{% macro default__parse_hex(text) -%}
    ({% for index in range(15) -%}
        cast(position(substring({{ text }} from {{ 15 - index }} for 1) in '123456789abcdef') as bigint) * {{ 16 ** index }}
        {{- ' + ' if not loop.last }}
    {%- endfor %})
{%- endmacro %}
{% macro postgres__parse_hex(text) %}cast(cast('x' || {{ text }} as bit(60)) as bigint){% endmacro %}
{% macro duckdb__parse_hex(text) %}cast(concat('0x', {{ text }}) as bigint){% endmacro %}
{% macro spark__parse_hex(text) %}cast(conv({{ text }}, 16, 10) as bigint){% endmacro %}

{#- A relation whose bigint column `n` runs from 0 to count - 1. -#}
{% macro generate_numbers(count) %}{{ return(adapter.dispatch('generate_numbers', 'littlefox')(count | int)) }}{% endmacro %}
{% macro default__generate_numbers(count) -%}
    (with recursive numbers (n) as (values (cast(0 as bigint)) union all select n + 1 from numbers where n < {{ count }})
    select n from numbers where n < {{ count }})
{%- endmacro %}
{% macro postgres__generate_numbers(count) %}(select generate_series(cast(0 as bigint), {{ count - 1 }}) as n){% endmacro %}
{% macro duckdb__generate_numbers(count) %}(select range as n from range({{ count }})){% endmacro %}
{% macro spark__generate_numbers(count) %}(select id as n from range({{ count }})){% endmacro %}

{#- One row for each integer from `low` to `high`, both included; use it in a select list, with low <= high. -#}
{% macro explode_range(low, high) %}{{ return(adapter.dispatch('explode_range', 'littlefox')(low, high)) }}{% endmacro %}
{% macro default__explode_range(low, high) %}generate_series(cast({{ low }} as bigint), cast({{ high }} as bigint)){% endmacro %}
{% macro duckdb__explode_range(low, high) %}unnest(generate_series({{ low }}, {{ high }})){% endmacro %}
{% macro spark__explode_range(low, high) %}explode(sequence({{ low }}, {{ high }})){% endmacro %}

{% macro add_days(day, count) %}{{ return(adapter.dispatch('add_days', 'littlefox')(day, count)) }}{% endmacro %}
{% macro default__add_days(day, count) %}cast({{ day }} + cast({{ count }} as int) * interval '1' day as date){% endmacro %}
{% macro postgres__add_days(day, count) %}{{ littlefox.duckdb__add_days(day, count) }}{% endmacro %}
{% macro duckdb__add_days(day, count) %}({{ day }} + cast({{ count }} as int)){% endmacro %}
{% macro spark__add_days(day, count) %}date_add({{ day }}, cast({{ count }} as int)){% endmacro %}

{% macro count_days(earlier, later) %}{{ return(adapter.dispatch('count_days', 'littlefox')(earlier, later)) }}{% endmacro %}
{% macro default__count_days(earlier, later) -%}
    cast(extract(day from cast({{ later }} as timestamp) - cast({{ earlier }} as timestamp)) as int)
{%- endmacro %}
{% macro postgres__count_days(earlier, later) %}{{ littlefox.duckdb__count_days(earlier, later) }}{% endmacro %}
{% macro duckdb__count_days(earlier, later) %}({{ later }} - {{ earlier }}){% endmacro %}
{% macro spark__count_days(earlier, later) %}datediff({{ later }}, {{ earlier }}){% endmacro %}

{#- Whether the pattern occurs in the text. Write patterns without backslashes, which Spark's literals consume. -#}
{% macro matches_pattern(text, pattern) %}{{ return(adapter.dispatch('matches_pattern', 'littlefox')(text, pattern)) }}{% endmacro %}
{% macro default__matches_pattern(text, pattern) %}({{ text }} like_regex '{{ pattern }}'){% endmacro %}
{% macro postgres__matches_pattern(text, pattern) %}({{ text }} ~ '{{ pattern }}'){% endmacro %}
{% macro duckdb__matches_pattern(text, pattern) %}regexp_matches({{ text }}, '{{ pattern }}'){% endmacro %}
{% macro spark__matches_pattern(text, pattern) %}regexp_like({{ text }}, '{{ pattern }}'){% endmacro %}

{#- The number of set bits in a bigint. -#}
{% macro count_bits(word) %}{{ return(adapter.dispatch('count_bits', 'littlefox')(word)) }}{% endmacro %}
{% macro default__count_bits(word) %}bit_count(cast({{ word }} as bit(64))){% endmacro %}
{% macro duckdb__count_bits(word) %}cast(bit_count({{ word }}) as int){% endmacro %}
{% macro spark__count_bits(word) %}bit_count({{ word }}){% endmacro %}

{#- A relation as a view names it. DuckDB names a database after its file, so leaving that out lets the file be renamed. -#}
{% macro omit_database(relation) %}{{ return(adapter.dispatch('omit_database', 'littlefox')(relation)) }}{% endmacro %}
{% macro default__omit_database(relation) %}{{ return(relation) }}{% endmacro %}
{% macro duckdb__omit_database(relation) %}{{ return(relation.include(database=false)) }}{% endmacro %}

{#- Goes after a CTE's `as` to have it computed apart. DuckDB's planning time is exponential in a chain of windows. -#}
{% macro materialize_cte() %}{{ return(adapter.dispatch('materialize_cte', 'littlefox')()) }}{% endmacro %}
{% macro default__materialize_cte() %}{% endmacro %}
{% macro duckdb__materialize_cte() %}materialized{% endmacro %}

{#- One row for each match of the pattern in the text; use it in a select list. The pattern may have no capturing group. -#}
{% macro explode_matches(text, pattern) %}{{ return(adapter.dispatch('explode_matches', 'littlefox')(text, pattern)) }}{% endmacro %}
{% macro default__explode_matches(text, pattern) %}(regexp_matches({{ text }}, '{{ pattern }}', 'g'))[1]{% endmacro %}
{% macro duckdb__explode_matches(text, pattern) %}unnest(regexp_extract_all({{ text }}, '{{ pattern }}')){% endmacro %}
{% macro spark__explode_matches(text, pattern) %}explode(regexp_extract_all({{ text }}, '{{ pattern }}', 0)){% endmacro %}

{#- An integer hash of a whole row of the relation `alias`. It differs between engines. -#}
{% macro hash_row(alias) %}{{ return(adapter.dispatch('hash_row', 'littlefox')(alias)) }}{% endmacro %}
{% macro default__hash_row(alias) %}hashtextextended(cast({{ alias }} as text), 0){% endmacro %}
{% macro duckdb__hash_row(alias) %}hash({{ alias }}){% endmacro %}
{% macro spark__hash_row(alias) %}xxhash64({{ alias }}.*){% endmacro %}

{#- A value that is equal for rows with equal `columns`, and seldom otherwise. It differs between engines. -#}
{% macro hash_columns(columns) %}{{ return(adapter.dispatch('hash_columns', 'littlefox')(columns)) }}{% endmacro %}
{% macro default__hash_columns(columns) %}concat_ws('|', {{ columns | join(', ') }}){% endmacro %}
{% macro postgres__hash_columns(columns) %}hashtextextended({{ littlefox.default__hash_columns(columns) }}, 0){% endmacro %}
{% macro duckdb__hash_columns(columns) %}hash({{ columns | join(', ') }}){% endmacro %}
{% macro spark__hash_columns(columns) %}xxhash64({{ columns | join(', ') }}){% endmacro %}
