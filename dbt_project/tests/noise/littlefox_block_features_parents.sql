{{ config(enabled=littlefox.is_enabled('noise')) }}

{{ littlefox.select_orphans('block_features', 'block_id', 'code_blocks') }}
