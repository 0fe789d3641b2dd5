{{ config(enabled=littlefox.is_enabled('missingness', 'flat'), tags='missingness') }}

with labels as (
    {{ littlefox.select_timed_rows('flat_labels') }}
)

select
    stay_id,
    task,
    elapsed,
    {{ littlefox.parse_label('label') }} as label,
    source_file,
    source_row
from labels
