{{ config(enabled=littlefox.is_enabled('noise', 'omop'), tags='noise', materialized='table') }}

{#- Each table to which the vocabulary routes ICD codes: its name, domain, column prefix and date column. #}
{%- set tables = [
    ('condition_occurrence', 'diagnosis', 'condition', 'condition_start_date'),
    ('observation', 'observation', 'observation', 'observation_date'),
    ('procedure_occurrence', 'procedure', 'procedure', 'procedure_date'),
    ('measurement', 'measurement', 'measurement', 'measurement_date'),
    ('drug_exposure', 'drug', 'drug', 'drug_exposure_start_date'),
    ('device_exposure', 'device', 'device', 'device_exposure_start_date'),
] %}
{%- set icd = '([0-9]{3}|V[0-9]{2}|E[0-9]{3})([.]?[0-9]{0,2})|[A-Z][0-9][0-9A-Z]([.]?[0-9A-Z]{0,4})' %}
{#- Undotted numbers may be CPT, DRG or revenue codes; HCPCS is a letter and four digits, V2000 to V5399 included. #}
{%- set billing_code = '[0-9]+|[A-U][0-9]{4}|V(2[0-9]|5[0-3])[0-9]{2}' %}
{#- The chapters whose codes are routed to tables other than the first two: encounters, status and findings. #}
{%- set routed_icd = '^([VZ]|(R[0-9]{2}|7[89][0-9])[.])' %}
{%- set icd_vocabulary = '^(ICD(9|10)(CM|GM|CN)?|CIM10|KCD7)$' %}
{%- set qualifying_name = '^(family history|no history|suspected)|suspected$|ruled out' %}
{#- Standard concepts, by meaning. #}
{%- set concept_ids = {
    'yes': "'4188539', '45877994'",
    'no': "'4188540', '45878245'",
    'personal_history': "'1340204', '4214956'",
    'family_history': "'4167217', '4210989'",
    'suspected': "'4219847', '32892', '32899', '4033240'",
    'primary_status': "'32901', '32902', '32903', '32904'",
    'secondary_status': "'32907', '32908', '32909', '32910'",
    'primary_type': "'44786627', '38000183', '38000184', '38000199', '38000200', '38000215', '38000230'",
    'secondary_type': "'44786629'",
} %}

with concepts as (
    select * from {{ ref('littlefox', 'stg_omop__concepts') }}
),

events as (
    {%- for table, domain, prefix, date in tables %}
        select
            '{{ domain }}' as table_domain,
            person_id,
            {{ date }} as date,
            nullif({{ prefix }}_concept_id, '0') as concept_id,
            {{ prefix }}_source_concept_id as source_concept_id,
            {{ prefix }}_source_value as source_value,
            nullif(source_concept_code, 'No matching concept') as source_concept_code,
            source_vocabulary,
            {% if domain == 'diagnosis' -%}
                condition_status_concept_id as qualifier_concept_id,
                condition_status_source_value as written_status,
                condition_type_concept_id as type_concept_id,
                cast(null as {{ littlefox.type_string() }}) as value_concept_id,
            {%- elif domain == 'observation' -%}
                observation_concept_id as qualifier_concept_id,
                qualifier_source_value as written_status,
                null as type_concept_id,
                nullif(value_as_concept_id, '0') as value_concept_id,
            {%- else -%}
                null as qualifier_concept_id,
                null as written_status,
                null as type_concept_id,
                null as value_concept_id,
            {%- endif %}
            {{ table ~ '_id' if domain in ('diagnosis', 'observation') else 'null' }} as record_id,
            visit_occurrence_id,
            source_file,
            source_row
        from {{ source('littlefox_raw_omop', 'omop_' ~ table) }}
        {{ 'union all' if not loop.last }}
    {%- endfor %}
),

resolved as (
    select
        events.*,
        qualifiers.name as qualifier_name,
        coalesce(
            concepts.vocabulary_id, case when events.source_concept_code is not null then events.source_vocabulary end
        ) as vocabulary,
        coalesce(concepts.concept_code, events.source_concept_code, events.source_value, '') as code,
        -- An observation such as "family history of" or "history of" has the disease as its value.
        coalesce(events.value_concept_id not in ({{ concept_ids.yes }}, {{ concept_ids.no }}), false)
            as has_disease_value
    from events
    left join concepts on events.source_concept_id = concepts.concept_id
    left join concepts as qualifiers on events.qualifier_concept_id = qualifiers.concept_id
),

classified as (
    select
        *,
        case
            when table_domain = 'diagnosis' then 'diagnosis'
            when vocabulary is not null
                then case
                    when {{ littlefox.matches_pattern('upper(vocabulary)', icd_vocabulary) }} then 'diagnosis'
                    else table_domain
                end
            when
                {{ littlefox.matches_pattern('upper(code)', '^(' ~ icd ~ ')$') }}
                and not {{ littlefox.matches_pattern('upper(code)', '^(' ~ billing_code ~ ')$') }}
                and (table_domain = 'observation' or {{ littlefox.matches_pattern('upper(code)', routed_icd) }})
                then 'diagnosis'
            else table_domain
        end as domain,
        has_disease_value and qualifier_concept_id in ({{ concept_ids.personal_history }}) as is_personal_history
    from resolved
)

select
    classified.person_id,
    classified.date,
    -- A row with only a standard concept still counts as a record that is not ICD.
    case when classified.code = '' then 'NONE' else classified.code end as code,
    classified.vocabulary as code_system,
    case
        when classified.is_personal_history and classified.domain = 'observation' then classified.value_concept_id
        else classified.concept_id
    end as concept_id,
    classified.domain,
    case
        when classified.qualifier_concept_id in ({{ concept_ids.family_history }}) then 'family history'
        when classified.qualifier_concept_id in ({{ concept_ids.suspected }}) then 'suspected'
        when classified.value_concept_id in ({{ concept_ids.no }}) then 'negated'
        -- An ICD code under an observation that qualifies a disease is at most evidence of it.
        when
            classified.has_disease_value and (classified.domain = 'diagnosis' or classified.is_personal_history)
            then concat('uncertain ', coalesce(classified.qualifier_name, ''))
        when
            classified.table_domain = 'diagnosis'
            or {{ littlefox.matches_pattern('lower(classified.qualifier_name)', qualifying_name) }}
            then nullif(concat_ws(' ', classified.qualifier_name, classified.written_status), '')
        else classified.written_status
    end as status,
    case
        when
            classified.qualifier_concept_id in ({{ concept_ids.primary_status }})
            or classified.type_concept_id in ({{ concept_ids.primary_type }})
            then 1
        when
            classified.qualifier_concept_id in ({{ concept_ids.secondary_status }})
            or classified.type_concept_id in ({{ concept_ids.secondary_type }})
            -- The other positions on a claim.
            or classified.type_concept_id between '38000185' and '38000244'
            then 2
    end as position,
    {% if littlefox.get_parameter('outcome_visit_types') -%}
        (
            select min(visits.visit_concept_id)
            from {{ source('littlefox_raw_omop', 'omop_visit_occurrence') }} as visits
            where visits.visit_occurrence_id = classified.visit_occurrence_id
        ) as visit_type,
    {%- else -%}
        cast(null as {{ littlefox.type_string() }}) as visit_type,
    {%- endif %}
    classified.record_id,
    classified.source_file,
    classified.source_row
from classified
where classified.domain in {{ littlefox.list_used_domains() }}
