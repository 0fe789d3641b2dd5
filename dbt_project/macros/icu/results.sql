{#- Parsing the names, units and textual results of measurements. -#}

{#- The key of a variable's name: the LOINC code that it starts with, else the name without case, spaces or punctuation. -#}
{% macro normalize_variable_name(name) -%}
    coalesce(
        {{ littlefox.extract_group('lower(trim(' ~ name ~ '))', '^(?:loinc[^0-9]{0,2})?([0-9]{3,6}-[0-9])(?:$|[ :^|])', 1) }},
        replace({{ littlefox.normalize_unit(name) }}, '/', '')
    )
{%- endmacro %}

{#- The key of a unit, equal for µmol/L and umol/l, mm[Hg] and mm Hg, K/mcL and K/mm3, x10³/µL and 10*3/uL. -#}
{% macro normalize_unit(unit) -%}
    {%- set key = "translate(lower(" ~ unit ~ "), 'µμ²³⁶⁹¹×', 'uu23691x')" %}
    {%- set key = littlefox.replace_matches(key, '[^a-z0-9%#/]', '') %}
    {%- set key = littlefox.replace_matches(key, 'x?10e?', '10') %}
    {%- set key = littlefox.replace_matches(key, '/(mcl|mm3|cumm)', '/ul') -%}
    replace(replace({{ key }}, 'mcg/', 'ug/'), 'mcmol', 'umol')
{%- endmacro %}

{#- A number with an optional limit sign, unit and abnormal flag: `<0.5`, `45%`, `36,6 °C`, `5.9 mmol/L (H)`, `90+`. -#}
{% macro get_result_pattern() -%}
    {%- set number = '[-+]?[0-9]*[.]?[0-9]+|[-+]?[0-9]+,(?:[0-9]{1,2}|[0-9]{4,})' %}
    {%- set unit = '%|(?:°|deg)? ?[cf]|[a-zµμ0-9^*]*/[a-zµμ][a-z0-9]*|kg|g|lbs?|ml|l|mm ?hg|kpa|bpm|s|sec' %}
    {%- set flag = '[(]?(?:hh?|ll?|high|low|[*!+]+)[)]?' %}
    {{- return('^[<>=≤≥~ ]*(' ~ number ~ ') *(' ~ unit ~ ')? *(?:' ~ flag ~ ')?$') }}
{%- endmacro %}

{% macro parse_result_value(text) -%}
    cast(replace({{ littlefox.extract_group('lower(' ~ text ~ ')', littlefox.get_result_pattern(), 1) }}, ',', '.') as {{ littlefox.type_double() }})
{%- endmacro %}

{% macro parse_result_unit(text) -%}
    {{ littlefox.extract_group('lower(' ~ text ~ ')', littlefox.get_result_pattern(), 2) }}
{%- endmacro %}

{#- Years from the text of an age, such as `> 89`, `90+`, `90 or older` or `64 years`. -#}
{% macro parse_age(text) -%}
    {%- set words = ' *(years?|yrs?|y$|over|older|old|above|than|and|or) *' %}
    {{- littlefox.parse_result_value(littlefox.replace_matches('lower(trim(' ~ text ~ '))', words, '')) }}
{%- endmacro %}

{#- `value` in the unit of its variable, by a row of int_icu_series. Null if the unit is unknown. -#}
{% macro convert_value(value, series) -%}
    case
        when {{ series }}.has_disjoint_range and {{ value }} between {{ series }}.low and {{ series }}.high then {{ value }}
        else ({{ value }} - {{ series }}.addend) / {{ series }}.factor
    end
{%- endmacro %}
