{{ config(enabled=littlefox.is_enabled('missingness', 'omop'), tags='missingness') }}

{{ littlefox.select_outcome_labels(ref('littlefox', 'stg_omop__admissions')) }}
