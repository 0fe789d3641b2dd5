{{ config(enabled=littlefox.is_enabled('noise')) }}

{{ littlefox.select_grain_violations('cohort', ['member_id']) }}
