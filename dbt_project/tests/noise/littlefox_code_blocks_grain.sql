{{ config(enabled=littlefox.is_enabled('noise')) }}

{{ littlefox.select_grain_violations('code_blocks', ['block_id']) }}
