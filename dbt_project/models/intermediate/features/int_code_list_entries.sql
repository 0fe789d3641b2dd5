{{ config(enabled=littlefox.is_enabled('noise'), post_hook='{{ littlefox.raise_errors(this) }}') }}

{#- In a bound, X is a wildcard. #}
{% set shapes = {
    'ICD9CM': '^([0-9]{1,2}|[0-9][0-9X]{2}[.]?[0-9X]{0,2}'
        ~ '|V([0-9X]{0,2}|[0-9X]{2}[.]?[0-9X]{0,2})|E([0-9X]{0,3}|[0-9X]{3}[.]?[0-9]?))$',
    'ICD10CM': '^([A-Z]([0-9]([0-9A-Z][.]?[0-9A-Z]{0,4})?)?|QA0[.]?[0-9A-Z]{0,4})$',
    'CONCEPT': '^[1-9][0-9]*$',
    'SNOMED': '^[0-9]{6,18}$',
} %}
{% set unmarked_code = littlefox.replace_matches('written_code', '[.]?-$|[†‡+!]$', '') %}

with entries as (
    select * from {{ ref('littlefox', 'stg_code_lists') }}
),

systems as (
    select
        code_system,
        {{ littlefox.parse_code_system('code_system') }} as stated_system
    from (select distinct code_system from entries) as written_systems
),

recorded as (
    select
        code_system,
        count(nullif(concept_id, '')) as concept_count
    from {{ ref('littlefox', 'int_parsed_codes') }}
    group by code_system
),

-- A row of a vocabulary export has a code and a concept id. It lists both, unless the code is ICD.
parts as (
    select
        entries.*,
        systems.stated_system,
        upper(trim(coalesce(entries.code, ''))) as written_code
    from entries
    left join systems on entries.code_system = systems.code_system
    where
        entries.concept_id is null
        or (
            entries.code is not null
            and coalesce(systems.stated_system, 'ICD9CM') in {{ littlefox.list_code_systems() }}
        )
    union all
    select
        entries.*,
        'CONCEPT' as stated_system,
        entries.concept_id as written_code
    from entries
    left join systems on entries.code_system = systems.code_system
    where
        entries.concept_id is not null
        and (entries.code is null or coalesce(systems.stated_system, 'ICD9CM') not in ('ICD9CM', 'ICD10CM'))
),

-- A code is a range with one bound. Elsewhere than in these systems, a hyphen or an X is part of the code.
split as (
    select
        *,
        coalesce(stated_system, 'ICD9CM') in ('ICD9CM', 'ICD10CM') as is_icd,
        case
            when coalesce(stated_system, 'ICD9CM') in ('ICD9CM', 'ICD10CM', 'ICD9PROC', 'CPT4', 'HCPCS', 'ATC', 'OPCS4')
                then {{ littlefox.replace_matches(unmarked_code, ' *([-‐‑–—−]| TO | THROUGH ) *', '~') }}
            else replace(written_code, '~', '')
        end as bounds
    from parts
),

bounded as (
    select
        *,
        {% for name in ['low', 'high'] -%}
            {% set bound = "split_part(bounds, '~', " ~ loop.index ~ ")" %}
            case
                -- 428.x, I50* and F01% all mean the prefix. A lone X is a letter of ICD-10.
                when is_icd and length({{ bound }}) > 1
                    then {{ littlefox.replace_matches('translate(' ~ bound ~ ", '*%?_', 'XXXX')", '[.X]+$', '') }}
                else {{ littlefox.replace_matches(bound, '[*%]+$', '') }}
            end as written_{{ name }},
        {% endfor -%}
        bounds like '%~%' as is_range
    from split
),

completed as (
    select
        *,
        -- I60-64 is short for I60-I64.
        case
            when not is_range then written_low
            when {{ littlefox.matches_pattern("concat(written_low, '~', written_high)", '^[A-Z].*~[0-9]{2}([.]|$)') }}
                then concat(substr(written_low, 1, 1), written_high)
            else written_high
        end as full_high,
        {{ littlefox.normalize_code('written_low') }} as low
    from bounded
),

resolved as (
    select
        completed.*,
        {{ littlefox.normalize_code('completed.full_high') }} as high,
        coalesce(
            completed.stated_system,
            {{ littlefox.infer_system_from_shape('completed.written_low') }},
            {{ littlefox.infer_system_from_shape('completed.full_high') }},
            case when length(completed.low) >= 3 and not completed.is_range and icd9.code is null then 'ICD10CM' end
        ) as resolved_system
    from completed
    left join {{ ref('littlefox', 'int_icd9_codes') }} as icd9 on completed.low = icd9.code
)

select
    resolved.list_name,
    resolved.location,
    resolved.entry_number,
    resolved.block_id,
    resolved.name,
    resolved.chapter,
    resolved.resolved_system as code_system,
    resolved.low as code,
    case when resolved.is_range then resolved.high end as last_code,
    resolved.is_icd and coalesce(resolved.include_descendants, true)
    and substr(resolved.low, 2) like '%X%' as has_wildcard,
    coalesce(resolved.include_descendants, true) as include_descendants,
    coalesce(resolved.is_excluded, false) as is_excluded,
    resolved.location || ': ' || case
        when resolved.list_name = 'feature_codes' and coalesce(resolved.block_id, '') = '' then '`block_id` is empty'
        when resolved.block_id in ('outcome', '*') then 'the `block_id` values `outcome` and `*` are reserved'
        when
            resolved.block_id is not null
            and resolved.entry_number >= 0
            and resolved.source_name
            != first_value(resolved.source_name) over (partition by resolved.block_id order by resolved.entry_number)
            then 'another feature set has the same `block_id`; rename one of the two blocks'
        {% for code_system, shape in shapes.items() -%}
            when
                resolved.resolved_system = '{{ code_system }}'
                and not (
                    {{ littlefox.matches_pattern('resolved.written_low', shape) }}
                    and {{ littlefox.matches_pattern('resolved.full_high', shape) }}
                )
                then 'not a code, prefix or range of {{ code_system }}; give one at a time'
        {% endfor -%}
        when resolved.low = '' or resolved.bounds like '%~%~%' then 'not a code, prefix or range; give one at a time'
        when
            resolved.is_range
            and {{ littlefox.get_code_sort_key('resolved.low') }}
            > concat({{ littlefox.get_code_sort_key('resolved.high') }}, 'ZZZZZ')
            then 'the range ends before it starts'
        when resolved.resolved_system is null and resolved.list_name != 'excluded_codes'
            then 'this E or V code could be ICD-9 or ICD-10; add a `code_system` column'
        when
            resolved.entry_number >= 0
            and resolved.resolved_system not in {{ littlefox.list_code_systems() }}
            and recorded.code_system is null
            then 'the code system is not a recognised one, such as ICD9CM, ICD10CM or concept, and no record has it'
        when
            resolved.resolved_system = 'CONCEPT'
            and resolved.include_descendants
            and resolved.entry_number >= 0
            and exists (
                select 1 from recorded as other
                where other.concept_count > 0 or other.code_system = 'SNOMED'
            )
            and not exists (select 1 from {{ ref('littlefox', 'input_concept_ancestors') }})
            then 'the descendants of this concept need the table `concept_ancestor`; add it to the source, or list them'
        when
            resolved.list_name = 'outcome_codes'
            and max(case when resolved.resolved_system = 'CONCEPT' then 0 else 1 end)
                over (partition by resolved.list_name)
            = 0
            and (select sum(concepts.concept_count) from recorded as concepts) = 0
            then 'the list has only concept ids, and no record has one; add ICD codes'
    end as error_message
from resolved
left join recorded on resolved.resolved_system = recorded.code_system
union all
-- These codes are normalised already. Their blocks follow the other bundled ones, and precede the user's.
select
    'feature_codes' as list_name,
    chapter as location,
    block_number - 500000 as entry_number,
    block_id,
    name,
    chapter,
    code_system,
    code,
    null as last_code,
    false as has_wildcard,
    false as include_descendants,
    false as is_excluded,
    case
        when block_id in (select entries.block_id from entries)
            then concat('features: a feature file has the `block_id` ', block_id, ', as a bundled set does; rename it')
    end as error_message
from {{ ref('littlefox', 'int_recorded_blocks') }}
