{{ config(enabled=littlefox.is_enabled('noise'), tags='noise') }}

{% set columns = dict(
    dict.fromkeys(['block_id', 'name', 'chapter', 'code_system', 'code', 'concept_id'], 'string'),
    include_descendants='boolean',
    is_excluded='boolean'
) %}
{% set outcome = littlefox.get_choice('outcome', ['adrd', 'ccw_adrd', 'own']) %}

{% if var('littlefox_outcome_codes') and outcome != 'own' %}
    {% do littlefox.raise_error('with littlefox_outcome_codes, set littlefox_outcome to own') %}
{% endif %}

{% for list_name in ['outcome_codes', 'excluded_codes', 'feature_codes'] %}
    {% set host_var = 'littlefox_' ~ list_name %}
    {% if var(host_var) %}
        select
            '{{ list_name }}' as list_name,
            '{{ host_var }}' as source_name,
            '{{ host_var }}' as location,
            row_number() over (order by block_id, code_system, code, concept_id) as entry_number,
            {{ columns | join(', ') }}
        from ({{ littlefox.select_host_model(host_var, {'code': 'string'}, columns) }}) as entries
    {% else %}
        select
            '{{ list_name }}' as list_name,
            entries.*
        from ({{ littlefox.select_user_table(
            list_name, dict(source_name='string', location='string', entry_number='bigint', **columns)
        ) }}) as entries
    {% endif %}
    union all
{% endfor %}
-- Bundled entries have negative numbers, and so precede the user's.
select
    case
        when outcome = '{{ outcome }}' or list_name != 'outcome_codes' then list_name
        else 'related_codes'
    end as list_name,
    outcome as source_name,
    outcome as location,
    -1 as entry_number,
    null as block_id,
    null as name,
    null as chapter,
    code_system,
    code,
    null as concept_id,
    null as include_descendants,
    false as is_excluded
from {{ ref('littlefox', 'outcome_lists') }}
where
    (outcome = '{{ outcome }}' and list_name = 'outcome_codes')
    -- Both bundled outcomes are dementia, so what adrd lists is at least related to either.
    or (outcome = 'adrd' and {{ outcome != 'own' and littlefox.is_matched() }})
{% for name in littlefox.get_feature_sets() if name not in littlefox.get_recorded_sets() %}
    union all
    select
        'feature_codes' as list_name,
        '{{ name }}' as source_name,
        '{{ name }}' as location,
        block_number - {{ loop.revindex }}000000 as entry_number,
        block_id,
        name,
        chapter,
        code_system,
        code,
        null as concept_id,
        include_descendants,
        false as is_excluded
    from {{ ref('littlefox', 'stg_feature_set__' ~ name) }}
{% endfor %}
