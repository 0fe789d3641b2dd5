{#-
    The otherwise usable rows of int_<name> that repeat an earlier row in all of `columns`. Only rows that share a hash
    of the first three are sorted and compared, so a source with few duplicates costs one aggregation of integers.
-#}
{% macro select_duplicate_rows(name, columns, condition='true') %}
    {%- set row_hash = littlefox.hash_columns(columns[:3]) %}
    with repeated as (
        select {{ row_hash }} as row_hash
        from {{ ref('littlefox', 'input_' ~ name) }}
        where {{ condition }}
        group by {{ row_hash }}
        having count(*) > 1
    ),

    numbered as (
        select
            *,
            row_number() over (partition by {{ columns | join(', ') }} order by source_file, source_row) as copy_number
        from {{ ref('littlefox', 'int_' ~ name) }}
        where
            reject_reason is null and {{ condition }}
            and {{ row_hash }} in (select repeated.row_hash from repeated)
    )

    select {{ columns | join(', ') }}, source_file, source_row
    from numbered
    where copy_number > 1
{% endmacro %}

{#- The id of a staged diagnosis or visit. Only OMOP's tables have one. -#}
{% macro get_record_id() -%}
    cast({{ 'record_id' if littlefox.get_source_format('noise') == 'omop' else 'null' }} as {{ littlefox.type_string() }})
{%- endmacro %}
