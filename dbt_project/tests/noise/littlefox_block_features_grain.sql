{{ config(enabled=littlefox.is_enabled('noise')) }}

{{ littlefox.select_grain_violations('block_features', ['member_id', 'block_id']) }}
