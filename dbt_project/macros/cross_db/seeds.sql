{#-
    Replaces dbt-spark's seed loader, which in a session leaves quotes unescaped, writes a null as the text None, and takes
    half a minute to parse the GEM's rows. dbt uses this only where littlefox is the root project.
-#}
{% macro spark__load_csv_rows(model, agate_table) %}
    {% set rows = [] %}
    {% for row in agate_table.rows %}
        {% do rows.append(row | list) %}
    {% endfor %}
    {% set sql %}
        insert into {{ this.render() }}
        select
            {%- for name in agate_table.column_names %}
                cast(cells[{{ loop.index0 }}] as {{ model['config']['column_types'][name] }}){{ ',' if not loop.last }}
            {%- endfor %}
        from explode(from_json(
            '{{ tojson(rows) | replace("\\", "\\\\") | replace("'", "\\'") }}', 'array<array<string>>'
        )) as seed_rows (cells)
    {% endset %}
    {% do adapter.add_query(sql, abridge_sql_log=True) %}
    {{ return(sql) }}
{% endmacro %}

{#- Replaces dbt's seed loader, which takes 8 s to bind the GEM's rows one value at a time. -#}
{% macro postgres__load_csv_rows(model, agate_table) %}
    {% set sql %}
        insert into {{ this.render() }}
        select
            {%- for name in agate_table.column_names %}
                cast(cells ->> {{ loop.index0 }} as {{ model['config']['column_types'][name] }}){{ ',' if not loop.last }}
            {%- endfor %}
        from json_array_elements(%s) as cells
    {% endset %}
    {% do adapter.add_query(sql, bindings=[tojson(agate_table.rows | map('list') | list)], abridge_sql_log=True) %}
    {{ return(sql) }}
{% endmacro %}
