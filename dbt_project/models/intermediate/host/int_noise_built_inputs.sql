{{ config(enabled=littlefox.is_enabled('noise') and project_name != 'littlefox', tags='noise') }}

-- Built last, so that a partial or failed build leaves the previous checksums.
-- depends_on: {{ ref('littlefox', 'cohort_attrition') }}
-- depends_on: {{ ref('littlefox', 'baseline') }}
-- depends_on: {{ ref('littlefox', 'block_usage') }}
-- depends_on: {{ ref('littlefox', 'code_usage') }}
-- depends_on: {{ ref('littlefox', 'noise_variants') }}
-- depends_on: {{ ref('littlefox', 'finding_block_counts') }}
-- depends_on: {{ ref('littlefox', 'row_counts') }}
-- depends_on: {{ ref('littlefox', 'noise_settings') }}
select * from {{ ref('littlefox', 'int_noise_current_inputs') }}
