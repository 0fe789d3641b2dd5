{{ config(enabled=littlefox.is_enabled('noise')) }}

with block_counts as (
    select
        code_number,
        cast(count(*) as int) as blocks
    from {{ ref('littlefox', 'int_chosen_code_blocks') }}
    group by code_number
),

known as (
    select * from {{ ref('littlefox', 'int_known_codes') }}
),

-- The systems in which the outcome list matches a record. An entry that matches nothing proves nothing.
outcome_systems as (
    select distinct code_system
    from {{ ref('littlefox', 'int_code_matches') }}
    where list_name = 'outcome_codes' and is_certain and code_system not in ('ICD9CM', 'ICD10CM')
),

mapped as (
    select
        codes.*,
        coalesce(block_counts.blocks, 0) as blocks,
        {{ littlefox.has_user_table('outcome_events') }}
        or codes.vocabulary in (select outcome_systems.code_system from outcome_systems)
        or (codes.concept_id != '' and 'CONCEPT' in (select outcome_systems.code_system from outcome_systems))
            as has_outcome_system,
        case
            when codes.is_placeholder then 'placeholder'
            when codes.code_system = 'other' then case when codes.is_in_block then 'listed' else 'not_icd' end
            {% if 'icd10_sections' not in littlefox.get_feature_sets() -%}
                when block_counts.blocks is null and coalesce(icd9.code, categories.category) is not null
                    then 'no_block'
            {% endif -%}
            when block_counts.blocks is null and known.code is not null then 'no_map'
            when block_counts.blocks is null then 'unknown'
            when codes.code_system = 'ICD10CM' then 'icd10'
            when known.code is not null then 'gem'
            else 'gem_children'
        end as mapping
    from {{ ref('littlefox', 'int_codes') }} as codes
    left join block_counts on codes.code_number = block_counts.code_number
    left join known
        on codes.code = known.code and codes.code_system = known.code_system and known.code_system = 'ICD9CM'
    left join {{ ref('littlefox', 'int_icd9_codes') }} as icd9
        on codes.code = icd9.code and codes.code_system = 'ICD9CM'
    left join {{ ref('littlefox', 'icd10_categories') }} as categories
        on substr(codes.code, 1, 3) = categories.category and codes.code_system = 'ICD10CM'
    where codes.domain in ('diagnosis', 'observation') or codes.is_in_block
)

select
    mapped.code_system,
    mapped.code,
    source_codes.year,
    mapped.after_switch,
    mapped.decided_by,
    mapped.mapping,
    mapped.blocks,
    mapped.is_outcome,
    mapped.is_diagnosis,
    cast(sum(source_codes.records) as bigint) as records,
    mapped.status,
    mapped.has_outcome_system,
    cast(sum(source_codes.duplicates) as bigint) as duplicates
from {{ ref('littlefox', 'int_source_codes') }} as source_codes
inner join mapped on source_codes.source_code_number = mapped.source_code_number
where source_codes.is_kept
group by
    mapped.code_system, mapped.code, source_codes.year, mapped.after_switch, mapped.decided_by, mapped.mapping,
    mapped.blocks, mapped.is_outcome, mapped.is_diagnosis, mapped.status, mapped.has_outcome_system
