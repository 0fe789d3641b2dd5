{#-
    Every random draw is a keyed hash of the seed, a purpose and ids, so it is the same for any thread count, row order
    or engine. `purpose` is a fixed word; `ids` is a list of SQL expressions, none of which may be null.
-#}

{#- An integer in [0, 2^60). Order by it to shuffle. -#}
{% macro compute_keyed_hash(purpose, ids) -%}
    {%- set text -%}
        concat('{{ littlefox.get_parameter("seed") | int }}|{{ purpose }}'
        {%- for id in ids %}, '|', cast({{ id }} as {{ littlefox.type_string() }}){% endfor %})
    {%- endset -%}
    {{ littlefox.parse_hex('substr(md5(' ~ text ~ '), 1, 15)') }}
{%- endmacro %}

{#- A number in [0, 1). It costs an md5: for many draws per id, use select_draw_keys and draw_cell. -#}
{% macro draw_uniform(purpose, ids) -%}
    (cast({{ littlefox.compute_keyed_hash(purpose, ids) }} % 1000000000000 as {{ littlefox.type_double() }}) / 1e12)
{%- endmacro %}

{#- The two columns, key_a and key_b, that one side of draw_cell needs. -#}
{% macro select_draw_keys(purpose, ids) -%}
    {{ littlefox.compute_keyed_hash(purpose ~ '_a', ids) }} % 2147483647 as key_a,
    {{ littlefox.compute_keyed_hash(purpose ~ '_b', ids) }} % 2147483647 as key_b
{%- endmacro %}

{#-
    An integer in [0, 2^31 - 1) for each pair of rows from two relations that have select_draw_keys: the inner product of
    their keys modulo that prime. Any two cells are independent, and nothing overflows a bigint.
-#}
{% macro draw_cell_integer(one, other) -%}
    (({{ one }}.key_a * {{ other }}.key_a + {{ one }}.key_b * {{ other }}.key_b) % 2147483647)
{%- endmacro %}

{#- The same draw as a number in [0, 1). -#}
{% macro draw_cell(one, other) -%}
    (cast({{ littlefox.draw_cell_integer(one, other) }} as {{ littlefox.type_double() }}) / 2147483647)
{%- endmacro %}

{#- The bound that draw_cell_integer is below with `probability`. Comparing integers halves the cost of a draw. -#}
{% macro compute_draw_threshold(probability) -%}
    cast(ceil(cast({{ probability }} as {{ littlefox.type_double() }}) * 2147483647) as bigint)
{%- endmacro %}
