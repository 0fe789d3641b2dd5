{#-
    A from clause that joins the relation `codes` to each row of `entries` (code_system, code, is_prefix) that matches it.
    Each code is cut to the few lengths that entries have, so this is a hash join whose cost does not grow with codes x
    entries. The subquery keeps the optimiser from joining on code_system alone first.
-#}
{% macro join_on_prefix(codes, entries) -%}
    (
        select
            {{ codes }}.*,
            substr({{ codes }}.code, 1, cast(lengths.prefix_length as int)) as code_prefix
        from {{ codes }}
        inner join (select distinct length(code) as prefix_length from {{ entries }}) as lengths
            on length({{ codes }}.code) >= lengths.prefix_length
    ) as {{ codes }}
    inner join {{ entries }}
        on
            {{ codes }}.code_system = {{ entries }}.code_system
            and {{ codes }}.code_prefix = {{ entries }}.code
            and ({{ entries }}.is_prefix or {{ codes }}.code = {{ entries }}.code)
{%- endmacro %}

{#- Whether the study gives one of the optional tables, as a file or as a model of the host project. -#}
{% macro has_user_table(name) %}
    {{ return(var('littlefox_' ~ name) != '' or name in var('littlefox_user_tables')) }}
{% endmacro %}

{#- The feature sets whose blocks are the data's own codes, each with the domain of its records. -#}
{% macro get_recorded_sets() %}
    {{ return({'conditions': 'diagnosis', 'drugs': 'drug', 'procedures': 'procedure', 'labs': 'measurement'}) }}
{% endmacro %}

{#- The bundled feature sets of the study. The ICD-10 sections are the default unless the user has blocks of their own. -#}
{% macro get_feature_sets() %}
    {% set options = ['icd10_sections', 'icd10_categories', 'ccsr', 'charlson', 'elixhauser'] + littlefox.get_recorded_sets() | list %}
    {% set names = [var('littlefox_features')] if var('littlefox_features') is string else var('littlefox_features') %}
    {% for name in names if name not in options %}
        {% do littlefox.raise_error('littlefox_features must be one of ' ~ options | join(', ')) %}
    {% endfor %}
    {{ return(names or ([] if littlefox.has_user_table('feature_codes') else ['icd10_sections'])) }}
{% endmacro %}

{#- The domains that the study's lists can name, as an SQL list. From the others, staging takes only ICD diagnoses. -#}
{% macro list_used_domains() -%}
    {%- set domains = ['diagnosis', 'observation'] %}
    {%- if littlefox.has_user_table('feature_codes') or littlefox.has_user_table('outcome_codes') %}
        {%- do domains.extend(['drug', 'procedure', 'measurement', 'device']) %}
    {%- endif %}
    {%- for name, domain in littlefox.get_recorded_sets().items() if name in littlefox.get_feature_sets() %}
        {%- do domains.append(domain) %}
    {%- endfor -%}
    ('{{ domains | unique | join("', '") }}')
{%- endmacro %}

{#- A feature set from a seed that has one row per block, with its ICD-9 and ICD-10 prefixes in two columns. -#}
{% macro select_comorbidities(seed, chapter) %}
    {%- for code_system, column in {'ICD9CM': 'icd9_codes', 'ICD10CM': 'icd10_codes'}.items() %}
    select
        block_id,
        name,
        '{{ chapter }}' as chapter,
        position as block_number,
        '{{ code_system }}' as code_system,
        {{ littlefox.explode_matches(column, '[0-9A-Z]+') }} as code,
        true as include_descendants
    from {{ seed }}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{% endmacro %}

{% macro get_gem_policy() %}'{{ littlefox.get_choice("gem_policy", ["every_target", "one_target", "exact_only"]) }}'{% endmacro %}
