{{ config(enabled=littlefox.is_enabled('noise')) }}

{% set feature_sets = littlefox.get_feature_sets() %}
{% set is_default = feature_sets == ['icd10_sections'] and not littlefox.has_user_table('feature_codes') %}

with codes as (
    select
        *,
        code_system in ('ICD9CM', 'ICD10CM') as is_icd
    from {{ ref('littlefox', 'int_parsed_codes') }}
    where status = 'recorded' and not {{ littlefox.is_placeholder_code() }}
),

-- The ICD-10 sections alone would leave a source that is coded in SNOMED without features.
coding as (
    select
        10 * sum(case when codes.is_icd then source_codes.records else 0 end)
        < sum(source_codes.records) as lacks_icd
    from codes
    inner join {{ ref('littlefox', 'int_source_codes') }} as source_codes
        on codes.source_code_number = source_codes.source_code_number
    where codes.domain = 'diagnosis' and source_codes.is_kept
),

candidates as (
    select
        codes.{{ littlefox.get_source_code_key('') | join(', codes.') }},
        case when codes.concept_id = '' then codes.code_system else 'CONCEPT' end as block_system,
        case when codes.concept_id = '' then codes.code else codes.concept_id end as block_code
    from codes
    cross join coding
    where
        (
            {% for name, domain in littlefox.get_recorded_sets().items() if name in feature_sets -%}
                codes.domain = '{{ domain }}' or
            {% endfor -%}
            ({{ is_default }} and coding.lacks_icd and codes.domain = 'diagnosis' and not codes.is_icd)
        )
        -- Free text among the diagnoses has the system OTHER, and OMOP's rows without a source value the code NONE.
        and (
            codes.concept_id != ''
            or (not codes.is_icd and codes.code_system != 'OTHER' and codes.code not in ('', 'NONE'))
        )
),

-- A block's id and name appear in the report, so only a code that many people have becomes one.
blocks as (
    select
        candidates.block_system,
        candidates.block_code,
        min(candidates.domain) as domain,
        min(candidates.written_code) as written_code
    from {{ ref('littlefox', 'int_diagnoses') }} as diagnoses
    inner join candidates on {{ littlefox.match_source_code('diagnoses', 'candidates') }}
    where diagnoses.reject_reason is null
    group by candidates.block_system, candidates.block_code
    having count(distinct diagnoses.person_id) > {{ littlefox.get_parameter('rare_code_people') | int }}
)

select
    concat(blocks.block_system, ':', blocks.block_code) as block_id,
    case
        when blocks.block_system = 'CONCEPT' then concepts.name
        -- The cell of a diagnosis may have other text beside its code.
        when blocks.domain != 'diagnosis' then blocks.written_code
    end as name,
    case blocks.domain
        {% for name, domain in littlefox.get_recorded_sets().items() -%}
            when '{{ domain }}' then '{{ name | capitalize }}'
        {% endfor -%}
    end as chapter,
    row_number() over (order by blocks.domain, blocks.block_system, blocks.block_code) as block_number,
    blocks.block_system as code_system,
    blocks.block_code as code
from blocks
left join {{ ref('littlefox', 'input_concepts') }} as concepts
    on blocks.block_system = 'CONCEPT' and blocks.block_code = concepts.concept_id
