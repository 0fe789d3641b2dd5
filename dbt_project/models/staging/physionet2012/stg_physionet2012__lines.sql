{{ config(enabled=littlefox.is_enabled('missingness', 'physionet2012'), tags='missingness', materialized='table') }}

select
    cast(site as {{ littlefox.type_string() }}) as site,
    stay_id,
    {{ littlefox.try_cast("split_part(time, ':', 1)", 'double') }}
    + {{ littlefox.try_cast("split_part(time, ':', 2)", 'double') }} / 60 as elapsed,
    parameter,
    nullif(value, -1) as value,
    coalesce(parameter in ('RecordID', 'Age', 'Gender', 'Height', 'ICUType'), false) as is_descriptor,
    coalesce(parameter = 'Weight' and time = '00:00', false) as is_admission_weight,
    cast(source_file as {{ littlefox.type_string() }}) as source_file,
    source_row
from {{ source('littlefox_raw_icu', 'physionet2012_records') }}
