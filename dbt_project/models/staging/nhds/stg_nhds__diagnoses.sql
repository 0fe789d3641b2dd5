{{ config(enabled=littlefox.is_enabled('noise', 'nhds'), tags='noise', materialized='table') }}

with discharges as (
    select
        cast(source_row as {{ littlefox.type_string() }}) as person_id,
        {{ littlefox.try_cast("concat('2010-', substr(record, 10, 2), '-01')", 'date') }} as date,
        rtrim(substr(record, 28, 75)) as codes,
        source_file,
        source_row
    from {{ source('littlefox_raw_nhds', 'nhds_discharges') }}
),

slots as (
    select
        *,
        {{ littlefox.explode_range(0, 'cast(floor(length(codes) / 5e0) as int)') }} as slot
    from discharges
),

diagnoses as (
    select
        *,
        trim(replace(substr(codes, cast(slot as int) * 5 + 1, 5), '-', '')) as code
    from slots
)

select
    person_id,
    date,
    code,
    'ICD9CM' as code_system,
    cast(null as {{ littlefox.type_string() }}) as concept_id,
    'diagnosis' as domain,
    cast(null as {{ littlefox.type_string() }}) as status,
    slot + 1 as position,
    'inpatient' as visit_type,
    source_file,
    source_row
from diagnoses
where code != ''
