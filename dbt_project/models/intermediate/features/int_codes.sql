{{ config(enabled=littlefox.is_enabled('noise')) }}

with parsed as (
    select
        *,
        code_system in ('ICD9CM', 'ICD10CM') and code is not null as is_icd,
        {{ littlefox.is_placeholder_code() }} as is_placeholder
    from {{ ref('littlefox', 'int_parsed_codes') }}
),

listed as (
    select
        parsed.code_number,
        count(case
            when matches.list_name is distinct from 'outcome_codes' or not matches.is_certain then null
            -- A bundled list prefers the ICD code: F10.27 is not adrd, though its concept is a dementia.
            when matches.code_system = 'CONCEPT'
                then case when matches.entry_number >= 0 or not parsed.is_icd then 1 end
            -- 79.75 without its dot starts like the outcome 797, but is no diagnosis.
            when parsed.is_possible_code or matches.code = parsed.code then 1
        end) > 0 as is_outcome_code,
        count(case when matches.list_name in ('outcome_codes', 'related_codes') then 1 end) > 0 as is_evidence_code,
        count(case when matches.list_name = 'excluded_codes' then 1 end) > 0 as is_excluded,
        count(case when matches.list_name = 'feature_codes' then 1 end) > 0 as is_in_block
    from parsed
    left join {{ ref('littlefox', 'int_code_matches') }} as matches on parsed.code_number = matches.code_number
    group by parsed.code_number
),

-- A concept that the data pairs only with outcome codes is evidence where it comes without a code.
outcome_concepts as (
    select parsed.concept_id
    from parsed
    inner join listed on parsed.code_number = listed.code_number
    where parsed.is_icd and parsed.concept_id != '' and parsed.domain = 'diagnosis' and parsed.status = 'recorded'
    group by parsed.concept_id
    having min(case when listed.is_outcome_code then 1 else 0 end) = 1
),

classified as (
    select
        parsed.*,
        listed.is_outcome_code,
        listed.is_excluded,
        listed.is_in_block,
        listed.is_evidence_code or parsed.domain = 'outcome'
        or outcome_concepts.concept_id is not null as is_evidence_code
    from parsed
    inner join listed on parsed.code_number = listed.code_number
    left join outcome_concepts on parsed.concept_id = outcome_concepts.concept_id
)

select
    code_number,
    source_code_number,
    {{ littlefox.get_source_code_key('') | join(', ') }},
    is_first,
    code_system as vocabulary,
    case when code_system in ('ICD9CM', 'ICD10CM') then code_system else 'other' end as code_system,
    -- A code that is not ICD may be free text.
    case when is_icd then code end as code,
    decided_by,
    status,
    is_placeholder,
    not is_placeholder and domain = 'diagnosis'
    and code_system not in {{ littlefox.list_code_systems(without='is_diagnosis') }} as is_diagnosis,
    is_in_block,
    -- Where the study has a table of outcome events, its outcome codes are only evidence.
    {% if littlefox.has_user_table('outcome_events') -%}
        domain = 'outcome' as is_outcome,
    {%- else -%}
        status = 'recorded' and is_outcome_code as is_outcome,
    {%- endif %}
    status != 'absent' and is_evidence_code as is_evidence,
    status = 'recorded' and (is_icd or is_in_block) and not is_evidence_code and not is_excluded as is_history
from classified
