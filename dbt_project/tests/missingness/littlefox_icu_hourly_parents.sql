{{ config(enabled=littlefox.is_enabled('missingness')) }}

{{ littlefox.select_orphans('icu_hourly', 'stay_id', 'icu_stays') }}
