{{ config(enabled=littlefox.is_enabled('noise', 'synpuf'), tags='noise', materialized='table') }}

with diagnoses as (
    {%- for position in range(1, 11) %}
        select
            desynpuf_id as person_id,
            coalesce(clm_from_dt, clm_admsn_dt) as date,
            icd9_dgns_cd_{{ position }} as code,
            {{ position }} as position,
            source_file,
            source_row
        from {{ source('littlefox_raw_synpuf', 'synpuf_claims') }}
        {% if not loop.last %}union all{% endif %}
    {%- endfor %}
)

select
    person_id,
    date,
    code,
    'ICD9CM' as code_system,
    cast(null as {{ littlefox.type_string() }}) as concept_id,
    'diagnosis' as domain,
    cast(null as {{ littlefox.type_string() }}) as status,
    position,
    case when lower(source_file) like '%inpatient_claims%' then 'inpatient' else 'outpatient' end as visit_type,
    source_file,
    source_row
from diagnoses
where code is not null
