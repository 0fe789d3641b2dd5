{{ config(
    enabled=littlefox.is_enabled('missingness') and var('littlefox_icu_features'),
    materialized='view',
    contract={'enforced': false},
) }}

{{ littlefox.select_stay_features('landmark') }}
