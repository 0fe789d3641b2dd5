{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    person_id,
    block_id,
    is_present
from {{ ref('littlefox', 'int_chart_review') }}
