{#-
    The bodies of the singular tests in tests/. A generic test would refer to its model by a bare ref, which a host's
    model of the same name captures.
-#}

{#- The combinations of `columns` that are repeated in a model, or have a null. -#}
{% macro select_grain_violations(model_name, columns) %}
    select {{ columns | join(', ') }}
    from {{ ref('littlefox', model_name) }}
    group by {{ columns | join(', ') }}
    having count(*) > 1 or {{ columns | join(' is null or ') }} is null
{% endmacro %}

{#- The values of `column` in a model that its parent model lacks. -#}
{% macro select_orphans(model_name, column, parent_name) %}
    select child.{{ column }}
    from {{ ref('littlefox', model_name) }} as child
    left join {{ ref('littlefox', parent_name) }} as parent on child.{{ column }} = parent.{{ column }}
    where child.{{ column }} is not null and parent.{{ column }} is null
{% endmacro %}
