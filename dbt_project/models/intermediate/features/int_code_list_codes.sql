{{ config(enabled=littlefox.is_enabled('noise')) }}

with icd_systems as (
    select distinct code_system from {{ ref('littlefox', 'int_known_codes') }}
),

entries as (
    select
        listed.list_name,
        listed.entry_number,
        coalesce(listed.block_id, '') as block_id,
        coalesce(listed.code_system, icd_systems.code_system) as code_system,
        listed.code,
        listed.last_code,
        listed.has_wildcard,
        listed.include_descendants,
        listed.is_excluded,
        listed.include_descendants
        and coalesce(listed.code_system, '') not in {{ littlefox.list_code_systems(without='is_hierarchical') }}
            as is_prefix,
        max(case when listed.is_excluded then 1 else 0 end)
            over (partition by listed.list_name, listed.block_id, listed.code_system)
        = 1 as has_exclusions
    from {{ ref('littlefox', 'int_code_list_entries') }} as listed
    -- An entry of cohort.exclude_features that fits both ICD systems applies to both.
    left join icd_systems on listed.code_system is null
),

-- Ranges, wildcards and exclusions are resolved against every code that the data or the GEM has.
patterns as (
    select
        list_name,
        entry_number,
        block_id,
        code_system,
        code as first_code,
        last_code,
        greatest(length(code), length(coalesce(last_code, ''))) as bound_length,
        case
            when has_wildcard then concat(substr(code, 1, 1), replace(substr(code, 2), 'X', '_'))
            else code
        end as pattern,
        -- The characters that every match starts with, which make the join a hash join.
        case
            when last_code is null and has_wildcard then concat(substr(code, 1, 1), split_part(substr(code, 2), 'X', 1))
            when last_code is null then code
            when substr(code, 1, 3) = substr(last_code, 1, 3) then substr(code, 1, 3)
            when substr(code, 1, 1) = substr(last_code, 1, 1) then substr(code, 1, 1)
            else ''
        end as code,
        is_prefix or last_code is not null as is_prefix,
        is_excluded,
        has_exclusions
    from entries
    where last_code is not null or has_wildcard or (has_exclusions and code_system != 'CONCEPT')
),

candidates as (
    select * from {{ ref('littlefox', 'int_known_codes') }}
    union
    select
        code_system,
        code
    from {{ ref('littlefox', 'int_parsed_codes') }}
    union
    select
        possible_system as code_system,
        possible_code as code
    from {{ ref('littlefox', 'int_parsed_codes') }}
),

pattern_matches as (
    select
        patterns.list_name,
        patterns.entry_number,
        patterns.block_id,
        patterns.code_system,
        case
            when patterns.has_exclusions then candidates.code
            else substr(candidates.code, 1, patterns.bound_length)
        end as code,
        not patterns.has_exclusions as is_prefix,
        patterns.is_excluded
    from {{ littlefox.join_on_prefix('candidates', 'patterns') }}
    where
        case
            when patterns.last_code is null
                then patterns.pattern = patterns.first_code or candidates.code like concat(patterns.pattern, '%')
            else
                {{ littlefox.get_code_sort_key('candidates.code') }}
                >= {{ littlefox.get_code_sort_key('patterns.first_code') }}
                and concat({{ littlefox.get_code_sort_key('candidates.code') }}, 'ZZZZZ')
                <= concat({{ littlefox.get_code_sort_key('patterns.last_code') }}, 'ZZZZZZZZZZ')
        end
),

expanded as (
    select * from pattern_matches
    union all
    select
        list_name,
        entry_number,
        block_id,
        code_system,
        code,
        is_prefix,
        is_excluded
    from entries
    where last_code is null and not has_wildcard and (code_system = 'CONCEPT' or not has_exclusions)
    union all
    select
        entries.list_name,
        entries.entry_number,
        entries.block_id,
        entries.code_system,
        ancestors.descendant_concept_id as code,
        false as is_prefix,
        entries.is_excluded
    from entries
    inner join {{ ref('littlefox', 'input_concept_ancestors') }} as ancestors
        on entries.code = ancestors.ancestor_concept_id
    where entries.code_system = 'CONCEPT' and entries.include_descendants
),

flagged as (
    select
        *,
        max(case when is_excluded then 1 else 0 end)
            over (partition by list_name, block_id, code_system, code) as exclusion_count
    from expanded
)

select distinct
    list_name,
    entry_number,
    block_id,
    code_system,
    code,
    is_prefix
from flagged
where exclusion_count = 0
