{{ config(enabled=littlefox.is_enabled('missingness', 'physionet2012'), tags='missingness') }}

select
    lines.stay_id,
    lines.elapsed,
    lines.parameter as variable,
    lines.value,
    cast(null as {{ littlefox.type_string() }}) as value_text,
    'bundled' as unit,
    false as is_outside_stay,
    lines.source_file,
    lines.source_row
from {{ ref('littlefox', 'stg_physionet2012__lines') }} as lines
where
    not lines.is_descriptor
    and lines.stay_id in (
        select stays.stay_id from {{ ref('littlefox', 'stg_physionet2012__stays') }} as stays
        where stays.end_hour is not null
    )
