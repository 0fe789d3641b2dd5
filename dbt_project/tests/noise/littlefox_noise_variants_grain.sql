{{ config(enabled=littlefox.is_enabled('noise')) }}

{{ littlefox.select_grain_violations('noise_variants', ['variant_id']) }}
