{{ config(enabled=littlefox.is_enabled('missingness', 'eicu'), tags='missingness') }}

{{ littlefox.select_outcome_labels(ref('littlefox', 'stg_eicu__admissions')) }}
