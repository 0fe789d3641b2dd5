{{ config(enabled=littlefox.is_enabled('noise')) }}

{% set icd9 = '([0-9]{3}|V[0-9]{2}|E[0-9]{3})[.]?[0-9X]{0,2}' %}
{% set icd10 = '([A-Z][0-9][0-9AB]|QA0)[.]?[0-9A-Z]{0,4}' %}
{#- ICD-10-CM has no codes of seven characters under these first characters. It has some under C44. #}
{% set icd10_procedure = '([0-9][0-9A-Z]|[BDFG][0-9A-Z]|C[0-35-9A-Z]|HZ|X[2A-Z])[0-9A-Z]{5}' %}
{% set lone_code = '^(?:[A-Z][0-9]{2,3}|[0-9]{3}) ?[., -] ?[0-9]{1,2}$' %}
{% set word = '(^|[^0-9A-Z.])[A-Z]{3,}([^0-9A-Z]|$)' %}

with source_codes as (
    select distinct
        source_code_number,
        {{ littlefox.get_source_code_key('') | join(', ') }}
    from {{ ref('littlefox', 'int_source_codes') }}
),

systems as (
    select
        written_system,
        {{ littlefox.parse_code_system('written_system') }} as stated_system
    from (select distinct written_system from source_codes) as written_systems
),

cells as (
    select
        source_codes.*,
        upper(trim(source_codes.written_code)) as cell,
        case
            -- A table of procedures often states only the ICD version.
            when source_codes.domain = 'procedure' and systems.stated_system = 'ICD9CM' then 'ICD9PROC'
            when source_codes.domain = 'procedure' and systems.stated_system = 'ICD10CM' then 'ICD10PCS'
            -- Outside the diagnoses, a code without a system is not ICD, and its domain stands for its system.
            else coalesce(systems.stated_system, nullif(upper(source_codes.domain), 'DIAGNOSIS'))
        end as stated_system,
        {{ littlefox.matches_pattern('upper(source_codes.written_code)', word) }} as has_words
    from source_codes
    inner join systems on source_codes.written_system = systems.written_system
),

-- Anything but a letter, a digit or a dot separates codes, except in a lone code written as G30,9 or 331 0.
tokens as (
    select
        source_code_number,
        cell,
        has_words,
        {{ littlefox.explode_matches('cell', lone_code ~ '|[A-Z0-9][A-Z0-9.]*') }} as token
    from cells
    where
        domain in ('diagnosis', 'observation')
        and coalesce(stated_system, '') not in {{ littlefox.list_code_systems(without='is_diagnosis') }}
        and coalesce(stated_system, '') not in ('READ', 'CONCEPT')
),

punctuated as (
    select
        source_code_number,
        has_words,
        substr({{ littlefox.replace_matches('cell', '^[^A-Z0-9]+', '') }}, 1, length(token)) = token as is_first,
        {{ littlefox.replace_matches(littlefox.replace_matches('token', '[., -]+$', ''), '[., -]+', '.') }} as token
    from tokens
),

shaped as (
    select
        source_code_number,
        is_first,
        token,
        case
            -- In a description, a plain number such as the 290 of "room 290" is not a code.
            when has_words and not is_first and {{ littlefox.matches_pattern('token', '^[0-9]{1,5}$') }} then null
            when {{ littlefox.matches_pattern('token', '^[0-9]{6,18}$') }} then 'SNOMED'
            when {{ littlefox.matches_pattern('token', '^[0-9]{2}[.][0-9]{1,2}$') }} then 'ICD9PROC'
            when
                {{ littlefox.matches_pattern('token', '^' ~ icd10_procedure ~ '$') }}
                and {{ littlefox.matches_pattern('token', '[0-9]') }}
                then 'ICD10PCS'
            when {{ littlefox.matches_pattern('token', '^(' ~ icd9 ~ '|' ~ icd10 ~ ')$') }} then 'ICD'
        end as shape
    from punctuated
),

codes as (
    select
        source_code_number,
        shape,
        token,
        max(case when is_first then 1 else 0 end) = 1 as is_first
    from shaped
    where shape is not null
    group by source_code_number, shape, token
)

select
    cells.*,
    codes.shape,
    -- A trailing X is padding, as in I10X.
    case
        when codes.shape = 'ICD' then {{ littlefox.replace_matches('codes.token', '[.X]+$', '') }}
        else codes.token
    end as token,
    coalesce(codes.is_first, true) as is_first
from cells
left join codes on cells.source_code_number = codes.source_code_number
