{{ config(enabled=littlefox.is_enabled('noise')) }}

with block_codes as (
    select
        code_blocks.block_id,
        codes.code_number,
        codes.code_system,
        codes.code
    from {{ ref('littlefox', 'int_codes') }} as codes
    inner join {{ ref('littlefox', 'int_chosen_code_blocks') }} as code_blocks
        on codes.code_number = code_blocks.code_number
    where codes.code is not null
    union
    select
        block_id,
        code_number,
        code_system,
        code
    from {{ ref('littlefox', 'int_code_matches') }}
    where list_name = 'feature_codes' and code_system not in ('ICD9CM', 'ICD10CM')
),

people as (
    select distinct
        block_codes.block_id,
        block_codes.code_system,
        block_codes.code,
        cohort.person_id,
        cohort.is_case
    from {{ ref('littlefox', 'int_history') }} as history
    inner join {{ ref('littlefox', 'finding_cohort') }} as cohort on history.member_id = cohort.member_id
    inner join block_codes on history.code_number = block_codes.code_number
)

select
    block_id,
    code_system,
    code,
    count(case when is_case then 1 end) as cases,
    count(case when not is_case then 1 end) as controls
from people
group by block_id, code_system, code
