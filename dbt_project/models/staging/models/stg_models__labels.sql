{{ config(enabled=littlefox.is_enabled('missingness', 'models'), tags='missingness') }}

with labels as (
    {{ littlefox.select_host_model(
        'littlefox_labels', {'stay_id': 'string', 'task': 'string', 'label': 'string'}, {'elapsed': 'double'}
    ) }}
)

select
    stay_id,
    task,
    elapsed,
    {{ littlefox.parse_label('label') }} as label,
    source_file,
    source_row
from labels
