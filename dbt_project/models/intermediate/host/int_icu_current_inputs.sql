{{ config(enabled=littlefox.is_enabled('missingness') and project_name != 'littlefox', materialized='view', tags='missingness') }}

{{ littlefox.select_host_checksums('missingness') }}
