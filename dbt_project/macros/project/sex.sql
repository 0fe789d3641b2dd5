{#- `F`, `M`, or null for any other text. Both studies code sex with this macro. -#}
{% macro parse_sex(text) -%}
    case
        when lower(trim({{ text }})) in ('f', 'female', 'woman') then 'F'
        when lower(trim({{ text }})) in ('m', 'male', 'man') then 'M'
    end
{%- endmacro %}
