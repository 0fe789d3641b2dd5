{{ config(enabled=littlefox.is_enabled('missingness', 'meds'), tags='missingness') }}

{{ littlefox.select_outcome_labels(ref('littlefox', 'stg_meds__admissions')) }}
