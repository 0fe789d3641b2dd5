{{ config(enabled=littlefox.is_enabled('noise') and project_name != 'littlefox', materialized='view', tags='noise') }}

{{ littlefox.select_host_checksums('noise') }}
