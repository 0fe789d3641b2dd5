{{ config(enabled=littlefox.is_enabled('noise')) }}

with codes as (
    select * from {{ ref('littlefox', 'int_parsed_codes') }}
),

entries as (
    select * from {{ ref('littlefox', 'int_code_list_codes') }}
),

known as (
    select * from {{ ref('littlefox', 'int_known_codes') }}
),

-- The ways in which a list can name a record.
readings as (
    select
        code_number,
        code_system,
        code,
        true as is_certain
    from codes
    union all
    select
        code_number,
        'CONCEPT' as code_system,
        concept_id as code,
        true as is_certain
    from codes
    where concept_id != ''
    union all
    select
        code_number,
        possible_system as code_system,
        possible_code as code,
        false as is_certain
    from codes
    where possible_system is not null and is_possible_code
),

icd_codes as (
    select * from known
    union
    select
        code_system,
        code
    from entries
    where code_system in ('ICD9CM', 'ICD10CM') and length(code) > 3
),

subdivisions as (
    select
        icd_codes.code_system,
        substr(icd_codes.code, 1, cast(lengths.n as int) + 3) as parent,
        icd_codes.code
    from icd_codes
    inner join {{ littlefox.generate_numbers(4) }} as lengths on length(icd_codes.code) > lengths.n + 3
),

-- A truncated code stands for every complete code that it could have been.
completions as (
    select
        readings.code_number,
        readings.code_system,
        subdivisions.code,
        readings.is_certain,
        count(*) over (partition by readings.code_number, readings.code_system) as completion_count
    from readings
    inner join subdivisions on readings.code_system = subdivisions.code_system and readings.code = subdivisions.parent
    where
        not exists (
            select 1 from known
            where known.code_system = readings.code_system and known.code = readings.code
        )
        and not exists (
            select 1 from subdivisions as deeper
            where deeper.code_system = subdivisions.code_system and deeper.parent = subdivisions.code
        )
),

matches as (
    select
        readings.code_number,
        entries.list_name,
        entries.block_id,
        entries.entry_number,
        entries.code_system,
        entries.code,
        readings.is_certain
    from {{ littlefox.join_on_prefix('readings', 'entries') }}
    union all
    select
        completions.code_number,
        entries.list_name,
        entries.block_id,
        min(entries.entry_number) as entry_number,
        entries.code_system,
        null as code,
        completions.is_certain and count(distinct completions.code) = completions.completion_count as is_certain
    from {{ littlefox.join_on_prefix('completions', 'entries') }}
    group by
        completions.code_number, entries.list_name, entries.block_id, entries.code_system,
        completions.is_certain, completions.completion_count
    union all
    -- A word such as DEMENTIA, in a diagnosis that has no ICD code or in the name of its concept. Likewise for drugs.
    select
        codes.code_number,
        entries.list_name,
        entries.block_id,
        entries.entry_number,
        entries.code_system,
        entries.code,
        true as is_certain
    from codes
    left join {{ ref('littlefox', 'input_concepts') }} as concepts on codes.concept_id = concepts.concept_id
    inner join entries
        on
            entries.code_system = case codes.domain when 'diagnosis' then 'WORD' when 'drug' then 'DRUGWORD' end
            and {{ littlefox.normalize_code("concat(codes.written_code, '|', coalesce(concepts.name, ''))") }}
            like concat('%', entries.code, '%')
    where
        (codes.domain = 'drug' or codes.code_system not in {{ littlefox.list_code_systems(without='is_diagnosis') }})
        and (codes.code is null or codes.code_system not in ('ICD9CM', 'ICD10CM'))
        and {{ littlefox.parse_status("coalesce(concepts.name, '')", is_description=true) }} != 'absent'
)

select * from matches
where is_certain or list_name = 'outcome_codes' or (list_name = 'related_codes' and code is not null)
