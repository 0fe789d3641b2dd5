{{ config(enabled=littlefox.is_enabled('noise')) }}

with history_codes as (
    select distinct history.code_number
    from {{ ref('littlefox', 'int_history') }} as history
    inner join {{ ref('littlefox', 'int_cohort_members') }} as cohort on history.member_id = cohort.member_id
)

select
    code_blocks.block_id,
    codes.code_system,
    codes.code
from history_codes
inner join {{ ref('littlefox', 'int_codes') }} as codes on history_codes.code_number = codes.code_number
inner join {{ ref('littlefox', 'int_chosen_code_blocks') }} as code_blocks
    on history_codes.code_number = code_blocks.code_number
where codes.code is not null
union
select
    matches.block_id,
    matches.code_system,
    matches.code
from history_codes
inner join {{ ref('littlefox', 'int_code_matches') }} as matches on history_codes.code_number = matches.code_number
where matches.list_name = 'feature_codes' and matches.code_system not in ('ICD9CM', 'ICD10CM')
