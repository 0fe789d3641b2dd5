{{ config(enabled=littlefox.is_enabled('noise')) }}

{% set people = littlefox.get_staging_model('noise', 'people') %}

{% for column in littlefox.list_attribute_columns(people) %}
    select
        cast(person_id as {{ littlefox.type_string() }}) as person_id,
        '{{ column.name }}' as attribute,
        cast({{ column.sql }} as {{ littlefox.type_string() }}) as value
    from {{ people }}
    union all
{% endfor %}
select
    cast(null as {{ littlefox.type_string() }}) as person_id,
    cast(null as {{ littlefox.type_string() }}) as attribute,
    cast(null as {{ littlefox.type_string() }}) as value
from {{ people }}
where 1 = 0
