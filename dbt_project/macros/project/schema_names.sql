{#- dbt looks for a `default__` override in the root project only, so a host project keeps its own schema naming. -#}
{% macro default__generate_schema_name(custom_schema_name, node) -%}
    {{ (custom_schema_name or target.schema) | replace('littlefox_', var('littlefox_schema_prefix', ''), 1) }}
{%- endmacro %}

{#-
    dbt uses this for littlefox's nodes only. Where a host's naming puts them in its own schema, as
    generate_schema_name_for_env does outside production, a prefix keeps them apart from its models.
-#}
{% macro generate_alias_name(custom_alias_name, node) -%}
    {%- set is_shared_schema = project_name != 'littlefox' and 'littlefox_' not in node.schema | lower -%}
    {{ 'littlefox_' if is_shared_schema and node.resource_type != 'test' }}{{ custom_alias_name or node.name }}
{%- endmacro %}
