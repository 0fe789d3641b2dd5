{{ config(enabled=littlefox.is_enabled('noise')) }}

with codes as (
    select * from {{ ref('littlefox', 'int_parsed_codes') }}
),

entries as (
    select * from {{ ref('littlefox', 'block_codes') }}
),

gem as (
    select * from {{ ref('littlefox', 'gem_mappings') }}
),

policies as (
    select 'every_target' as gem_policy
    union all
    select 'one_target' as gem_policy
    union all
    select 'exact_only' as gem_policy
),

targets as (
    select
        icd9_code,
        'ICD10CM' as code_system,
        icd10_code as code,
        approximate,
        row_number() over (partition by icd9_code order by approximate, scenario, choice_list, icd10_code) as preference
    from gem
    where block_id is not null
),

-- A code that was later subdivided is not in the GEM, but its children are.
descendants as (
    select distinct
        substr(targets.icd9_code, 1, cast(lengths.n as int) + 3) as parent,
        targets.icd9_code
    from targets
    inner join {{ littlefox.generate_numbers(2) }} as lengths on length(targets.icd9_code) > lengths.n + 3
),

-- Each ICD-9 code of the data with the GEM source codes that stand for it: itself, or else its children.
gem_sources as (
    select
        codes.code_number,
        coalesce(descendants.icd9_code, codes.code) as icd9_code,
        count(*) over (partition by codes.code_number) as source_count
    from codes
    left join descendants
        on
            codes.code = descendants.parent
            and descendants.parent not in (select gem.icd9_code from gem)
            and {{ littlefox.matches_pattern('descendants.parent', '^([0-9V]|E[0-9]{3})') }}
    where codes.code_system = 'ICD9CM'
),

target_blocks as (
    select distinct
        policies.gem_policy,
        targets.icd9_code,
        entries.block_id
    from {{ littlefox.join_on_prefix('targets', 'entries') }}
    inner join policies
        on
            policies.gem_policy = 'every_target'
            or (policies.gem_policy = 'one_target' and targets.preference = 1)
            or (policies.gem_policy = 'exact_only' and not targets.approximate)
    -- A block that lists ICD-9 codes defines its own ICD-9 half.
    where entries.block_id not in (
        select own.block_id from entries as own
        where own.code_system = 'ICD9CM'
    )
),

direct_blocks as (
    select distinct
        code_number,
        block_id
    from {{ ref('littlefox', 'int_code_matches') }}
    where list_name = 'feature_codes'
)

select
    target_blocks.gem_policy,
    gem_sources.code_number,
    target_blocks.block_id
from gem_sources
inner join target_blocks on gem_sources.icd9_code = target_blocks.icd9_code
group by target_blocks.gem_policy, gem_sources.code_number, target_blocks.block_id
having count(*) = max(gem_sources.source_count)
union
select
    policies.gem_policy,
    direct_blocks.code_number,
    direct_blocks.block_id
from direct_blocks
cross join policies
