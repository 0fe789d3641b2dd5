{{ config(enabled=littlefox.is_enabled('noise')) }}

{#- Entries of a bundled list share a number, so their code identifies them. #}
{% set entry_key %}
    concat(
        list_name, '|', coalesce(block_id, ''), '|', code_system, '|',
        case when entry_number < 0 then code else cast(entry_number as {{ littlefox.type_string() }}) end
    )
{% endset %}

with entries as (
    select
        *,
        {{ entry_key }} as entry_key
    from {{ ref('littlefox', 'int_code_list_entries') }}
),

matches as (
    select distinct
        code_number,
        list_name,
        {{ entry_key }} as entry_key
    from {{ ref('littlefox', 'int_code_matches') }}
    where is_certain
),

cohort as (
    select * from {{ ref('littlefox', 'finding_cohort') }}
),

people as (
    select
        matches.entry_key,
        cohort.person_id,
        cohort.is_case
    from {{ ref('littlefox', 'int_history') }} as history
    inner join cohort on history.member_id = cohort.member_id
    inner join matches on history.code_number = matches.code_number
    where matches.list_name = 'feature_codes'
    union
    select
        matches.entry_key,
        cohort.person_id,
        cohort.is_case
    from {{ ref('littlefox', 'int_coded_diagnoses') }} as diagnoses
    inner join cohort on diagnoses.person_id = cohort.person_id and diagnoses.date = cohort.index_date
    inner join matches on diagnoses.code_number = matches.code_number
    where matches.list_name = 'outcome_codes' and diagnoses.status = 'recorded' and cohort.is_case
),

counts as (
    select
        entry_key,
        count(case when is_case then 1 end) as cases,
        count(case when not is_case then 1 end) as controls
    from people
    group by entry_key
)

select distinct
    entries.list_name,
    entries.block_id,
    entries.code_system,
    entries.code,
    entries.last_code,
    entries.include_descendants,
    entries.is_excluded,
    case
        when entries.list_name in ('outcome_codes', 'feature_codes') and not entries.is_excluded
            then coalesce(counts.cases, 0)
    end as cases,
    case
        when entries.list_name = 'feature_codes' and not entries.is_excluded then coalesce(counts.controls, 0)
    end as controls
from entries
left join counts on entries.entry_key = counts.entry_key
