{#- The columns of `relation` that the parameter person_attributes names, alone or followed by one of `suffixes`. -#}
{% macro list_attribute_columns(relation, suffixes=['']) %}
    {% set names, columns = littlefox.get_parameter('person_attributes') if execute else [], [] %}
    {% if names %}
        {% for column in adapter.get_columns_in_relation(relation) %}
            {% for name in names | map('lower') | unique %}
                {% for suffix in suffixes if column.name | lower == name ~ suffix %}
                    {% do columns.append({'name': name, 'suffix': suffix, 'sql': adapter.quote(column.name)}) %}
                {% endfor %}
            {% endfor %}
        {% endfor %}
    {% endif %}
    {{ return(columns) }}
{% endmacro %}

{#- For a staging model of people: the attribute columns of `relation`, each followed by a comma. -#}
{% macro select_attribute_columns(relation) -%}
    {% for column in littlefox.list_attribute_columns(relation) if column.name != 'birth_year' -%}
        {{ column.sql }},
    {% endfor %}
{%- endmacro %}

{#- The same for OMOP's person, where `race` is race_concept_id and `care_site` is care_site_id. Id 0 is missing. -#}
{% macro select_omop_attribute_columns(relation, alias) -%}
    {%- set labels = {
        8515: 'Asian', 8516: 'Black or African American', 8527: 'White',
        8557: 'Native Hawaiian or Other Pacific Islander', 8657: 'American Indian or Alaska Native',
        38003563: 'Hispanic or Latino', 38003564: 'Not Hispanic or Latino',
    } %}
    {%- set found = littlefox.list_attribute_columns(relation, ['', '_concept_id', '_id']) %}
    {%- for name, columns in found | sort(attribute='suffix') | groupby('name') if name != 'birth_year' %}
        coalesce(
            {%- for column in columns %}
            {%- set value = 'cast(' ~ alias ~ '.' ~ column.sql ~ ' as ' ~ littlefox.type_string() ~ ')' %}
            {% if column.suffix -%}
            case {{ value }}
                when '0' then null
                {% for id, label in labels.items() if column.suffix == '_concept_id' -%}
                when '{{ id }}' then '{{ label }}'
                {% endfor -%}
                else 'id ' || {{ value }}
            end
            {%- else %}{{ value }}{% endif %},
            {%- endfor %}
            null
        ) as {{ adapter.quote(name) }},
    {%- endfor %}
{%- endmacro %}
