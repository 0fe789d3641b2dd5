{{ config(enabled=littlefox.is_enabled('missingness') and project_name != 'littlefox', tags='missingness') }}

-- Built last, so that a partial or failed build leaves the previous checksums.
-- depends_on: {{ ref('littlefox', 'icu_attrition') }}
-- depends_on: {{ ref('littlefox', 'icu_model_inputs') }}
-- depends_on: {{ ref('littlefox', 'icu_scenario_inputs') }}
-- depends_on: {{ ref('littlefox', 'icu_variable_sites') }}
-- depends_on: {{ ref('littlefox', 'icu_row_counts') }}
-- depends_on: {{ ref('littlefox', 'icu_tasks') }}
-- depends_on: {{ ref('littlefox', 'icu_settings') }}
select * from {{ ref('littlefox', 'int_icu_current_inputs') }}
