{{ config(enabled=littlefox.is_enabled('missingness')) }}

select
    stay_id,
    task,
    elapsed,
    label,
    source_file,
    source_row
from {{ littlefox.select_icu_sources('labels') }}
