{{ config(enabled=littlefox.is_enabled('noise', 'synpuf'), tags='noise') }}

select
    desynpuf_id as person_id,
    coalesce(clm_from_dt, clm_admsn_dt) as date,
    source_file,
    source_row
from {{ source('littlefox_raw_synpuf', 'synpuf_claims') }}
