{{ config(enabled=littlefox.is_enabled('noise')) }}

{#- The E codes of five characters that both ICD-9-CM and ICD-10-CM have. #}
{% set shared_e_codes = '^E8(02|3[0-58]|41|58|7[27]|8[0148]|9[48])' %}

with icd9 as (
    select * from {{ ref('littlefox', 'int_icd9_codes') }}
),

tokens as (
    select
        *,
        {{ littlefox.normalize_code('token') }} as token_code,
        case when shape = 'ICD' then {{ littlefox.infer_system_from_shape('token') }} end as shape_system,
        coalesce(stated_system, 'ICD9CM') in ('ICD9CM', 'ICD10CM') as may_be_icd
    from {{ ref('littlefox', 'int_cell_codes') }}
),

-- What the unambiguous codes say about the source as a whole.
context as (
    select
        count(case when not tokens.after_switch and tokens.shape_system = 'ICD10CM' then 1 end) > 0
        and count(case when not tokens.after_switch and tokens.shape_system = 'ICD9CM' then 1 end) = 0
            as has_only_icd10_before_switch,
        count(case when tokens.shape_system = 'ICD10CM' and length(tokens.token_code) > 4 then 1 end) > 0
        and count(case when categories.edition = 'WHO' then 1 end) = 0 as has_complete_icd10cm
    from tokens
    left join {{ ref('littlefox', 'icd10_categories') }} as categories
        on substr(tokens.token_code, 1, 3) = categories.category
    where tokens.may_be_icd
),

inferred as (
    select
        tokens.*,
        case
            when tokens.shape != 'ICD' then tokens.shape
            when tokens.shape_system is not null then tokens.shape_system
            when tokens.shape is null then null
            when icd9.code is null then 'ICD10CM'
            -- A complete V code has seven characters in ICD-10-CM, and four in WHO ICD-10.
            when
                icd9.is_complete
                and length(tokens.token_code) = 5
                and not {{ littlefox.matches_pattern('tokens.token_code', shared_e_codes) }}
                then 'ICD9CM'
            when icd9.is_complete and tokens.token_code like 'V%' and context.has_complete_icd10cm then 'ICD9CM'
            when context.has_only_icd10_before_switch then 'ICD10CM'
        end as inferred_system,
        -- Some sources pad ICD-9 codes with zeros: 331.00 is 331.0.
        coalesce(icd9.code, unpadded.code) is not null as exists_in_icd9
    from tokens
    cross join context
    left join icd9 on tokens.token_code = icd9.code
    left join icd9 as unpadded
        on
            unpadded.is_complete
            and length(tokens.token_code) = 5
            and tokens.token_code = rpad(unpadded.code, 5, '0')
),

decided as (
    select
        *,
        case
            when not may_be_icd or (shape is null and stated_system is not null) then 'data'
            -- A label cannot make G30.9 an ICD-9 code, nor 79.75 a diagnosis. E88 may be a truncated ICD-9 code.
            when shape is null or shape != 'ICD' then 'shape'
            when shape_system != stated_system and not {{ littlefox.matches_pattern('token', '^E[089][0-9]$') }}
                then 'shape'
            when stated_system is not null then 'data'
            when inferred_system is not null then 'shape'
            else 'date'
        end as decided_by,
        coalesce(inferred_system, case when after_switch then 'ICD10CM' else 'ICD9CM' end) as token_system
    from inferred
),

resolved as (
    select
        *,
        case
            when decided_by = 'data' then stated_system
            when shape is null then 'OTHER'
            else token_system
        end as code_system,
        case
            when written_status = '' then 'recorded'
            else {{ littlefox.parse_status('written_status') }}
        end as stated_status,
        case
            when cell = token or domain != 'diagnosis' then 'recorded'
            else {{ littlefox.parse_status('cell', is_description=true) }}
        end as cell_status,
        count(*) over (partition by source_code_number) as cell_code_count
    from decided
)

select
    cast(row_number() over (order by source_code_number, token, shape) as int) as code_number,
    source_code_number,
    {{ littlefox.get_source_code_key('') | join(', ') }},
    is_first,
    code_system,
    case
        when shape is not null and (may_be_icd or shape = code_system) then token_code
        -- Under an ICD label, text that is not a code matches nothing.
        when code_system not in ('ICD9CM', 'ICD10CM') then {{ littlefox.normalize_code('cell') }}
    end as code,
    decided_by,
    -- How the code would read if its system were not stated. That is evidence where the stated system is unrecognised.
    case
        when not may_be_icd and shape in ('ICD', 'SNOMED') and token_system != code_system then token_system
    end as possible_system,
    token_code as possible_code,
    coalesce(case when may_be_icd then code_system else token_system end != 'ICD9CM' or exists_in_icd9, true)
        as is_possible_code,
    case
        -- These codes state their own qualifier, such as a family history or a suspected condition.
        when token_code like 'Z%' or (token_code like 'V%' and code_system = 'ICD9CM') then 'recorded'
        when stated_status != 'recorded' then stated_status
        -- It is unknown which of a cell's codes the words refer to.
        when cell_status != 'recorded' and cell_code_count > 1 then 'suspected'
        else cell_status
    end as status
from resolved
