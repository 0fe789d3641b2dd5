{{ config(enabled=littlefox.is_enabled('missingness')) }}

{{ littlefox.select_grain_violations('icu_scenarios', ['scenario']) }}
