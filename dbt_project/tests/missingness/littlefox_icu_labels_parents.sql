{{ config(enabled=littlefox.is_enabled('missingness')) }}

{{ littlefox.select_orphans('icu_labels', 'stay_id', 'icu_stays') }}
